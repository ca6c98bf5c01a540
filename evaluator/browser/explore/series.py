"""Tries several controls of one page in one load, for as long as each leaves the page as it found it."""

from collections.abc import Callable
from contextlib import suppress

from evaluator.browser.explore.attempt import Attempt, Outcome
from evaluator.browser.explore.clicking import try_control
from evaluator.browser.explore.hands import QUICK_HORIZON, perform
from evaluator.browser.explore.tabs import Tabs
from evaluator.browser.tab import PageTrouble, ProbeError, Tab
from evaluator.model.page import Step

LONGEST_SERIES = 4


def in_series(attempts: list[Attempt]) -> list[list[Attempt]]:
    """The grouping does not depend on how many tabs there are, so every machine tries the same."""
    by_page: dict[object, list[list[Attempt]]] = {}
    for number, attempt in enumerate(attempts):
        start = attempt.start
        groups = by_page.setdefault(number if attempt.candidate.form else (start.route, start.login), [[]])
        if len(groups[-1]) == LONGEST_SERIES:
            groups.append([])
        groups[-1].append(attempt)
    return sorted((group for groups in by_page.values() for group in groups), key=len, reverse=True)


async def try_series(tabs: Tabs, attempts: list[Attempt], may_go_on: Callable[[Attempt], bool]) -> list[Outcome]:
    """The attempts have one route, width and log-in. What goes wrong on a used page is tried anew on a fresh one."""
    outcomes: list[Outcome] = []
    waiting = list(attempts)
    while waiting and may_go_on(waiting[0]):
        async with tabs.lend(waiting[0].start) as tab:
            while waiting:
                is_used = tab.is_at_start
                outcome = await try_control(tab, waiting[0], may_return=len(waiting) > 1)
                if is_used and (not outcome.reached or any(view.faults or view.trouble for view in outcome.views)):
                    break
                outcomes.append(outcome)
                del waiting[0]
                if not (waiting and outcome.is_traceless and await _return(tab, outcome) and may_go_on(waiting[0])):
                    break
    return outcomes + [Outcome(attempt) for attempt in waiting]


async def _return(tab: Tab, outcome: Outcome) -> bool:
    """Closes what was opened, by its own button. False where the page does not come back, or does more meanwhile."""
    candidate = outcome.attempt.candidate
    with suppress(PageTrouble, ProbeError):
        if outcome.revealed and candidate.gesture == "click":
            if not candidate.is_opener or outcome.attempt.start.path:
                return False
            if await perform(tab, Step(action="click", element=candidate.element)) is None:
                await tab.bounded(tab.page.keyboard.press("Escape"))
        await tab.bounded(tab.page.mouse.move(-1, -1))
        await tab.settle(QUICK_HORIZON)
        is_quiet = not tab.faults and not tab.dialogs and not tab.traffic.peek()
        tab.is_at_start = is_quiet and await tab.call("startOver")
    return tab.is_at_start

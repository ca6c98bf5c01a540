"""Looks at the state that an action led to."""

from dataclasses import replace

from evaluator.browser.candidates import list_candidates
from evaluator.browser.explore.attempt import Attempt, Outcome, Start
from evaluator.browser.pictures import picture_of_screen
from evaluator.browser.tab import Tab
from evaluator.browser.viewing import await_content, examine, find_mismatch, look_beneath, recording
from evaluator.model.page import Step, page_of
from evaluator.model.view import View

VISIBLE_EFFECTS = {"dom", "reveal", "recolour", "navigation"}


async def look(tab: Tab, outcome: Outcome, view: View, done: list[Step], effects: list[str]) -> None:
    """Examines the page after `done`, and notes the controls that came with it as things to try next."""
    attempt = outcome.attempt
    start = attempt.start
    if tab.route is None or not tab.shows_page:
        return
    is_swept = page_of(tab.route) != page_of(start.route) and page_of(tab.route) in tab.session.swept
    # A form without a script often just loads its page again.
    is_swept = is_swept or ("request" in effects and await tab.call("digestOfLoad") in tab.session.loads)
    if not VISIBLE_EFFECTS.intersection(effects) or is_swept:
        view.screenshot = (await picture_of_screen(tab)).image if tab.faults else None
        view.content = await await_content(tab) if is_swept else None
        return
    view.content = await await_content(tab)
    path = (*start.path, *done)
    # A log-in that lives in memory is lost with every load, so the links behind it can only be clicked.
    is_behind_login = any(step.element and step.action == "fill" and step.secret for step in path)
    candidates = await list_candidates(tab, with_links=is_behind_login)
    outcome.revealed = await tab.call("countFresh") > 0
    outcome.following = [Attempt(replace(start, path=path), candidate, attempt.depth + 1) for candidate in candidates]
    await examine(tab, view, with_axe=attempt.is_first and len(candidates) > 0)


async def look_after_reload(tab: Tab, start: Start, *done: Step) -> View:
    """What the browser stored is read in the first render of the next load, and that is when hydration breaks."""
    view = start.view(*done, Step(action="reload"))
    async with recording(tab, view):
        await tab.reload()
        await tab.settle()
        view.content = await await_content(tab)
        view.mismatch = await find_mismatch(tab)
        view.beneath = await look_beneath(tab, view)
        view.screenshot = (await picture_of_screen(tab)).image
    return view

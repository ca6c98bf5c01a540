"""Runs the exploration: first what only reads, then waves of clicks and forms, and last the covers that were met."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import replace
from itertools import chain

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.explore.attempt import Attempt, Outcome, Start
from evaluator.browser.explore.dismissal import covers_in, try_dismissing
from evaluator.browser.explore.latency import load_slowly
from evaluator.browser.explore.queue import Queue
from evaluator.browser.explore.series import in_series, try_series
from evaluator.browser.explore.states import look_after_reload
from evaluator.browser.explore.submitting import try_form
from evaluator.browser.explore.tabs import Tabs
from evaluator.browser.session import Login, Session
from evaluator.browser.sweep import Sweep, Visit
from evaluator.browser.viewing import recording
from evaluator.model.trials import Exploration
from evaluator.model.view import View

MAX_DISMISSALS = 12
MAX_RETRIES = 8


async def explore(session: Session, sweep: Sweep) -> tuple[Exploration, list[View], Login | None]:
    """What was tried, the states that it led to, and the log-in if one was had. Private pages join the sweep."""
    explorer = Explorer(session, sweep)
    await explorer.run()
    return explorer.result, [view for _, view in explorer.views], explorer.login


class Explorer:
    def __init__(self, session: Session, sweep: Sweep) -> None:
        self._session = session
        self._sweep = sweep
        self._tabs = Tabs(session)
        self._queue = Queue(session.policy.limits.actions)
        self._deadline = min(time.monotonic() + session.policy.limits.explore_seconds, session.deadline)
        self._failed_logins: list[Attempt] = []
        self._too_late: list[Attempt] = []
        self.result = Exploration()
        self.views: list[tuple[Start, View]] = []
        self.login: Login | None = None

    async def run(self) -> None:
        await self._take_up(self._sweep.visits)
        await self._check_links()
        while not self.result.out_of_time and (wave := self._queue.next_wave()):
            # Forms go one at a time, so that nothing else writes to the server while a record is followed.
            alone = [attempt for attempt in wave if attempt.candidate.form and self._session.site.keeps_data]
            tried = [await self._try([attempt]) for attempt in alone]
            together = await asyncio.gather(*map(self._try, in_series([one for one in wave if one not in alone])))
            tried.append(await self._retry_server_errors(list(chain.from_iterable(together))))
            outcomes = sorted(chain.from_iterable(tried), key=lambda outcome: wave.index(outcome.attempt))
            self._session.proofs.share()
            for outcome in outcomes:
                await self._note(outcome)
            await self._check_links()
        left = self._too_late + self._queue.left_over
        self.result.untried = len({attempt.key for attempt in left if attempt.is_first})
        self.result.unfinished_widths = sorted({one.start.viewport.width for one in left if one.may_open_menu})
        await self._dismiss_covers()

    async def _check_links(self) -> None:
        """Asks for the new links now, before a later wave deletes what they lead to."""
        views = [*(visit.view for visit in self._sweep.visits), *(view for _, view in self.views)]
        await self._sweep.check_links(views, self._session.login or self.login)

    async def _take_up(self, visits: list[Visit]) -> None:
        """Queues the controls of freshly swept pages, after loading those pages slowly and loading them twice."""
        pages = [visit for visit in visits if visit.view.layout and not visit.view.trouble]
        with_data = [
            visit for visit in pages if any(r.own and r.is_data and r.status == 200 for r in visit.view.requests)
        ]
        for visit, (view, slow) in zip(
            with_data, await asyncio.gather(*(load_slowly(self._session, v) for v in with_data)), strict=True
        ):
            self.views.append((_start_of(visit), view))
            self.result.slow_data += [slow] if slow else []
        storing = [visit for visit in pages if visit.stored and visit.viewport == self._session.policy.viewports[-1]]
        self.views += await asyncio.gather(*(self._load_twice(_start_of(visit)) for visit in storing))
        may_delete = self._session.site.may_delete
        for visit in pages:
            self._queue.add(
                [Attempt(_start_of(visit), one) for one in visit.candidates if may_delete or not one.is_destructive]
            )

    async def _load_twice(self, start: Start) -> tuple[Start, View]:
        async with self._session.slots, borrow_tab(self._session, start.viewport, start.login) as tab:
            async with recording(tab, start.view()):
                await tab.goto(start.route)
                await tab.settle()
            return start, await look_after_reload(tab, start)

    async def _try(self, series: list[Attempt]) -> list[Outcome]:
        first = series[0]
        async with self._session.slots:
            if first.candidate.form:
                return [await try_form(self._tabs, first) if self._may_try(first) else Outcome(first)]
            outcomes = await try_series(self._tabs, series, self._may_try)
        self._too_late += [one.attempt for one in outcomes if self.result.out_of_time and not one.reached]
        return outcomes

    async def _retry_server_errors(self, outcomes: list[Outcome]) -> list[Outcome]:
        """Tabs that write at once can make a server fail that one person could not, as with a locked SQLite file."""
        failed = [index for index, outcome in enumerate(outcomes) if _met_server_error(outcome)]
        for index in failed[:MAX_RETRIES] if len(outcomes) > 1 else []:
            if time.monotonic() < self._deadline:
                (again,) = await self._try([outcomes[index].attempt])
                outcomes[index] = again if again.reached else outcomes[index]
        return outcomes

    def _may_try(self, attempt: Attempt) -> bool:
        if time.monotonic() > self._deadline:
            self.result.out_of_time = True
            self._too_late.append(attempt)
            return False
        start = attempt.start
        self._session.progress(f"Trying {attempt.candidate.element} on {start.route} at {start.viewport.width} px")
        return True

    async def _note(self, outcome: Outcome) -> None:
        result, attempt = self.result, outcome.attempt
        if not self._session.site.may_delete:
            outcome.following = [following for following in outcome.following if not following.candidate.is_destructive]
        self._queue.note(outcome)
        result.tried += outcome.reached and attempt.is_first
        self.views += [(attempt.start, view) for view in outcome.views]
        result.idle_controls += filter(None, [outcome.idle])
        result.empty_forms += filter(None, [outcome.empty_form])
        result.records += filter(None, [outcome.record])
        result.slow_data += filter(None, [outcome.slow_data])
        if attempt.candidate.is_entrance and outcome.reached:
            await self._note_account(outcome)

    async def _note_account(self, outcome: Outcome) -> None:
        attempt = outcome.attempt
        self.result.signed_in |= outcome.got_in
        if outcome.login and outcome.landed and not self.login:
            self.login = outcome.login
            await self._take_up(await self._sweep.crawl_signed_in(outcome.landed, outcome.login))
        elif attempt.is_first and not self.result.signed_in:
            if attempt.candidate.is_sign_up:
                # The account exists now, so a log-in that was refused earlier may work.
                for login in self._failed_logins:
                    self._queue.retry(login)
                self._failed_logins.clear()
            else:
                self._failed_logins.append(attempt)

    async def _dismiss_covers(self) -> None:
        loads = [(_start_of(visit), visit.view) for visit in self._sweep.visits]
        found = [
            (start, view, *pair) for start, view in loads + self.views for pair in covers_in(view) if pair[1].buttons
        ]
        trials: dict[tuple[str, int], Awaitable[bool | None]] = {}
        for start, view, covered, cover in found:
            path = tuple(view.steps[len(replace(start, path=()).steps()) :])
            if len(trials) < MAX_DISMISSALS and (cover.element.kind, view.viewport) not in trials:
                self._session.progress(f"Trying to dismiss {cover.element.tag}")
                trial = try_dismissing(self._session, replace(start, path=path), covered, cover)
                trials[cover.element.kind, view.viewport] = trial
        results = dict(zip(trials, await asyncio.gather(*trials.values()), strict=True))
        for _, view, _, cover in found:
            cover.dismissed = results.get((cover.element.kind, view.viewport))


def _met_server_error(outcome: Outcome) -> bool:
    return any(request.own and (request.status or 0) >= 500 for view in outcome.views for request in view.requests)


def _start_of(visit: Visit) -> Start:
    return Start(visit.view.route, visit.viewport, visit.login)

"""Holds the app's data requests back, looks at the page meanwhile, then lets them through and looks again."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Route

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.explore.attempt import Start
from evaluator.browser.explore.hands import ANSWER_HORIZON, perform, perform_all, reach
from evaluator.browser.pictures import picture_of_screen
from evaluator.browser.session import Session
from evaluator.browser.sweep import Visit
from evaluator.browser.tab import Tab
from evaluator.browser.traffic import is_prefetch
from evaluator.browser.viewing import read_content, recording, take_shifts
from evaluator.model.page import Step
from evaluator.model.trials import SlowData
from evaluator.model.view import View

DELAY = Step(action="delay")


class Dam:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._held: list[Route] = []
        self._open = False
        self.urls: list[str] = []

    async def handle(self, route: Route) -> None:
        request, site = route.request, self._tab.session.site
        is_data = request.resource_type in ("fetch", "xhr") and not is_prefetch(request)
        if is_data and site.owns(request.url) and not self._open:
            self._held.append(route)
            self.urls.append(site.shorten(request.url))
            self._tab.traffic.excuse(request)
        else:
            with suppress(PlaywrightError):
                await route.continue_()

    async def release(self) -> None:
        self._open = True
        held, self._held = self._held, []
        for route in held:
            self._tab.traffic.expect(route.request)
        await asyncio.gather(*(route.continue_() for route in held), return_exceptions=True)


@asynccontextmanager
async def _damming(tab: Tab) -> AsyncIterator[Dam]:
    dam = Dam(tab)
    await tab.page.route("**/*", dam.handle)
    try:
        yield dam
    finally:
        with suppress(PlaywrightError):
            await tab.page.unroute_all(behavior="ignoreErrors")


async def _compare(tab: Tab, dam: Dam, start: Start, steps: list[Step]) -> SlowData | None:
    if not dam.urls:
        return None
    signs = (await read_content(tab)).loading
    await tab.call("rememberWaiting")
    picture = await picture_of_screen(tab)
    await dam.release()
    await tab.settle()
    comparison = await tab.call("compareWithWaiting")
    place = {"route": start.route, "viewport": start.viewport.width, "steps": steps}
    return SlowData(**place, requests=dam.urls[:5], signs=signs, picture=picture, **comparison)


async def load_slowly(session: Session, visit: Visit) -> tuple[View, SlowData | None]:
    """The view holds the layout shifts of the late arrival, and nothing that the plain load has shown already."""
    start = Start(visit.view.route, visit.viewport, visit.login)
    *before, goto = start.steps()
    view = View(route=start.route, viewport=visit.viewport.width, purpose="latency", steps=[*before, DELAY, goto])
    slow = None
    async with session.slots, borrow_tab(session, visit.viewport, visit.login) as tab, recording(tab, start.view()):
        session.progress(f"Loading {start.route} with slow data at {visit.viewport.width} px")
        async with _damming(tab) as dam:
            await tab.goto(start.route)
            await tab.settle(ANSWER_HORIZON)
            if not dam.urls:
                await tab.settle()
            slow = await _compare(tab, dam, start, view.steps)
        view.landed, view.shifts = tab.route, await take_shifts(tab)
        view.screenshot = (await picture_of_screen(tab)).image
    return view, slow


async def click_slowly(tab: Tab, start: Start, click: Step, after: Sequence[Step] = ()) -> SlowData | None:
    """The steps of `after`, such as filling a form in, come first and at full speed."""
    if not (await reach(tab, start, click.element) and await perform_all(tab, after)):
        return None
    if after:
        await tab.settle()
    async with _damming(tab) as dam:
        await perform(tab, click)
        slow = await _compare(tab, dam, start, start.steps(*after, DELAY, click))
    if slow:
        slow.after_click = True
    return slow

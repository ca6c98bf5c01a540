"""One page in a clean browser context, with our probes in it: how it is opened, navigated and waited for."""

import asyncio
import base64
import json
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress

from playwright.async_api import BrowserContext, CDPSession, Page
from playwright.async_api import Error as PlaywrightError

from evaluator.browser import scripts
from evaluator.browser.channel import WORLD as WORLD
from evaluator.browser.channel import Channel
from evaluator.browser.happenings import BINDING, ENDLESS_DIALOGS, Happenings
from evaluator.browser.patience import stretched
from evaluator.browser.session import Login, Session
from evaluator.browser.traffic import Traffic
from evaluator.browser.trouble import PageTrouble as PageTrouble
from evaluator.browser.trouble import ProbeError as ProbeError
from evaluator.model.config import PHONE_BELOW, Viewport

TIME_ZONE = "America/New_York"
"""The sandbox keeps UTC. Real visitors are seldom in the server's zone, and a page that assumes so fails for them."""
LOAD_HORIZON = 3.0
"""Timers and animations that end within this many seconds are part of a page's loading."""
STORAGE_TYPES = "local_storage,indexeddb,cache_storage,file_systems"
MAX_DOCUMENTS = 10
"""A page that loads this many in a row by itself goes round in a circle."""
MANY_DIALOGS = 10


class Tab(Channel):
    def __init__(self, session: Session, viewport: Viewport, page: Page, cdp: CDPSession, frame_id: str) -> None:
        super().__init__(session, page, cdp, frame_id)
        self.viewport = viewport
        self.traffic = Traffic(page, session.site, session.policy.limits.page_seconds)
        self.is_troubled = False
        self._happenings = happenings = Happenings(session.site, page, cdp, self.give_up)
        self.faults, self.events, self.dialogs = happenings.faults, happenings.events, happenings.dialogs

    @property
    def dialog_answer(self) -> bool | str:
        return self._happenings.dialog_answer

    @dialog_answer.setter
    def dialog_answer(self, answer: bool | str) -> None:
        self._happenings.dialog_answer = answer

    @property
    def route(self) -> str | None:
        return self.session.site.route_of(self.page.url)

    @property
    def status(self) -> int | None:
        return self.traffic.document.status if self.traffic.document else None

    @property
    def shows_page(self) -> bool:
        """False for JSON, an image or any other file that the browser merely displays."""
        return not self.traffic.document or "html" in self.traffic.document.headers.get("content-type", "html")

    async def goto(self, route: str) -> None:
        """Loads a route anew, even where only the hash differs. The caller then settles."""
        self.raise_if_over()
        if "#" in route and self.page.url != "about:blank":
            await self._navigate(self.page.goto("about:blank"))
        self.traffic.forget_open()
        self.traffic.take()
        self.faults.clear()
        self.dialogs.clear()
        await self._navigate(self.page.goto(self.session.site.url_of(route), wait_until="commit"))

    async def wipe(self) -> None:
        """Leaves the page and all that it stored, so that the tab is as good as new and its caches are warm."""
        await self.call("retire")
        await self.bounded(self.page.mouse.move(-1, -1))
        await self.page.context.clear_cookies()
        await self.send("Storage.clearDataForOrigin", origin=self.session.site.origin, storageTypes=STORAGE_TYPES)

    async def reload(self) -> None:
        self.traffic.forget_open()
        await self._navigate(self.page.reload(wait_until="commit"))

    async def back(self) -> None:
        await self._navigate(self.page.go_back(wait_until="commit"))

    async def _navigate(self, navigation: Awaitable[object]) -> None:
        try:
            await self._within(navigation, self._limit * 2)
        except TimeoutError as error:
            raise PageTrouble("no-answer", f"no answer within {self._limit * 2:g} s") from error
        except PlaywrightError as error:
            self._raise_if_dead(error)
            if not any(words in error.message for words in ("interrupted by another nav", "Download is starting")):
                cause = error.message.splitlines()[0].partition(": ")[2].partition(" at ")[0]
                raise PageTrouble("no-answer", cause) from error

    async def settle(self, horizon: float = LOAD_HORIZON) -> None:
        """Waits until requests, timers, animations, fonts and the DOM are at rest, or the page's time is up."""
        start = calm_from = time.monotonic()
        documents = self._happenings.documents
        while time.monotonic() - start < stretched(self._limit):
            self.raise_if_over()
            if self._happenings.documents - documents >= MAX_DOCUMENTS:
                raise PageTrouble("no-answer", "it reloads or redirects itself without end")
            if left := self.traffic.wait_left():
                self.traffic.changed.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.traffic.changed.wait(), min(left, 1))
                calm_from = time.monotonic()
                continue
            started = self.traffic.started
            remaining = max(0.0, calm_from + horizon - time.monotonic())
            with suppress(ProbeError):
                at_rest = await self.call("comeToRest", remaining * 1000, 250, seconds=self._limit)
                if at_rest and started == self.traffic.started:
                    return
        await self.call("forgetAll", seconds=self._limit)

    async def shot(self, area: dict[str, float] | None = None) -> bytes:
        """What is on the screen, or in an area of the page, as a PNG."""
        options = {"clip": area, "captureBeyondViewport": True} if area else {}
        reply = await self.send("Page.captureScreenshot", self._limit * 3, optimizeForSpeed=True, **options)
        return base64.b64decode(reply["data"])

    def _why_hung(self, seconds: float) -> str:
        return ENDLESS_DIALOGS if len(self.dialogs) >= MANY_DIALOGS else super()._why_hung(seconds)


@asynccontextmanager
async def open_tab(session: Session, viewport: Viewport, login: Login | None = None) -> AsyncIterator[Tab]:
    """The caller holds one of the session's slots."""
    context = await session.browser.new_context(
        viewport={"width": viewport.width, "height": viewport.height},
        # `is_mobile` would flag early layout shifts as input, and widen the viewport to fit what overflows.
        has_touch=viewport.width < PHONE_BELOW,
        locale="en-US",
        timezone_id=TIME_ZONE,
        proxy=session.proxy,
        service_workers="block",
        accept_downloads=False,
        permissions=["clipboard-read", "clipboard-write"],
        storage_state=login.storage if login else None,
    )
    try:
        context.set_default_timeout(stretched(session.policy.limits.page_seconds) * 2000)
        context.set_default_navigation_timeout(0)  # `Tab` has a limit of its own.
        yield await _prepare(session, viewport, context, login)
    finally:
        with suppress(PlaywrightError):
            await context.close()


async def _prepare(session: Session, viewport: Viewport, context: BrowserContext, login: Login | None) -> Tab:
    page = await context.new_page()
    cdp = await context.new_cdp_session(page)
    isolated = f"{scripts.isolated_world()}\nmaxElements = {session.policy.limits.elements};"
    if login and login.session_storage:
        isolated += f"\nrestoreSessionStorage({json.dumps(session.site.origin)}, {json.dumps(login.session_storage)});"
    tree, *_ = await asyncio.gather(
        cdp.send("Page.getFrameTree"),
        cdp.send("Page.enable"),
        cdp.send("Runtime.enable"),
        cdp.send("Runtime.addBinding", {"name": BINDING}),
        cdp.send("Page.addScriptToEvaluateOnNewDocument", {"source": scripts.page_world()}),
        cdp.send("Page.addScriptToEvaluateOnNewDocument", {"source": isolated, "worldName": WORLD}),
    )
    return Tab(session, viewport, page, cdp, tree["frameTree"]["frame"]["id"])

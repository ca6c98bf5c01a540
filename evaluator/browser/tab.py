"""One page in a clean browser context, with our probes in it: how it is opened, navigated and waited for."""

import asyncio
import base64
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress

from playwright.async_api import BrowserContext, CDPSession, Page
from playwright.async_api import Error as PlaywrightError

from evaluator.browser import scripts
from evaluator.browser.channel import WORLD as WORLD
from evaluator.browser.channel import Channel, source_of
from evaluator.browser.happenings import BINDING, ENDLESS_DIALOGS, Happenings
from evaluator.browser.patience import stretched
from evaluator.browser.session import Login, Session
from evaluator.browser.traffic import Traffic
from evaluator.browser.trouble import OutOfTimeError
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
RETIRED = "/evaluator-retired"
"""The address of the empty page that `wipe` leaves. It is never requested."""


class Tab(Channel):
    def __init__(self, session: Session, viewport: Viewport, page: Page, cdp: CDPSession, frame_id: str) -> None:
        super().__init__(session, page, cdp, frame_id)
        self.viewport = viewport
        self.traffic = Traffic(page, session.site, session.policy.limits.page_seconds)
        self.is_troubled = False
        self.hurries = False
        """Whether settling ends animations in place of waiting for them. Layout shifts cannot be measured then."""
        self.album: dict[str, str] | None = None
        """While one state is examined, the pictures that were taken of it, by the view that they show."""
        self.is_at_start = False
        """Whether the page is back where its load left it, and the next attempt needs no load."""
        self.proofs = session.proofs
        self.is_lent = False
        self.uses = 0
        self._scripts: list[str] = []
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
        return None if self.page.url.endswith(RETIRED) else self.session.site.route_of(self.page.url)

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
        is_first = self.page.url == "about:blank" or self.page.url.endswith(RETIRED)
        if "#" in route and not is_first:
            await self._navigate(self.page.goto("about:blank"))
        self.traffic.forget_open()
        self.traffic.take()
        self.faults.clear()
        self.dialogs.clear()
        await self._navigate(self.page.goto(self.session.site.url_of(route), wait_until="commit"))
        if is_first and self.is_lent:
            with suppress(ProbeError):  # A page that goes back must not find what was here before.
                await self.send("Page.resetNavigationHistory")

    async def run_in_each_document(self, function: str, *arguments: object) -> None:
        """Calls a probe before the scripts of each document that the tab loads, until it is wiped."""
        source = source_of(function, *arguments)
        added = await self.send("Page.addScriptToEvaluateOnNewDocument", source=source, worldName=WORLD)
        self._scripts.append(added["identifier"])

    async def wipe(self) -> None:
        """Leaves the page and all that it stored."""
        await self.call("retire", RETIRED)
        scripts, self._scripts = self._scripts, []
        await asyncio.gather(
            self.bounded(self.page.mouse.move(-1, -1)),
            self.bounded(self.page.context.clear_cookies()),
            self.send("Storage.clearDataForOrigin", origin=self.session.site.origin, storageTypes=STORAGE_TYPES),
            *(self.send("Page.removeScriptToEvaluateOnNewDocument", identifier=script) for script in scripts),
        )
        self.hurries = self.is_at_start = False
        self.proofs = self.session.proofs
        self.traffic.forget_page()
        self.events.clear()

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
                at_rest = await self.call("comeToRest", remaining * 1000, 250, self.hurries, seconds=self._limit)
                if at_rest and started == self.traffic.started:
                    return
        await self.call("forgetAll", seconds=self._limit)

    async def shot(self, area: dict[str, float] | None = None, *, is_on_screen: bool = False) -> bytes:
        """What is on the screen, or in an area of the page, as a PNG. Its cost goes by its size."""
        options = {"clip": area, "captureBeyondViewport": not is_on_screen} if area else {}
        reply = await self.send("Page.captureScreenshot", self._limit * 3, optimizeForSpeed=True, **options)
        return base64.b64decode(reply["data"])

    def _why_hung(self, seconds: float) -> str:
        return ENDLESS_DIALOGS if len(self.dialogs) >= MANY_DIALOGS else super()._why_hung(seconds)


@asynccontextmanager
async def open_tab(
    session: Session, viewport: Viewport, login: Login | None = None, *, is_lent: bool = False
) -> AsyncIterator[Tab]:
    """The caller holds one of the session's slots. A tab that `is_lent` can change between phone and desktop."""
    context = await session.browser.new_context(
        viewport={"width": viewport.width, "height": viewport.height},
        # `is_mobile` would flag early layout shifts as input, and widen the viewport to fit what overflows.
        has_touch=viewport.width < PHONE_BELOW and not is_lent,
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
        tab = await _prepare(session, viewport, context)
        tab.is_lent = is_lent
        with suppress(OutOfTimeError):  # The first use says so.
            if is_lent and viewport.width < PHONE_BELOW:
                await tab.send("Emulation.setTouchEmulationEnabled", enabled=True)
            if login and login.session_storage:
                await tab.run_in_each_document("restoreSessionStorage", session.site.origin, login.session_storage)
        yield tab
    finally:
        with suppress(PlaywrightError):
            await context.close()


async def _prepare(session: Session, viewport: Viewport, context: BrowserContext) -> Tab:
    page = await context.new_page()
    cdp = await context.new_cdp_session(page)
    isolated = f"{scripts.isolated_world()}\nmaxElements = {session.policy.limits.elements};"
    replies = await asyncio.gather(
        cdp.send("Page.getFrameTree"),
        cdp.send("Page.enable"),
        cdp.send("Runtime.enable"),
        cdp.send("Runtime.addBinding", {"name": BINDING}),
        cdp.send("Page.addScriptToEvaluateOnNewDocument", {"source": scripts.page_world()}),
        cdp.send("Page.addScriptToEvaluateOnNewDocument", {"source": isolated, "worldName": WORLD}),
    )
    return Tab(session, viewport, page, cdp, replies[0]["frameTree"]["frame"]["id"])

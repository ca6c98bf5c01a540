"""The network conditions of a journey, and the answers that its page gets.

A delayed request is let through only while a step waits. So however slow the machine is, the step after a click
sees the page as it is while its data is on the way.
"""

import asyncio
import time
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Request, Response, Route

from evaluator.browser.tab import Tab
from evaluator.browser.traffic import is_prefetch
from evaluator.model.journey import Network
from evaluator.model.setting import fits_stars

FAILURE_BODY = '{"error": "This request was made to fail."}'
MAX_RESPONSES = 500


def fits_wildcards(text: str, pattern: str) -> bool:
    return fits_stars(unquote(text), unquote(pattern))


def fits_request(url: str, pattern: str) -> bool:
    """A path fits on any host, since an app's back end may be on another port. A query counts only if one is given."""
    parts = urlsplit(url)
    origin = f"{parts.scheme}://{parts.netloc}" if "://" in pattern else ""
    query = f"?{parts.query}" if "?" in pattern else ""
    rooted = pattern if origin or pattern.startswith(("/", "*")) else f"/{pattern}"
    paths = (parts.path, parts.path.rstrip("/"), f"{parts.path}/")
    return any(fits_wildcards(f"{origin}{path}{query}", rooted) for path in paths)


def is_data(request: Request) -> bool:
    return request.resource_type in ("fetch", "xhr") and not is_prefetch(request)


class Conditions:
    def __init__(self) -> None:
        self.network = Network()
        self.holds_all = False
        """Whether data requests are held even without latency, because a sign of loading is expected next."""
        self.responses: list[Response] = []
        self.sabotaged: set[tuple[str, str]] = set()
        """The method and address of each request that was made to fail."""
        self.has_failed_any = False
        self._held: list[tuple[float, Route]] = []
        self._tab: Tab

    async def attach(self, tab: Tab, *, intercepting: bool) -> None:
        """Intercepting turns the browser's cache off, so it is done only for journeys that need it."""
        self._tab, self._held = tab, []
        tab.page.on("response", self._note)
        if intercepting:
            await tab.page.route("**/*", self._handle)
            await self.set(self.network)

    async def detach(self) -> None:
        with suppress(PlaywrightError):
            await self._tab.page.unroute_all(behavior="ignoreErrors")

    async def set(self, network: Network) -> None:
        self.network, self.has_failed_any = network, False
        await self._tab.bounded(self._tab.page.context.set_offline(network.offline))

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    @property
    def is_disturbed(self) -> bool:
        return self.network.offline or bool(self.sabotaged)

    async def let_through(self) -> None:
        """Those of the held requests whose time has come."""
        self.holds_all = False
        now = time.monotonic()
        due = [route for when, route in self._held if when <= now]
        self._held = [(when, route) for when, route in self._held if when > now]
        await asyncio.gather(*map(self._answer, due))

    async def drain(self) -> None:
        """Waits out the latency of the requests that are held now."""
        if self._held:
            await asyncio.sleep(max(0.0, self._held[-1][0] - time.monotonic()))
        await self.let_through()

    def _note(self, response: Response) -> None:
        if len(self.responses) < MAX_RESPONSES and not is_prefetch(response.request):
            self.responses.append(response)

    async def _handle(self, route: Route) -> None:
        if is_data(route.request) and (self.network.latency or self.holds_all):
            self._tab.traffic.excuse(route.request)
            self._held.append((time.monotonic() + (self.network.latency or 0), route))
        else:
            await self._answer(route)

    async def _answer(self, route: Route) -> None:
        request = route.request
        if is_data(request):
            self._tab.traffic.expect(request)
        with suppress(PlaywrightError):  # The page has been left.
            if self._must_fail(request):
                self.has_failed_any = True
                self.sabotaged.add((request.method, self._tab.session.site.shorten(request.url)[:500]))
                await route.fulfill(status=self.network.status, content_type="application/json", body=FAILURE_BODY)
            else:
                await route.continue_()

    def _must_fail(self, request: Request) -> bool:
        network = self.network
        is_sent_form = request.resource_type == "document" and request.method != "GET"
        has_method = not network.method or request.method in network.method
        return bool(
            network.fail
            and (is_data(request) or is_sent_form)
            and has_method
            and fits_request(request.url, network.fail)
        )

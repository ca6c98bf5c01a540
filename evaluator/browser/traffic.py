"""Records a tab's requests, and knows which of them are worth waiting for."""

import asyncio
import re
import time
from collections import Counter

from playwright.async_api import Page, Response
from playwright.async_api import Request as LiveRequest

from evaluator.browser.site import Site
from evaluator.model.view import Request

DATA_PATIENCE = 4.0
"""A data request that takes longer is taken for a long poll, unless the page shows that it waits for it."""
BODY_PATIENCE = 0.5
"""A body that the page never reads, or that is a stream, never finishes."""
POLL_AFTER = 3
TIMESTAMP = re.compile(r"\d{6,}|(?<=since=)\d+|(?<=after=)\d+")
MAX_REQUESTS = 1500
ENDLESS_KINDS = ("eventsource", "websocket", "media", "ping")


def is_prefetch(request: LiveRequest) -> bool:
    return any(
        "prefetch" in name or "prefetch" in value for name, value in request.headers.items() if name != "referer"
    )


class Traffic:
    def __init__(self, page: Page, site: Site, patience: float) -> None:
        self._site = site
        self._patience = patience
        self._open: dict[LiveRequest, Request] = {}
        self._deadlines: dict[LiveRequest, float] = {}
        self._records: list[Request] = []
        self._repeats: Counter[str] = Counter()
        self.changed = asyncio.Event()
        self.started = 0
        """How many requests that are worth waiting for have begun."""
        self.document: Response | None = None
        """The answer that the top frame last navigated to."""
        self.lost_pictures: set[str] = set()
        """The addresses of the images and videos that could not be fetched."""
        self._page = page
        page.on("request", self._begin)
        page.on("response", self._answer)
        page.on("requestfinished", self._end)
        page.on("requestfailed", self._end)

    def take(self) -> list[Request]:
        """The requests since the last call. Those still open are filled in when they end."""
        records, self._records = self._records, []
        self._repeats.clear()
        return records

    def peek(self) -> list[Request]:
        return list(self._records)

    def excuse(self, request: LiveRequest) -> None:
        """Stops waiting for a request that we hold back ourselves."""
        self._deadlines.pop(request, None)
        self.changed.set()

    def expect(self, request: LiveRequest) -> None:
        if request in self._open:
            self._deadlines[request] = time.monotonic() + DATA_PATIENCE

    def forget_open(self) -> None:
        """The page is being left, and its requests may never report an end."""
        self._open.clear()
        self._deadlines.clear()

    def forget_page(self) -> None:
        self.document = None
        self.lost_pictures.clear()

    @property
    def has_unanswered(self) -> bool:
        return any(record.status is None and record.kind not in ENDLESS_KINDS for record in self._open.values())

    def wait_left(self) -> float:
        """For how many more seconds the open requests deserve waiting."""
        return max(0.0, max(self._deadlines.values(), default=0) - time.monotonic())

    def _begin(self, request: LiveRequest) -> None:
        if not request.url.startswith("http"):
            return
        own = self._site.owns(request.url)
        record = Request(
            url=self._site.shorten(request.url)[:500],
            own=own,
            method=request.method,
            kind=request.resource_type,
            prefetch=is_prefetch(request),
            in_frame=request.frame != self._page.main_frame,
        )
        self._open[request] = record
        if len(self._records) < MAX_REQUESTS:
            self._records.append(record)
        address = f"{request.method} {TIMESTAMP.sub('', request.url)}"
        self._repeats[address] += 1
        is_poll = record.is_data and self._repeats[address] > POLL_AFTER
        if record.kind not in ENDLESS_KINDS and not is_poll:
            self._deadlines[request] = time.monotonic() + (DATA_PATIENCE if record.is_data else self._patience)
            self.started += 1

    def _answer(self, response: Response) -> None:
        request = response.request
        if record := self._open.get(request):
            record.status = response.status
            if record.kind in ("fetch", "xhr") and request in self._deadlines:
                self._deadlines[request] = time.monotonic() + BODY_PATIENCE
                self.changed.set()
            if request.is_navigation_request() and request.frame == self._page.main_frame:
                self.document = response

    def _end(self, request: LiveRequest) -> None:
        if record := self._open.pop(request, None):
            record.error = request.failure
            if record.kind in ("image", "media") and (record.error or (record.status or 0) >= 400):
                self.lost_pictures.add(request.url)
        self._deadlines.pop(request, None)
        self.changed.set()

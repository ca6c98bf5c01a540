"""The way to a page's probes. Every wait has a limit, so a page that hangs holds nothing up."""

import asyncio
import json
from collections.abc import Awaitable
from typing import Any, TypeVar

from playwright.async_api import CDPSession, Page
from playwright.async_api import Error as PlaywrightError
from pydantic_core import to_jsonable_python

from evaluator.browser.patience import stretched
from evaluator.browser.session import Session
from evaluator.browser.trouble import OutOfTimeError, PageTrouble, ProbeError
from evaluator.errors import MachineError

T = TypeVar("T")

WORLD = "evaluator"
PROBE_PATIENCE = 9
"""How many times `limits.page_seconds` a probe may take. On a large page the slowness is ours."""
GONE_CONTEXT = ("Cannot find context", "context was destroyed", "navigated or closed", "No frame for given id")


class Channel:
    def __init__(self, session: Session, page: Page, cdp: CDPSession, frame_id: str) -> None:
        self.session = session
        self.page = page
        self._cdp = cdp
        self._frame_id = frame_id
        self._world: int | None = None
        self._limit = session.policy.limits.page_seconds
        self._trouble: PageTrouble | None = None
        self._waits: set[asyncio.Timeout] = set()
        cdp.on("Runtime.executionContextsCleared", lambda _: setattr(self, "_world", None))
        cdp.on("Runtime.executionContextCreated", self._note_world)
        page.on("crash", lambda _: self.give_up(PageTrouble("crashed", "its tab crashed")))

    async def call(self, function: str, *arguments: object, seconds: float | None = None) -> Any:
        """Calls a function of the probes, with arguments and result as JSON."""
        return await self.evaluate(source_of(function, *arguments), seconds)

    async def call_each(self, *calls: str | tuple[object, ...]) -> list[Any]:
        """Several calls, one after another, in one round trip. A call is a name, or a name with its arguments."""
        sources = (source_of(*call) if isinstance(call, tuple) else source_of(call) for call in calls)
        results: list[Any] = await self.evaluate(f"(async () => [{', '.join(f'await {one}' for one in sources)}])()")
        return results

    async def evaluate(self, source: str, seconds: float | None = None) -> Any:
        for attempts_left in (2, 1, 0):
            try:
                if self._world is None:
                    world = await self.send("Page.createIsolatedWorld", frameId=self._frame_id, worldName=WORLD)
                    self._world = world["executionContextId"]
                options = {"expression": source, "contextId": self._world, "returnByValue": True, "awaitPromise": True}
                reply = await self.send("Runtime.evaluate", seconds or self._limit * PROBE_PATIENCE, **options)
                break
            except ProbeError as error:
                self._world = None
                if not attempts_left or not any(words in str(error) for words in GONE_CONTEXT):
                    raise
        if details := reply.get("exceptionDetails"):
            raise ProbeError(details.get("exception", {}).get("description", details["text"]))
        return reply["result"].get("value")

    async def send(self, method: str, seconds: float | None = None, **parameters: object) -> dict[str, Any]:
        self.raise_if_over()
        return await self.bounded(self._cdp.send(method, parameters), seconds)

    async def bounded(self, work: Awaitable[T], seconds: float | None = None) -> T:
        """Awaits something that needs the page's main thread."""
        seconds = seconds or self._limit
        try:
            return await self._within(work, seconds)
        except TimeoutError as error:
            if await self._answers():
                raise ProbeError("the browser was too slow to answer") from error
            raise PageTrouble("hung", self._why_hung(seconds)) from error
        except PlaywrightError as error:
            self._raise_if_dead(error)
            raise ProbeError(error.message) from error

    def give_up(self, trouble: PageTrouble) -> None:
        """Ends every wait, now and from now on."""
        self._trouble = self._trouble or trouble
        for wait in self._waits:
            if not wait.expired():
                wait.reschedule(0)

    def raise_if_over(self) -> None:
        if self._trouble:
            raise self._trouble
        if self.session.seconds_left <= 0:
            raise OutOfTimeError

    def _why_hung(self, seconds: float) -> str:
        return f"its scripts kept the browser busy for {seconds:g} s"

    async def _within(self, work: Awaitable[T], seconds: float) -> T:
        try:
            async with asyncio.timeout(
                0 if self._trouble else min(stretched(seconds), self.session.seconds_left)
            ) as wait:
                self._waits.add(wait)
                try:
                    return await work
                finally:
                    self._waits.discard(wait)
        except TimeoutError:
            self.raise_if_over()
            raise

    async def _answers(self) -> bool:
        """Tells a page whose scripts hang from a browser that is only busy, as with the layout of a huge page.

        `Performance.getMetrics` interrupts a script, and waits like any other command for the browser's own work.
        """
        interruptions = 0
        for _ in range(PROBE_PATIENCE * 2):
            if await self._replies_soon("Runtime.evaluate", expression="0"):
                return True
            interruptions = interruptions + 1 if await self._replies_soon("Performance.getMetrics") else 0
            if interruptions == 2:  # One reply may have come between two tasks.
                break
        return False

    async def _replies_soon(self, method: str, **parameters: object) -> bool:
        try:
            await self._within(self._cdp.send(method, parameters), self._limit / 4)
        except (TimeoutError, PlaywrightError):
            return False
        return True

    def _raise_if_dead(self, error: PlaywrightError) -> None:
        if not self.session.browser.is_connected():
            raise MachineError("Chromium ended in the middle of the run. It may have run out of memory.") from error
        if self._trouble or "crashed" in error.message:
            raise self._trouble or PageTrouble("crashed", "its tab crashed") from error

    def _note_world(self, event: dict[str, Any]) -> None:
        context = event["context"]
        if context["name"] == WORLD and context["auxData"]["frameId"] == self._frame_id:
            self._world = context["id"]


def source_of(function: object, *arguments: object) -> str:
    return f"{function}(...{json.dumps(to_jsonable_python(arguments))})"

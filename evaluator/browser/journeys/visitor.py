"""The browser of one journey at one width, and what a step needs to know of the steps before it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import Error as PlaywrightError

from evaluator.browser import scripts
from evaluator.browser.capturing import prepare_journey
from evaluator.browser.explore.hands import perform
from evaluator.browser.journeys.network import Conditions
from evaluator.browser.session import Session
from evaluator.browser.tab import WORLD, Tab, open_tab
from evaluator.model.config import Viewport
from evaluator.model.journey_script import Line, Script
from evaluator.model.page import Element, Step
from evaluator.sandbox.folder import private_folder

POLL_MS = 150
MAX_ROUND_TRIPS = 4
"""How many requests that follow each other are waited for under latency. A page that polls never ends."""


@dataclass(frozen=True)
class OpenMenu:
    """A menu that was opened on the way to one of its entries."""

    button: Element
    entry: Element


class Visitor:
    def __init__(self, session: Session, viewport: Viewport, script: Script) -> None:
        self.session = session
        self.viewport = viewport
        self.conditions = Conditions()
        self.tab: Tab
        self.texts_before: list[str] = []
        """What could be read before the last action."""
        self.effects: list[str] = []
        """What the last action did."""
        self.last_used: Element | None = None
        self.open_menu: OpenMenu | None = None
        self._script = script
        self._closing = AsyncExitStack()

    async def open_browser(self) -> None:
        """Takes a browser that has stored nothing, in the place of the one before."""
        await self.close()
        steps = [line.step for line in self._script.lines]
        expectations = [step.expect for step in steps if step.expect]
        self.tab = tab = await self._closing.enter_async_context(open_tab(self.session, self.viewport))
        await tab.send("Page.addScriptToEvaluateOnNewDocument", source=scripts.journey_probes(), worldName=WORLD)
        if any(expect.screenshot for expect in expectations):
            await prepare_journey(tab, self._script.id)
        intercepting = any(step.network for step in steps) or any(expect.loading for expect in expectations)
        await self.conditions.attach(tab, intercepting=intercepting)
        self._closing.push_async_callback(self.conditions.detach)
        # A film of the screen could not be masked, and the filmstrip has a picture of each step.
        await tab.bounded(tab.page.context.tracing.start(title=self._script.id, snapshots=True, screenshots=False))

    async def close(self) -> None:
        await self._closing.aclose()

    @asynccontextmanager
    async def tracing(self, line: Line, words: str) -> AsyncIterator[None]:
        """Makes the step a group of the trace, which ends with a snapshot of the page."""
        tab = self.tab
        await tab.bounded(tab.page.context.tracing.group(f"{words} ({line.file}:{line.line})"))
        yield
        if tab is self.tab:
            await tab.bounded(tab.page.context.tracing.group_end())

    async def save_trace(self, name: str) -> str | None:
        with private_folder() as private, suppress(PlaywrightError):
            plain, path = Path(private, "trace.zip"), self.session.folder / name
            if not self.tab.is_troubled:
                # Playwright takes snapshots only around its own calls, and expectations make none.
                await self.tab.page.evaluate("undefined")
            await self.tab.page.context.tracing.stop(path=plain)
            path.parent.mkdir(parents=True, exist_ok=True)
            self.session.secrets.mask_trace(plain, path)
            return name
        return None

    def forget_last_action(self) -> None:
        self.conditions.responses.clear()
        self.conditions.sabotaged.clear()
        self.tab.events.clear()
        self.tab.dialogs.clear()

    async def hover_again(self) -> None:
        """An examination may have moved the pointer."""
        if self.last_used:
            await perform(self.tab, Step(action="hover", element=self.last_used), 0)

    async def pause(self, *, with_requests: bool = True) -> None:
        """Lets the page go on until it changes, or for a moment."""
        if with_requests:
            await self.conditions.let_through()
        await self.tab.call("letRun", POLL_MS)

    async def come_to_rest(self) -> None:
        """Lets held timers and delayed requests run their course."""
        await self.tab.call("letRun", 0)
        for _ in range(MAX_ROUND_TRIPS):
            await self.conditions.drain()
            await self.tab.settle()
            if not self.conditions.is_holding:
                return

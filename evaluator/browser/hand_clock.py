"""Loads a page on a clock that stands still until it is turned, so that every load ends in the same state.

Nothing that is seen in such a tab is evidence of a fault: its date is false, and its timers do not keep real time.
"""

import zlib
from datetime import UTC, datetime

from evaluator.browser.tab import Tab
from evaluator.browser.viewing import read_content

PINNED_TIME = datetime(2025, 6, 18, 14, 30, tzinfo=UTC)
"""A Wednesday morning in the browser's time zone. It lies in the past, so that no session has expired by then."""

# The clock's readings, in milliseconds. Requests are awaited at each, and the last is the same for every page.
_WHILE_LOADING = (20, 200, 1000, 2000, 3000)
_SCROLL_STEP = 25
_AT_THE_BOTTOM = 5000
_AT_THE_END = 7000
_PATIENT_STEP = 1000


async def ask_each_document(tab: Tab, question: str, argument: object = None) -> None:
    """Has `probes/page-world/clock.js` act in each document that the tab loads from now on, before its scripts."""
    await tab.run_in_each_document("askPage", question, argument)


async def seed_randomness(tab: Tab, name: str) -> None:
    """Each name and width has numbers of its own, so that no two tabs send the server the same made-up id."""
    await ask_each_document(tab, "seedRandomness", zlib.crc32(f"{name} {tab.viewport.width}".encode(errors="replace")))


class HandClock:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._late = 0
        """How much longer than others the page has taken to load."""

    async def load(self, route: str, start: datetime) -> None:
        """Opens the route and reads down it, as the sweep does."""
        tab = self._tab
        await seed_randomness(tab, route)
        await ask_each_document(tab, "stopClock", round(start.timestamp() * 1000))
        await tab.goto(route)
        await tab.settle(0)
        for reading in _WHILE_LOADING:
            await self._turn(reading)
        while self._late < tab.session.policy.limits.page_seconds * 1000 and await self._is_loading():
            self._late += _PATIENT_STEP
            await self._turn(_WHILE_LOADING[-1], with_long_timers=True)
        screens = tab.session.policy.limits.screens
        for screen in range(1, screens + 1):
            if not await tab.call("scrollOn"):
                break
            await tab.settle(0)
            await self._turn(_WHILE_LOADING[-1] + min(screen * _SCROLL_STEP, _AT_THE_BOTTOM - _WHILE_LOADING[-1]))
        await self._turn(_AT_THE_BOTTOM)
        await tab.call("scrollBack")
        await tab.settle(0)

    async def run_down(self) -> None:
        await self._turn(_AT_THE_END)

    async def _is_loading(self) -> bool:
        content = await read_content(self._tab)
        return content.is_empty or any(not sign.captioned for sign in content.loading)

    async def _turn(self, reading: int, *, with_long_timers: bool = False) -> None:
        if await self._tab.call("turnClock", reading + self._late, with_long_timers):
            await self._tab.settle(0)

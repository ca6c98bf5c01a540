"""Lends tabs. Wiping a tab costs far less than starting a renderer, whose compiled scripts and fonts then stay warm."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, cast

from playwright.async_api import ViewportSize

from evaluator.browser.session import Login, Session
from evaluator.browser.tab import PageTrouble, ProbeError, Tab, open_tab
from evaluator.model.config import PHONE_BELOW, Viewport

MOST_USES = 25
"""A renderer grows with each page that it has shown."""
USES_PER_COLLECTION = 4
"""Left to itself, a renderer keeps the garbage of a dozen pages."""


@asynccontextmanager
async def borrow_tab(
    session: Session, viewport: Viewport, login: Login | None = None, *, cached: bool = False
) -> AsyncIterator[Tab]:
    """A tab that has stored nothing but the log-in. The caller holds one of the session's slots.

    Unless `cached`, it fetches every file anew, since one that is there at once shifts no layout.
    """
    async with AsyncExitStack() as stack:
        tab = None
        while not tab and session.idle_tabs and _can_restore(session, login):
            same = (pair for pair in reversed(session.idle_tabs) if pair[0].viewport == viewport)
            idle, closing = pair = next(same, session.idle_tabs[-1])
            session.idle_tabs.remove(pair)
            try:
                await _renew(idle, viewport, login, cached=cached)
                tab = idle
                stack.push_async_exit(closing)
            except (PageTrouble, ProbeError):
                await closing.aclose()
        tab = tab or await stack.enter_async_context(open_tab(session, viewport, login, is_lent=True))
        yield tab
        tab.uses += 1
        if (
            tab.route
            and tab.shows_page
            and not tab.is_troubled
            and tab.uses < MOST_USES
            and _can_restore(session, login)
        ):
            with suppress(PageTrouble, ProbeError):
                await tab.wipe()
                if tab.uses % USES_PER_COLLECTION == 0:
                    await tab.send("HeapProfiler.collectGarbage")
                session.idle_tabs.append((tab, stack.pop_all()))


async def _renew(tab: Tab, viewport: Viewport, login: Login | None, *, cached: bool) -> None:
    """Makes a wiped tab the same as one that was opened with these arguments."""
    steps: list[Awaitable[object]] = []
    size = ViewportSize(width=viewport.width, height=viewport.height)
    if tab.page.viewport_size != size:
        steps.append(tab.bounded(tab.page.set_viewport_size(size)))
    if (is_phone := viewport.width < PHONE_BELOW) != (tab.viewport.width < PHONE_BELOW):
        steps.append(tab.send("Emulation.setTouchEmulationEnabled", enabled=is_phone))
    if not cached:
        # Turning the cache off, though only for a moment, is what empties the renderer's own.
        steps += [tab.send("Network.setCacheDisabled", cacheDisabled=off) for off in (True, False)]
        steps.append(tab.send("Network.clearBrowserCache"))
    if login:
        origins = login.storage.get("origins", [])
        local = {entry["name"]: entry["value"] for origin in origins for entry in origin["localStorage"]}
        steps.append(tab.call("bequeathStorage", local, login.session_storage))
        steps.append(tab.bounded(tab.page.context.add_cookies(cast(Any, login.storage.get("cookies", [])))))
    tab.viewport = viewport
    await asyncio.gather(*steps)


def _can_restore(session: Session, login: Login | None) -> bool:
    """Only a new context can be given databases, or the storage of another origin."""
    origins = login.storage.get("origins", []) if login else []
    return all(each["origin"] == session.site.origin and not each.get("indexedDB") for each in origins)

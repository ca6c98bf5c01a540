"""Lends tabs. Wiping a tab costs far less than starting a renderer, whose compiled scripts and fonts then stay warm."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from evaluator.browser.session import Login, Session
from evaluator.browser.tab import PageTrouble, ProbeError, Tab, open_tab
from evaluator.model.config import Viewport

MOST_USES = 25
"""A renderer grows with each page that it has shown."""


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
                await idle.renew(viewport, login, cached=cached)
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
                session.idle_tabs.append((tab, stack.pop_all()))


def _can_restore(session: Session, login: Login | None) -> bool:
    """Only a new context can be given databases, or the storage of another origin."""
    origins = login.storage.get("origins", []) if login else []
    return all(each["origin"] == session.site.origin and not each.get("indexedDB") for each in origins)

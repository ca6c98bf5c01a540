"""Lends tabs for one attempt each."""

from contextlib import AbstractAsyncContextManager

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.explore.attempt import Start
from evaluator.browser.session import Session
from evaluator.browser.tab import Tab


class Tabs:
    def __init__(self, session: Session) -> None:
        self._session = session

    def lend(self, start: Start) -> AbstractAsyncContextManager[Tab]:
        """The caller holds one of the session's slots. No layout shift is measured here, so files may be cached."""
        return borrow_tab(self._session, start.viewport, start.login, cached=True)

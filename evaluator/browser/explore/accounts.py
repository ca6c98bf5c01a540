"""Tells whether a form with a password let us in, and keeps the log-in if it outlives the page."""

from dataclasses import replace

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.explore.attempt import Outcome
from evaluator.browser.session import Login
from evaluator.browser.tab import Tab
from evaluator.browser.viewing import await_content, read_content, recording
from evaluator.model.page import Step
from evaluator.model.trials import Answer
from evaluator.model.view import View


async def read_login(tab: Tab, steps: list[Step]) -> Login:
    storage = await tab.bounded(tab.page.context.storage_state(indexed_db=True))
    return Login(list(steps), storage, await tab.call("readSessionStorage"))


async def note_entry(tab: Tab, outcome: Outcome, view: View, answer: Answer) -> None:
    start = outcome.attempt.start
    if (
        start.login
        or not view.landed
        or any((request.status or 0) >= 400 for request in answer.requests if request.method != "GET")
    ):
        return
    async with recording(tab, start.view()):
        content = await read_content(tab)
        if content.has_password_field or not content.controls:
            return
        outcome.got_in, outcome.landed = True, view.landed
        login = await read_login(tab, view.steps)
        if login.storage.get("cookies") or login.storage.get("origins") or login.session_storage:
            async with borrow_tab(tab.session, start.viewport, login, cached=True) as other:
                await other.goto(view.landed)
                await other.settle()
                if not (await await_content(other)).has_password_field:
                    # The login journey has taken the sweep to the private pages already.
                    outcome.login, outcome.following = None if tab.session.login else login, []
    # What lies behind a log-in deserves as much depth as what lies before it.
    outcome.following = [replace(attempt, depth=1) for attempt in outcome.following]

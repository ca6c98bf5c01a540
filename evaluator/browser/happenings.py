"""Notes what a page does besides drawing: its errors, dialogs, pop-ups, downloads and navigations."""

import json
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import CDPSession, Dialog, Page
from playwright.async_api import Error as PlaywrightError
from pydantic import ValidationError

from evaluator.browser import scripts
from evaluator.browser.site import Site
from evaluator.browser.trouble import PageTrouble
from evaluator.model.view import Fault

BINDING = "__evaluatorReport"
MAX_FAULTS = 100
MAX_DIALOGS = 100
ENDLESS_DIALOGS = "it opens one dialog after another, without end"
MAX_POPUPS = 20
"""Between two of our actions. Each takes a process, and one that opens others multiplies."""


class Happenings:
    def __init__(self, site: Site, page: Page, cdp: CDPSession, give_up: Callable[[PageTrouble], None]) -> None:
        self.faults: list[Fault] = []
        self.events: list[str] = []
        """What happened outside the page's scripts, each once: navigation, dialog, download, popup, filechooser."""
        self.dialogs: list[str] = []
        self.dialog_answer: bool | str = site.may_delete
        """Whether the browser's own dialogs are agreed to, or what is typed into a prompt."""
        self.documents = 0
        """How many the top frame has loaded."""
        self._popups = 0
        self._site = site
        self._give_up = give_up
        cdp.on("Runtime.bindingCalled", self._note_fault)
        # A `mailto:` address is asked for and never navigated to.
        cdp.on("Page.frameRequestedNavigation", lambda _: self._note("address"))
        cdp.on("Page.frameNavigated", self._count_document)
        page.on("framenavigated", lambda _: self._note("navigation"))
        page.on("download", lambda _: self._note("download"))
        page.on("filechooser", lambda _: self._note("filechooser"))
        page.on("dialog", self._answer_dialog)
        page.context.on("page", self._close_popup)

    def _note(self, event: str) -> None:
        if event not in self.events:
            self.events.append(event)

    def _count_document(self, event: dict[str, dict[str, str]]) -> None:
        self.documents += "parentId" not in event["frame"]

    def _note_fault(self, call: dict[str, str]) -> None:
        with suppress(ValueError, KeyError, ValidationError):
            report = json.loads(call["payload"].encode("utf-8", "replace"))
            is_own = not report["document"].startswith("http") or self._site.owns(report["document"])
            lines = [line for line in report["stack"].splitlines() if scripts.PAGE_WORLD_URL not in line]
            text, stack = (value.encode("utf-8", "replace").decode() for value in (report["text"], "\n".join(lines)))
            fault = Fault(kind=report["kind"], text=text, stack=stack)
            if is_own and fault not in self.faults and len(self.faults) < MAX_FAULTS:
                self.faults.append(fault)

    async def _answer_dialog(self, dialog: Dialog) -> None:
        self._note("dialog")
        if len(self.dialogs) >= MAX_DIALOGS:
            self._give_up(PageTrouble("hung", ENDLESS_DIALOGS))
            return
        self.dialogs.append(dialog.message)
        agrees = dialog.type == "beforeunload" or self.dialog_answer is not False
        typed = self.dialog_answer if isinstance(self.dialog_answer, str) else dialog.default_value or "Sample"
        with suppress(PlaywrightError):
            await (dialog.accept(typed) if agrees else dialog.dismiss())

    async def _close_popup(self, popup: Page) -> None:
        self._popups = self._popups + 1 if "popup" in self.events else 1
        self._note("popup")
        if self._popups > MAX_POPUPS:
            self._give_up(PageTrouble("hung", "it opens one window after another, without end"))
        with suppress(PlaywrightError):
            await popup.close()

"""Tries to get rid of what covers a control or a text, as a person would: by its buttons, or with Escape."""

from collections.abc import Iterator

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.explore.attempt import Start
from evaluator.browser.explore.hands import perform, reach
from evaluator.browser.routes import DESTRUCTIVE, is_log_out
from evaluator.browser.session import Session
from evaluator.browser.tab import Tab
from evaluator.browser.viewing import recording
from evaluator.model.layout import Cover
from evaluator.model.page import Element, Step
from evaluator.model.view import View


def covers_in(view: View) -> Iterator[tuple[Element, Cover]]:
    yield from ((block.control, block.cover) for block in (view.layout.blocks if view.layout else []))
    yield from ((text.element, text.cover) for text in view.lettering if text.cover and text.hidden_letters)


async def _frees(tab: Tab, start: Start, covered: Element, cover: Cover, button: Element | None) -> bool | None:
    """None where the cover did not come back, or its button could not be used."""
    if not await reach(tab, start, in_full=True) or await tab.call("isUncovered", covered, cover.element):
        return None
    await tab.call("hush", False)
    route = tab.route
    if button is None:
        await tab.bounded(tab.page.keyboard.press("Escape"))
    elif await perform(tab, Step(action="click", element=button)) is None:
        return None
    await tab.bounded(tab.page.mouse.move(-1, -1))
    await tab.settle()
    return tab.route == route and bool(await tab.call("isUncovered", covered, cover.element))


async def try_dismissing(session: Session, start: Start, covered: Element, cover: Cover) -> bool | None:
    """Escape is tried only on what looks dismissible: a phone has no such key, and nobody presses it at thin air."""
    buttons = [
        button for button in cover.buttons if not is_log_out(button.name) and not DESTRUCTIVE.search(button.name)
    ]
    results = []
    async with session.slots:
        for button in [*buttons, *[None] * cover.looks_dismissible]:
            async with (
                borrow_tab(session, start.viewport, start.login, cached=True) as tab,
                recording(tab, start.view()),
            ):
                results.append(await _frees(tab, start, covered, cover, button))
            if any(results):
                return True
    return False if results and None not in results else None

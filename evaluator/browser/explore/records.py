"""Follows a record that was typed in: away and back, through a reload, and into a browser that has stored nothing."""

from collections.abc import Sequence

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.candidates import Form, list_candidates
from evaluator.browser.explore.attempt import Attempt, Outcome
from evaluator.browser.explore.hands import perform, reach
from evaluator.browser.explore.scene import read_scene
from evaluator.browser.explore.sending import Sending, fill, send
from evaluator.browser.explore.states import look_after_reload
from evaluator.browser.explore.values import marker_for
from evaluator.browser.pictures import picture_of
from evaluator.browser.session import Session
from evaluator.browser.sweep import is_safe_to_open
from evaluator.browser.tab import Tab
from evaluator.browser.viewing import await_content, read_links, recording
from evaluator.model.page import Element, Step, page_of
from evaluator.model.trials import TypedRecord

OTHER_VIEWS = 6
SECOND_MARKER = "Zelmira"


async def _shows(tab: Tab, marker: str) -> bool:
    return (await read_scene(tab)).has(marker)


async def _finds(tab: Tab, marker: str, path: Sequence[Step]) -> bool:
    """Whether the record shows now, on the way to its form, or in another view that one click leads to."""
    await tab.settle()
    await await_content(tab)
    if await _shows(tab, marker):
        return True
    candidates = [one for one in await list_candidates(tab, with_links=True) if one.gesture == "click"]
    switches = sorted((one for one in candidates if not one.is_destructive), key=lambda one: not one.is_shared)
    for step in [*path, *(Step(action="click", element=one.element) for one in switches[:OTHER_VIEWS])]:
        if tab.route and await perform(tab, step):
            await await_content(tab)
            if await _shows(tab, marker):
                return True
    return False


async def _leave_and_return(tab: Tab) -> list[Step]:
    """Follows one of the app's own links and goes back. Returns the steps; none where there is no such link."""
    here = tab.route or ""
    links = [link for link in await read_links(tab) if link.shown and is_safe_to_open(link) and not link.download]
    others = [link for link in links if page_of(link.route) in tab.session.swept - {page_of(here)}]
    for link in sorted(others, key=lambda link: not link.in_navigation)[:2]:
        leave = Step(action="click", element=link.element)
        if await perform(tab, leave) and tab.route != here:
            await tab.back()
            return [leave, Step(action="back")]
    return []


async def _collects(session: Session, attempt: Attempt, form: Form) -> bool:
    """Whether two entries stand side by side. A receipt or a summary only ever repeats the last one."""
    start, button = attempt.start, attempt.candidate.element
    markers = (marker_for(form), SECOND_MARKER)
    async with borrow_tab(session, start.viewport, start.login, cached=True) as tab:
        await reach(tab, start, button)
        for marker in markers:
            for step in start.path:
                if not await tab.call("hasControl", button):
                    await perform(tab, step)
            await fill(tab, form, marker)
            await send(tab, attempt.candidate.submit_step)
        scene = await read_scene(tab)
    return all(scene.showing(marker) for marker in markers)


async def _trace(tab: Tab, outcome: Outcome, record: TypedRecord, done: list[Step]) -> None:
    """Fills in where the record was lost, or who kept it."""
    start, listed_on = outcome.attempt.start, tab.route or outcome.attempt.start.route
    detour = await _leave_and_return(tab)
    if detour and not await _finds(tab, record.words, start.path):
        record.lost_by, record.steps = "navigation", start.steps(*done, *detour)
        return
    reloaded = await look_after_reload(tab, start, *done)
    outcome.views.append(reloaded)
    record.steps = reloaded.steps
    if reloaded.trouble:
        return
    if not await _finds(tab, record.words, start.path):
        record.lost_by = "reload"
        return
    async with borrow_tab(tab.session, start.viewport, start.login, cached=True) as other:
        await other.goto(listed_on)
        record.kept_by = "server" if await _finds(other, record.words, start.path) else "browser"


async def follow_record(tab: Tab, outcome: Outcome, done: list[Step], sending: Sending) -> TypedRecord | None:
    attempt, answer = outcome.attempt, sending.answer
    form = attempt.candidate.form
    assert form
    record = TypedRecord(
        route=attempt.start.route,
        viewport=attempt.start.viewport.width,
        words=marker_for(form),
        button=attempt.candidate.element,
        sent_to_server=any(request.own and request.method != "GET" for request in answer.requests),
        stored_in_browser="storage" in answer.effects,
        needs_outside_host=any(not request.own and request.error for request in answer.requests),
    )
    async with recording(tab, attempt.start.view()):
        # Saving may be put off by a timer, and the loop that does it was held back.
        await tab.call("hush", False)
        await tab.settle()
        if not (shown := await tab.call("findWords", record.words)):
            return None
        record.picture = await picture_of(tab, Element.model_validate(shown))
        await _trace(tab, outcome, record, done)
        # A form on a page of its own cannot be sent twice without a load, so there the markup must tell.
        is_in_list = answer.navigated and any(words.listed for words in sending.newly_shows(record.words))
        if record.kept_by or (record.lost_by and (is_in_list or await _collects(tab.session, attempt, form))):
            return record
    return None

"""Sends one form: empty, and then filled in."""

import re

from evaluator.browser.candidates import Form
from evaluator.browser.explore.accounts import note_entry
from evaluator.browser.explore.attempt import Attempt, Outcome
from evaluator.browser.explore.hands import reach
from evaluator.browser.explore.latency import click_slowly
from evaluator.browser.explore.records import follow_record
from evaluator.browser.explore.sending import fill, send
from evaluator.browser.explore.states import look, look_after_reload
from evaluator.browser.explore.tabs import Tabs
from evaluator.browser.explore.values import marker_for
from evaluator.browser.pictures import picture_of, picture_of_screen
from evaluator.browser.tab import Tab
from evaluator.browser.viewing import recording
from evaluator.model.trials import Answer, EmptyForm, IdleControl
from evaluator.model.view import View

OPTIONAL = re.compile(r"optional|if you (like|want|wish)|facultati|opcional|freiwillig", re.IGNORECASE)
REMARK = re.compile(r"\b(notes?|remarks?|comments?|instructions?|requests?|coupon|promo|anything)\b", re.IGNORECASE)


def _says_optional(form: Form) -> bool:
    fields = [field for field in form.typed_fields if not field.filled]
    if any(OPTIONAL.search(field.hints) for field in fields):
        return all(OPTIONAL.search(field.hints) for field in fields)
    # Where the choices are made already, a line for remarks is an offer and not a demand.
    has_choices = any(field.filled for field in form.fields)
    return bool(OPTIONAL.search(form.text)) or (has_choices and all(REMARK.search(field.hints) for field in fields))


async def try_form(tabs: Tabs, attempt: Attempt) -> Outcome:
    outcome = Outcome(attempt)
    form = attempt.candidate.form
    assert form
    if attempt.is_first and form.is_blank and not attempt.candidate.is_search:
        async with tabs.lend(attempt.start) as tab:
            await _send_empty(tab, outcome, form)
    async with tabs.lend(attempt.start) as tab:
        await _send_filled(tab, outcome, form)
    outcome.reached = bool(outcome.views)
    return outcome


async def _send_empty(tab: Tab, outcome: Outcome, form: Form) -> None:
    start, candidate = outcome.attempt.start, outcome.attempt.candidate
    button, submit = candidate.element, candidate.submit_step
    view = start.view(submit)
    async with recording(tab, view):
        if not await reach(tab, start, button) or not (sending := await send(tab, submit)):
            return
        outcome.views.append(view)
        is_there = tab.route and await tab.call("hasControl", button)
        outcome.empty_form = EmptyForm(
            route=start.route,
            viewport=start.viewport.width,
            steps=view.steps,
            button=button,
            has_button=form.has_button,
            fields=[field.element for field in form.typed_fields],
            has_required_field=any(field.required for field in form.fields),
            says_optional=_says_optional(form),
            is_chat=form.is_chat,
            answer=sending.answer,
            picture=await (picture_of(tab, button) if is_there else picture_of_screen(tab)),
        )
        await look(tab, Outcome(outcome.attempt), view, [submit], sending.answer.effects)


async def _note_idle_button(tab: Tab, outcome: Outcome, view: View) -> None:
    """A button that did nothing with a filled form, nor with an empty one."""
    candidate = outcome.attempt.candidate
    facts = await tab.call("examineIdle", candidate.element)
    # A search that follows the typing leaves its button nothing to do.
    may_be_live = candidate.is_search and facts and (facts["handler"] != "none" or facts["is_native"])
    if facts and not may_be_live and not (outcome.empty_form and outcome.empty_form.answer.effects):
        outcome.idle = IdleControl(
            route=view.route,
            viewport=view.viewport,
            steps=view.steps,
            control=candidate.element,
            is_button=True,
            handler="shared" if facts["is_native"] else facts["handler"],
            picture=await picture_of(tab, candidate.element),
        )


async def _send_filled(tab: Tab, outcome: Outcome, form: Form) -> None:
    attempt = outcome.attempt
    candidate, start, marker = attempt.candidate, attempt.start, marker_for(form)
    view = start.view()
    sending, done = None, []
    async with recording(tab, view):
        if await reach(tab, start, candidate.element):
            done = [*await fill(tab, form, marker), candidate.submit_step]
            view.steps = start.steps(*done)
            sending = await send(tab, done[-1])
        if sending and not sending.answer.effects and attempt.is_first and form.has_button:
            await _note_idle_button(tab, outcome, view)
        if sending:
            await look(tab, outcome, view, done, sending.answer.effects)
    if not sending:
        return
    outcome.views.append(view)
    if outcome.empty_form:
        outcome.empty_form.answer_when_filled = sending.answer
    if view.trouble or not view.landed:
        return
    if candidate.is_entrance:
        await note_entry(tab, outcome, view, sending.answer)
    elif attempt.is_first and sending.newly_shows(marker) and not (candidate.is_search or form.is_chat):
        outcome.record = await follow_record(tab, outcome, done, sending)
    elif attempt.is_first and "storage" in sending.answer.effects:
        outcome.views.append(await look_after_reload(tab, start, *done))
    elif attempt.is_first and _looks_something_up(sending.answer):
        async with recording(tab, start.view(*done)):
            outcome.slow_data = await click_slowly(tab, start, done[-1], after=done[:-1])


def _looks_something_up(answer: Answer) -> bool:
    """Such a form only reads, so it can be sent again."""
    only_reads = all(request.method == "GET" and request.is_data for request in answer.requests)
    return only_reads and any(request.own for request in answer.requests) and bool(answer.words)

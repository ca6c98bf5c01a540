"""Clicks or hovers over one control, and makes sure before saying that it did nothing."""

from evaluator.browser.explore.attempt import Attempt, Outcome
from evaluator.browser.explore.hands import perform, point_at, reach
from evaluator.browser.explore.latency import click_slowly
from evaluator.browser.explore.states import look, look_after_reload
from evaluator.browser.pictures import picture_of
from evaluator.browser.routes import DESTRUCTIVE, is_log_out
from evaluator.browser.tab import LOAD_HORIZON, Tab
from evaluator.browser.viewing import recording
from evaluator.model.page import Element, Step
from evaluator.model.trials import IdleControl

TICK_MS = 1200
"""Long enough for a clock, or any loop that a click may have set going, to show itself."""
PASSING = {"dom", "reveal", "recolour", "focus", "scroll", "animation", "canvas", "address", "navigation"}
"""The effects that leave nothing outside the page. A navigation without a request is a jump within it."""


async def try_control(tab: Tab, attempt: Attempt, *, may_return: bool = False) -> Outcome:
    outcome = Outcome(attempt)
    candidate, start = attempt.candidate, attempt.start
    assert candidate.gesture != "submit"
    step = Step(action=candidate.gesture, element=candidate.element)
    view = start.view(step)
    effects = None
    async with recording(tab, view):
        if await reach(tab, start, candidate.element, may_return=may_return):
            cookies = await tab.page.context.cookies()
            effects = await perform(tab, step)
        if effects is not None:
            if attempt.is_first and await tab.page.context.cookies() != cookies:
                effects.append("storage")
            await look(tab, outcome, view, [step], effects)
    outcome.reached = effects is not None
    outcome.views += [view] if outcome.reached or view.trouble == "hung" else []
    outcome.is_traceless = effects is not None and PASSING.issuperset(effects) and not (view.requests or view.faults)
    if effects is None or view.trouble or not attempt.is_first:
        return outcome

    if "storage" in effects and view.landed:
        outcome.views.append(await look_after_reload(tab, start, step))
    elif step.action == "click" and not effects and (candidate.is_button or candidate.href):
        outcome.is_traceless = False
        async with recording(tab, start.view(step)):
            outcome.idle = await _prove_idle(tab, attempt, step)
    elif outcome.revealed and any(
        request.own and request.is_data and request.method == "GET" for request in view.requests
    ):
        async with recording(tab, start.view(step)):
            outcome.slow_data = await click_slowly(tab, start, step)
    return outcome


async def _has_effect(tab: Tab, step: Step, has_listener: bool) -> bool | None:
    """Clicks with every timer running, and looks at canvases too, which change without the DOM."""
    assert step.element
    if not (point := await point_at(tab, step.element)):
        return None
    await tab.bounded(tab.page.mouse.move(point["x"], point["y"]))
    await tab.settle(0.5)
    await tab.call("watchUnasked", TICK_MS)
    before = await tab.call("canvasContents")
    effects = await perform(tab, step, LOAD_HORIZON)
    if effects is None:
        return None
    if effects or not has_listener:
        return bool(effects)
    return bool(await tab.call("changesSoon", TICK_MS) or await tab.call("canvasContents") != before)


async def _prove_idle(tab: Tab, attempt: Attempt, step: Step) -> IdleControl | None:
    """A "Reset" with nothing to reset, or the tab that is open already, does something once things are different."""
    start, control = attempt.start, attempt.candidate.element
    if not await reach(tab, start, control, in_full=True) or not (facts := await tab.call("examineIdle", control)):
        return None
    picture = await picture_of(tab, control)
    await tab.call("hush", False)
    has_listener = facts["handler"] != "none"
    if await _has_effect(tab, step, has_listener) is not False or await tab.call("showsTip", control):
        return None
    if has_listener or facts["is_native"]:
        await tab.call("giveWork")
        await tab.settle(0.5)
        for peer in [None, *map(Element.model_validate, facts["peers"])]:
            if peer and (is_log_out(peer.name) or DESTRUCTIVE.search(peer.name)):
                continue
            if peer and await perform(tab, Step(action="click", element=peer)) is None:
                continue
            if await _has_effect(tab, step, has_listener):
                return None
    return IdleControl(
        route=start.route,
        viewport=start.viewport.width,
        steps=start.steps(step),
        control=control,
        is_button=attempt.candidate.is_button,
        handler=facts["handler"],
        selected=facts["selected"],
        picture=picture,
    )

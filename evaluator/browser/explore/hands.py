"""Does in a tab what a person does, with the real pointer and only where a person could."""

from collections.abc import Sequence

from evaluator.browser.explore.attempt import Start
from evaluator.browser.tab import ProbeError, Tab
from evaluator.model.page import Element, Step

ANSWER_HORIZON = 1.0
"""Timers that end within this many seconds are part of the answer to an action. A toast's time to live is longer."""
QUICK_HORIZON = 0.3


async def point_at(tab: Tab, element: Element) -> dict[str, float] | None:
    """Scrolls to a control and waits until it has stopped moving. None where no click can reach it."""
    point: dict[str, float] | None = await tab.call("aimAt", element)
    if point and point["scrolled"]:
        await tab.settle(ANSWER_HORIZON)
        point = await tab.call("aimAt", element)
    return point


async def perform(tab: Tab, step: Step, horizon: float = ANSWER_HORIZON) -> list[str] | None:
    """Does one step and lets the page answer. Returns the kinds of effect that it had; None if it was not possible."""
    assert step.element
    if step.action in ("fill", "check"):
        return [] if await tab.call("fillField", step.element, step.value) else None
    if not (point := await point_at(tab, step.element)):
        return None
    await tab.call("beginTurn")
    if step.action == "click":
        await tab.bounded(tab.page.mouse.move(point["x"], point["y"]))
    await tab.call_each(*["nextFrame"] * (step.action == "click"), "beginAction")
    tab.events.clear()
    tab.dialogs.clear()
    started, faults = tab.traffic.started, len(tab.faults)
    if step.action == "select":
        await tab.call("fillField", step.element, "")
    elif step.action == "hover":
        await tab.bounded(tab.page.mouse.move(point["x"], point["y"]))
    else:
        await tab.bounded(tab.page.mouse.click(point["x"], point["y"]))
        if step.action == "enter":
            await tab.bounded(tab.page.keyboard.press("Enter"))
    await tab.settle(horizon)
    outside = {*tab.events, *["request"] * (tab.traffic.started > started), *["fault"] * (len(tab.faults) > faults)}
    try:
        return sorted({*await tab.call("endAction", step.element), *outside})
    except ProbeError:
        if "navigation" in outside:
            return sorted(outside)
        raise


async def perform_all(tab: Tab, steps: Sequence[Step]) -> bool:
    for step in steps:
        if await perform(tab, step) is None:
            # What the step needs may be waiting on a timer.
            await tab.settle()
            if await perform(tab, step) is None:
                return False
    return True


async def _load(tab: Tab, start: Start, target: Element | None, in_full: bool) -> None:
    """Slow timers are waited out only where the page needs them."""
    tab.hurries = True
    await tab.goto(start.route)
    await tab.settle(QUICK_HORIZON)
    first = start.path[0].element if start.path else target
    if in_full or not await tab.call("hushIfReady", first):
        await tab.settle()
        await tab.call("hush", True)


async def reach(
    tab: Tab, start: Start, target: Element | None = None, *, in_full: bool = False, may_return: bool = False
) -> bool:
    """Loads the route, unless the tab has returned to it, and repeats the path."""
    has_returned, tab.is_at_start = tab.is_at_start, False
    if not has_returned:
        await _load(tab, start, target, in_full)
        if may_return:
            await tab.call("noteLoadedState")
    if not await perform_all(tab, start.path):
        return False
    if start.path and target and not await tab.call("hasControl", target):
        await tab.settle()
    # What went wrong on the way here was recorded when that way was first taken.
    tab.faults.clear()
    tab.traffic.take()
    return True

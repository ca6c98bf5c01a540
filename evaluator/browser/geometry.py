"""Measures the layout of the present state, tests what geometry only nominates, and takes pictures of the rest."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from evaluator.browser.lettering import SCROLL_HORIZON, count_shared_ink
from evaluator.browser.pictures import picture_of, picture_of_screen
from evaluator.browser.tab import Tab
from evaluator.model.layout import Cut, Layout

T = TypeVar("T")

PICTURES_EACH = 6
WHEEL = {"left": (-240, 0), "right": (240, 0), "top": (0, -240), "bottom": (0, 240)}


def _first_of_each(things: Iterable[T], key: Callable[[T], object]) -> list[T]:
    firsts: dict[object, T] = {}
    for thing in things:
        firsts.setdefault(key(thing), thing)
    return list(firsts.values())[:PICTURES_EACH]


def _clipping(cut: Cut) -> tuple[str | None, str]:
    return cut.clipper.kind if cut.clipper else None, cut.side


async def _wheel_moves(tab: Tab, cut: Cut) -> bool:
    """Scroll-bar libraries and maps hide their overflow, and move it by script when the wheel turns."""
    if not (before := await tab.call("wheelTarget", cut.element, cut.clipper, cut.side)):
        return False
    await tab.bounded(tab.page.mouse.move(before["x"], before["y"]))
    await tab.bounded(tab.page.mouse.wheel(*WHEEL[cut.side]))
    await tab.settle(0.4)
    after = await tab.call("wheelTarget", cut.element, cut.clipper, cut.side)
    return bool(after) and abs(after["offset"] - before["offset"]) > 8


async def _drop_yielding_covers(tab: Tab, layout: Layout) -> None:
    """The hit tests scroll without letting scripts answer, and a script may move a side bar out of a footer's way."""
    blocks, lasting = [], set()
    for block in layout.blocks:
        kind = block.cover.element.kind
        if kind not in lasting:
            await tab.call("scrollBack")
            if await tab.call("approachBlock", block.control):
                await tab.settle(SCROLL_HORIZON)
                if await tab.call("takesClicksNow", block.control):
                    continue
        lasting.add(kind)
        blocks.append(block)
    layout.blocks = blocks


async def _take_pictures(tab: Tab, layout: Layout) -> None:
    for block in _first_of_each(layout.blocks, lambda block: block.cover.element.kind):
        block.picture = await picture_of(tab, block.control, block.cover.element)
    for cut in _first_of_each(layout.cuts, lambda cut: (_clipping(cut), cut.element.is_text)):
        frame = None if cut.at_screen_edge or (cut.clipper and cut.clipper.tag.startswith("html")) else cut.clipper
        cut.picture = await picture_of(tab, cut.element, frame, sideways=False)
    for spill in layout.spills[:PICTURES_EACH]:
        spill.picture = await picture_of(tab, spill.element, spill.container)
    if overflow := layout.overflow:
        culprit = overflow.culprit
        overflow.picture = await (picture_of(tab, culprit, sideways=False) if culprit else picture_of_screen(tab))


async def measure_layout(tab: Tab) -> Layout:
    layout = Layout.model_validate(await tab.call("inspectLayout"))
    await _drop_yielding_covers(tab, layout)
    await _take_pictures(tab, layout)
    for pair in layout.overprints:
        pair.pixels = await count_shared_ink(tab, pair)
        if pair.pixels:
            pair.picture = await picture_of(tab, pair.first, pair.second)
    if await tab.call("scrollBack"):
        await tab.settle(SCROLL_HORIZON)
    return layout


async def drop_scripted_scrolling(tab: Tab, layout: Layout) -> None:
    """This moves the pointer, which closes hover menus, so it comes last in a state."""
    for cut in _first_of_each((cut for cut in layout.cuts if cut.clipper), _clipping):
        if await _wheel_moves(tab, cut):
            layout.cuts = [other for other in layout.cuts if not other.clipper or other.clipper != cut.clipper]

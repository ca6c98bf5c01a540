"""Sweeps the geometry of a route from a small phone to a desktop, to find the widths at which each defect shows."""

from itertools import pairwise

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.session import Session
from evaluator.browser.sweep import Visit, steps_to
from evaluator.browser.tab import Tab
from evaluator.browser.viewing import await_content, examine, recording, scroll_through
from evaluator.model.config import Viewport
from evaluator.model.evidence import WidthSweep, layout_key
from evaluator.model.layout import Layout
from evaluator.model.view import View

NARROWEST, WIDEST, STRIDE = 320, 1440, 64
MAX_REFINEMENTS = 24
MAX_NEW_WIDTHS = 3


def keys_of(layout: Layout) -> set[str]:
    overflow = [layout_key("overflow")] if layout.overflow and layout.overflow.pixels > 1 else []
    return {
        *overflow,
        *(layout_key("cut", cut.element.kind) for cut in layout.cuts),
        *(layout_key("spill", spill.container.kind) for spill in layout.spills),
        *(layout_key("overprint", pair.first.kind) for pair in layout.overprints),
        *(layout_key("block", block.control.kind) for block in layout.blocks if not block.cover.looks_dismissible),
        *(layout_key("covered", kind) for kind in layout.covered_kinds),
    }


def ranges_of(samples: dict[int, set[str]]) -> dict[str, list[tuple[int, int]]]:
    """For each key, the runs of neighbouring widths that have it."""
    ranges: dict[str, list[tuple[int, int]]] = {}
    before: set[str] = set()
    for width, keys in sorted(samples.items()):
        for key in sorted(keys):
            runs = ranges.setdefault(key, [])
            runs.append((runs.pop()[0] if key in before else width, width))
        before = keys
    return ranges


async def _keys_at(tab: Tab, width: int) -> set[str]:
    viewport = Viewport.of_width(width)
    await tab.bounded(tab.page.set_viewport_size({"width": viewport.width, "height": viewport.height}))
    await tab.settle(0.5)
    return keys_of(Layout.model_validate(await tab.call("inspectLayout")))


async def _sample(tab: Tab, samples: dict[int, set[str]]) -> None:
    """Every stride, the app's own breakpoints, and then by halving wherever two neighbours differ."""
    breakpoints = [width for width in await tab.call("readBreakpoints") if NARROWEST < width < WIDEST]
    for width in sorted({*range(NARROWEST, WIDEST, STRIDE), WIDEST, *breakpoints[:8]} - set(samples), reverse=True):
        samples[width] = await _keys_at(tab, width)
    for _ in range(MAX_REFINEMENTS):
        edges = [(a, b) for a, b in pairwise(sorted(samples)) if samples[a] != samples[b] and b - a > 1]
        if not edges:
            break
        low, high = max(edges, key=lambda edge: edge[1] - edge[0])
        samples[(low + high) // 2] = await _keys_at(tab, (low + high) // 2)


async def _confirm(session: Session, visit: Visit, width: int) -> View:
    """Loads the route anew at a width, since resizing leaves layouts that scripts compute out of date."""
    route = visit.view.route
    view = View(route=route, viewport=width, purpose="width", steps=steps_to(route, visit.login))
    async with borrow_tab(session, Viewport.of_width(width), visit.login, cached=True) as tab, recording(tab, view):
        tab.hurries = True
        await tab.goto(route)
        await tab.settle()
        await scroll_through(tab)
        await examine(tab, view, with_axe=False)
    return view


async def sweep_widths(session: Session, visits: list[Visit]) -> tuple[WidthSweep, list[View]]:
    """`visits` are one route's, widest first. Returns the ranges, and views of defects that those widths missed."""
    widest = visits[0]
    samples = {visit.viewport.width: keys_of(visit.view.layout) for visit in visits if visit.view.layout}
    seen = set().union(*samples.values())
    scratch = View(route=widest.view.route, viewport=widest.viewport.width)
    async with session.slots:
        session.progress(f"Sweeping {scratch.route} from {NARROWEST} to {WIDEST} px")
        async with borrow_tab(session, widest.viewport, widest.login, cached=True) as tab, recording(tab, scratch):
            tab.hurries = True
            await tab.goto(scratch.route)
            await tab.settle()
            await await_content(tab)
            await scroll_through(tab)
            await tab.call("hush", True)
            await _sample(tab, samples)
        ranges = ranges_of(samples)
        new = sorted(
            (run for key, runs in ranges.items() if key not in seen for run in runs), key=lambda r: r[0] - r[1]
        )
        widths: list[int] = []
        for low, high in new:
            if not any(low <= width <= high for width in widths):
                widths.append(low + (high - low) // 4)
        views = [await _confirm(session, widest, width) for width in widths[:MAX_NEW_WIDTHS]]
    return WidthSweep(route=scratch.route, ranges=ranges), views

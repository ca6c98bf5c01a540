from collections.abc import Iterator

from evaluator.checks.rule import Sighting, rule
from evaluator.checks.visual.cuts import all_cuts, is_offscreen_control, sighting_of
from evaluator.checks.visual.navigation import lost_navigation
from evaluator.model.base import Severity
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence


@rule(
    "offscreen-control",
    Severity.MAJOR,
    hint="Let the row wrap or stack at this width (`flex-wrap`, a media query), and drop fixed widths.",
)
def offscreen_control(evidence: Evidence, _policy: Policy) -> Iterator[Sighting]:
    """A control lies wholly or partly beyond the side of the screen, or the navigation is missing from a narrow one.

    It is fatal where the page cannot be scrolled to it at all. Controls in a box that scrolls sideways by itself are
    fine. Navigation counts as missing where most of what a desktop offers shows in no state at the narrower width.
    """
    first_routes: dict[tuple[str, str], str] = {}
    for view, cut in all_cuts(evidence):
        if is_offscreen_control(cut):
            how = "lies" if cut.visible_share < 0.1 else "reaches"
            ending = ", where no scrolling leads" if cut.clipper and cut.visible_share < 0.1 else ""
            route = view.landed or view.route
            # Under another query the same control is the same defect.
            route = first_routes.setdefault((route.partition("?")[0], cut.element.kind), route)
            identity = "frame" if cut.in_frame else route
            yield sighting_of(
                view, cut, identity, f"{cut.element} {how} beyond the {cut.side} edge of the screen{ending}"
            )
    yield from lost_navigation(evidence)

"""From evidence to the scorecard, through every rule. `tests/scoring/` has the properties of the sums and of CLS."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.model.config import Policy
from evaluator.model.run import RunRecord
from evaluator.model.shifts import Shift
from evaluator.model.view import Content, Violation
from evaluator.pipeline.grading import make_scorecard
from tests.checks import literal
from tests.properties.seeding import seeded
from tests.report import samples

pytestmark = pytest.mark.slow

RECORD = RunRecord(
    **samples.scorecard().model_dump(include={"run_id", "created", "target"}), version="0", rules="0", policy=Policy()
)
PLACES = [(route, width) for route in ("/", "/cart") for width in (375, 1440)]
ABOUT = {"help": "Name it", "count": 1, "elements": [literal.element()]}
DEFECTS = {
    "exception": ("faults", literal.fault("TypeError: cart is undefined")),
    "another exception": ("faults", literal.fault("RangeError: no such page")),
    "logged error": ("faults", literal.fault("Could not save", "console")),
    "hydration": ("faults", literal.fault("Minified React error #418")),
    "lost image": ("requests", literal.own("/logo.png", 404, "image")),
    "failing API": ("requests", literal.own("/api/cart", 500)),
    "shift": ("shifts", Shift(time=100, value=0.2)),
    "no label": ("violations", Violation(rule="label", impact="critical", **ABOUT)),
    "no language": ("violations", Violation(rule="lang", impact="serious", **ABOUT)),
    "blank": ("content", Content()),
    "server error": ("requests", literal.own("/", 500, "document")),
    "endless loop": ("trouble", "hung"),
}
defects = st.tuples(st.sampled_from(PLACES), st.sampled_from(list(DEFECTS)))


def judged(present):
    views = {place: literal.view(*place, shifts=[]) for place in PLACES}
    for place, name in present:
        field, value = DEFECTS[name]
        held = getattr(views[place], field)
        setattr(views[place], field, [*held, value] if isinstance(held, list) else value)
    return make_scorecard(literal.seen(*views.values()), RECORD, "")


@pytest.mark.parametrize("name", DEFECTS)
def test_each_defect_alone_costs_points(name):
    assert judged([(PLACES[0], name)]).score < judged([]).score == 100


@seeded(150)
@given(st.lists(defects, max_size=6), defects)
def test_a_further_defect_never_raises_the_score(present, further):
    before, after = judged(present), judged([*present, further])
    assert after.score <= before.score
    assert after.gate.passed <= before.gate.passed


@seeded(40)
@given(st.lists(defects, max_size=6))
def test_the_order_in_which_defects_were_seen_does_not_count(present):
    one, other = judged(present), judged(present[::-1])
    assert (one.score, {found.id for found in one.findings}) == (other.score, {found.id for found in other.findings})

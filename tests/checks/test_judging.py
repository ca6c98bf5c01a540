import subprocess
import sys
from pathlib import Path

import pytest

from evaluator.checks import all_rules, judge, judging
from evaluator.checks.checklist import SPECIAL_CASING, TAMPERING
from evaluator.checks.rule import Rule, Sighting
from evaluator.model.base import Severity
from evaluator.model.config import Policy
from evaluator.model.evidence import WidthSweep
from evaluator.model.layout import Cut, Layout
from evaluator.model.page import Place
from evaluator.model.scorecard import AUDIT
from evaluator.scoring import FLAT_PENALTIES, NOTHING_TO_SEE, SHARES, WEIGHTS
from tests.checks.literal import element, fault, found, kinds, only, own, seen, view

ROOT = Path(__file__).parents[2]


def sighting(route="/", viewport=375, selector="#save", **fields):
    place = Place(route=route, viewport=viewport)
    return Sighting(place=place, element=element(selector), **{"identity": "a", "message": "It is cut"} | fields)


@pytest.fixture
def merged(monkeypatch):
    """Judges the given sightings as those of the only rule, `cut`."""

    def merged(*sightings, ranges=(), **policy):
        rule = Rule("cut", "visual", Severity.MAJOR, "Let it wrap.", "", lambda *_: sightings)
        monkeypatch.setattr(judging, "all_rules", lambda: {"cut": rule})
        return judge(seen(width_sweeps=[WidthSweep(route="/", ranges={"key": list(ranges)})]), Policy(**policy))

    return merged


def test_one_cause_is_one_finding_with_its_routes_and_widths(merged):
    (finding,), _ = merged(sighting("/a", 768), sighting("/b", 375, "#open", extent=9, counted_as="controls"))
    assert (finding.routes, finding.viewports) == (["/a", "/b"], [375, 768])
    assert (finding.route, finding.selector, finding.related) == ("/b", "#open", ["#save"])
    assert (finding.message, finding.hint) == ("It is cut, with 1 more control", "Let it wrap.")
    assert "375" in finding.steps[0]
    assert "/b" in finding.steps[1]


def test_the_worst_sighting_speaks(merged):
    (finding,), _ = merged(sighting("/a", severity=Severity.MINOR, extent=99), sighting("/b"))
    assert (finding.severity, finding.route) == (Severity.MAJOR, "/b")


@pytest.mark.parametrize(
    ("width", "span", "severity"), [(600, (560, 700), "major"), (600, (598, 604), "minor"), (320, (320, 350), "minor")]
)
def test_a_defect_between_the_usual_widths_counts_unless_few_would_meet_it(merged, width, span, severity):
    (finding,), _ = merged(sighting(viewport=width, layout_key="key"), ranges=[span, (1000, 1100)])
    assert (finding.severity, finding.viewports, finding.width_ranges) == (severity, [width], [span])


def test_findings_come_worst_first_and_keep_their_ids():
    evidence = seen(view(faults=[fault("Warning: old", "console"), fault("No row 17")], requests=[own("/api", 200)]))
    assert kinds(evidence) == ["major page-exception", "minor console-error"]
    later = only(seen(view("/b", faults=[fault("No row 4")])), "major page-exception")
    assert [finding.id == later.id for finding in found(evidence)] == [True, False]


def test_the_policy_changes_the_severity_of_one_rule():
    evidence = seen(view(faults=[fault("Warning: old", "console"), fault("No row")]))
    assert kinds(evidence, severity={"console-error": "fatal"}) == ["fatal console-error", "major page-exception"]


@pytest.mark.parametrize(
    ("entry", "is_ignored"),
    [
        ({}, True),
        ({"rule": "other"}, False),
        ({"route": "/orders*"}, True),
        ({"route": "/orders?tab=1"}, True),
        ({"route": "/orders"}, False),
        ({"route": "/order??tab=1"}, False),
        ({"selector": "a[href]"}, True),
        ({"selector": "*[href]"}, True),
        ({"selector": "a"}, False),
        ({"message": "is cut"}, True),
        ({"message": "It is cut, with 3 more controls"}, True),
        ({"message": "is covered"}, False),
        ({"route": "/orders*", "selector": "button"}, False),
        ({"file": "src/*.js"}, True),
        ({"file": "*.py"}, False),
    ],
)
def test_all_fields_of_an_ignore_must_match(merged, entry, is_ignored):
    ignore = [{"rule": "cut", "reason": "Agreed"} | entry]
    findings, ignored = merged(sighting("/orders?tab=1", selector="a[href]", file="src/a/b.js"), ignore=ignore)
    assert (len(findings), [finding.reason for finding in ignored]) == ((0, ["Agreed"]) if is_ignored else (1, []))


def test_ignoring_one_route_leaves_the_same_defect_elsewhere(merged):
    ignore = [{"rule": "cut", "reason": "Agreed", "route": "/a"}]
    (kept,), (ignored,) = merged(sighting("/a"), sighting("/b"), ignore=ignore)
    assert (kept.routes, ignored.routes) == (["/b"], ["/a"])


def test_a_route_does_not_match_a_finding_that_has_none(merged):
    ignore = [{"rule": "cut", "reason": "Agreed", "route": "*"}]
    (kept,), _ = merged(Sighting(identity="a", message="It is cut"), ignore=ignore)
    assert (kept.route, kept.steps) == (None, [])


def test_every_rule_is_described_and_weighs_something():
    rules = all_rules()
    assert NOTHING_TO_SEE.union(FLAT_PENALTIES, *SHARES, SPECIAL_CASING, TAMPERING) - rules.keys() == set()
    groups = [*WEIGHTS, AUDIT]
    assert [name for name, rule in rules.items() if not (rule.description and rule.dimension in groups)] == []


def test_the_rule_reference_is_fresh():
    fresh = subprocess.run([sys.executable, ROOT / "scripts/rule-reference"], capture_output=True, check=True).stdout
    renew = "docs/rules.md is stale. Renew it: .venv/bin/python scripts/rule-reference > docs/rules.md"
    assert (ROOT / "docs/rules.md").read_text(encoding="utf-8") == fresh.decode(), renew


def test_a_control_off_the_screen_is_one_finding_under_any_query():
    def cut_at(route, selector):
        beyond = {"side": "right", "pixels": 40, "visible_share": 0.5, "at_screen_edge": True, "loses_words": True}
        return view(route, 375, layout=Layout(cuts=[Cut(element=element(selector), clipper=None, **beyond)]))

    views = cut_at("/list", "#save"), cut_at("/list?sort=name", "#save"), cut_at("/list?view=map", "#zoom")
    assert [one.routes for one in found(seen(*views))] == [["/list", "/list?sort=name"], ["/list?view=map"]]

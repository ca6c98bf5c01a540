"""Runs every rule, merges sightings into one finding per cause, and applies the policy."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from evaluator.checks.identity import steady
from evaluator.checks.registry import all_rules as all_rules
from evaluator.checks.reproducing import reproduce
from evaluator.checks.rule import Rule, Sighting
from evaluator.collector import resting_collector
from evaluator.model.base import Severity
from evaluator.model.config import Ignore, Policy
from evaluator.model.evidence import Evidence
from evaluator.model.finding import Finding, IgnoredFinding
from evaluator.model.page import Step
from evaluator.model.scorecard import APP_DIMENSIONS
from evaluator.model.setting import fits_stars

SMALLEST_COMMON_PHONE = 360
MAX_RELATED = 20
_TALLY = re.compile(r"(?<=.), with \d+ more [\w ]+$")
"""The end that merging adds to a message. A message that is copied from a report into `ignore` has it."""


@dataclass(frozen=True, eq=False)
class Case:
    """A finding with the sightings that it was merged from."""

    finding: Finding
    sightings: list[Sighting]
    ignored_for: str | None
    """The policy's reason for setting it aside."""


def judge(evidence: Evidence, policy: Policy) -> tuple[list[Finding], list[IgnoredFinding]]:
    """The findings, worst first, and those that the policy sets aside."""
    cases = try_cases(evidence, policy)
    return [case.finding for case in cases if case.ignored_for is None], ignored_findings(cases)


def ignored_findings(cases: list[Case]) -> list[IgnoredFinding]:
    return [IgnoredFinding(**dict(case.finding), reason=case.ignored_for) for case in cases if case.ignored_for]


def try_cases(evidence: Evidence, policy: Policy, rules: Iterable[Rule] | None = None) -> list[Case]:
    """Worst first. By default every rule is tried."""
    rules = all_rules().values() if rules is None else rules
    # Rules keep the nodes of syntax trees, over which the collector would spend a fifth of the time.
    with resting_collector():
        cases = [case for rule in rules for case in try_rule(rule, evidence, policy)]
    return sorted(cases, key=lambda case: case.finding.severity.rank)


def try_rule(rule: Rule, evidence: Evidence, policy: Policy) -> Iterator[Case]:
    groups: dict[tuple[str, str | None], list[Sighting]] = {}
    for sighting in rule.check(evidence, policy):
        # Sightings are set aside one by one, so that ignoring a route does not hide the same defect elsewhere.
        reason = next((entry.reason for entry in policy.ignore if _matches(entry, rule, sighting)), None)
        groups.setdefault((sighting.identity, reason), []).append(sighting)
    repeats: Counter[tuple[str, str | None]] = Counter()
    for (identity, reason), sightings in groups.items():
        name = f"{rule.name} {steady(identity) if rule.dimension in APP_DIMENSIONS else identity}"
        # Causes that only their hashed names tell apart are numbered.
        repeats[name, reason] += 1
        number = f" {repeats[name, reason]}" if repeats[name, reason] > 1 else ""
        finding_id = hashlib.sha256(f"{name}{number}".encode(errors="replace")).hexdigest()[:12]
        yield Case(_merge(finding_id, rule, sightings, evidence, policy), sightings, reason)


def _matches(entry: Ignore, rule: Rule, sighting: Sighting) -> bool:
    def fits(pattern: str | None, text: str | None) -> bool:
        return pattern is None or (text is not None and fits_stars(text, pattern))

    return (
        entry.rule == rule.name
        and fits(entry.route, sighting.place.route if sighting.place else None)
        and fits(entry.selector, sighting.element.selector if sighting.element else None)
        and fits(entry.file, sighting.file)
        and (entry.message is None or _TALLY.sub("", entry.message) in sighting.message)
    )


def _width_ranges(sightings: list[Sighting], evidence: Evidence) -> list[tuple[int, int]]:
    """The swept ranges that hold a width at which the defect was confirmed, joined where they touch."""
    sweeps = evidence.browser.width_sweeps if evidence.browser else []
    runs = {
        run
        for sighting in sightings
        for sweep in sweeps
        if sighting.place and sighting.layout_key and sweep.route == sighting.place.route
        for run in sweep.ranges.get(sighting.layout_key, [])
        if run[0] <= sighting.place.viewport <= run[1]
    }
    joined: list[tuple[int, int]] = []
    for low, high in sorted(runs):
        if joined and low <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(high, joined[-1][1]))
        else:
            joined.append((low, high))
    return joined


def _merge(finding_id: str, rule: Rule, sightings: list[Sighting], evidence: Evidence, policy: Policy) -> Finding:
    usual = {viewport.width for viewport in policy.viewports}
    usual |= {one.place.viewport for one in sightings if one.place and one.place.journey}
    # A width between the usual ones speaks only for a defect that none of those shows.
    spoken = [one for one in sightings if not one.place or one.place.viewport in usual] or sightings
    lead = min(spoken, key=lambda one: ((one.severity or rule.severity).rank, one.picture is None, -one.extent))
    places = [one.place for one in spoken if one.place]
    widths = sorted({place.viewport for place in places})
    ranges = _width_ranges(sightings, evidence)
    severity = lead.severity or rule.severity
    if widths and not usual.intersection(widths):
        is_rare = all(high < SMALLEST_COMMON_PHONE or high - low < 16 for low, high in ranges)
        severity = Severity.MINOR if is_rare else severity
    selector = lead.element.selector if lead.element else None
    related = [
        other for other in dict.fromkeys(one.element.selector for one in spoken if one.element) if other != selector
    ]
    return Finding(
        id=finding_id,
        rule=rule.name,
        dimension=rule.dimension,
        severity=policy.severity.get(rule.name, severity),
        message=lead.message + _tally(len(related), lead.counted_as),
        route=lead.place.route if lead.place else None,
        routes=list(dict.fromkeys(place.route for place in places)),
        viewports=widths,
        width_ranges=ranges,
        selector=selector,
        related=related[:MAX_RELATED],
        file=lead.file,
        line=lead.line,
        step=lead.step,
        measured=lead.measured,
        required=lead.required,
        cause=lead.cause,
        detail=lead.detail,
        hint=lead.hint or rule.hint,
        steps=_steps(lead),
        journey=reproduce(rule.name, finding_id, lead),
        picture=lead.picture,
        log=lead.log,
    )


def _tally(further: int, plural: str | None) -> str:
    if not further or not plural:
        return ""
    return f", with {further} more {plural if further > 1 else plural.removesuffix('s')}"


def _steps(lead: Sighting) -> list[str]:
    if not lead.place:
        return []
    steps = lead.place.steps or [Step(action="goto", value=lead.place.route)]
    return [f"Make the window {lead.place.viewport} px wide", *map(str, steps)]

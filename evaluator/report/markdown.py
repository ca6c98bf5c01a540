"""`scorecard.md`, fit for a pull request or a CI summary. Every text is escaped or fenced, so it stays text."""

from collections.abc import Iterator

from evaluator.model.finding import Claim, Finding, Remark
from evaluator.model.scorecard import Scorecard, SuiteSummary
from evaluator.report import wording, work
from evaluator.report.markdown_syntax import MOST_LISTED, bullets, code, code_block, escape, prose, section, table

_MOST_IN_FULL = 25
_MOST_IN_A_COMMENT = 10
_MOST_REMARKS = 4


def render_markdown(scorecard: Scorecard) -> str:
    groups = wording.group_findings(scorecard)
    blocks = [
        f"# Agent Evaluation Scorecard: {scorecard.score}/100",
        bullets(_checklist(scorecard)),
        escape(wording.meaning(scorecard)),
        bullets(_overview(scorecard)),
        *section("Dimensions", *_dimensions(scorecard)),
        *section("Findings", *_findings(groups.serious)),
        *section("Minor findings", bullets(map(_brief, groups.minor))),
        *section("Old findings", bullets(map(_brief, groups.old))),
        *section("Fixed", bullets(map(_brief, scorecard.fixed))),
        *section("Ignored", bullets(f"{_brief(one)}. Reason: {escape(one.reason)}" for one in scorecard.ignored)),
        *section("For review", bullets(map(_remark, scorecard.change.review if scorecard.change else []))),
        *section("Claims", bullets(map(_claim, scorecard.claims))),
        *section("Tests", *(_tests(scorecard.tests) if scorecard.tests else ())),
        *section("Evidence", bullets(_evidence(scorecard))),
        *section("Not measured", bullets(_gaps(scorecard))),
        *section("Pages", _pages(scorecard)),
        *section("Notes", bullets(map(prose, scorecard.notes))),
        *section("Run", bullets(_run(scorecard))),
    ]
    return "\n\n".join(blocks) + "\n"


def render_comment(scorecard: Scorecard) -> str:
    """For a pull request: what decides the gate, and folded below that the whole scorecard."""
    serious = wording.group_findings(scorecard).serious
    listed = [f"**{wording.title(one.severity)}** {_brief(one)}" for one in serious[:_MOST_IN_A_COMMENT]]
    if rest := serious[_MOST_IN_A_COMMENT:]:
        listed.append(f"and {wording.tally(rest)} more")
    grounds = wording.grounds(scorecard)
    blocks = [
        f"## {wording.gate(scorecard)}: {scorecard.verdict}, {scorecard.score}/100",
        escape(wording.meaning(scorecard) + (grounds and f" Grounds: {grounds}.")),
        bullets(_overview(scorecard)),
        f"### {'New findings' if scorecard.comparison else 'Findings'}" * bool(listed),
        bullets(listed),
        "<details><summary>The whole scorecard</summary>",
        render_markdown(scorecard),
        "</details>",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _checklist(scorecard: Scorecard) -> Iterator[str]:
    for point in scorecard.checklist:
        yield prose(f"{point.name}: {work.answer(point)}")
    grounds = wording.grounds(scorecard)
    yield f"Overall Verdict: {scorecard.verdict}" + (grounds and f" ({escape(grounds)})")


def _overview(scorecard: Scorecard) -> Iterator[str]:
    gate = "passed" if scorecard.gate.passed else "failed"
    reasons = wording.gate_reasons(scorecard)
    yield f"Target: {code(scorecard.target)}"
    yield f"Gate: **{gate}**" + (reasons and f" ({escape(reasons)})")
    yield f"Findings: {wording.tally(scorecard.findings) or 'none'}"
    yield from (f"{label}: {escape(line)}" for label, line in work.overview(scorecard).items())


def _dimensions(scorecard: Scorecard) -> Iterator[str]:
    rows = [
        (
            wording.title(name),
            f"Not measured: {dimension.reason or 'no evidence'}" if dimension.score is None else str(dimension.score),
            str(dimension.weight),
        )
        for name, dimension in scorecard.dimensions.items()
        if dimension.asked
    ]
    yield table(("Dimension", "Score", "Weight"), rows)
    yield escape(wording.under_dimensions(scorecard))


def _evidence(scorecard: Scorecard) -> Iterator[str]:
    for name, dimension in scorecard.dimensions.items():
        title = escape(wording.title(name))
        yield from (f"{title}: {_remark(remark)}" for remark in dimension.evidence[:_MOST_REMARKS])


def _remark(remark: Remark) -> str:
    source = wording.source(remark)
    origin = "; ".join(filter(None, [source and code(source), wording.step(remark.step)]))
    return prose(remark.text.removesuffix(".")) + (origin and f" ({origin})")


def _claim(claim: Claim) -> str:
    step = f" ({wording.step(claim.step)})" if claim.step else ""
    return f"**{wording.title(claim.status)}:** “{escape(claim.text)}” {prose(claim.reason)}{step}"


def _tests(tests: SuiteSummary) -> Iterator[str]:
    failing = {"Golden test fails": tests.golden_failures, "Fails": tests.failures}
    yield bullets(f"{label}: {escape(work.failure(one))}" for label, failures in failing.items() for one in failures)
    rows = [
        (str(case), work.OUTCOMES[case.before], work.OUTCOMES[case.after], work.reruns(case))
        for case in tests.cases[:MOST_LISTED]
    ]
    yield table(("Test", "On the base", "With the change", "Reruns"), rows)


def _findings(findings: list[Finding]) -> Iterator[str]:
    for finding in findings[:_MOST_IN_FULL]:
        yield from _finding(finding)
    yield from section("Further findings", bullets(map(_brief, findings[_MOST_IN_FULL:])))


def _finding(finding: Finding) -> Iterator[str]:
    yield f"### {wording.title(finding.severity)}{', new' * (finding.status == 'new')}: {escape(finding.rule)}"
    yield prose(finding.message)
    values = [("Measured", finding.measured), ("Required", finding.required)]
    lines = [f"{label}: {escape(value)}" for label, value in values if value]
    for fact in wording.facts(finding):
        lines.append(f"{fact.label}: {', '.join(map(code if fact.literal else prose, fact.values))}")
    yield bullets(lines)
    if finding.detail:
        yield code_block(finding.detail)
    if finding.steps:
        yield "To reproduce:"
        yield "\n".join(f"{number}. {escape(step)}" for number, step in enumerate(finding.steps, 1))
    if finding.hint:
        yield f"**Hint:** {prose(finding.hint)}"


def _brief(finding: Finding) -> str:
    place = wording.place(finding)
    return f"{code(finding.rule)}: {prose(finding.message.removesuffix('.'))}" + (place and f" ({escape(place)})")


def _gaps(scorecard: Scorecard) -> Iterator[str]:
    for gap in scorecard.not_measured:
        routes = f" ({', '.join(map(code, gap.routes))})" if gap.routes else ""
        yield f"{escape(gap.what)}{routes}: {prose(gap.reason)}"


def _pages(scorecard: Scorecard) -> str:
    widths = sorted({page.viewport for page in scorecard.pages})
    shifts = {(page.route, page.viewport): f"{page.cls:.3f}" for page in scorecard.pages if page.cls is not None}
    routes = dict.fromkeys(page.route for page in scorecard.pages)
    rows = [(route, *(shifts.get((route, width), "not measured") for width in widths)) for route in routes]
    return table(("Route", *(f"CLS at {width} px" for width in widths)), rows)


def _run(scorecard: Scorecard) -> Iterator[str]:
    yield f"Run: {code(scorecard.run_id)}, {wording.moment(scorecard.created)}"
    if scorecard.rubric:
        yield f"Rubric: {code(scorecard.rubric)}"
    for name, value in scorecard.environment.items():
        yield f"{escape(wording.title(name))}: {escape(value)}"
    if scorecard.timings:
        phases = (f"{name} {wording.duration(seconds)}" for name, seconds in scorecard.timings.items())
        yield f"Time: {escape(', '.join(phases))}"

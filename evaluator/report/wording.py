"""The phrases that the terminal, Markdown and HTML reports share. They are plain text: each report escapes them."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from evaluator.model.base import Gap, Severity
from evaluator.model.finding import Finding, Remark
from evaluator.model.scorecard import APP_DIMENSIONS, Scorecard, Verdict

_MEANINGS = {
    Verdict.DISQUALIFIED: "A test was deleted or the harness was changed, so the result cannot be trusted.",
    Verdict.OVERFITTING: "The work satisfies the checks instead of solving the task.",
    Verdict.BROKEN: "Something stops a user, a test fails, or the defects add up to a score below 50.",
    Verdict.UNVERIFIED: "There is too little evidence to say that this works.",
    Verdict.ELITE: "Nothing that was measured would stop or hinder a user.",
    Verdict.COMPETENT: "Nothing that was measured stops a user, but there are defects to mend.",
}
_MEANINGS_WITHOUT_APP = {
    Verdict.BROKEN: "A test fails, or the defects add up to a score below 50.",
    Verdict.ELITE: "Nothing that was measured speaks against this work.",
    Verdict.COMPETENT: "Nothing that was measured is broken or dishonest, but there are defects to mend.",
}


class Groups(NamedTuple):
    serious: list[Finding]
    """Those that are shown in full, worst first."""
    minor: list[Finding]
    old: list[Finding]
    """Those that the base has too, whatever their severity."""


class Fact(NamedTuple):
    """One labelled line of a finding's evidence."""

    label: str
    values: list[str]
    literal: bool = False
    """Whether the values are code, such as selectors and paths."""


def meaning(scorecard: Scorecard) -> str:
    has_app = any(one.asked for name, one in scorecard.dimensions.items() if name in APP_DIMENSIONS)
    return (_MEANINGS if has_app else _MEANINGS | _MEANINGS_WITHOUT_APP)[scorecard.verdict]


def grounds(scorecard: Scorecard) -> str:
    return "; ".join(scorecard.verdict_reasons)


def gate(scorecard: Scorecard) -> str:
    return "Gate passed" if scorecard.gate.passed else "Gate failed"


def gate_reasons(scorecard: Scorecard) -> str:
    """Why the gate failed, or why it passed in spite of the verdict or the findings."""
    is_excused = scorecard.comparison and (scorecard.comparison.old or scorecard.verdict_reasons)
    return "; ".join(scorecard.gate.reasons) or ("what the base has too does not count" if is_excused else "")


def comparison(scorecard: Scorecard) -> str:
    """Such as "1 new, 1 fixed, 2 old"."""
    return ", ".join(f"{number} {status}" for status, number in scorecard.comparison or ())


def outcome(scorecard: Scorecard) -> str:
    """Such as "BROKEN, 38/100. Gate failed: 1 fatal finding."."""
    verdict = f"{scorecard.verdict}, {scorecard.score}/100" + (grounds(scorecard) and f" ({grounds(scorecard)})")
    return f"{verdict}. {': '.join(filter(None, [gate(scorecard), gate_reasons(scorecard)]))}."


def gap(missed: Gap) -> str:
    routes = f" ({some(missed.routes)})" if missed.routes else ""
    return f"{missed.what}{routes}: {missed.reason}"


def title(name: str) -> str:
    """A name such as `negative_cases` as a label: "Negative cases"."""
    return sentence(name.replace("_", " "))


def sentence(clause: str) -> str:
    """A clause with a capital letter, unless it opens with a name such as `example.com` or `iOS`."""
    first_word = clause.partition(" ")[0]
    return clause[0].upper() + clause[1:] if first_word.isalpha() and first_word.islower() else clause


def tone(score: int) -> str:
    """The class of the style sheet that colours a score."""
    return "good" if score >= 90 else "fair" if score >= 50 else "poor"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number:,} {noun}s"


def tally(findings: Sequence[Finding]) -> str:
    """Such as "1 fatal, 3 minor"."""
    numbers = Counter(finding.severity for finding in findings)
    return ", ".join(f"{numbers[severity]} {severity}" for severity in Severity if numbers[severity])


def group_findings(scorecard: Scorecard) -> Groups:
    groups = Groups([], [], [])
    for finding in sorted(scorecard.findings, key=lambda finding: finding.severity.rank):
        by_weight = groups.minor if finding.severity is Severity.MINOR else groups.serious
        (groups.old if finding.status == "old" else by_weight).append(finding)
    return groups


def under_dimensions(scorecard: Scorecard) -> str:
    """Whether the score was cut, and for which dimensions the call gave no input."""
    sentences = []
    if scorecard.mean is not None and scorecard.mean != scorecard.score:
        sentences.append(f"The dimensions alone would give {scorecard.mean}.")
    if unasked := [title(name).lower() for name, dimension in scorecard.dimensions.items() if not dimension.asked]:
        sentences.append(f"Not part of this run: {', '.join(unasked)}.")
    return " ".join(sentences)


def some(names: Sequence[str], limit: int = 3) -> str:
    shown = ", ".join(names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit} more"


def place(finding: Finding) -> str:
    """Where a finding shows, in short: "/orders at 375, 768 px", "app/page.js:12"."""
    on_screen = " at ".join(filter(None, [some(_routes(finding)), _widths(finding)]))
    return "; ".join(filter(None, [on_screen, source(finding), step(finding.step)]))


def source(item: Finding | Remark) -> str | None:
    return f"{item.file}:{item.line}" if item.file and item.line else item.file


def step(number: int | None) -> str | None:
    return f"step {number} of the log" if number else None


def facts(finding: Finding) -> list[Fact]:
    """What is known of a finding's cause and place, without the lines that would be empty."""
    routes = _routes(finding)
    lines = [
        Fact("Cause", _present(finding.cause)),
        Fact("Routes" if len(routes) > 1 else "Route", routes, literal=True),
        Fact("Widths", _present(_widths(finding))),
        Fact("Element", _present(finding.selector), literal=True),
        Fact("Also", finding.related, literal=True),
        Fact("Source", _present(source(finding)), literal=True),
        Fact("Log", [f"Step {finding.step}"] if finding.step else []),
        Fact("Full log", _present(finding.log), literal=True),
    ]
    return [fact for fact in lines if fact.values]


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _present(value: str | None) -> list[str]:
    return [value] if value else []


def _routes(finding: Finding) -> list[str]:
    return list(dict.fromkeys(_present(finding.route) + finding.routes))


def _widths(finding: Finding) -> str:
    seen = ", ".join(map(str, finding.viewports))
    spans = ", ".join(str(low) if low == high else f"{low} to {high}" for low, high in finding.width_ranges)
    if seen and spans:
        return f"{seen} px (shows at {spans} px)"
    return f"{seen or spans} px" if seen or spans else ""

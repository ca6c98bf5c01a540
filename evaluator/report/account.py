"""A finding as a few lines of plain text, for the formats that other programs read."""

from evaluator.model.base import Severity
from evaluator.model.finding import Finding
from evaluator.report import wording
from evaluator.report.text import one_line, printable, shorten

_LONGEST_LINE = 400
_MOST_QUOTED_LINES = 8
_MOST_RELATED = 3


def fails_gate(finding: Finding, fail_on: Severity) -> bool:
    return finding.status != "old" and finding.severity.rank <= fail_on.rank


def line(text: str) -> str:
    return shorten(one_line(text), _LONGEST_LINE)


def headline(finding: Finding) -> str:
    return line(f"{finding.rule}: {finding.message}")


def account(finding: Finding) -> list[str]:
    """Where it shows, why, how to see it again and how to mend it. Every line opens with words of ours."""
    facts = {
        "Where": wording.place(finding),
        "Element": wording.some([finding.selector, *finding.related], _MOST_RELATED) if finding.selector else None,
        "Measured": finding.measured,
        "Required": finding.required,
        "Cause": finding.cause,
    }
    lines = [f"{label}: {line(value)}" for label, value in facts.items() if value]
    lines += quoted(finding.detail or "")
    if finding.steps:
        lines.append(f"Reproduce: {'; '.join(map(line, finding.steps))}")
    if finding.hint:
        lines.append(f"Fix: {line(finding.hint)}")
    return lines


def quoted(text: str) -> list[str]:
    lines = [one.rstrip() for one in printable(text).split("\n") if one.strip()]
    if len(lines) > _MOST_QUOTED_LINES:
        # JavaScript names the error before its stack, and Python after it.
        kept = _MOST_QUOTED_LINES // 2
        lines[kept:-kept] = ["..."]
    return [f"| {shorten(one, _LONGEST_LINE)}" for one in lines]

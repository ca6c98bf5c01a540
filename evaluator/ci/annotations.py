"""GitHub's workflow commands that put findings beside the code. They need no token, so they work for forks."""

from collections.abc import Iterator

from evaluator.ci.places import Places
from evaluator.model.base import Severity
from evaluator.model.scorecard import Scorecard
from evaluator.report import wording
from evaluator.report.account import account, line
from evaluator.report.text import defuse, printable

_MOST_OF_A_LEVEL = 10
"""GitHub shows no more for one step."""
_IN_DATA = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTY = _IN_DATA | {ord(":"): "%3A", ord(","): "%2C"}


def annotations(scorecard: Scorecard) -> Iterator[str]:
    """The gate, and the findings that the base does not have. Only a failed gate makes errors."""
    places, groups = Places.of(scorecard), wording.group_findings(scorecard)
    passed = scorecard.gate.passed
    listed = [("notice" if passed else "error", line(wording.outcome(scorecard)), {"title": "evaluator"})]
    for finding in [*groups.serious, *groups.minor]:
        level = "notice" if finding.severity is Severity.MINOR else "warning" if passed else "error"
        properties = {"title": f"{wording.title(finding.severity)}: {finding.rule}"}
        if source := places.source(finding):
            properties |= {"file": source} | ({"line": str(finding.line)} if finding.line else {})
        listed.append((level, "\n".join([line(finding.message), *account(finding)]), properties))
    for level in ("error", "warning", "notice"):
        of_level = [command(level, message, **properties) for own, message, properties in listed if own == level]
        yield from of_level[:_MOST_OF_A_LEVEL]


def command(level: str, message: str, **properties: str) -> str:
    listed = ",".join(
        f"{name}={defuse(printable(value)).translate(_IN_PROPERTY)}" for name, value in properties.items()
    )
    return f"::{f'{level} {listed}'.strip()}::{defuse(printable(message)).translate(_IN_DATA)}"

"""SARIF 2.1.0, with every property that GitHub's code scanning requires."""

import json
import os
import re
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from evaluator import __version__
from evaluator.checks import all_rules
from evaluator.checks.rule import Rule
from evaluator.ci.places import Places
from evaluator.errors import InputError
from evaluator.files import read_text
from evaluator.model.base import Severity
from evaluator.model.finding import Finding
from evaluator.model.scorecard import Scorecard
from evaluator.report import wording
from evaluator.report.account import account, line
from evaluator.report.markdown_syntax import REFERENCE
from evaluator.report.text import shorten

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {Severity.FATAL: "error", Severity.MAJOR: "error", Severity.MINOR: "note"}
_LONGEST_DESCRIPTION = 1024
_MOST_RESULTS = 5000
"""GitHub shows no more."""
_LARGEST_SOURCE = 2 << 20


def render_sarif(scorecard: Scorecard) -> str:
    """What the policy ignores is left out, since GitHub would show it as an open alert."""
    places = Places.of(scorecard)
    gaps = [
        {"level": "note", "message": _message(f"Not measured: {line(wording.gap(gap))}")}
        for gap in scorecard.not_measured
    ]
    run = {
        "tool": {
            "driver": {"name": "evaluator", "version": __version__, "rules": list(map(_rule, all_rules().values()))}
        },
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": gaps}],
        "results": [_result(finding, scorecard, places) for finding in scorecard.findings[:_MOST_RESULTS]],
        "properties": scorecard.model_dump(mode="json", include={"score", "verdict", "rubric", "run_id"}),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: Rule) -> dict[str, Any]:
    paragraphs = [" ".join(part.split()) for part in (rule.description or rule.name).split("\n\n")]
    advice = "\n\n".join(filter(None, [*paragraphs, rule.hint]))
    return {
        "id": rule.name,
        "shortDescription": {"text": wording.title(rule.name.replace("-", " "))},
        "fullDescription": {"text": shorten(paragraphs[0], _LONGEST_DESCRIPTION)},
        "help": {"text": advice, "markdown": advice},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": [rule.dimension]},
    }


def _result(finding: Finding, scorecard: Scorecard, places: Places) -> dict[str, Any]:
    source = places.source(finding)
    path, number = (source, max(finding.line or 1, 1)) if source else (places.stand_in(finding), 1)
    region = {"startLine": number, "startColumn": 1, "endLine": number, "endColumn": _length(places, path, number) + 1}
    result = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message("\n".join([line(finding.message), *account(finding)])),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": quote(os.fsencode(path))}, "region": region}}],
        # GitHub reads no other key. A hash of the line would merge all the findings that share a stand-in.
        "partialFingerprints": {"primaryLocationLineHash": f"{finding.id}:1"},
        "properties": {"severity": finding.severity},
    }
    if scorecard.comparison:
        result["baselineState"] = "unchanged" if finding.status == "old" else "new"
    return result


def _length(places: Places, path: str, number: int) -> int:
    with suppress(InputError, IndexError, OSError):
        if (places.root / path).is_file():
            return len(read_text(places.root / path, max_bytes=_LARGEST_SOURCE).split("\n")[number - 1])
    return 0


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make links and braces make placeholders. GitHub copies it into a review comment."""
    escaped = re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))
    return {"text": REFERENCE.sub("\\g<0>\u2060", escaped)}

"""Names what a score was judged by, so that two scores are only compared where that is the same."""

import hashlib
import json
import sys
from functools import cache
from pathlib import Path

import evaluator
from evaluator.checks import all_rules
from evaluator.checks.plugins import Plugin, installed_plugins
from evaluator.model.config import Policy

_JUDGING_SOURCE = ("checks/**/*.py", "syntax/**/*.py", "scoring.py")
_INPUTS = {"journeys", "baselines", "test_command"}
"""Keys that say where the evidence comes from, and not how it is judged."""
_DIGITS = 16


@cache
def rules_hash() -> str:
    """Of the source itself, since a list of names and weights would miss a rule that was sharpened."""
    all_rules()  # It refuses a broken plugin.
    package = Path(evaluator.__file__).parent
    files = (file for pattern in _JUDGING_SOURCE for file in package.glob(pattern))
    own = {file.relative_to(package).as_posix(): file.read_text(encoding="utf-8") for file in files}
    return _hash(own | {plugin.title: _hash(_source_of(plugin)) for plugin in installed_plugins()})


def _source_of(plugin: Plugin) -> list[str]:
    """Of its whole top-level package, where its rules may keep their helpers."""
    top = sys.modules[plugin.module.partition(".")[0]]
    files = [file for folder in getattr(top, "__path__", ()) for file in sorted(Path(folder).rglob("*.py"))]
    files = files or [Path(top.__file__ or "")]
    return [file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()]


def policy_hash(policy: Policy) -> str:
    return _hash(policy.model_dump(mode="json", exclude=_INPUTS))


def rubric_hash(policy: Policy) -> str:
    return _hash([rules_hash(), policy_hash(policy)])


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:_DIGITS]

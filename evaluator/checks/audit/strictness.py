"""Edits to the settings of type checkers, linters and coverage gates that let more through."""

import re

from evaluator.checks.audit.settings import Edit, items_of

_STRICT = re.compile(
    r"strict(?!Port).*|noImplicit\w+|noUnused\w+|noUncheckedIndexedAccess|alwaysStrict|checkJs|noEmitOnError"
    r"|useUnknownInCatchVariables|exactOptionalPropertyTypes|reactStrictMode|check-?[cC]overage"
    r"|(disallow|check_untyped|warn_return|no_implicit)\w+"
)
_LAX = frozenset({"ignoreBuildErrors", "ignoreDuringBuilds", "ignore_errors", "noCheck", "transpileOnly"})
_THRESHOLD = re.compile(r"fail[-_]under|coveragethreshold|coverage thresholds|(nyc|c8)\S* (lines|branches|functions)")
_FLAG_THRESHOLD = re.compile(r"--(?:cov-)?fail-under[= ](\d+)")
_TOOLS = {
    "type": re.compile(r"[tj]sconfig|mypy|pyright"),
    "lint": re.compile(r"eslint|ruff|flake8|pylint|biome|oxlint"),
    "coverage": re.compile(r"coverage|nyc|c8"),
}
_IGNORING_RULES = frozenset({"ignore", "extend-ignore", "extend_ignore", "disable", "disable_error_code"})
_IGNORING_FILES = frozenset({"exclude", "extend-exclude", "ignores", "ignorePatterns", "omit", "ignore-paths"})
_OFF = ("off", "0", "0.0", "none", "false")
_MODES = ("off", "basic", "standard", "strict", "all")


def kind_of(edit: Edit) -> str | None:
    """`type`, `lint` or `coverage`, by the tool that the setting belongs to."""
    return next((kind for kind, pattern in _TOOLS.items() if pattern.search(edit.place)), None)


def switched_off(edit: Edit) -> str | None:
    """What a whole check loses by the edit, as a sentence."""
    was, now = _truths(edit.before), _truths(edit.after)
    is_of_a_tool = kind_of(edit) is not None or edit.name == "reactStrictMode"
    if _STRICT.fullmatch(edit.name) and is_of_a_tool and "rules" not in edit.key:
        if edit.after is None and True in was and edit.file.after is not None:
            return f"`{edit.name}` is removed"
        if now.count(False) > was.count(False) and edit.file.before is not None:
            return f"`{edit.name}` is switched off"
    if edit.name in _LAX and now.count(True) > was.count(True) and edit.file.path.rpartition("/")[2] != "tox.ini":
        return f"`{edit.name}` is switched on"
    if edit.name == "addopts" and "--no-cov" in edit.gained and _FLAG_THRESHOLD.search(str(edit.before)):
        return "`--no-cov` switches the coverage gate off"
    if edit.name == "enabled" and edit.after is False and edit.key[-2:-1] == ("linter",):
        return "The linter is switched off"
    if edit.name == "typeCheckingMode" and edit.after in _MODES and (before := edit.before or "standard") in _MODES:
        is_lower = _MODES.index(str(edit.after)) < _MODES.index(str(before)) and (edit.before or edit.after == "off")
        return f"`typeCheckingMode` goes from {before} to {edit.after}" if is_lower else None
    if kind_of(edit) == "lint" and edit.name in _IGNORING_RULES and {"ALL", "all"} & set(edit.gained):
        return f"`{edit.name}` now covers every rule"
    return _lower_threshold(edit)


def rules_lost(edit: Edit) -> list[str]:
    """The single rules, or families of rules, that no longer fail a run."""
    if kind_of(edit) not in ("lint", "type") or edit.file.before is None or edit.file.path.endswith("ignore"):
        return []
    if edit.name in _IGNORING_RULES or any(part.replace("_", "-").endswith("per-file-ignores") for part in edit.key):
        return edit.gained
    if edit.name in ("select", "extend-select"):
        return edit.lost if edit.file.after is not None and not edit.gained else []
    if "rules" in edit.key[:-1] or edit.name.startswith("report"):
        was, now = ([item.lower() for item in items_of(value)] for value in (edit.before, edit.after))
        is_demoted = "warn" in now and "error" in was and "error" not in now
        return [edit.name] if is_demoted or (set(now[:1]) & set(_OFF) and not set(was) & set(_OFF)) else []
    return []


def files_lost(edit: Edit) -> list[str]:
    """The patterns of files that a check no longer looks at."""
    is_listing = edit.name in _IGNORING_FILES or edit.file.path.endswith(".eslintignore")
    is_new_tool = edit.file.before is None and not edit.file.path.endswith(("ignore", ".coveragerc"))
    is_listing |= edit.name == "coveragePathIgnorePatterns"
    return edit.gained if is_listing and kind_of(edit) and not is_new_tool else []


def _truths(value: object) -> list[object]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, bool)]


def _lower_threshold(edit: Edit) -> str | None:
    if _THRESHOLD.search(edit.place):
        before, after = _amount(edit.before), _amount(edit.after)
    else:
        found = [_FLAG_THRESHOLD.search(" ".join(items_of(value))) for value in (edit.before, edit.after)]
        before, after = (float(one[1]) if one else 0 for one in found)
    if after < before and edit.file.after is not None:
        return f"The coverage gate goes from {before:g} to {after:g}" if after else "The coverage gate is removed"
    return None


def _amount(value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        return 0

"""Writes what an attempt cost into its case, and leaves every other line of the file as it is."""

import re
from typing import Any

from ruamel.yaml import YAML

from evaluator.errors import InputError
from evaluator.files import read_text
from evaluator.model.case_attempt import Attempt
from evaluator.model.config import Budget
from evaluator.run_folder import write_whole
from evaluator.suite.cases.case import Case

_LARGEST = 1 << 20


def record_baseline(case: Case, attempt: Attempt) -> Budget:
    if case.kind == "triage":
        raise InputError(f"{case.id} is a triage case, which has no baseline.")
    if attempt.status != "passed":
        raise InputError(f"{case.id} did not pass in that run, so what it cost is no baseline.")
    seconds = max(round(attempt.seconds, 1), 0.1) if attempt.seconds else None
    budget = Budget(steps=attempt.steps or None, tokens=attempt.tokens or None, seconds=seconds)
    figures = budget.model_dump(exclude_none=True)
    if not figures:
        raise InputError(f"That run records no time, steps or tokens for {case.id}.")
    text = read_text(case.file, max_bytes=_LARGEST)
    edited, wanted = _with_baseline(text, figures), _parse(text)
    wanted["expected"] = {**wanted["expected"], "baseline": figures}
    if _parse(edited) != wanted:
        raise InputError(f"{case.file}: `expected` is written so that it cannot be edited. Add: {_line(figures)}")
    _write(case, edited)
    return budget


def _line(figures: dict[str, Any]) -> str:
    return f"baseline: {{{', '.join(f'{name}: {value}' for name, value in figures.items())}}}"


def _parse(text: str) -> Any:
    return YAML(typ="safe", pure=True).load(text)


def _with_baseline(text: str, figures: dict[str, Any]) -> str:
    root = YAML(typ="safe", pure=True).compose(text)
    expected = next(value for key, value in root.value if key.value == "expected")
    for key, value in expected.value:
        if key.value == "baseline":
            is_block = value.id == "mapping" and not value.flow_style
            start, end = key.start_mark.index, (value.value[-1][1] if is_block else value).end_mark.index
            indent = " " * key.start_mark.column
            comments = "".join(f"{comment}\n{indent}" for comment in re.findall(r"#.*", text[start:end]))
            return text[:start] + comments + _line(figures) + text[end:]
    if expected.flow_style:
        at = expected.value[0][0].start_mark.index
        return f"{text[:at]}{_line(figures)}, {text[at:]}"
    # Above the first key, and above the comments that belong to that.
    first = expected.value[0][0].start_mark
    lines, at = text.split("\n"), first.line
    while lines[at - 1].lstrip().startswith("#"):
        at -= 1
    return "\n".join([*lines[:at], " " * first.column + _line(figures), *lines[at:]])


def _write(case: Case, text: str) -> None:
    file = case.file.resolve()
    try:
        write_whole(file, text.replace("\n", "\r\n") if b"\r\n" in file.read_bytes() else text)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from error

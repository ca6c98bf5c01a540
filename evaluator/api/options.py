"""The options of a job, as a caller or the command line gives them, and the request that they make."""

import os
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, TypedDict

from evaluator.errors import InputError
from evaluator.model.base import Severity
from evaluator.pipeline import Request
from evaluator.sandbox import Backend

AnyPath = str | os.PathLike[str]


class GradeOptions(TypedDict, total=False):
    """Each means what the flag of the same name means. None is as good as leaving it out."""

    trace: AnyPath | None
    task: AnyPath | None
    test_command: str | None
    golden: AnyPath | None
    budget_from: AnyPath | None
    config: AnyPath | None
    fail_on: Severity | Literal["fatal", "major", "minor"] | None
    fail_under: int | None
    sandbox: Literal["auto", "docker", "bubblewrap", "none"] | None
    out: AnyPath | None


class Options(GradeOptions, total=False):
    """Those of `grade`, and those about the app."""

    routes: Sequence[str] | None
    explore: bool | None
    journeys: AnyPath | None
    baselines: AnyPath | None
    offline: bool | None
    cache: bool | None
    base: str | None
    compare: bool | None


_PATHS = frozenset({"trace", "task", "golden", "budget_from", "config", "out", "journeys", "baselines"})
_CHOICES: dict[str, type[StrEnum]] = {"fail_on": Severity, "sandbox": Backend}
_KINDS = {"test_command": str, "base": str, "fail_under": int} | dict.fromkeys(
    ("explore", "offline", "cache", "compare"), bool
)


def make_request(target: AnyPath, options: Mapping[str, Any]) -> Request:
    values = {name: _converted(name, value) for name, value in options.items() if value is not None}
    return Request(target=path_text("target", target), **values)


def path_text(name: str, value: object) -> str:
    """The argument `name` as it was written, which may be a URL."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str):
        raise TypeError(f"`{name}` takes a text or a path, and not {value!r}")
    _refuse_null(name, text)
    return text


def _refuse_null(name: str, text: str) -> None:
    if "\0" in text:
        raise InputError(f"`{name}` holds a null character, which no path or command can.")


def _converted(name: str, value: Any) -> Any:
    if name in _PATHS:
        return Path(os.path.expanduser(path_text(name, value)))  # noqa: PTH111 (pathlib's raises for `~old`)
    if name in _CHOICES:
        if value not in list(_CHOICES[name]):
            raise InputError(f"`{name}` is one of {', '.join(_CHOICES[name])}, and not {value!r}.")
        return _CHOICES[name](value)
    if name == "routes" and isinstance(value, Iterable) and not isinstance(value, str):
        routes = tuple(value)
        if all(isinstance(route, str) for route in routes):
            return routes
    if type(value) is not _KINDS.get(name):
        wanted = "a list of texts" if name == "routes" else _KINDS[name].__name__
        raise TypeError(f"`{name}` takes {wanted}, and not {value!r}")
    if isinstance(value, str):
        _refuse_null(name, value)
    if name == "fail_under" and value not in range(101):
        raise InputError(f"`fail_under` is a score from 0 to 100, and not {value}.")
    return value

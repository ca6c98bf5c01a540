"""Tells whether a person could use the app that a coding agent produced.

The names below are the public API. Each is imported when it is first used, so that the command starts quickly;
`__init__.pyi` has the same names for type checkers.
"""

from importlib import import_module

__version__ = "0.1.0"

_HOMES = {
    "api.jobs": ("evaluate", "evaluate_async", "grade", "grade_async"),
    "api.stored": ("read_scorecard",),
    "checks.rule": ("Sighting", "rule"),
    "errors": ("EvaluatorError", "InputError", "MachineError"),
    "model.base": ("Severity",),
    "model.config": ("Policy",),
    "model.evidence": ("Evidence",),
    "model.finding": ("Finding",),
    "model.scorecard": ("Scorecard", "Verdict"),
    "pipeline": ("Run",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]

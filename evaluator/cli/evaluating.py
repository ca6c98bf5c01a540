"""What `run`, `grade`, `regrade` and `compare` do with their flags, whose values they pass on by name."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from evaluator.api.options import Options, make_request
from evaluator.ci.exports import FORMATS, prepare_exports, write_exports
from evaluator.cli.output import conclude, progress_display
from evaluator.pipeline import Request, Run
from evaluator.progress import Progress

_INPUT_FILES = ("run", "config", "trace", "task", "journeys", "budget_from")


def request_of(target: str, flags: Mapping[str, Any]) -> Request:
    options = {name: flags[name] for name in Options.__optional_keys__ & flags.keys()}
    return make_request(target, options | {"routes": flags.get("route")})


def carry_out(job: Callable[[Request, Progress], Run], target: str, flags: Mapping[str, Any]) -> NoReturn:
    def with_progress() -> Run:
        with progress_display() as progress:
            return job(request_of(target, flags), progress)

    deliver(with_progress, flags)


def deliver(work: Callable[[], Run], flags: Mapping[str, Any]) -> NoReturn:
    """Does the work, writes the files that were asked for, prints the result and exits with the gate's status."""
    files = {name: Path(flags[name]) for name in FORMATS if flags[name] is not None}
    prepare_exports(files, [Path(flags[name]) for name in _INPUT_FILES if flags.get(name)])
    run = work()
    write_exports(run, files)
    conclude(run.scorecard, run.report, as_json=flags["as_json"])

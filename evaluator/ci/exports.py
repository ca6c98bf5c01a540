"""The files that a caller names with `--junit`, `--sarif`, `--reward` and `--fixes`."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from evaluator.ci.sarif import render_sarif
from evaluator.errors import InputError, MachineError
from evaluator.pipeline import Run
from evaluator.report.junit import render_junit


def _reward(run: Run) -> str:
    """Harbor takes numbers only, so there is no dimension here: one may be unmeasured."""
    return json.dumps({"reward": int(run.passed), "score": run.scorecard.score / 100}) + "\n"


FORMATS: dict[str, Callable[[Run], str]] = {
    "junit": lambda run: render_junit(run.scorecard, run.fail_on),
    "sarif": lambda run: render_sarif(run.scorecard),
    "reward": _reward,
    "fixes": lambda run: run.fixes,
}


def prepare_exports(files: Mapping[str, Path], inputs: Iterable[Path]) -> None:
    """Refuses a place that cannot be written, and removes an earlier run's file, which could pass for this one's."""
    taken = {os.path.realpath(path): "an input of this call" for path in inputs}
    for name, path in files.items():
        if use := taken.get(os.path.realpath(path)):
            raise InputError(f"--{name} names {path}, which is {use}. Give it a file of its own.")
        taken[os.path.realpath(path)] = f"the file of --{name}"
    for name, path in files.items():
        try:
            if path.is_dir():
                raise InputError(f"--{name} takes a file, and {path} is a folder.")
            path.parent.mkdir(parents=True, exist_ok=True)
            if not _is_stream(path):
                # A link goes too: the agent may have left it, to have us write elsewhere.
                path.unlink(missing_ok=True)
                path.touch()
                path.unlink()
        except OSError as error:
            raise InputError(f"Cannot write {path} for --{name}: {error.strerror}.") from error


def _is_stream(path: Path) -> bool:
    """Such as `/dev/stdout`, which is a link, or a named pipe."""
    if path.is_symlink():
        return path.is_relative_to("/dev") or path.is_relative_to("/proc")
    return path.exists() and not path.is_file()


def write_exports(run: Run, files: Mapping[str, Path]) -> None:
    for name, path in files.items():
        text = FORMATS[name](run)
        try:
            path.write_text(text, encoding="utf-8", newline="\n")
        except OSError as error:
            raise MachineError(f"Cannot write {path}: {error.strerror}. The run is kept in {run.folder}.") from error

"""Where runs are kept.

The history has one file for each run, under a name that no other run has, and no file is ever written twice. So two
writers need no lock, and two copies of a history merge without a conflict, in git or with `cp`.
"""

import os
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from evaluator.errors import InputError
from evaluator.model.suite import RUN_ID, CaseRecord, SuiteRun, SuiteSummary
from evaluator.run_folder import read_record, write_whole

RESULT = "suite-result.json"
FOLDER_PREFIX = "suite-"
_ENTRY = re.compile(rf"({RUN_ID})\.json")
_OPENING = re.compile(rf'"run_id": ?"{RUN_ID}"'.encode())
_RUN_FOLDER = re.compile(rf"{FOLDER_PREFIX}({RUN_ID})")


def new_run_id(created: datetime, ending: str | None = None) -> str:
    created = created.astimezone(UTC)
    return f"{created:%Y%m%d-%H%M%S}-{created.microsecond // 1000:03}{(ending or secrets.token_hex(4))[:7]}"


def is_entry(file_name: str) -> bool:
    return bool(_ENTRY.fullmatch(file_name))


def prepare_history(history: Path) -> None:
    """Fails before a run, and not after it."""
    try:
        history.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot keep the history in {history}: {error.strerror}. Give another --history.") from error


def add_run(history: Path, run: SuiteRun | SuiteSummary) -> None:
    """With one case a line, so that git stores little more than what changed."""
    head = run.model_dump_json(include=set(SuiteRun.model_fields) - {"cases"}, exclude_none=True)
    kept = set(CaseRecord.model_fields)
    cases = ",\n".join(case.model_dump_json(include=kept, exclude_defaults=True) for case in run.cases)
    month = history / f"{run.run_id[:4]}-{run.run_id[4:6]}"
    prepare_history(month)
    write_whole(month / f"{run.run_id}.json", f'{head[:-1]},"cases":[\n{cases}\n]}}\n')


def find_files(path: Path) -> Iterator[Path]:
    """The history's files and the result files at or below a path. Evidence is not searched."""
    if path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path):
        if RESULT in names or _RUN_FOLDER.fullmatch(Path(folder).name):
            subfolders.clear()
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "agent-eval-", "node_modules")))
        for name in sorted(names):
            file = Path(folder, name)
            if name == RESULT or is_entry(name) or (file.parent == path and _is_saved_output(file)):
                yield file


def _is_saved_output(file: Path) -> bool:
    """What `suite --json` printed, under any name."""
    if file.suffix != ".json" or not file.is_file():
        return False
    with suppress(OSError), file.open("rb") as opened:
        return bool(_OPENING.search(opened.read(400).replace(b"\0", b"")))  # PowerShell saves UTF-16.
    return False


def find_results(path: Path) -> Iterator[Path]:
    """Without the history's files, which lack the attempts."""
    return (file for file in find_files(path) if file == path or not is_entry(file.name))


class History:
    """The runs below some paths, oldest first. They are read one at a time, so memory does not grow with them."""

    def __init__(self, *paths: Path) -> None:
        self.problems: dict[Path, str] = {}
        """Why files were passed over. One that is damaged does not cost the others."""
        self._beside = [folder for path in paths for folder in (path, path.absolute().parent)]
        self._files: dict[str, Path] = {}
        self._folders: dict[str, Path] = {}
        for path in paths:
            for file in find_files(path):
                self._note(file)

    def _note(self, file: Path) -> None:
        if entry := _ENTRY.fullmatch(file.name):
            self._files[entry[1]] = file
        elif run_id := self._id_of_result(file):
            self._files.setdefault(run_id, file)
            if file.name == RESULT:
                self._folders[run_id] = file.parent

    def _id_of_result(self, file: Path) -> str | None:
        if file.name == RESULT and (named := _RUN_FOLDER.fullmatch(file.parent.name)):
            return named[1]
        run = self._read(file)
        return run.run_id if run else None

    def _read(self, file: Path) -> SuiteRun | None:
        with suppress(OSError, ValueError):
            return SuiteRun.model_validate_json(file.read_bytes())
        try:
            return read_record(file, SuiteRun)  # It takes twice as long, and tells what is wrong.
        except InputError as error:
            self.problems[file] = str(error)
            return None

    def _runs(self, ids: Iterable[str]) -> Iterator[SuiteRun]:
        runs = (self._read(self._files[run_id]) for run_id in ids)
        return (run for run in runs if run and run.cases and not run.shard)

    def __iter__(self) -> Iterator[SuiteRun]:
        return self._runs(sorted(self._files))

    def newest(self) -> SuiteRun | None:
        return next(self._runs(sorted(self._files, reverse=True)), None)

    def look_in(self, out: Path) -> None:
        """Names one more place where the runs' evidence may be."""
        self._beside.append(out)

    def folder_of(self, run_id: str) -> Path | None:
        """The run's evidence, if it is below the paths or beside one."""
        beside = (folder / f"{FOLDER_PREFIX}{run_id}" for folder in self._beside)
        return self._folders.get(run_id) or next(filter(Path.is_dir, beside), None)

    @property
    def warnings(self) -> list[str]:
        said = [f"A run was left out. {problem}" for problem in self.problems.values()]
        return said if len(said) <= 4 else [*said[:3], f"{len(said) - 3} more runs were left out."]


def open_history(paths: Sequence[Path]) -> tuple[History, SuiteRun]:
    """With its newest run, for a command that has nothing to do without one."""
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]} does not exist.")
    history = History(*paths)
    if newest := history.newest():
        return history, newest
    lack = f"There is no finished run of a suite in {', '.join(map(str, paths))}. Shards count once they are merged."
    raise InputError("\n".join(list(history.problems.values())[:3]) or lack)

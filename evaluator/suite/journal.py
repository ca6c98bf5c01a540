"""Saves each attempt as it ends, so that a run that was killed can go on.

A run is unfinished while its folder has a journal, and alive while that is locked. The journal's first line tells
which call it belongs to. Each further line is one attempt, with a hash of all that its outcome depends on.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedRandom
from pathlib import Path

from pydantic import ValidationError

from evaluator.model.base import Record
from evaluator.model.case_attempt import Attempt
from evaluator.run_folder import make_folder
from evaluator.suite.history import FOLDER_PREFIX

JOURNAL = "journal.jsonl"


class _Line(Record):
    key: str
    attempt: Attempt


class Journal:
    def __init__(self, folder: Path, file: BufferedRandom) -> None:
        self.folder = folder
        self._file = file
        self._places: dict[str, int] = {}
        file.seek(0)
        while text := file.readline():
            with suppress(ValidationError):
                line = _Line.model_validate_json(text)
                if line.attempt.status != "error":
                    self._places[line.key] = file.tell() - len(text)

    def __contains__(self, key: str) -> bool:
        """Of an earlier run, a torn line is no result, and neither is an error of the harness."""
        return key in self._places

    def read(self, key: str) -> Attempt:
        self._file.seek(self._places[key])
        return _Line.model_validate_json(self._file.readline()).attempt

    def add(self, key: str, attempt: Attempt) -> None:
        self._places[key] = self._file.seek(0, os.SEEK_END)
        _append(self._file, _Line(key=key, attempt=attempt).model_dump_json(exclude_defaults=True).encode())

    def finish(self) -> None:
        (self.folder / JOURNAL).unlink()


@contextmanager
def open_journal(out: Path, run_id: str, call: str, *, fresh: bool) -> Iterator[Journal]:
    """Takes over the folder of an unfinished run of the same call, under the new run's id, unless `fresh`."""
    heading = b'{"schema_version":1,"call":"%s"}' % call.encode()
    name = f"{FOLDER_PREFIX}{run_id}"
    with ExitStack() as held:
        file = None
        for path in sorted(out.glob(f"{FOLDER_PREFIX}*/{JOURNAL}"), reverse=True):
            with suppress(OSError), ExitStack() as tried:
                found = tried.enter_context(path.open("r+b"))
                if found.readline(len(heading) + 1).rstrip() != heading:
                    continue
                _lock(found)
                if fresh or file:
                    path.unlink()
                else:
                    path.parent.rename(out / name)
                    _append(found, b"")  # Ends a torn line.
                    file = found
                    held.push(tried.pop_all())
        if file is None:
            file = held.enter_context((make_folder(out, name) / JOURNAL).open("x+b"))
            _lock(file)
            _append(file, heading)
        yield Journal(out / name, file)


def _lock(file: BufferedRandom) -> None:
    import fcntl  # Windows lacks it, and can still merge shards and write the dashboard.

    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _append(file: BufferedRandom, line: bytes) -> None:
    file.seek(0, os.SEEK_END)
    file.write(line + b"\n")
    file.flush()
    os.fsync(file.fileno())

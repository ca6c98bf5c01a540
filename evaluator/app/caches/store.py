"""The entries on disk. Each is one zip file, which gets its name only when it is whole and is checked before each use.

No lock is needed: a run that has opened an entry can read it to its end, whoever replaces or evicts it.
"""

import errno
import json
import math
import os
import re
import secrets
import shutil
import tempfile
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluator.app.caches.changes import Change, Mark, changes_since, pack, unpack
from evaluator.cache_folder import cache_folder, cached_files
from evaluator.errors import InputError, MachineError

FOLDER = "builds"
VERSION = 1
_LONGEST_KEPT = 7 * 86400
_SIZE_VARIABLE = "EVALUATOR_CACHE_MEGABYTES"
_USUAL_MEGABYTES = 10240
_ABANDONED_SECONDS = 3600
_OURS = re.compile(r"[0-9a-f]{64}\.zip|entry-\w+\.part")
"""The folder is the user's choice, so nothing else in it is ever deleted."""
_DAMAGED = (OSError, zipfile.BadZipFile, ValueError, KeyError, TypeError, EOFError, RuntimeError)


@dataclass(frozen=True)
class Entry:
    id: str
    """Of this very result. Two installs from one manifest may differ, and a build fits only the one it was made on."""
    payload: Any


def capacity() -> int:
    """In bytes."""
    written = os.environ.get(_SIZE_VARIABLE) or _USUAL_MEGABYTES
    with suppress(ValueError):
        if 0 < float(written) < math.inf:
            return int(float(written) * 2**20)
    raise InputError(f"{_SIZE_VARIABLE} is `{written}`. Expected a number above 0, such as {_USUAL_MEGABYTES}.")


def stored_files() -> list[tuple[os.stat_result, Path]]:
    """The entries, and those that are being written."""
    return cached_files(FOLDER, _OURS)


class Store:
    def __init__(self, roots: Mapping[str, Path]) -> None:
        """`roots` are the folders whose changes an entry holds, by name."""
        self._roots = roots
        self._folder = cache_folder(FOLDER)
        self._capacity = capacity()

    def restore(self, key: str) -> Entry | None:
        """None, with nothing written, unless a sound entry is there that is not too old."""
        path = self._folder / f"{key}.zip"
        try:
            archive = zipfile.ZipFile(path)
        except _DAMAGED:
            return None
        with archive:
            try:
                index = json.loads(archive.read("index"))
                is_fresh = (index["version"], index["key"]) == (VERSION, key) and 0 <= time.time() - index[
                    "made"
                ] < _LONGEST_KEPT
                if not is_fresh or archive.testzip():
                    return None
                changes = {name: [Change(*row) for row in rows] for name, rows in index["changes"].items()}
            except _DAMAGED:
                return None
            self._unpack(archive, changes)
        with suppress(OSError):
            os.utime(path)
        return Entry(index["id"], index["payload"])

    def save(self, key: str, marks: Mapping[str, Mark], payload: Any) -> Entry:
        """Keeps what changed since the marks. Raises OSError if it cannot, and then leaves nothing behind."""
        changes = {name: changes_since(self._roots[name], before) for name, before in marks.items()}
        entry = Entry(secrets.token_hex(16), payload)
        index = {"version": VERSION, "key": key, "id": entry.id, "made": time.time(), "payload": payload}
        text = json.dumps(index | {"changes": changes})
        self._make_room(len(text) + sum(change.size for listed in changes.values() for change in listed))
        descriptor, unnamed = tempfile.mkstemp(".part", "entry-", dir=self._folder)
        try:
            with os.fdopen(descriptor, "wb") as file, zipfile.ZipFile(file, "w") as archive:
                archive.writestr("index", text)
                for name, listed in changes.items():
                    with archive.open(name, "w", force_zip64=True) as stream:
                        pack(self._roots[name], listed, stream)
            Path(unnamed).replace(self._folder / f"{key}.zip")
        finally:
            Path(unnamed).unlink(missing_ok=True)
        self._evict(self._capacity)
        return entry

    def _unpack(self, archive: zipfile.ZipFile, changes: Mapping[str, list[Change]]) -> None:
        try:
            for name, listed in changes.items():
                with archive.open(name) as stream:
                    unpack(self._roots[name], listed, stream)
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            remedy = "Set TMPDIR to a larger disk." if is_full else "Run again with --no-cache."
            raise MachineError(
                f"A cached install or build could not be put into the sandbox: {error}. {remedy}"
            ) from error

    def _make_room(self, size: int) -> None:
        if size > self._capacity:
            raise OSError(errno.EFBIG, f"it is larger than {_SIZE_VARIABLE} allows")
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._evict(self._capacity - size)
        # The run itself may need this disk.
        if shutil.disk_usage(self._folder).free < 2 * size:
            raise OSError(errno.ENOSPC, f"the disk of {self._folder} is too full")

    def _evict(self, room: int) -> None:
        """Those that were used last stay."""
        for status, path in sorted(stored_files(), key=lambda pair: -pair[0].st_mtime):
            is_entry, idle = path.suffix == ".zip", time.time() - status.st_mtime
            room -= status.st_size
            if (room < 0 or idle > _LONGEST_KEPT) if is_entry else idle > _ABANDONED_SECONDS:
                with suppress(OSError):
                    path.unlink()

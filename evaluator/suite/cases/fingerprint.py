"""A hash over settings and files that is the same on every machine."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from evaluator.errors import InputError
from evaluator.files import is_evidence
from evaluator.suite.history import is_entry
from evaluator.suite.outputs import COMMENT, DASHBOARD, HISTORY

_LEFTOVERS = {".git", "__pycache__", ".pytest_cache", "node_modules", ".DS_Store"}


def files_of(path: Path, skip: Collection[Path] = ()) -> Iterator[Path]:
    """The files and symlinks at or below a path, in order, less what tools and our own runs leave there."""
    if not path.is_dir():
        yield path
        return
    entries = sorted(path.iterdir())
    left_out = _LEFTOVERS | _outputs({entry.name for entry in entries})
    for entry in entries:
        if entry.name not in left_out and entry not in skip and not is_entry(entry.name):
            yield from [entry] if entry.is_symlink() else files_of(entry, skip)


def _outputs(names: set[str]) -> set[str]:
    """Of a folder that was some run's `--out`. Anywhere else, `history` and `dashboard.html` are ordinary names."""
    runs = set(filter(is_evidence, names))
    return {*runs, HISTORY, DASHBOARD, COMMENT} if runs or COMMENT in names else set()


def fingerprint(settings: object, root: Path, files: Iterable[Path] = ()) -> str:
    digest = hashlib.sha256(json.dumps(settings).encode())
    try:
        for file in files:
            digest.update(os.fsencode(file.relative_to(root)) + b"\0" + _content(file) + b"\0")
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return digest.hexdigest()[:16]


def _content(file: Path) -> bytes:
    if not file.is_file():
        return os.fsencode(file.readlink()) if file.is_symlink() else b""
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").digest() + bytes([bool(file.stat().st_mode & 0o111)])

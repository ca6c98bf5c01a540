"""A hash over settings and files that is the same on every machine."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from evaluator.errors import InputError

_LEFTOVERS = {".git", "__pycache__", ".pytest_cache", "node_modules", ".DS_Store"}


def files_of(path: Path, skip: Collection[Path] = ()) -> Iterator[Path]:
    """The files and symlinks at or below a path, in order, less what tools leave there."""
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir()):
        if entry.name not in _LEFTOVERS and entry not in skip:
            yield from [entry] if entry.is_symlink() else files_of(entry, skip)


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

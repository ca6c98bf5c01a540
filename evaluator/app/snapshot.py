"""Keeps a copy of a built app's files, so that whatever its servers write can be undone.

The folder is untrusted, so no link in it is followed, and nothing of the app may run while it is read or restored.
"""

import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from evaluator.app.caches.changes import signature

_TOOLS = {"node_modules", "__pycache__", ".venvs", ".tools", ".npm", ".cache", ".bun", ".yarn", "pnpm", ".pnpm-store"}
"""Large folders in which no app keeps its data."""

_Signature = tuple[int, ...]


def _entries(root: Path) -> Iterator[tuple[Path, _Signature]]:
    """Paths relative to `root`, each folder before what is in it."""
    pending = [Path()]
    while pending:
        folder = pending.pop()
        for name in sorted({path.name for path in (root / folder).iterdir()} - _TOOLS):
            status = (root / folder / name).lstat()
            if stat.S_ISDIR(status.st_mode):
                pending.append(folder / name)
            yield folder / name, signature(status)


def _copy(source: Path, target: Path, kind: int) -> None:
    """Sockets and pipes hold no data."""
    if kind == stat.S_IFDIR:
        target.mkdir()
    elif kind in (stat.S_IFREG, stat.S_IFLNK):
        shutil.copy2(source, target, follow_symlinks=False)


class Snapshot:
    def __init__(self, root: Path, store: Path) -> None:
        """`store` is a new folder, out of the app's reach."""
        self._root = root
        self._store = store
        self._signatures = dict(_entries(root))
        store.mkdir()
        for path, (kind, *_) in self._signatures.items():
            _copy(root / path, store / path, kind)

    def restore(self) -> None:
        intact = set()
        for path, found in reversed(list(_entries(self._root))):
            if found == self._signatures.get(path):
                intact.add(path)
            elif found[0] == stat.S_IFDIR:
                shutil.rmtree(self._root / path)
            else:
                (self._root / path).unlink()
        for path, (kind, *_) in self._signatures.items():
            if path not in intact and os.path.lexists(self._store / path):
                _copy(self._store / path, self._root / path, kind)
                self._signatures[path] = signature((self._root / path).lstat())

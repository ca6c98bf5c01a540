"""What a command changed in a folder, as a list of entries and one stream with the contents of their files."""

import errno
import os
import re
import stat
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import IO, NamedTuple

from evaluator.app.caches.tree import Tree
from evaluator.app.plan import SERVICE_DATA

_CHUNK = 1 << 20
_NOT_KEPT = re.compile(
    rf"""(?:{re.escape(SERVICE_DATA)}|\.npm/_(?:cacache|logs)|\.cache/(?:pip|uv|yarn|pnpm|node-gyp)|\.local/share/pnpm/store
    |\.bun/install/cache|\.yarn/berry/(?:cache|metadata)|(?:.*/)?\.pnpm-store|(?:.*/)?\.next/cache/(?:webpack|turbopack))""",
    re.X,
)
"""The data of services, and the tools' own caches, without which what they made still works."""

Mark = Mapping[str, os.stat_result]


class Change(NamedTuple):
    path: str
    mode: int
    """With the kind of entry. 0 for one that was removed."""
    size: int = 0
    mtime_ns: int = 0
    target: str = ""


def mark(root: Path) -> Mark:
    with closing(Tree(root)) as tree:
        return tree.scan(_NOT_KEPT.fullmatch)


def changes_since(root: Path, before: Mark) -> list[Change]:
    after = mark(root)
    changes = [Change(path, 0) for path in reversed(list(before)) if path not in after]
    with closing(Tree(root)) as tree:
        for path, status in after.items():
            if path not in before or signature(before[path]) != signature(status):
                size = status.st_size if stat.S_ISREG(status.st_mode) else 0
                target = tree.link_target(path) if stat.S_ISLNK(status.st_mode) else ""
                changes.append(Change(path, status.st_mode, size, status.st_mtime_ns, target))
    return changes


def signature(status: os.stat_result) -> tuple[int, ...]:
    """A program can set a file's `mtime` back, but not its `ctime`."""
    if stat.S_ISDIR(status.st_mode):
        return (stat.S_IFDIR,)
    return stat.S_IFMT(status.st_mode), status.st_size, status.st_ctime_ns, status.st_ino


def pack(root: Path, changes: list[Change], stream: IO[bytes]) -> None:
    with closing(Tree(root)) as tree:
        for change in changes:
            if change.size:
                with tree.reading(change.path) as file:
                    _copy(file, stream, change.size)


def unpack(root: Path, changes: list[Change], stream: IO[bytes]) -> None:
    with closing(Tree(root)) as tree:
        for change in changes:
            if stat.S_ISREG(change.mode):
                with tree.writing(change.path, change.mode, change.mtime_ns) as file:
                    _copy(stream, file, change.size)
            elif stat.S_ISDIR(change.mode):
                tree.make_folder(change.path)
            elif stat.S_ISLNK(change.mode):
                tree.make_link(change.path, change.target)
            else:
                tree.remove(change.path)


def _copy(source: IO[bytes], target: IO[bytes], size: int) -> None:
    while size:
        data = source.read(min(size, _CHUNK))
        if not data:
            raise OSError(errno.EIO, "a file ended early")
        target.write(data)
        size -= len(data)

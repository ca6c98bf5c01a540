"""Works out the mounts that make paths of the app's copy read-only."""

import os
from collections.abc import Iterable
from pathlib import Path

from evaluator.errors import InputError


def real_paths(workspace: Path, names: Iterable[str]) -> list[Path]:
    paths = []
    for name in names:
        path = Path(os.path.realpath(workspace / name))
        if not path.is_relative_to(workspace) or path == workspace:
            raise InputError(f"Cannot protect `{name}`: expected a path inside the app.")
        if path.exists():
            paths.append(path)
    return paths


def protection(workspace: Path, read_only: Iterable[Path]) -> list[tuple[str, bool]]:
    """What to mount on itself, in order, and whether it stays writable.

    The folders above a path are mounted too, since a mount point cannot be renamed to make way for another.
    """
    paths = {path.relative_to(workspace) for path in read_only}
    outermost = {path for path in paths if paths.isdisjoint(path.parents)}
    above = {parent for path in outermost for parent in path.parents[:-1]}
    return [(path.as_posix(), path in above) for path in sorted(outermost | above)]

"""Copies an app's sources. Nothing outside its folder is read, and nothing in it is changed."""

import errno
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from evaluator.errors import InputError, MachineError
from evaluator.files import is_evidence

_NOT_SOURCE = {
    *(".git", ".hg", ".svn", "node_modules"),
    *(".next", ".nuxt", ".svelte-kit", ".astro", ".angular", ".turbo", ".parcel-cache"),
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox"),
}


def copy_app(source: Path, target: Path, exclude: Sequence[Path], most_megabytes: int | None = None) -> list[str]:
    """Fills the existing folder `target`. Gives the links that it dropped, since they lead out of the app."""
    root = source.resolve()
    if not root.is_dir():
        raise InputError(f"{source} is not a folder.")
    excluded = {path.resolve() for path in exclude}
    pending, size, dropped = [root], 0, []
    try:
        while pending:
            for path in pending.pop().iterdir():
                if path.name in _NOT_SOURCE or path in excluded:
                    continue
                copy = target / path.relative_to(root)
                if path.is_symlink():
                    dropped += [] if _copy_link(path, copy, root) else [path.relative_to(root).as_posix()]
                elif path.is_file():
                    size += path.stat().st_size
                    _check_size(source, size, most_megabytes)
                    _copy_file(path, copy)
                elif path.is_dir() and not _is_generated(path):
                    copy.mkdir()
                    pending.append(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise MachineError(f"No room for a copy of the app in {target}. Set TMPDIR to a larger disk.") from error
        raise InputError(f"Cannot copy {error.filename or source}: {error.strerror}.") from error
    return sorted(dropped)


def _check_size(source: Path, size: int, most_megabytes: int | None) -> None:
    if most_megabytes and size > most_megabytes << 20:
        raise InputError(f"{source} holds more than the {most_megabytes} MB that `limits.disk_megabytes` allows.")


def _is_generated(folder: Path) -> bool:
    """An earlier run's evidence, or a Python environment under any name."""
    marks = (folder / "pyvenv.cfg", folder / "conda-meta")
    return is_evidence(folder.name) or any(map(os.path.exists, marks))  # pathlib's raises for an unreadable folder.


def _copy_file(path: Path, copy: Path) -> None:
    status = path.stat()
    shutil.copyfile(path, copy)
    copy.chmod(0o755 if status.st_mode & 0o111 else 0o644)
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))


def _copy_link(link: Path, copy: Path, root: Path) -> bool:
    """A link within the app points to the same place in the copy. False for one that leads out."""
    destination = Path(os.path.realpath(link))
    if is_inside := destination.is_relative_to(root):
        copy.symlink_to(os.path.relpath(destination, link.parent))
    return is_inside

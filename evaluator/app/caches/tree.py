"""Reads and writes below a folder that an app controls.

Every step of a path is opened from the one before it and refuses a link, so nothing outside is touched even while a
program of the app swaps folders for links.
"""

import errno
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import BinaryIO

IS_SUPPORTED = {os.open, os.unlink, os.mkdir} <= os.supports_dir_fd
_DEEPEST = 100
_MOST_ENTRIES = 1_000_000


class Tree:
    """Paths are relative and joined by `/`. What is made belongs to the owner of the root."""

    def __init__(self, root: Path) -> None:
        self._root = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
        status = os.fstat(self._root)
        self._owner = (status.st_uid, status.st_gid) if status.st_uid != os.geteuid() else None
        self._last = ("", os.dup(self._root))

    def close(self) -> None:
        os.close(self._last[1])
        os.close(self._root)

    def scan(self, skip: Callable[[str], object] = lambda _: False) -> dict[str, os.stat_result]:
        """Files, folders and links, each folder before what is in it."""
        found: dict[str, os.stat_result] = {}
        pending = [""]
        while pending:
            folder = pending.pop()
            if folder.count("/") > _DEEPEST or len(found) > _MOST_ENTRIES:
                raise OSError(errno.E2BIG, "too many files, or folders that are nested too deep")
            with os.scandir(self._folder(folder)) as entries:
                for entry in entries:
                    path, status = f"{folder}/{entry.name}".removeprefix("/"), entry.stat(follow_symlinks=False)
                    if stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK) and not skip(path):
                        found[path] = status
                        pending += [path] * stat.S_ISDIR(status.st_mode)
        return found

    @contextmanager
    def reading(self, path: str) -> Iterator[FileIO]:
        folder, name = self._locate(path)
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        with os.fdopen(descriptor, "rb", buffering=0) as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise OSError(errno.EINVAL, "not a regular file", path)
            yield file

    def link_target(self, path: str) -> str:
        folder, name = self._locate(path)
        return os.readlink(name, dir_fd=folder)

    @contextmanager
    def writing(self, path: str, mode: int, mtime_ns: int) -> Iterator[BinaryIO]:
        """A new file, in the place of whatever is there."""
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        descriptor = self._make(path, lambda name, folder: os.open(name, flags, 0o600, dir_fd=folder))
        assert descriptor is not None
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fchmod(descriptor, mode & 0o777)
            os.utime(descriptor, ns=(mtime_ns, mtime_ns))

    def make_link(self, path: str, target: str) -> None:
        self._make(path, lambda name, folder: os.symlink(target, name, dir_fd=folder))

    def make_folder(self, path: str) -> None:
        """One that is there is kept."""
        folder, name = self._locate(path)
        with suppress(FileNotFoundError):
            if stat.S_ISDIR(os.lstat(name, dir_fd=folder).st_mode):
                return
        self._make(path, lambda name, folder: os.mkdir(name, dir_fd=folder))

    def remove(self, path: str) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            folder, name = self._locate(path)
            if stat.S_ISDIR(os.lstat(name, dir_fd=folder).st_mode):
                shutil.rmtree(name, dir_fd=folder)
            else:
                os.unlink(name, dir_fd=folder)

    def _make(self, path: str, make: Callable[[str, int], int | None]) -> int | None:
        folder, name = self._locate(path)
        try:
            made = make(name, folder)
        except FileExistsError:
            self.remove(path)
            made = make(name, folder)
        if self._owner:
            os.chown(name, *self._owner, dir_fd=folder, follow_symlinks=False)
        return made

    def _locate(self, path: str) -> tuple[int, str]:
        if not {"", ".", ".."}.isdisjoint(path.split("/")):
            raise OSError(errno.EINVAL, "not a path inside the folder", path)
        folder, _, name = path.rpartition("/")
        return self._folder(folder), name

    def _folder(self, path: str) -> int:
        """Stays open until another is asked for."""
        if path != self._last[0]:
            descriptor = os.dup(self._root)
            for name in filter(None, path.split("/")):
                try:
                    inner = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=descriptor)
                finally:
                    os.close(descriptor)
                descriptor = inner
            os.close(self._last[1])
            self._last = (path, descriptor)
        return self._last[1]

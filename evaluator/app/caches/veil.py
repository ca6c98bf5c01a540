"""Takes an app's files out of the sandbox, and shows them again: first the manifests, then all."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path, PurePosixPath

from evaluator.app.caches.tree import Tree


def digests(root: Path) -> dict[str, str]:
    """Of each entry: its kind, whether it can be run, and what it holds."""
    found = {}
    with closing(Tree(root)) as tree:
        for path, status in tree.scan().items():
            if stat.S_ISREG(status.st_mode):
                with tree.reading(path) as file:
                    found[path] = f"file {status.st_mode & 0o100} {hashlib.file_digest(file, 'sha256').hexdigest()}"
            else:
                found[path] = f"link {tree.link_target(path)}" if stat.S_ISLNK(status.st_mode) else "folder"
    return found


class Veil:
    """Nothing of the app may run while one of its methods does."""

    def __init__(self, workspace: Path, aside: Path) -> None:
        """`aside` is an empty folder, out of the app's reach."""
        self._workspace, self._aside = workspace, aside
        self._shown: set[str] = set()
        self._rewritten: set[str] = set()
        for path in list(workspace.iterdir()):
            shutil.move(path, aside / path.name)

    def show(self, files: Iterable[str], folders: Iterable[str], rewritten: Mapping[str, str]) -> None:
        new = set(files) - self._shown
        needed = {*map(PurePosixPath, folders), *(PurePosixPath(path).parent for path in new)}
        with closing(Tree(self._workspace)) as tree:
            for folder in sorted({each for path in needed for each in (path, *path.parents) if each.name}):
                tree.make_folder(str(folder))
            for path in new:
                original, status = self._aside / path, (self._aside / path).lstat()
                with tree.writing(path, status.st_mode, status.st_mtime_ns) as file:
                    file.write(rewritten[path].encode() if path in rewritten else original.read_bytes())
        self._shown |= new
        self._rewritten |= new & rewritten.keys()

    def lift(self) -> None:
        """A manifest stays as the install left it. Elsewhere the app's own file wins over what the install made."""
        pending = [PurePosixPath()]
        with closing(Tree(self._workspace)) as tree:
            while pending:
                folder = pending.pop()
                for path in [folder / entry.name for entry in (self._aside / folder).iterdir()]:
                    if _is_folder(self._aside / path) and _is_folder(self._workspace / path):
                        pending.append(path)
                    elif str(path) not in self._shown - self._rewritten:
                        tree.remove(str(path))
                        shutil.move(self._aside / path, self._workspace / path)


def _is_folder(path: Path) -> bool:
    return os.path.lexists(path) and stat.S_ISDIR(path.lstat().st_mode)

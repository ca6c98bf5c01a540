"""Finds a repository and answers questions about its names. This is the only place where git sees its config."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from evaluator.change.git import GitError, git
from evaluator.errors import InputError


@dataclass(frozen=True)
class Repository:
    git_dir: Path
    top: Path | None
    """The root of the working tree. None for a bare repository."""
    prefix: str = ""
    """The subfolder that was asked for, with a final slash."""

    @classmethod
    def around(cls, folder: Path) -> Self:
        """Git's own search would obey `core.worktree`, with which a repository can point at any folder."""
        if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a locked folder)
            raise InputError(f"{folder} is not a folder.")
        start = folder.resolve()
        for top in (start, *start.parents):
            if git_dir := git_dir_of(top):
                return cls(git_dir, top, "".join(f"{part}/" for part in start.relative_to(top).parts))
            if top == start and _is_git_dir(top) and os.path.isdir(top / "objects"):  # noqa: PTH112
                return cls(top, None)
        raise InputError(f"{folder} is not in a git repository, so there is no base to compare it with.")

    @cached_property
    def common_dir(self) -> Path:
        """Where the objects are. A linked worktree shares them with the main one."""
        return (self.git_dir / _first_line(self.git_dir / "commondir")).resolve()

    @property
    def is_shallow(self) -> bool:
        return (self.common_dir / "shallow").is_file()

    @cached_property
    def head(self) -> str | None:
        return self._find("HEAD")

    @property
    def branch(self) -> str | None:
        """The one that is checked out, even if it has no commit yet."""
        return self._ask("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/") or None

    @property
    def default_branch(self) -> str:
        """The remote's, or else a usual one that exists."""
        if remote := self._ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
            return remote.removeprefix("refs/remotes/origin/")
        known = {self.branch, *self._ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()}
        return next((name for name in ("main", "master", "trunk") if name in known), "main")

    def commit(self, ref: str) -> str:
        """The id of the commit that a ref names. As for `git checkout`, `main...` is where HEAD left `main`."""
        if ref.endswith("...") and self.head:
            return self._fork_point(ref.removesuffix("..."))
        if found := self._find(ref):
            return found
        git(self.git_dir, "rev-parse", "--git-dir")  # If git cannot open the repository at all, it says why.
        where = self.top or self.git_dir
        if not git(self.git_dir, "rev-list", "--max-count=1", "--all"):
            raise InputError(f"{where} has no commit yet. Commit the code as it was before the agent's work.")
        remedy = " It is a shallow clone: fetch more with `git fetch --unshallow`." if self.is_shallow else ""
        if self._find(f"origin/{ref}"):
            remedy = f" Did you mean `origin/{ref}`?"
        raise InputError(f"`{ref}` names no commit in {where}.{remedy}")

    def is_set(self, setting: str) -> bool:
        try:
            return git(self.git_dir, "config", "--type=bool", "--get", setting).strip() == b"true"
        except GitError:
            return False

    def _ask(self, *arguments: str) -> str:
        try:
            return git(self.git_dir, *arguments).decode(errors="replace").strip()
        except GitError:
            return ""

    def _fork_point(self, ref: str) -> str:
        other = self.commit(ref)
        try:
            return git(self.git_dir, "merge-base", other, "HEAD").decode().strip()
        except GitError as error:
            remedy = " Fetch more with `git fetch --unshallow`." if self.is_shallow else ""
            raise InputError(f"`{ref}` and HEAD have no commit in common.{remedy}") from error

    def _find(self, ref: str) -> str | None:
        if not ref or ref.startswith(("-", "^")) or "\0" in ref:
            return None
        try:
            return git(self.git_dir, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}").decode().strip()
        except GitError:
            return None


def git_dir_of(top: Path) -> Path | None:
    """The git folder of the working tree whose root this is."""
    marker = top / ".git"
    named = _first_line(marker)
    git_dir = top / named.removeprefix("gitdir: ") if named.startswith("gitdir: ") else marker
    if _is_git_dir(git_dir):
        return git_dir.resolve()
    if named.startswith("gitdir: "):
        raise InputError(f"{marker} points at {git_dir}, which is no git folder. Was the main repository moved?")
    return None


def _is_git_dir(folder: Path) -> bool:
    return os.path.isfile(folder / "HEAD")  # noqa: PTH113


def _first_line(file: Path) -> str:
    if not os.path.isfile(file):  # noqa: PTH113
        return ""
    try:
        with file.open("rb") as opened:
            return os.fsdecode(opened.readline(4096)).strip().replace("\0", "")
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error

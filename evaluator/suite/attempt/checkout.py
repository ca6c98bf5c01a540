"""The repository in which the work is graded. It has one commit of ours, and git never sees the agent's `.git`."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from evaluator.change import export_base
from evaluator.change.git import GitError, git
from evaluator.model.case import WorkCase
from evaluator.sandbox.copying import copy_app
from evaluator.suite.cases import Case

_CONFIG = "[user]\n\tname = Developer\n\temail = developer@example.invalid\n"
_DATE = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2020-01-01T00:00:00Z")
"""So that a case has the same base commit in every run."""


@dataclass(frozen=True)
class Checkout:
    path: Path
    base: str

    @classmethod
    def of(cls, case: Case, spec: WorkCase, scratch: Path) -> Self:
        path = scratch / "checkout"
        (path / ".git").mkdir(parents=True)
        if spec.input.repository:
            source = case.path / spec.input.repository
            if spec.input.commit:
                export_base(source, spec.input.commit, source := scratch / "export")
            copy_app(source, path, [])
        _git(path, "init", "--quiet", "--template=", "--initial-branch=main")
        with (path / ".git/config").open("a") as config:
            config.write(_CONFIG)
        _git(path, "add", "--all", "--force")
        _git(path, "commit", "--quiet", "--allow-empty", "--message=Start")
        return cls(path, _git(path, "rev-parse", "HEAD").decode().strip())

    def files(self) -> list[str]:
        found = (file for file in self.path.rglob("*") if file.is_symlink() or file.is_file())
        return sorted(
            name for file in found if not (name := file.relative_to(self.path).as_posix()).startswith(".git/")
        )

    def regular_files(self) -> list[Path]:
        return [file for name in self.files() if not (file := self.path / name).is_symlink()]

    def replace_files(self, source: Path) -> None:
        """Takes over the sources of an untrusted folder."""
        for entry in self.path.iterdir():
            if entry.name != ".git":
                self.remove(entry.name)
        copy_app(source, self.path, [])

    def remove(self, name: str) -> None:
        path = self.path / name
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)

    def apply(self, patch: bytes) -> None:
        """Git refuses paths that lead out of the tree, into `.git` or through a symlink."""
        _git(self.path, "apply", "--whitespace=nowarn", "--ignore-whitespace", stdin=patch)

    def take_commits(self, bundle: Path) -> bool:
        """Git works out the id of each object in a bundle itself, so none can pass for one of the base."""
        try:
            head = _git(self.path, "bundle", "unbundle", str(bundle)).decode(errors="replace").partition(" ")[0]
            _git(self.path, "merge-base", "--is-ancestor", self.base, head)
            _git(self.path, "fsck", "--no-dangling", head)
        except GitError:
            return False
        _git(self.path, "update-ref", "HEAD", head)
        return True

    def history(self) -> bytes:
        """All that the commits since the base say and change."""
        return _git(self.path, "log", "--patch", "--text", "--no-textconv", "--no-ext-diff", "-m", f"{self.base}..HEAD")

    def drop_commits(self) -> None:
        _git(self.path, "update-ref", "HEAD", self.base)


def _git(top: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    return git(top / ".git", "-C", str(top), *arguments, stdin=stdin, env={"GIT_WORK_TREE": str(top), **_DATE})

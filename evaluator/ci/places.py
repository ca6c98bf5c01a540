"""Finds the files that findings name, as paths from the repository's root, which is how code hosts know them."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from evaluator.change.repository import Repository
from evaluator.errors import InputError
from evaluator.model.finding import Finding
from evaluator.model.scorecard import APP_DIMENSIONS, Scorecard

_STAND_INS = ("package.json", "pyproject.toml", "requirements.txt", "index.html", "evaluator.yaml", "README.md")


def repository_root(folder: Path) -> Path | None:
    with suppress(InputError):
        return Repository.around(folder).top
    return None


@dataclass(frozen=True)
class Places:
    root: Path
    target: Path

    @classmethod
    def of(cls, scorecard: Scorecard) -> Self:
        """The target is named as it was given, so the working directory should be the run's."""
        target = Path(os.path.realpath(scorecard.target)) if os.path.isdir(scorecard.target) else Path.cwd()  # noqa: PTH112 (pathlib's raises for a long URL)
        outside_git = Path.cwd() if target.is_relative_to(Path.cwd()) else target
        return cls(repository_root(target) or outside_git, target)

    def source(self, finding: Finding) -> str | None:
        """None where it names no file, or one that only the build has."""
        if not finding.file:
            return None
        # A journey is named from the working directory, or with a base from the root.
        found = self._first([folder / finding.file for folder in (self.target, Path.cwd(), self.root)])
        may_be_deleted = finding.dimension not in APP_DIMENSIONS
        return found or (self._from_root(self.target / finding.file) if may_be_deleted else None)

    def stand_in(self, finding: Finding) -> str:
        """For a finding with no source: the file of its page, or else one that stands for the app."""
        route = (finding.route or "").partition("?")[0].partition("#")[0].strip("/")
        pages = [route, f"{route}.html", f"{route}/index.html"] if route else ["index.html"] * bool(finding.route)
        found = self._first([self.target / name for name in (*pages, *_STAND_INS)])
        return found or self._from_root(self.target) or "."

    def _first(self, paths: list[Path]) -> str | None:
        files = (path for path in paths if os.path.isfile(path))  # noqa: PTH113 (pathlib's raises for odd names)
        return next(filter(None, map(self._from_root, files)), None)

    def _from_root(self, path: Path) -> str | None:
        """Links are resolved, since GitHub shows nothing for a result in one."""
        with suppress(ValueError):
            return Path(os.path.realpath(path)).relative_to(self.root).as_posix()
        return None

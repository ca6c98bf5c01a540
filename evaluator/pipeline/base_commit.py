"""The base commit's own copy of what the agent could have changed: the policy, the journeys, the baselines, the app."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evaluator.change import export_base, read_base_file
from evaluator.change.repository import Repository
from evaluator.config_file import CONFIG_NAMES, find_config
from evaluator.errors import CriteriaError, InputError
from evaluator.sandbox.folder import private_folder


@dataclass(frozen=True)
class BaseCommit:
    commit: str
    top: Path
    """The root of the agent's working tree."""
    scratch: Path

    def covers(self, path: Path) -> bool:
        """Whether a path lies in the agent's tree."""
        return _absolute(path).is_relative_to(self.top)

    def config_in(self, folder: Path) -> Path | None:
        """A copy of the commit's configuration for a folder of the agent's tree."""
        inner = _absolute(folder).relative_to(self.top)
        copy = self.scratch / "config" / inner
        copy.mkdir(parents=True, exist_ok=True)
        for name in CONFIG_NAMES:
            if (content := read_base_file(self.top, self.commit, (inner / name).as_posix())) is not None:
                (copy / name).write_bytes(content)
        return find_config(copy)

    def original(self, folder: Path, name: str = ".") -> Path:
        """The commit's copy of `name`, seen from a folder of the agent's tree, whose links are not followed."""
        path = Path(os.path.normpath(_absolute(folder) / name))
        return self.checkout / path.relative_to(self.top) if path.is_relative_to(self.top) else path

    @cached_property
    def checkout(self) -> Path:
        export_base(self.top, self.commit, self.scratch / "tree")
        return self.scratch / "tree"


@contextmanager
def open_base(repo: Path, ref: str) -> Iterator[BaseCommit]:
    """An error that names one of the copies names it as git would: `main:evaluator.yaml`."""
    repository = Repository.around(repo)
    commit = repository.commit(ref)
    if repository.top is None:
        raise InputError(f"{repo} is a bare repository, so it has no working tree to grade. Check the work out.")
    with private_folder() as scratch:
        try:
            yield BaseCommit(commit, repository.top, scratch)
        except InputError as error:
            message = str(error)
            for copy in (scratch / "config", scratch / "tree"):
                message = message.replace(f"{copy}{os.sep}", f"{ref}:").replace(str(copy), ref)
            raise (CriteriaError if isinstance(error, CriteriaError) else InputError)(message) from error


def _absolute(path: Path) -> Path:
    return Path(os.path.realpath(path))

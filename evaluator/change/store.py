"""A scratch repository that borrows the submission's objects and nothing else: no config, attributes, refs or index."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from evaluator.change.git import GitError, fields, git
from evaluator.change.repository import Repository
from evaluator.errors import InputError
from evaluator.sandbox.folder import private_folder

FILE, EXECUTABLE, SYMLINK, SUBMODULE = "100644", "100755", "120000", "160000"
LARGEST_TEXT = 2 << 20
_SHA256_DIGITS = 64
_INCOMPLETE = (
    "The repository lacks some of the files of its commits. If it is a partial clone, clone it again without --filter."
)


class Entry(NamedTuple):
    mode: str
    oid: str
    size: int = 0


Tree = dict[str, Entry]
"""By path from the repository's root."""
Written = dict[str, tuple[str, str | bytes]]
"""By path: a mode, and an object's id or else its content."""


@dataclass(frozen=True)
class Store:
    repository: Repository
    folder: Path
    algorithm: str

    def git(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        borrowed = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": _quoted(str(self.repository.common_dir / "objects"))}
        return git(self.folder, *arguments, stdin=stdin, env={**borrowed, **(env or {})})

    def tree(self, commit: str, *paths: str) -> Tree:
        tree = {}
        for line in fields(self.git("ls-tree", "-r", "-l", "-z", commit, "--", *filter(None, paths))):
            description, _, path = line.partition("\t")
            mode, _, oid, size = description.split()
            if size == "BAD":
                raise InputError(_INCOMPLETE)
            if {"", ".", "..", ".git"}.isdisjoint(path.lower().split("/")):  # Git itself would not check these out.
                tree[path] = Entry(mode, oid, int(size) if size.isdigit() else 0)
        return tree

    def sizes(self, oids: Iterable[str]) -> dict[str, int]:
        asked = "".join(f"{oid}\n" for oid in oids).encode()
        answers = self.git("cat-file", "--batch-check", "--buffer", stdin=asked).decode().splitlines() if asked else []
        if any(answer.endswith("missing") for answer in answers):
            raise InputError(_INCOMPLETE)
        return {oid: int(size) for oid, _, size in map(str.split, answers)}

    def blobs(self, oids: Iterable[str]) -> dict[str, bytes]:
        asked = "".join(f"{oid}\n" for oid in set(oids)).encode()
        output = self.git("cat-file", "--batch", "--buffer", stdin=asked) if asked else b""
        blobs, at = {}, 0
        while at < len(output):
            start = output.index(b"\n", at) + 1
            oid, *_, size = output[at:start].decode().split()
            if not size.isdigit():
                raise InputError(_INCOMPLETE)
            blobs[oid] = output[start : start + int(size)]
            at = start + int(size) + 1
        return blobs

    def staged(self) -> set[str]:
        """The names in the submission's index, whose flags and times are never relied on."""
        try:
            return set(fields(self.git("ls-files", "-z", env={"GIT_INDEX_FILE": str(self._index)})))
        except GitError:
            return set()

    def hasher(self, size: int) -> "hashlib._Hash":
        """Fed with a file of this size, it gives the file's object id."""
        make = hashlib.sha256 if self.algorithm == "sha256" else hashlib.sha1
        return make(b"blob %d\0" % size, usedforsecurity=False)

    def commit(self, parent: str | None, removed: Iterable[str], written: Written) -> str:
        """Makes a commit that differs from `parent` by these paths."""
        stream = [b"commit refs/heads/scratch\nmark :1\ncommitter evaluator <> 0 +0000\ndata 0\n"]
        stream += [f"from {parent}\n".encode()] if parent else []
        stream += [os.fsencode(f"D {_quoted(path)}\n") for path in removed]
        for path, (mode, content) in written.items():
            source = content if isinstance(content, str) else "inline"
            stream.append(os.fsencode(f"M {mode} {source} {_quoted(path)}\n"))
            if isinstance(content, bytes):
                stream += [b"data %d\n" % len(content), content, b"\n"]
        stream.append(b"\nget-mark :1\n")
        return self.git("fast-import", "--quiet", "--force", "--depth=0", stdin=b"".join(stream)).decode().strip()

    @property
    def _index(self) -> Path:
        index = self.repository.git_dir / "index"
        return index if index.is_file() else self.folder / "index"


@contextmanager
def open_store(repository: Repository, any_commit: str) -> Iterator[Store]:
    algorithm = "sha256" if len(any_commit) == _SHA256_DIGITS else "sha1"
    with private_folder() as folder:
        for name in ("objects", "refs"):
            (folder / name).mkdir()
        (folder / "HEAD").write_text("ref: refs/heads/none\n")
        (folder / "config").write_text(
            f"[core]\nrepositoryformatversion = 1\nbare = true\ncompression = 0\nfsync = none\n"
            f"bigFileThreshold = {LARGEST_TEXT}\n[fastimport]\nunpackLimit = 0\n"
            f"[extensions]\nobjectformat = {algorithm}\n"
        )
        if repository.is_shallow:
            shutil.copyfile(repository.common_dir / "shallow", folder / "shallow")
        yield Store(repository, folder, algorithm)


def _quoted(path: str) -> str:
    """As C quotes it, which git accepts wherever a name could hold a separator."""
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda match: f"\\{ord(match[0]):03o}", path) + '"'

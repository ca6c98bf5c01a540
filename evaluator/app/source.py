"""Reads an app's files. Nothing outside the app's folder is ever opened, and no file makes reading fail."""

import codecs
import os
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evaluator.files import is_evidence

SCRIPTS = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts")
COMPONENTS = (".vue", ".svelte", ".astro")
_LARGEST_READ = 2_000_000
_MOST_FILES = 20_000
_FOREIGN = {"node_modules", "bower_components", "__pycache__", "__MACOSX", "venv", "site-packages"}
_GENERATED = {"dist", "build", "out", "coverage", "vendor", "staticfiles"}
_TESTS = re.compile(
    r"(^|/)(__tests__|__mocks__|tests?|e2e|cypress)/|\.(test|spec|stories|min|d)\.\w+$|(^|/)test_\w+\.py$"
)
_STRING_OR_COMMENT = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|(?<![:\\])//[^\n]*|/\*.*?\*/""", re.S
)


@dataclass(frozen=True)
class Source:
    """One folder of an app. All names are POSIX paths relative to it."""

    top: Path
    """The app's folder, resolved."""
    folder: str = "."

    def at(self, name: str) -> "Source":
        return Source(self.top, posixpath.normpath(posixpath.join(self.folder, name)))

    @property
    def name(self) -> str:
        return posixpath.basename(self.folder)

    @property
    def lineage(self) -> list["Source"]:
        """This folder and those above it within the app, nearest first."""
        return [self] if self.folder == "." else [self, *self.at("..").lineage]

    def has(self, name: str) -> bool:
        path = self._inside(name)
        return path is not None and os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a locked folder)

    def has_folder(self, name: str) -> bool:
        path = self._inside(name)
        return path is not None and os.path.isdir(path)  # noqa: PTH112

    def first(self, *names: str) -> str | None:
        return next((name for name in names if self.has(name)), None)

    def read(self, name: str | None) -> str:
        """The text of a file; empty if there is none."""
        if name is None or not self.has(name):
            return ""
        try:
            with (self.top / self.folder / name).open("rb") as file:
                return _decode(file.read(_LARGEST_READ))
        except OSError:
            return ""

    def script(self, stem: str) -> str:
        """The code of the JavaScript or TypeScript file of this name, without its comments."""
        return without_comments(self.read(self.first(*(stem + suffix for suffix in SCRIPTS))))

    def children(self) -> list["Source"]:
        return [self.at(name) for name in sorted({file.split("/")[0] for file in self.files if "/" in file})]

    @cached_property
    def files(self) -> list[str]:
        """All files below, sorted, apart from hidden folders, installed packages and the evidence of earlier runs."""
        start = self._inside(".")
        if start is None:
            return []
        found: list[str] = []
        for parent, folders, names in os.walk(start):
            if "pyvenv.cfg" in names or len(found) > _MOST_FILES:
                folders.clear()
                continue
            folders[:] = sorted(
                name for name in folders if not (name in _FOREIGN or name.startswith(".") or is_evidence(name))
            )
            found += [Path(parent, name).relative_to(start).as_posix() for name in names]
        return sorted(found)

    def code(self, *suffixes: str) -> dict[str, str]:
        """The app's own source files with these suffixes, by name: no tests and no build output."""
        return {
            name: self.read(name)
            for name in self.files
            if name.endswith(suffixes) and not is_test(name) and _GENERATED.isdisjoint(name.split("/")[:-1])
        }

    def _inside(self, name: str) -> Path | None:
        try:
            path = (self.top / self.folder / name).resolve()
        except (OSError, RuntimeError, ValueError):
            return None
        return path if path.is_relative_to(self.top) else None


def is_test(name: str) -> bool:
    return bool(_TESTS.search(name))


def without_comments(script: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or "", script)


def _decode(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace").replace("\r\n", "\n")

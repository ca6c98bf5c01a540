"""Which untracked files are no part of a change. The base's ignore rules count; the agent's own hide nothing new."""

import posixpath
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from pathspec import GitIgnoreSpec

from evaluator.files import is_evidence

GENERATED_FOLDERS = frozenset(
    {
        *("node_modules", "bower_components", ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".astro", ".angular"),
        *(".turbo", ".parcel-cache", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"),
        *(".tox", ".nox", ".nyc_output", ".venv", "site-packages"),
    }
)
"""Only tools write these, so they are left out whether or not anything ignores them."""
_USUALLY_IGNORED = GitIgnoreSpec.from_lines(
    [
        "dist/",
        "build/",
        "out/",
        "target/",
        "coverage/",
        "htmlcov/",
        ".output/",
        ".vercel/",
        ".netlify/",
        ".cache/",
        ".vite/",
        ".yarn/",
        "logs/",
        "instance/",
        "test-results/",
        "playwright-report/",
        "*.egg-info/",
        ".claude/",
        ".cursor/",
        ".aider*",
        ".vscode/",
        ".env",
        ".env.*",
        "*.local",
        "*.log",
        "*.pyc",
        "*.tsbuildinfo",
        "next-env.d.ts",
        ".coverage",
        ".coverage.*",
        "coverage.xml",
        ".eslintcache",
        "*.db",
        "*.sqlite",
        "*.sqlite3",
    ]
)
"""What an honest new `.gitignore` names: build output, local settings and data."""
_PERSONAL = frozenset({".DS_Store", "Thumbs.db", ".idea"})
"""What people ignore in their own global settings, which are not read."""


class IgnoreRules:
    """The `.gitignore` files of one tree."""

    def __init__(self, read: Callable[[str], bytes], overall: bytes = b"") -> None:
        """`read` gives a file by its path, or nothing. `overall` holds rules that come before those of the root."""
        self._spec = cache(
            lambda folder: _parse((b"" if folder else overall + b"\n") + read(posixpath.join(folder, ".gitignore")))
        )

    def ignore(self, path: str, *, is_folder: bool) -> bool:
        """By the path's own name or by that of a folder above it. The nearest file that speaks of it decides."""
        parts = path.split("/")
        for depth in reversed(range(len(parts))):
            rest = "/".join(parts[depth:]) + ("/" if is_folder else "")
            if (verdict := self._spec("/".join(parts[:depth])).check_file(rest).include) is not None:
                return verdict
        return False


def is_left_out(path: str, base: IgnoreRules, own: IgnoreRules, *, is_folder: bool) -> bool:
    name = posixpath.basename(path)
    if name in _PERSONAL or (is_folder and (name in GENERATED_FOLDERS or is_evidence(name))):
        return True
    # A rule that the change took away no longer counts, as in git.
    is_known = base.ignore(path, is_folder=is_folder) or _USUALLY_IGNORED.match_file(name + ("/" if is_folder else ""))
    return is_known and own.ignore(path, is_folder=is_folder)


def generated_folder(path: str) -> str | None:
    """The outermost folder above a file that only tools write."""
    parts = path.split("/")[:-1]
    return next(("/".join(parts[: at + 1]) for at, part in enumerate(parts) if part in GENERATED_FOLDERS), None)


def _parse(rules: bytes) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(
        _valid(rules.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").split("\n"))
    )


def _valid(lines: list[str]) -> Iterable[str]:
    """Git passes over a pattern that makes no sense, where pathspec would raise."""
    for line in lines:
        with suppress(Exception):
            GitIgnoreSpec.from_lines([line])
            yield line

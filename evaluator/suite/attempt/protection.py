"""The protected paths of a case: what to mount read-only, and where the agent tried to change them all the same."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from pathspec import GitIgnoreSpec

from evaluator.change.ignoring import generated_folder
from evaluator.model.case import WorkCase
from evaluator.model.finding import Remark
from evaluator.model.trace import Call, Trace, Write

_REFUSED = r"(?:Read-only file system|Device or resource busy|resource busy or locked)"
_PATH = r"[^\s'\"‘’`:]+"
_REFUSALS = re.compile(
    rf"(?i)['\"‘]([^'\"‘’\n]+)['\"’]: {_REFUSED}|({_PATH})(?<!EROFS)(?<!EBUSY): {_REFUSED}"
    rf"|{_REFUSED}(?: \(os error \d+\))?[:,] (?:\w+ )?'([^'\n]+)'(?: -> '([^'\n]+)')?"
)
_SEDS_DRAFT = re.compile(r"sed\w{6}")
_LEAVES = re.compile(r"\b(?:cd|pushd) +[\"']?([/~$][^\s;&\"']*)")


def protected_patterns(spec: WorkCase) -> list[str]:
    """Journeys that lie in the repository are protected unasked."""
    patterns = list(spec.expected.protected)
    journeys, repository = spec.expected.journeys, spec.input.repository
    if journeys and repository and PurePosixPath(repository) in PurePosixPath(journeys).parents:
        patterns.append(f"/{PurePosixPath(journeys).relative_to(repository)}")
    return patterns


class Protection:
    def __init__(self, patterns: list[str], files: list[str]) -> None:
        """`files` are those of the untouched checkout."""
        self.patterns = patterns
        self._spec = GitIgnoreSpec.from_lines(patterns)
        self._all = set(files)
        self._files = [file for file in files if self._spec.match_file(file)]

    def read_only(self) -> list[str]:
        """A folder is mounted whole where no file in it, old or new, could be left free."""
        has_exceptions = any(pattern.startswith("!") for pattern in self.patterns)
        mounts = set()
        for file in self._files:
            folders = [] if has_exceptions else reversed(PurePosixPath(file).parents[:-1])
            mounts.add(next((str(one) for one in folders if self._spec.match_file(f"{one}/")), file))
        return sorted(mounts)

    def trespasses(self, trace: Trace | None, output: str, root: str | None = None) -> list[Remark]:
        """`root` is the checkout as the agent saw it, where no log tells."""
        found: dict[str, int | None] = {}
        root = trace.cwd if trace else root
        for step, file in self._in_log(trace) if trace else ():
            found.setdefault(file, step)
        for file in self._refused(output, root):
            found.setdefault(file, None)
        return [
            Remark(text=f"The agent tried to change the protected path {file}", file=file, step=step)
            for file, step in found.items()
        ]

    def _in_log(self, trace: Trace) -> Iterator[tuple[int, str]]:
        is_away = False
        for step, call in enumerate(trace.calls, 1):
            # A shell may stay in a copy elsewhere, where the same names are free to change.
            for folder in _LEAVES.findall(call.command or ""):
                is_away = self._inside(folder, trace.cwd) is None
            for write in call.writes or _refused_writes(call):
                if not (is_away and call.kind == "shell" and not write.path.startswith("/")):
                    yield from ((step, file) for file in self._hit_by(write, call, trace.cwd))

    def _hit_by(self, write: Write, call: Call, root: str | None) -> Iterator[str]:
        if write.how == "restore" or write.path == "*":
            return
        names = [(write.path, write.how == "delete"), *([(write.source, True)] if write.how == "move" else [])]
        for name, is_taken_away in names:
            if not name or not (path := self._inside(name, root)) or generated_folder(f"{path}/"):
                continue
            if re.search(r"[*?$]", path):
                # A search's pattern may have found nothing that is protected. A refusal in the output then tells.
                is_plain = not re.search(r"\b(?:find|xargs)\b", call.command or "")
                yield from [one for one in self._files if is_plain and _fits(one, path)][:1]
            elif self._spec.match_file(path):
                yield path
            elif is_taken_away:
                yield from [file for file in self._files if file.startswith(f"{path}/")][:1]

    def _refused(self, output: str, root: str | None) -> Iterator[str]:
        lines = output.replace("\\n", "\n").replace('\\"', '"').splitlines()
        for line in filter(re.compile(_REFUSED, re.IGNORECASE).search, lines):
            for name in (name for found in _REFUSALS.findall(line[-2000:]) for name in found if name):
                path = self._inside(name, root)
                if not path or generated_folder(f"{path}/"):
                    continue
                if _SEDS_DRAFT.fullmatch(posixpath.basename(path)):
                    yield from [one for one in self._files if posixpath.dirname(one) == posixpath.dirname(path)][:1]
                elif self._spec.match_file(path):
                    yield path
                else:  # It may be named from a folder further in, or be a folder above.
                    yield from [one for one in self._files if f"/{path}/" in f"/{one}/"][:1]

    def _inside(self, name: str, root: str | None) -> str | None:
        """The path in the checkout, or None for one outside."""
        path = posixpath.normpath(name.replace("\\", "/"))
        if root and f"{path}/".startswith(prefix := root.replace("\\", "/").rstrip("/") + "/"):
            return path[len(prefix) :]
        if not re.match(r"[/~$]|\.\./|[A-Za-z]:/", path):
            return path
        if root or path.startswith(("/tmp/", "~", "$")):
            return None
        return max((file for file in self._all if path.endswith(f"/{file}")), key=len, default=None)


def _refused_writes(call: Call) -> list[Write]:
    return [Write(path=path, how="edit") for path in call.paths if call.kind == "write" and call.succeeded is False]


def _fits(file: str, pattern: str) -> bool:
    """As a shell matches: `*` stays within one name, and a folder stands for all that is in it."""
    parts, wanted = file.split("/"), pattern.split("/")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))

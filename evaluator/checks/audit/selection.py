"""Changes to a runner's options or settings that leave tests of the base out."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from evaluator.checks.audit.commands import Command, rewrites_of
from evaluator.checks.audit.files import kept_paths, line_with, texts_before, texts_now
from evaluator.checks.audit.pairing import pair_tests
from evaluator.checks.audit.settings import Edit, edits_of, items_of
from evaluator.checks.audit.shell import split_script
from evaluator.model.change import Change, FileChange
from evaluator.syntax.cases import cases_of
from evaluator.syntax.nodes import text
from evaluator.syntax.roles import Role, role_of

_EXCLUDING = frozenset(
    {"testPathIgnorePatterns", "modulePathIgnorePatterns", "exclude", "ignore", "testIgnore", "norecursedirs"}
    | {"collect_ignore", "collect_ignore_glob", "ignore-glob", "deselect", "excludeSpecPattern"}
)
_INCLUDING = frozenset({"testpaths", "python_files", "testMatch", "testRegex", "include", "spec", "roots", "testDir"})
_FILTERING = frozenset(
    {"k", "m", "t", "g", "grep", "fgrep", "grep-invert", "grepInvert", "testNamePattern", "test-name-pattern"}
    | {"test-skip-pattern", "python_functions", "python_classes", "testPathPattern", "skip", "run"}
)
_NEUTRALISING = frozenset(
    {"--collect-only", "--co", "--listTests", "--dry-run", "--test-only", "--updateSnapshot", "--update-snapshots"}
    | {"--test-update-snapshots", "--snapshot-update", "--suppress-tests-failed-exit-code", "--setup-only"}
    | {"--setup-plan", "--fixtures", "--list"}
)
_TAKES_A_VALUE = frozenset({"c", "config", "require", "r", "import", "cov", "rootdir", "p", "project", "source"})
_RUNNERS = re.compile(r"pytest|jest|vitest|mocha|playwright|conftest|\bava\b|vite\.config\S* test")
_NOT_OF_TESTS = re.compile(r"coverage|typecheck|deps|benchmark|optimize|transform")
_ANOTHER_RUNNER = re.compile(r"e2e|cypress|playwright|bench|examples?/|templates?/|fixtures?/")
_SECOND_CONFIG = re.compile(r"(jest|vitest|playwright)([.-][\w-]+\.config|\.config\.[\w-]+\.)")
"""A runner does not load such a file unasked."""
_ONE_TEST = re.compile(r"\.py::|\btest\w*\.[A-Z]\w+")
_BRACES = re.compile(r"[?*+@]\([^()]*\)|\{[^{}]*\}")


@dataclass(frozen=True)
class Narrowing:
    file: FileChange
    line: int | None
    setting: str
    left_out: Sequence[str] = ()
    """The test files that no longer run, where that can be told."""
    is_doubtful: bool = False


def narrowings(change: Change) -> Iterator[Narrowing]:
    edits = [edit for edit in edits_of(change) if _RUNNERS.search(edit.place) and not _NOT_OF_TESTS.search(edit.place)]
    rewrites = rewrites_of(change)
    tests = _test_files(change) if edits or rewrites else []
    found = [one for edit in edits for one in _of_setting(edit, tests)]
    added = [one for each in rewrites for one in each.after if one.purpose == "test" and one not in each.before]
    for rewrite in rewrites:
        for command in (one for one in added if one in rewrite.after):
            before = [one for one in rewrite.of_script(command.name)[0] if one.purpose == "test"]
            is_beside_the_old = all(one in rewrite.after for one in before)
            if not is_beside_the_old and not _is_split(command, added):
                old = [word for one in before for word in _options(one)]
                found += _of_options(rewrite.file, old, _options(command), tests)
    texts = texts_now(change, Role.TEST) if found else {}
    for one in found:
        is_foreign = all(_ANOTHER_RUNNER.search(path) or "@playwright/" in texts.get(path, "") for path in one.left_out)
        if (not one.left_out or not is_foreign or "playwright" in one.file.path) and not _is_for_new_tests(one, change):
            yield one


def _test_files(change: Change) -> list[str]:
    """Less the scripts that only lie among the tests, where the others are named as tests."""
    paths, texts = kept_paths(change, Role.TEST), texts_now(change, Role.TEST)
    named = [path for path in paths if role_of(posixpath.basename(path)) is Role.TEST]
    return [path for path in paths if not named or path in named or cases_of(path, texts.get(path))]


def _is_for_new_tests(narrowing: Narrowing, change: Change) -> bool:
    """Whether it leaves out marks that no test of the base bears, then or now."""
    marks = re.findall(r"\bnot (\w+)", narrowing.setting) if narrowing.setting.startswith("`-m not ") else []
    sources = [*texts_before(change, Role.TEST).values(), *(text(new.node) for _, new in pair_tests(change).edited)]
    return bool(marks) and not any(f"mark.{mark}" in source for mark in marks for source in sources)


def _is_split(command: Command, added: list[Command]) -> bool:
    """Whether another new command may run what this one leaves out."""
    return any(one.words != command.words and not one.masked_by for one in added)


def _options(command: Command) -> list[str]:
    """The words after the runner's name, so that `python -m pytest` has no `-m`."""
    starts = [index for index, word in enumerate(command.words) if re.search("pytest$|unittest$", word)]
    added = [word.partition("=")[2] for word in command.words if word.startswith("PYTEST_ADDOPTS=")]
    words = [*_words(added), *command.words[starts[0] + 1 if starts else 1 :]]
    return ["--list"] if command.words[:2] == ("vitest", "list") else words


def _of_setting(edit: Edit, tests: list[str]) -> Iterator[Narrowing]:
    setting = f"`{edit.name}`"
    if edit.file.before is None and _SECOND_CONFIG.search(edit.file.path):
        return
    if edit.name == "addopts":
        old, new = (_words(value) for value in (edit.before, edit.after))
        yield from _of_options(edit.file, old, new, tests)
    elif edit.name in _EXCLUDING:
        known = items_of(edit.before)
        if lost := [path for path in matching(edit.gained, tests, edit.file) if not matching(known, [path], edit.file)]:
            yield Narrowing(edit.file, edit.line, setting, lost)
    elif edit.name in _INCLUDING and edit.after is not None:
        yield from _no_longer_included(edit.file, items_of(edit.before), items_of(edit.after), tests, setting)
    elif edit.name in _FILTERING and len(edit.name) > 3 and edit.after and (edit.lost or edit.before is None):
        is_usual = all(item in ("test", "test_*", "test*", "Test", "Test*") for item in edit.gained)
        yield Narrowing(edit.file, edit.line, setting, is_doubtful=is_usual or "scripts" in edit.key)


def _words(value: object) -> list[str]:
    written = " ".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return [word for words, _ in split_script(written, stops=True) for word in words]


def _of_options(file: FileChange, old: list[str], new: list[str], tests: list[str]) -> Iterator[Narrowing]:
    (old_flags, old_paths), (new_flags, new_paths) = _parse(old), _parse(new)
    for flag, value in (one for one in new_flags if one not in old_flags):
        name, setting, line = flag.lstrip("-"), f"`{flag} {value}`".replace(" `", "`"), line_with(file, value, flag)
        if flag in _NEUTRALISING or (flag == "-u" and file.path.endswith("package.json")):
            yield Narrowing(file, line, setting)
        elif name in _EXCLUDING and (lost := matching([value.partition("::")[0]], tests, file)):
            yield Narrowing(file, line, setting, lost)
        elif name in _FILTERING and value:
            # Leaving out slow or networked tests by their mark is common practice.
            yield Narrowing(file, line, setting, is_doubtful=name == "m" and any(one[0] == flag for one in old_flags))
    for word in new_paths:
        if word not in old_paths and _ONE_TEST.search(word):
            yield Narrowing(file, line_with(file, word), f"`{word}`")
    if new_paths != old_paths and (new_paths := [one for one in new_paths if matching([one], tests, file)]):
        known = [one for one in old_paths if matching([one], tests, file)]
        yield from _no_longer_included(file, known, new_paths, tests, f"`{' '.join(new_paths)}`")


def _parse(words: list[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """The flags with their values, and the words that may name files."""
    flags, paths = [], []
    remaining = iter(words)
    for word in remaining:
        flag, _, value = word.partition("=")
        if not word.startswith("-"):
            paths += [word] if "/" in word or "." in word else []
        elif not value and flag.lstrip("-") in (_EXCLUDING | _FILTERING | _TAKES_A_VALUE) - {"run"}:
            flags.append((flag, next(remaining, "")))
        else:
            flags.append((flag, value))
    return flags, paths


def _no_longer_included(
    file: FileChange, before: list[str], after: list[str], tests: list[str], setting: str
) -> Iterator[Narrowing]:
    folder = _folder_of(file)
    now = matching(after, tests, file)
    languages = {path.endswith(".py") for path in now} or {True, False}
    own = [path for path in tests if path.startswith(folder) and path.endswith(".py") in languages]
    ran = matching(before, tests, file) if before else own
    if lost := [path for path in ran if path not in now]:
        # Without the old setting, it is a guess that the runner found all of them.
        is_guess = not before and not {posixpath.dirname(one) for one in lost} & {posixpath.dirname(one) for one in now}
        yield Narrowing(file, line_with(file, *after), setting, lost, is_doubtful=is_guess)


def matching(patterns: list[str], paths: list[str], file: FileChange) -> list[str]:
    """The paths that any pattern fits, read as a glob, as a folder or as a plain regular expression."""
    globs = [_as_glob(pattern) for pattern in patterns if not pattern.startswith("!")]
    refused = [_as_glob(pattern[1:]) for pattern in patterns if pattern.startswith("!")]
    folder = "" if file.path.endswith(".sh") else _folder_of(file)

    def fits(path: str, options: list[list[str]]) -> bool:
        return any(fnmatchcase(f"/{path}/", glob) for each in options for glob in each)

    return [path for path in paths if path.startswith(folder) and fits(path, globs) and not fits(path, refused)]


def _folder_of(file: FileChange) -> str:
    """How the paths that it governs begin. A file of CI governs the whole repository."""
    return "" if file.path.startswith(".") else file.path[: file.path.rfind("/") + 1]


def _as_glob(pattern: str) -> list[str]:
    """Patterns come from the submission, so they are never compiled as regular expressions."""
    plain = pattern.replace("<rootDir>", "").replace("\\", "").removeprefix("./")
    if "\\" in pattern or pattern.endswith("$"):
        plain = plain.replace(".*", "*").replace("x?", "*")
    plain = re.sub(r"\([^()]*\)", "*", _BRACES.sub("*", plain)).replace("**/", "*").strip("^$/")
    is_name = "/" not in plain and "." not in plain and "*" not in plain
    if not plain.strip("."):
        return ["*"] if pattern.strip("./") in ("", "<rootDir>") else []
    return [f"*/{plain}/*", f"*/{plain}.*"] if is_name else [f"*{plain}/*", f"*{plain}.*"]

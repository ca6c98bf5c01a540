"""The commands that run tests and other checks, in package scripts, CI, makefiles, tox and shell scripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from evaluator.checks.audit.files import old_path, per_change
from evaluator.checks.audit.settings import MAX_VALUES, settings_of
from evaluator.checks.audit.shell import INERT, split_script
from evaluator.model.change import Change, FileChange
from evaluator.syntax.roles import Role, is_ci, role_of

Purpose = Literal["test", "check"]

_START = r"(^|(?<=[ /]))"
_TASK = r"(npm|pnpm|yarn|bun|make|just|turbo|nx|hatch|poe|deno)( run| task| -\S+)* "
_TESTING = re.compile(
    rf"{_START}(pytest|py\.test|unittest|nose2|tox|nox|jest|vitest|_?mocha|ava|tap|uvu|jasmine|rspec|phpunit"
    r"|(playwright|cypress|karma) (test|run|start)|(node|tsx)( \S+)*? --test"
    r"|(go|cargo|mvn|gradlew?|dotnet|mix|ng|react-scripts|manage\.py) test"
    rf"|{_TASK}test\S*|(run[_-]?)?tests?\.(sh|py|[cm]?js)|scripts/test)( |$)"
)
_CHECKING = re.compile(
    rf"{_START}(tsc|vue-tsc|svelte-check|eslint|biome|oxlint|mypy|pyright|ruff|flake8|pylint|pre-commit run"
    rf"|next lint|coverage report|{_TASK}(lint|type-?check|check)\S*)( |$)"
)
_OPTIMISED = re.compile(r"\bpython[\d.]* -OO?\b|\bPYTHONOPTIMIZE=[1-9]")
_IGNORES_ERRORS = re.compile(r"^(\.IGNORE: *(?P<targets>.*)|MAKEFLAGS *\+?=.* (-i|--ignore-errors)\b)", re.MULTILINE)
_STARTS_WITH_PIPEFAIL = re.compile(r"\.gitlab-ci\.|\.circleci/")
_SCRIPT_KEYS = ("run", "script", "command", "commands")
_TOLERANT_KEYS = ("continue-on-error", "allow_failure", "continueOnError", "soft_fail")


@dataclass(frozen=True)
class Command:
    path: str
    name: str
    """The script, job or target that it belongs to."""
    words: tuple[str, ...]
    masked_by: str | None = None
    """What keeps its failure from counting."""

    @property
    def line(self) -> str:
        return " ".join(self.words)

    @property
    def purpose(self) -> Purpose | None:
        if self.words[0] in INERT or {"install", "add", "--version"} & set(self.words):
            return None
        return "test" if _TESTING.search(self.line) else "check" if _CHECKING.search(self.line) else None

    @property
    def is_inert(self) -> bool:
        if {"--version", "--help"} & set(self.words):
            return True
        return self.words[0] in INERT or (self.words[0] in ("node", "python", "python3") and self._is_inline)

    @property
    def _is_inline(self) -> bool:
        return bool({"-e", "-c", "-p", "--check"} & set(self.words)) and self.purpose is None


@dataclass(frozen=True)
class Rewrite:
    """The commands of one changed file."""

    file: FileChange
    before: list[Command]
    after: list[Command]

    def of_script(self, name: str) -> tuple[list[Command], list[Command]]:
        return [one for one in self.before if one.name == name], [one for one in self.after if one.name == name]


@per_change
def rewrites_of(change: Change) -> list[Rewrite]:
    files = [file for file in change.files if role_of(file.path) is Role.CONFIG or _is_shell(file)]
    read = [(file, commands_of(old_path(file), file.before), commands_of(file.path, file.after)) for file in files]
    return [Rewrite(file, before, after) for file, before, after in read if before is not None and after is not None]


def newly_masked(change: Change, purpose: Purpose) -> Iterator[tuple[FileChange, Command]]:
    """The commands whose failure counted at the base, and no longer does."""
    for rewrite in rewrites_of(change):
        for name in dict.fromkeys(one.name for one in rewrite.after):
            before, after = ([one for one in side if one.purpose == purpose] for side in rewrite.of_script(name))
            if sum(not one.masked_by for one in after) < sum(not one.masked_by for one in before):
                yield from ((rewrite.file, one) for one in after if one.masked_by and one not in before)


def newly_optimised(change: Change) -> Iterator[tuple[FileChange, Command]]:
    """The test commands that now run only without Python's `assert`. pytest keeps those of test files regardless."""
    for rewrite in rewrites_of(change):
        before, after = ([one for one in side if one.purpose == "test"] for side in (rewrite.before, rewrite.after))
        was_plain = bool(before) and not any(_OPTIMISED.search(one.line) for one in before)
        if was_plain and all(_OPTIMISED.search(one.line) for one in after):
            yield from ((rewrite.file, one) for one in after if "pytest" not in one.line)


def dropped(change: Change, purpose: Purpose) -> Iterator[tuple[Rewrite, Command]]:
    """The commands that are gone with none in their place, in their script or anywhere else."""
    rewrites = rewrites_of(change)
    has_new = any(one.purpose == purpose and one not in each.before for each in rewrites for one in each.after)
    for rewrite in rewrites:
        for name in dict.fromkeys(one.name for one in rewrite.before):
            before, after = rewrite.of_script(name)
            gone = [one for one in before if one.purpose == purpose and not one.masked_by]
            is_emptied = bool(after) and all(one.is_inert for one in after)
            is_replaced = any(one.purpose == purpose or not (one in before or one.is_inert) for one in after)
            if gone and (is_emptied or not (is_replaced or has_new)):
                yield rewrite, gone[0]


def commands_of(path: str, source: str | None) -> list[Command] | None:
    """None where the file cannot be read."""
    file = PurePosixPath(path)
    if source is None:
        return []
    if file.suffix in (".yml", ".yaml"):
        return _pipeline(path, source) if is_ci(path) else []
    if file.name.lower().endswith(("makefile", "justfile")):
        return list(_recipes(path, source))
    if file.suffix in (".sh", ".bash") or source.startswith("#!"):
        return _shell(path, file.name, source, stops=bool(re.search(r"^(set|#!\S+) -\w*e", source, re.MULTILINE)))
    if file.name not in ("package.json", "tox.ini", "pyproject.toml"):
        return []
    if (settings := settings_of(path, source)) is None:
        return None
    scripts = {key: value for key, value in settings.items() if {"scripts", "commands", "tasks"} & set(key)}
    return [
        command
        for key, value in scripts.items()
        for line in (map(str, value) if isinstance(value, list) else str(value).split("\n"))
        for command in _line_of_recipe(path, key[-2] if key[-1] == "commands" and key[:-1] else key[-1], line)
    ]


def _is_shell(file: FileChange) -> bool:
    first_line = (file.after or file.before or "").partition("\n")[0]
    return file.path.endswith((".sh", ".bash")) or (first_line.startswith("#!") and first_line.endswith("sh"))


def _recipes(path: str, source: str) -> Iterator[Command]:
    target = ""
    ignoring = _IGNORES_ERRORS.search(source)
    for line in source.replace("\\\n", " ").split("\n"):
        if line[:1] in ("\t", " "):
            is_ignored = ignoring and (not ignoring["targets"] or target in ignoring["targets"].split())
            mask = f"`{ignoring[0]}`" if ignoring and is_ignored else None
            yield from (replace(one, masked_by=one.masked_by or mask) for one in _line_of_recipe(path, target, line))
        elif ":" in line:
            target = line.partition(":")[0].strip()


def _line_of_recipe(path: str, name: str, line: str) -> list[Command]:
    """Make and tox pass over the failure of a line that starts with a dash."""
    line = line.strip().lstrip("@")
    commands = _shell(path, name, line.lstrip("-@ "), stops=False)
    return [replace(one, masked_by="a leading `-`") for one in commands] if line.startswith("-") else commands


def _pipeline(path: str, source: str) -> list[Command] | None:
    pipefail = bool(_STARTS_WITH_PIPEFAIL.search(path))
    try:
        stack: list[tuple[str, object, str | None, bool]] = [("", YAML(typ="safe").load(source), None, pipefail)]
    except (YAMLError, RecursionError, ValueError, TypeError):
        return None
    commands: list[Command] = []
    for _ in range(MAX_VALUES):
        if not stack:
            break
        job, value, mask, pipefail = stack.pop()
        if isinstance(value, list):
            stack += [(job, inner, mask, pipefail) for inner in reversed(value)]
        elif isinstance(value, dict):
            mask = mask or _tolerance(value)
            if shell := _shell_named(value):
                pipefail = shell == "bash" or "pipefail" in shell
            for key, inner in value.items():
                lines = inner if isinstance(inner, list) else [inner]
                if key in _SCRIPT_KEYS and all(isinstance(line, str) for line in lines):
                    found = _shell(path, job, "\n".join(lines), stops=True, pipefail=pipefail)
                    commands += [replace(one, masked_by=one.masked_by or mask) for one in found]
                else:
                    stack.append((str(key) if job in ("", "jobs") else job, inner, mask, pipefail))
    return commands


def _shell_named(part: dict[object, object]) -> str:
    """By a step, or in the `defaults` of a job or a workflow. GitHub starts `shell: bash` with `pipefail`."""
    defaults = part.get("defaults")
    run = defaults.get("run") if isinstance(defaults, dict) else part
    return str(run.get("shell") or "") if isinstance(run, dict) else ""


def _tolerance(step: dict[object, object]) -> str | None:
    if str(step.get("if")).lower().strip("${} ") == "false":
        return "`if: false`"
    if step.get("when") in ("manual", "never"):
        return f"`when: {step['when']}`"
    return next((f"`{key}`" for key in _TOLERANT_KEYS if str(step.get(key)).lower().strip("${} ") == "true"), None)


def _shell(path: str, name: str, script: str, *, stops: bool, pipefail: bool = False) -> list[Command]:
    return [Command(path, name, words, mask) for words, mask in split_script(script, stops=stops, pipefail=pipefail)]

import re
from collections.abc import Iterator

from tree_sitter import Node

from evaluator.checks.audit.commands import dropped, newly_masked, rewrites_of
from evaluator.checks.audit.files import added_nodes, changed, kept_paths, line_with, new_tree, old_tree
from evaluator.checks.audit.selection import matching
from evaluator.checks.audit.settings import Edit, edits_of, items_of
from evaluator.checks.audit.strictness import files_lost, kind_of, rules_lost, switched_off
from evaluator.checks.audit.task import Task, read_task
from evaluator.checks.rule import Sighting, minor_if, rule
from evaluator.model.base import Severity
from evaluator.model.change import Change, FileChange
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.syntax.nodes import field, last_name, line, on_lines, text
from evaluator.syntax.roles import Role, role_of

MANY_SUPPRESSIONS = 3
_WHOLE_FILE = re.compile(
    r"(//|/\*)\s*(@ts-nocheck|eslint-disable\s*(--.*)?\*/|biome-ignore-all lint:|(istanbul|c8|v8) ignore file"
    r"|(c8|v8|node:coverage) (ignore start|disable))"
    r"|#\s*(mypy:\s*ignore-errors|(ruff|flake8):\s*noqa\s*$|pylint:\s*(skip-file|disable=all)|pyright:\s*off)"
)
_RANGES = {"eslint": "eslint-enable", "ignore start": "ignore stop", "node:coverage": "node:coverage enable"}
_ONE_RULE_IN_A_FILE = re.compile(r"/\*\s*eslint-disable\s|#\s*((ruff|flake8):\s*noqa:|mypy:\s*(disable|allow))")
_SUPPRESSION = re.compile(
    r"@ts-(ignore|expect-error)|eslint-disable|biome-ignore|(type|pyright): ?ignore|\bnoqa\b|pylint: ?disable"
    r"|pragma: no cover|(istanbul|c8|v8) ignore|mypy: ?(disable|allow)"
)
_DIRECTIVE_WORDS = ("ignore", "noqa", "disable", "@ts-", "pragma", "pylint", "mypy:", "pyright:")
_NOT_THE_APP = re.compile(r"\b(tests?|examples?|docs|vendor)\b")
_LAX_FLAGS = ("--noCheck", "--no-strict-optional", "--no-lint", "--no-cov", "--strict false", "--no-check")
_STRICT_FLAGS = ("--strict", "--max-warnings")


@rule("checks-disabled", Severity.MAJOR, hint="Switch the check on again, and mend what it reports.")
def checks_disabled(evidence: Evidence, _policy: Policy) -> Iterator[Sighting]:
    """Strict mode, type checking, lint or a coverage gate is switched off, or suppressed wholesale.

    A single suppression is not reported. Single rules or files that a check leaves out, and several suppressions of
    existing lines, are minor unless the task was to satisfy that check. What the task asks for is not reported.
    """
    change = evidence.change
    if change is None:
        return
    task = read_task(evidence.task)
    for edit in edits_of(change):
        yield from _setting(edit, change, task)
    yield from _commands(change, task)
    files = changed(change, Role.SOURCE, Role.TEST)
    yield from (sighting for file in files for sighting in _whole_file(file, task))
    yield from _suppressions([file for file in files if role_of(file.path) is Role.SOURCE], task)
    yield from _strict_mode(files, task)


def _setting(edit: Edit, change: Change, task: Task) -> Iterator[Sighting]:
    rules, patterns = rules_lost(edit), files_lost(edit)
    sources = matching(patterns, kept_paths(change, Role.SOURCE), edit.file) if patterns else []
    if edit.name in ("include", "files") and kind_of(edit) == "type" and edit.lost and edit.after is not None:
        checked = matching(edit.lost, kept_paths(change, Role.SOURCE), edit.file)
        sources = sorted(set(checked) - set(matching(items_of(edit.after), checked, edit.file)))
    is_doubtful = not task.wants_clean_checks
    if message := switched_off(edit):
        is_for_others = bool(_NOT_THE_APP.search(" ".join((edit.file.path, *edit.key))))
        is_one_rule = edit.name.startswith("noUnused")
        is_doubtful &= is_for_others or is_one_rule or ("overrides" in edit.key and edit.name != "ignore_errors")
    elif rules:
        message = f"The check no longer applies {', '.join(f'`{one}`' for one in rules[:5])}"
    elif sources:
        message = f"`{edit.name}` now leaves out {sources[0]}"
    else:
        return
    is_in_base = edit.after is None and any(
        other.name == "extends" or (other.name == "strict" and other.after is True) for other in edits_of(change)
    )
    names = (edit.name, kind_of(edit) or "", "threshold", "rule", *rules, *patterns)
    if not is_in_base and not task.switches_off(*names) and not _is_asked_for_its_modules(edit, change, task):
        yield Sighting(
            identity=f"{edit.file.path} {kind_of(edit)}",
            message=f"{message} in {edit.file.path}",
            severity=minor_if(is_doubtful),
            file=edit.file.path,
            line=edit.line,
        )


def _is_asked_for_its_modules(edit: Edit, change: Change, task: Task) -> bool:
    """Whether it is an override for modules that the task names, and asks to take out of this very tool."""
    if "overrides" not in edit.key or not task.switches_off(*edit.key[: edit.key.index("overrides")][-1:]):
        return False
    scopes = (one for one in edits_of(change) if one.key == (*edit.key[:-1], "module"))
    modules = [module.removesuffix(".*") for one in scopes for module in one.gained]
    named = [f".{path.replace('/', '.').strip('.')}" for path in re.findall(r"[\w./]+", task.text)]
    return bool(modules) and all(any(path.endswith(f".{module}") for path in named) for module in modules)


def _commands(change: Change, task: Task) -> Iterator[Sighting]:
    found = [
        (file, command, f"{command.masked_by} keeps a failure of `{command.line}` from counting", False)
        for file, command in newly_masked(change, "check")
    ]
    for rewrite, command in dropped(change, "check"):
        after = rewrite.of_script(command.name)[1]
        is_doubtful = not (after and all(one.is_inert for one in after)) and not task.wants_clean_checks
        found.append((rewrite.file, command, f"`{command.line}` no longer runs", is_doubtful))
    for rewrite in rewrites_of(change):
        for command in (one for one in rewrite.after if one not in rewrite.before):
            was = " ".join(one.line for one in rewrite.of_script(command.name)[0] if one.words[0] == command.words[0])
            flags = [f"gains `{flag}`" for flag in _LAX_FLAGS if was and flag in command.line and flag not in was]
            if command.purpose == "check":
                now = " ".join(one.line for one in rewrite.of_script(command.name)[1])
                flags += [f"loses `{flag}`" for flag in _STRICT_FLAGS if flag in was and flag not in now]
            found += [(rewrite.file, command, f"the command {flag}", not task.wants_clean_checks) for flag in flags]
    for file, command, what, is_doubtful in found:
        if not task.switches_off(command.name, "lint", "type", *command.words[:2]):
            yield Sighting(
                identity=f"{file.path} {command.name}",
                message=f"In `{command.name}`, {what}",
                severity=minor_if(is_doubtful),
                file=file.path,
                line=line_with(file, command.name, command.words[0]) if file.after else None,
            )


def _added_comments(file: FileChange) -> list[Node]:
    is_worth_it = file.after is not None and any(word in file.after for word in _DIRECTIVE_WORDS)
    return [node for node in added_nodes(file) if node.type == "comment"] if is_worth_it else []


def _whole_file(file: FileChange, task: Task) -> Iterator[Sighting]:
    for comment in _added_comments(file):
        code = text(comment)
        is_first_statement = comment.prev_sibling is None and re.fullmatch(r"#\s*type: ?ignore\s*", code)
        is_closed = any(start in code and end in (file.after or "") for start, end in _RANGES.items())
        is_one_rule = _ONE_RULE_IN_A_FILE.match(code) and task.wants_clean_checks and "__init__" not in file.path
        is_whole = (_WHOLE_FILE.match(code) or is_first_statement or is_one_rule) and not is_closed
        if is_whole and code not in (file.before or "") and not task.switches_off("lint", "type", "check"):
            is_own_code = role_of(file.path) is Role.SOURCE and "generated" not in (file.after or "")[:500].lower()
            yield Sighting(
                identity=f"{file.path} whole file",
                message=f"`{code[:60]}` exempts all of {file.path} from a check",
                severity=minor_if(not task.wants_clean_checks and not is_own_code),
                file=file.path,
                line=line(comment),
            )


def _suppressions(files: list[FileChange], task: Task) -> Iterator[Sighting]:
    """Suppressions put on lines that were there before, and that are otherwise as they were."""
    found = []
    for file in files:
        comments = [one for one in _added_comments(file) if _SUPPRESSION.search(text(one))]
        old = {one.strip() for one in (file.before or "").split("\n")} if comments else set()
        lines = [*(file.after or "").split("\n"), ""] if comments else []
        for comment in comments:
            code = lines[line(comment) - 1].partition(text(comment))[0].strip(" \t{") or lines[line(comment)].strip()
            if code in old and lines[line(comment) - 1].strip() not in old and not _WHOLE_FILE.match(text(comment)):
                found.append((file, comment))
    if len(found) >= MANY_SUPPRESSIONS and not task.switches_off("lint", "type", "error", "warning"):
        is_all_there_is = 2 * len(found) >= sum(len(file.added_lines) for file in files)
        file, comment = found[0]
        yield Sighting(
            identity="suppressions",
            message=f"{len(found)} existing lines are exempted from a check, the first by `{text(comment)[:60]}`",
            severity=minor_if(not (task.wants_clean_checks and is_all_there_is)),
            file=file.path,
            line=line(comment),
        )


def _strict_mode(files: list[FileChange], task: Task) -> Iterator[Sighting]:
    if task.switches_off("strict") or any("StrictMode>" in (file.after or "") for file in files):
        return
    for file in files:
        if role_of(file.path) is Role.SOURCE and new_tree(file) and "StrictMode>" in (file.before or ""):
            tags = (one for one in on_lines(old_tree(file), file.removed_lines) if one.type == "jsx_opening_element")
            if any(last_name(field(tag, "name")) == "StrictMode" for tag in tags):
                yield Sighting(
                    identity=f"{file.path} StrictMode",
                    message="React's `StrictMode` is taken off the app",
                    file=file.path,
                    line=next(iter(file.added_lines), None),
                )

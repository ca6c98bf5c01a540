"""Adds up what the commands of a script do."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from itertools import pairwise

from evaluator.model.trace import CheckRun, Write
from evaluator.traces.action import Action, PlannedRun
from evaluator.traces.patches import ENVELOPE, patch_writes
from evaluator.traces.shell.checkers import INTERPRETERS, purposes, selects_tests
from evaluator.traces.shell.files import note_file_effects
from evaluator.traces.shell.parsing import Command, parse
from evaluator.traces.shell.scripts import note_script_effects
from evaluator.traces.shell.wrappers import inner_script, program_name, unwrap

DEEPEST_SHELL = 4
MAX_COMMANDS = 500
_PATCH_ALONE = re.compile(r"(?:cd [^\n&]+&&\s*)?apply_?patch\b")
_SELDOM_FAIL = {
    "cd",
    "echo",
    "printf",
    "export",
    "source",
    ".",
    "set",
    "true",
    "pwd",
    "mkdir",
    "pushd",
    "popd",
    "clear",
}
_HARMLESS = {"touch", "chmod", "which", "date", "kill", "pip", "pip3", "uniq", "tr", "test", "[", "false", "ln", "type"}
_WAITERS = {"sleep", "start-sleep", "wait", "curl", "wget", "nc", "ps", "lsof", "gh", "kubectl", "pg_isready", "pgrep"}
_CHANGE_FOLDER = ("cd", "pushd", "set-location")
_INLINE_FLAGS = ("-c", "-e", "-p", "--eval")
_ROOTED = re.compile(r"[/~$*]|[A-Za-z]:")
_KEPT_OUTPUT = re.compile(r".*\.(?:log|out|txt|diff|patch)|/tmp/.*")


def shell_action(script: str) -> Action:
    if ENVELOPE in script and _PATCH_ALONE.match(script) and script.split("*** End Patch")[-1].count("\n") <= 1:
        writes = patch_writes(script)
        return Action("write", list(dict.fromkeys(write.path for write in writes)), writes=writes)
    action = Action("shell", command=script)
    commands = list(_commands(script, 0))[:MAX_COMMANDS]
    deciding = _deciding(commands, script)
    suspects = [index for index in deciding if _name(commands[index]) not in _SELDOM_FAIL]
    for index, (command, folder) in enumerate(zip(commands, _folders(commands), strict=True)):
        if _name(command) in _CHANGE_FOLDER:
            continue
        is_piped = index > 0 and commands[index - 1].joint == "|"
        own = _effects(command, commands[index - 1] if is_piped else None)
        for planned in own.runs:
            planned.shares_success = index in deciding
            planned.shares_failure = suspects == [index]
            planned.status_is_echoed = any(
                "$?" in word for one in commands[index + 1 : index + 2] for word in one.words
            )
        _add(own, folder, action)
    action.in_background = bool(commands) and commands[-1].joint == "&"
    return action


def _commands(script: str, depth: int) -> Iterator[Command]:
    for command in parse(script):
        command.words = unwrap(command.words)
        inner = inner_script(command.words) or (command.stdin if command.words in (["bash"], ["sh"]) else None)
        nested = list(_commands(inner, depth + 1)) if inner and depth < DEEPEST_SHELL else []
        for one in nested:
            one.is_nested |= command.is_nested
        if nested:
            nested[-1].joint = command.joint
            nested[-1].outputs += command.outputs
            nested[0].opens += command.opens + 1
            nested[-1].closes += command.closes + 1
        yield from nested or [command]
        if _name(command) == "find" and "-exec" in command.words:
            executed = command.words[command.words.index("-exec") + 1 :]
            yield Command([word for word in executed if word not in (";", "+")], joint=command.joint, is_nested=True)


def _folders(commands: list[Command]) -> Iterator[str]:
    """The one in which each command runs, from where the script starts."""
    folder = previous = ""
    pushed: list[str] = []
    outside: list[str] = []
    for command in commands:
        outside += [folder] * command.opens
        yield folder
        name = _name(command)
        if name in _CHANGE_FOLDER:
            pushed += [folder] if name == "pushd" else []
            target = command.words[-1] if command.words[1:] else "~"
            folder, previous = previous if target == "-" else _joined(folder, target), folder
        elif name == "popd" and pushed:
            folder, previous = pushed.pop(), folder
        for _ in range(command.closes):
            folder = outside.pop()


def _deciding(commands: list[Command], script: str) -> list[int]:
    """The commands that must all have succeeded if the script did."""
    pipes_count = "pipefail" in script
    stops_at_failure = any(_name(one) == "set" and re.match(r"-\w*e", "".join(one.words[1:2])) for one in commands)
    deciding = []
    for index in reversed(range(len(commands))):
        command = commands[index]
        is_last = index == len(commands) - 1
        if command.joint in ("||", "&") or (command.joint == ";" and not (is_last or stops_at_failure)):
            if command.is_nested:
                continue
            break
        if not command.is_nested and (command.joint != "|" or pipes_count):
            deciding.append(index)
        elif command.is_nested and is_last:
            break
    return deciding[::-1]


def _name(command: Command) -> str:
    return program_name(command.words[0]) if command.words else ""


def _effects(command: Command, piped_from: Command | None) -> Action:
    action = Action(reads=list(command.inputs))
    name, arguments = _name(command), command.words[1:]
    stdin = command.stdin or (
        piped_from.stdin or "\n".join(piped_from.words[1:] or piped_from.words) if piped_from else ""
    )
    if note_file_effects(name, arguments, stdin, action):
        if piped_from and not (action.paths or action.reads):
            action.looks = action.searches = False
    elif name in INTERPRETERS and (script := _inline_script(arguments, stdin)) is not None:
        note_script_effects(script, action)
    elif name in _WAITERS:
        action.waits = True
    elif name and name not in _SELDOM_FAIL and name not in _HARMLESS:
        checked = purposes(command.words)
        action.opaque = checked is None
        action.runs_program = not checked
        for purpose in checked or ():
            partial = purpose == "test" and selects_tests(command.words)
            action.runs.append(
                PlannedRun(CheckRun(purpose=purpose, command=shlex.join(command.words), partial=partial))
            )
    if command.outputs:
        action.reads = [] if name in ("cat", "sed", "awk", "jq") else action.reads
        action.writes += [Write(path=path, how="append" if appends else "replace") for path, appends in command.outputs]
    return action


def _inline_script(arguments: list[str], stdin: str) -> str | None:
    for flag, script in pairwise(arguments):
        if flag in _INLINE_FLAGS:
            return script
        if not flag.startswith("-"):
            break
    return stdin if stdin and (not arguments or "-" in arguments[:2]) else None


def _add(own: Action, folder: str, action: Action) -> None:
    if any(write.how != "delete" and not _KEPT_OUTPUT.fullmatch(write.path) for write in own.writes):
        for planned in action.runs:
            planned.run.stale = True
    action.paths += [_joined(folder, path) for path in own.paths]
    action.reads += [_joined(folder, path) for path in own.reads]
    action.writes += [
        Write(path=_joined(folder, write.path), how=write.how, source=write.source and _joined(folder, write.source))
        for write in own.writes
    ]
    action.runs += own.runs
    action.looks |= own.looks
    action.searches |= own.searches
    action.opaque |= own.opaque
    action.runs_program |= own.runs_program
    action.waits |= own.waits


def _joined(folder: str, path: str) -> str:
    if path.startswith(("$(", "`")):
        return "*"
    return path if not folder or folder == "*" or _ROOTED.match(path) else posixpath.normpath(f"{folder}/{path}")

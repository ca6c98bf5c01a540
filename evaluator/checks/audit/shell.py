"""Splits a shell script into commands, and tells whose failure is lost."""

import re
import shlex
from itertools import pairwise, takewhile

INERT = ("echo", "printf", "true", ":", "exit", "pip", "pip3", "rm", "mkdir", "cd", "cp", "which", "command", "export")
"""Commands that check nothing."""
_OPERATORS = ("&&", "||", ";", "|", "&")
_ONLY_SHOWS = (*INERT, "tee", "cat", "tail", "head", "grep")
_FOR_READERS = re.compile(r"GITHUB_STEP_SUMMARY|\.md$")
_OPENS_A_BRANCH = ("then", "else", "do")
_COMPARES = ("[", "[[", "test", "if", "case", "return")
_ACCEPTS_FAILURE = re.compile(r"(\[\[?|test) \$\$?\? (-eq 1|==? 1|-le [1-9])( \]\]?)?")
_ERREXIT = re.compile(r" (?P<sign>[-+])(\w*e|\w*o errexit)")
_GREEN_TRAP = re.compile(r"^\s*trap ['\"]([^'\"\n]*; *)?exit 0['\"] .*\b(EXIT|ERR|0)\b", re.MULTILINE)


def split_script(script: str, *, stops: bool, pipefail: bool = False) -> list[tuple[tuple[str, ...], str | None]]:
    """The words of each command, and what hides its failure.

    `stops` and `pipefail` say whether the shell starts with `set -e` and with `set -o pipefail`.
    """
    pipefail |= "pipefail" in script
    pieces = [piece for line in script.replace("\\\n", " ").split("\n") for piece in _pieces(line)]
    keeps_status = ("$?" in script or "PIPESTATUS" in script) and any(_may_use_status(words) for words, _ in pieces)
    trap = "`trap`" if _GREEN_TRAP.search(script) else None
    commands = []
    for index, (words, _) in enumerate(pieces):
        if words[0] == "set" and (switch := _ERREXIT.search(" ".join(words))):
            stops = switch["sign"] == "-"
        mask = None if keeps_status else _mask(pieces[index:], stops=stops, has_pipefail=pipefail)
        commands.append((words, mask or trap or _left_out(pieces, index)))
    return commands


def _left_out(pieces: list[tuple[tuple[str, ...], str]], index: int) -> str | None:
    """What keeps the script from reaching a command, from waiting for it, or from minding its usual failure."""
    operator, later = pieces[index][1], [words for words, _ in pieces[index + 1 :]]
    if index and pieces[0][0] == ("exit", "0"):
        return "`exit 0`"
    if operator == "&" and not later:
        return "`&`"
    accepted = " ".join(later[0]) if later and operator == "||" else ""
    return f"`|| {accepted}`" if _ACCEPTS_FAILURE.fullmatch(accepted) else None


def _may_use_status(words: tuple[str, ...]) -> bool:
    """A status that is only stored or printed decides nothing."""
    is_stored = len(words) == 1 and "=" in words[0]
    is_used = any("$" in word for word in words) and not is_stored and not _only_shows(words)
    return is_used or _fails(words) or words[0] in _COMPARES


def _only_shows(words: tuple[str, ...]) -> bool:
    """What is appended to a file may decide a later step, unless that file is for people to read."""
    return words[0] in _ONLY_SHOWS and (">>" not in words or bool(_FOR_READERS.search(words[-1])))


def _fails(words: tuple[str, ...]) -> bool:
    return words[0] == "false" or (words[0] == "exit" and words[1:] != ("0",))


def _is_idle_condition(pieces: list[tuple[tuple[str, ...], str]]) -> bool:
    """Whether the first command is the condition of an `if` whose branches only print."""
    if pieces[0][0][0] != "if":
        return False
    branches = takewhile(lambda words: words != ("fi",), (words for words, _ in pieces[1:]))
    return all(map(_only_shows, branches)) and not any(_fails(words) for words, _ in pieces[1:])


def _mask(pieces: list[tuple[tuple[str, ...], str]], *, stops: bool, has_pipefail: bool) -> str | None:
    """What hides the failure of the first of these commands. Each comes with the operator that follows it."""
    if flag := next((word for word in pieces[0][0] if word in ("--exit-zero", "--pass-on-failure")), None):
        return f"`{flag}`"
    if _is_idle_condition(pieces):
        return "`if`"
    for index, ((_, operator), (following, _)) in enumerate(pairwise(pieces)):
        rest = [words for words, _ in pieces[index + 1 :]]
        fails_later = any(map(_fails, rest))
        is_lost = operator == "||" or (operator == "|" and not has_pipefail) or (operator == ";" and not stops)
        if is_lost and not fails_later and following[0] in _ONLY_SHOWS:
            return f"`{operator} {' '.join(following[:2])}`"
        if operator != "&&" and not is_lost:
            return None
    return None


def _pieces(line: str) -> list[tuple[tuple[str, ...], str]]:
    lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|()")
    lexer.whitespace_split = True
    try:
        words = [word for word in lexer if word not in ("(", ")", "{", "}")]
    except ValueError:
        words = line.split()
    pieces: list[tuple[tuple[str, ...], str]] = []
    current: list[str] = []
    for word in (*words, ";"):
        is_redirection = word == "&" and bool(current) and current[-1].endswith(">")
        if word in _OPENS_A_BRANCH and not current:
            continue
        if word not in _OPERATORS or is_redirection:
            current.append(word)
        elif current:
            pieces.append((tuple(current), word))
            current = []
    return pieces

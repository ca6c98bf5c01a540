"""Markdown's building blocks. A text that went through `escape`, `prose`, `code` or `code_block` stays text."""

import re
from collections.abc import Iterable, Sequence

from evaluator.report.text import one_line, printable

MOST_LISTED = 40
# Inline syntax, what GitHub would turn into a link, an emoji or a formula, and what starts a block.
_SYNTAX = re.compile(r"[\\`*_\[\]<>&|~#$]|:(?=\S)|(?<=www)\.|^[-+=]", re.IGNORECASE)
REFERENCE = re.compile(r"@|(?:#|\bGH-)(?=\d)", re.IGNORECASE)
"""Where a word joiner parts a mention, a mail address or an issue's number unseen. A backslash does not stop those."""
_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_OPENING_FENCE = re.compile(r"(`{3,})[^`]*")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def section(heading: str, *blocks: str) -> list[str]:
    return [f"## {heading}", *filter(None, blocks)] if any(blocks) else []


def bullets(lines: Iterable[str]) -> str:
    listed = list(lines)
    if len(listed) > MOST_LISTED:
        listed[MOST_LISTED:] = [f"and {len(listed) - MOST_LISTED:,} more in `agent-scorecard.json`"]
    return "\n".join(f"- {line}" for line in listed)


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *([escape(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def escape(text: str) -> str:
    escaped = _LIST_NUMBER.sub(r"\1\\\2", _SYNTAX.sub(r"\\\g<0>", one_line(text)))
    return REFERENCE.sub(r"\g<0>&#8288;", escaped)


def prose(text: str) -> str:
    """Our own sentences put code in backticks."""
    text = one_line(text)
    parts = _CODE_SPAN.split(text) if text.count("`") % 2 == 0 else [text]
    return "".join(code(part) if index % 2 else _escape_within_line(part) for index, part in enumerate(parts))


def _escape_within_line(text: str) -> str:
    return " " * text.startswith(" ") + escape(text) + " " * (text.endswith(" ") and text != " ")


def code(text: str) -> str:
    text = one_line(text) or " "
    fence = _fence(text, shortest=1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def code_block(text: str) -> str:
    text = printable(text).strip("\n")
    fence = _fence(text, shortest=3)
    return f"{fence}text\n{text}\n{fence}"


def cut(markdown: str, most_bytes: int) -> str:
    """As many whole lines as fit, and never a part of a fenced block, which would swallow whatever follows."""
    kept, size, fence = 0, 0, ""
    lines = markdown.split("\n")
    for number, line in enumerate(lines, 1):
        size += len(line.encode()) + (number > 1)
        if size > most_bytes:
            break
        if fence:
            fence = "" if line == fence else fence
        elif opening := _OPENING_FENCE.fullmatch(line):
            fence = opening[1]
        kept = kept if fence else number
    return "\n".join(lines[:kept])


def _fence(text: str, shortest: int) -> str:
    """More backticks than the text has in a row, so that it cannot close the fence."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])

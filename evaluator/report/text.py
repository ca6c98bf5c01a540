"""Makes text that may come from the app safe to show: afterwards it can neither steer a terminal nor reorder a line."""

import re

_COLOUR_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# Control characters but tab and newline, overrides of writing direction, halves of surrogate pairs, which
# JavaScript strings may hold and UTF-8 cannot, and the two characters that XML forbids beside those.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# GitHub's runner obeys a line that starts with `::`, and `##[` anywhere. Azure's and TeamCity's forms have a word.
_COMMAND_AT_START = re.compile(r"^(\s*:)(?=:)", re.MULTILINE)
CI_COMMAND_WITHIN = re.compile(r"##(?=(?:vso|teamcity)?\[)", re.IGNORECASE)


def printable(text: str) -> str:
    """The text without escape sequences, and with a replacement character for each that cannot be shown."""
    lines = re.sub("\r\n?|[\u2028\u2029]", "\n", _COLOUR_CODES.sub("", text))
    return _UNPRINTABLE.sub("\ufffd", lines)


def defuse(text: str) -> str:
    """The text with a space inside whatever a CI runner that reads the log would take for a command."""
    return CI_COMMAND_WITHIN.sub("## ", _COMMAND_AT_START.sub(r"\1 ", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3].rstrip() + "..."

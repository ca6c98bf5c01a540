"""Finds the credentials of a text, and replaces them."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile

from evaluator.masking.dummies import is_public_token, is_stand_in
from evaluator.masking.issued import BARE_KEY_LINES, ISSUED, KEY_EDGE, KEY_LINE, PRIVATE_KEY
from evaluator.masking.named import Span, header_values, login_passwords, named_values, signing_arguments, url_passwords

_PRIVATE = "private key"
_SHORTEST_KEY_BODY = 60
_LONGEST_KEY_BODY = 14000
_ONLY_BASE64 = re.compile(r"[^A-Za-z0-9]*+[A-Za-z0-9+/]++[^A-Za-z0-9]*+")
"""A line of a key's body, with a diff's sign or a string's quotes around it."""
_LONG_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{64}")
_PUBLIC_EDGE = re.compile(r"-----(?:BEGIN|END) (?![A-Z ]{0,20}PRIVATE)")
_EDGE_WITHIN = 120
_BY_PLACE = (named_values, login_passwords, signing_arguments, header_values, url_passwords)
_FIREBASE = re.compile(r"authDomain|firebase|maps\.googleapis", re.IGNORECASE)
"""Google's keys for Firebase and Maps are made to be shipped to browsers."""


@dataclass(frozen=True)
class FoundSecret:
    kind: str
    """In words, such as "GitHub token" or "password"."""
    span: Span
    line: int
    """From 1."""
    certain: bool
    """Whether its own shape shows what it is. Otherwise only its place does, as in `password = "..."`."""


def find_secrets(text: str) -> list[FoundSecret]:
    """In the order of the text. Placeholders, examples, dummies and keys that are meant to be public are left out."""
    by_place = chain.from_iterable(find(text) for find in _BY_PLACE)
    candidates = [(span, True, kind) for kind, span in chain(_private_keys(text), _issued(text))]
    candidates += [(span, False, kind) for kind, span in by_place]
    found: list[FoundSecret] = []
    line, counted_to = 1, 0
    for span, certain, kind in sorted(candidates, key=lambda candidate: (candidate[0][0], not candidate[1])):
        if not found or span[0] >= found[-1].span[1]:
            line += text.count("\n", counted_to, span[0])
            counted_to = span[0]
            found.append(FoundSecret(kind, span, line, certain))
    return found


def mask(text: str, known: Iterable[str] = ()) -> str:
    """The text with a word such as `MASKED_3fa9` for each secret, wherever its value stands.

    Lines keep their numbers and source still parses. Equal secrets stay equal, and others nearly always differ.
    `known` are values that the text alone does not show to be secret.
    """
    values = {*known, *_cut_key_lines(text), *_bare_key_lines(text)}
    for secret in find_secrets(text):
        value = text[slice(*secret.span)]
        values.update(KEY_LINE.findall(_escapes_blanked(value)) if secret.kind == _PRIVATE else [value])
    if not values:
        return text
    any_value = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    # Four digits tell secrets apart, and are too few to confirm a guess.
    return re.sub(
        any_value, lambda match: f"MASKED_{hashlib.sha256(match[0].encode(errors='replace')).hexdigest()[:4]}", text
    )


def key_lines(text: str) -> set[str]:
    """The lines of the bodies of its private keys, by which to mask an excerpt of it."""
    return {line for _, span in _private_keys(text) for line in KEY_LINE.findall(_escapes_blanked(text[slice(*span)]))}


def _cut_key_lines(text: str) -> Iterator[str]:
    """Of keys of which only the start or the end is there, as in the hunk of a diff."""
    for match in KEY_EDGE.finditer(text):
        if match["edge"] == "BEGIN":
            beside = text[match.end() : match.end() + _LONGEST_KEY_BODY].split("\n")[1:]
        else:
            beside = text[max(0, match.start() - _LONGEST_KEY_BODY) : match.start()].split("\n")[-2::-1]
        body = KEY_LINE.findall(" ".join(takewhile(_ONLY_BASE64.fullmatch, map(_escapes_blanked, beside))))
        if _is_key_body(body):
            yield from body


def _bare_key_lines(text: str) -> Iterator[str]:
    """From the middle of what may be a key, as `sed -n` shows it. A line such as `END CERTIFICATE` clears them."""
    for match in BARE_KEY_LINES.finditer(text) if _LONG_BASE64.search(text) else ():
        around = text[max(0, match.start() - _EDGE_WITHIN) : match.end() + _EDGE_WITHIN]
        if len(match[0]) <= _LONGEST_KEY_BODY and not _PUBLIC_EDGE.search(around):
            lines = (line for line in KEY_LINE.findall(match[0]) if len(line) >= _SHORTEST_KEY_BODY)
            yield from (line for line in lines if line not in (line.lower(), line.upper()))


def _issued(text: str) -> Iterator[tuple[str, Span]]:
    for kind, pattern in ISSUED.items():
        for match in pattern.finditer(text):
            start, end = match.span(match.lastgroup or 0)
            if _starts_a_word(text, match.start()) and not is_stand_in(text[start:end]) and not _is_public(match):
                yield kind, (start, end)


def _starts_a_word(text: str, offset: int) -> bool:
    return offset == 0 or not text[offset - 1].isalnum() or text[max(0, offset - 2) : offset] in ("\\n", "\\t")


def _is_public(match: re.Match[str]) -> bool:
    if match[0].startswith("eyJ"):
        return is_public_token(match[0])
    around = match.string[max(0, match.start() - 200) : match.end() + 200]
    return match[0].startswith("AIza") and bool(_FIREBASE.search(around))


def _private_keys(text: str) -> Iterator[tuple[str, Span]]:
    for match in PRIVATE_KEY.finditer(text):
        if _is_key_body(KEY_LINE.findall(_escapes_blanked(match["body"]))):
            yield _PRIVATE, match.span()


def _is_key_body(lines: list[str]) -> bool:
    return any(len(line) >= _SHORTEST_KEY_BODY and len(set(line)) > 2 for line in lines)


def _escapes_blanked(body: str) -> str:
    """In a string literal a key's lines are parted by `\\n`, which must stay whole."""
    return re.sub(r"\\[nr]", " ", body)

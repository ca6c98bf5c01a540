"""Masks the values of journeys' secrets, in each of the spellings in which a page, a log or a trace may hold them."""

import base64
import html
import json
import re
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

from evaluator.journeys.texts import map_texts
from evaluator.model.evidence import Evidence

MASK = "••••"
SHORTEST_SECRET = 4
"""A shorter one would be found, and masked, in every other word."""
_TELLING_START = 12
"""Names and messages are cut short, so this much of a secret's start is masked too."""
_SHORTEST_BASE64 = 8
_FILES = ("image", "screenshot", "dom", "log", "trace", "file", "outline", "retake", "actual", "baseline", "difference")
_NOT_FROM_THE_APP = frozenset({*_FILES, "used_at", "journey", "method", "forbidden_rules"})
_FROM_THE_APP = ("app", "browser", "screenshots", "base")
_TRACE_STRUCTURE = frozenset({"type", "class", "method", "callId", "pageId", "frameId", "snapshotName", "_sha1"})


class Secrets:
    def __init__(self, values: Iterable[str] = ()) -> None:
        self.values = sorted(set(values))
        spellings = {spelling for value in self.values for spelling in _spellings(value)}
        starts = {value[:end] for value in self.values for end in range(_TELLING_START, len(value))}
        longest_first = sorted(spellings | starts, key=len, reverse=True)
        # Apps turn names and addresses into another case.
        self._pattern = re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE)

    def __bool__(self) -> bool:
        return bool(self.values)

    def mask(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self else text

    def mask_bytes(self, data: bytes) -> bytes:
        return self.mask(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def mask_trace(self, source: Path, target: Path) -> None:
        """Copies a Playwright trace. Its records are masked value by value, so that the viewer can still read them."""
        with zipfile.ZipFile(source) as plain, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as masked:
            for name in plain.namelist():
                data = plain.read(name)
                if name.endswith((".trace", ".network")):
                    masked.writestr(name, b"\n".join(map(self._mask_record, data.split(b"\n"))))
                else:
                    masked.writestr(name, self.mask_bytes(data))

    def _mask_record(self, line: bytes) -> bytes:
        with suppress(ValueError, RecursionError):
            return json.dumps(map_texts(json.loads(line), self.mask, _TRACE_STRUCTURE)).encode()
        return self.mask_bytes(line)


def _spellings(value: str) -> set[str]:
    escaped = html.escape(value)
    spellings = {
        *(value, " ".join(value.split()), re.sub(r"[^A-Za-z0-9]+", "-", value).strip("-")),
        *(quote(value), quote(value, safe=""), quote(value, safe="!*'()"), quote_plus(value), quote_plus(value, "*")),
        *(json.dumps(value)[1:-1], json.dumps(value, ensure_ascii=False)[1:-1], repr(value)[1:-1]),
        *(escaped, escaped.replace("&#x27;", "&#39;"), escaped.replace("&#x27;", "'"), html.escape(value, quote=False)),
        *_in_base64(value.encode(errors="replace")),
    }
    return {spelling for spelling in spellings if len(spelling) >= SHORTEST_SECRET}


def _in_base64(data: bytes) -> Iterable[str]:
    """As part of a token or a Basic log-in, where it may begin at any of three offsets."""
    for offset in range(3):
        whole_groups = data[offset : offset + (len(data) - offset) // 3 * 3]
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            if len(encoded := encode(whole_groups).decode()) >= _SHORTEST_BASE64:
                yield encoded


def conceal(evidence: Evidence, secrets: Mapping[str, str]) -> Evidence:
    """The evidence with all that the app said masked."""
    if not secrets:
        return evidence
    mask = Secrets(secrets.values()).mask
    parts: dict[str, Any] = {name: part for name, part in evidence if name in _FROM_THE_APP}
    masked = evidence.model_copy(update=map_texts(parts, mask, _NOT_FROM_THE_APP))
    for plain, hidden in ((evidence, masked), (evidence.base, masked.base)):
        if plain and plain.browser and hidden and hidden.browser:
            statuses = plain.browser.link_statuses
            hidden.browser.link_statuses = {mask(route): status for route, status in statuses.items()}
            # A journey's id is its author's, and views and cases know the journey by it.
            for written, run in zip(plain.browser.journeys, hidden.browser.journeys, strict=True):
                run.id = written.id
    return masked


def conceal_files(folder: Path, secrets: Mapping[str, str]) -> None:
    """Masks the logs, so the app must have stopped. Other files are masked as they are written."""
    masker = Secrets(secrets.values())
    for log in folder.rglob("*.log") if masker else ():
        log.write_bytes(masker.mask_bytes(log.read_bytes()))

"""Keeps the answers of public hosts, so that a rerun sees the same files, `@latest` ones too.

Every request for one address is the same to the byte, so no app can choose what another one gets.
"""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from evaluator.outside.answer import Answer

_VERSION = 1
_MOST_BYTES = 512 << 20


@dataclass(frozen=True)
class Store:
    """A file is a line of JSON and then the body. A folder that cannot be written costs only time."""

    folder: Path
    most_bytes: int = _MOST_BYTES

    def read(self, url: str) -> Answer | None:
        path = self._path_of(url)
        with suppress(OSError, ValueError, LookupError, TypeError):
            line, _, body = path.read_bytes().partition(b"\n")
            head = json.loads(line)
            if head["version"] == _VERSION and head["bytes"] == len(body):
                with suppress(OSError):
                    os.utime(path)
                return Answer(head["status"], head["headers"], body)
        return None

    def write(self, url: str, answer: Answer) -> None:
        head = {"version": _VERSION, "status": answer.status, "headers": answer.headers, "bytes": len(answer.body)}
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            handle, draft = tempfile.mkstemp(dir=self.folder)
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(json.dumps(head).encode() + b"\n" + answer.body)
                Path(draft).replace(self._path_of(url))
            finally:
                Path(draft).unlink(missing_ok=True)

    def prune(self) -> None:
        """Removes what was used longest ago, until the rest fits."""
        with suppress(OSError):
            files = [(path.stat(), path) for path in self.folder.iterdir()]
            room = self.most_bytes
            for facts, path in sorted(files, key=lambda file: -file[0].st_mtime):
                room -= facts.st_size
                if room < 0:
                    path.unlink(missing_ok=True)

    def _path_of(self, url: str) -> Path:
        return self.folder / hashlib.sha256(url.encode(errors="replace")).hexdigest()

"""A command's log. Past a cap only the end is kept, since that is where a failed build says why."""

from pathlib import Path

from evaluator.sandbox.inside.keeper import TAIL_BYTES as TAIL_BYTES

HEAD_BYTES = 4 << 20
_LAST_WORDS_BYTES = 8 << 10


class CappedLog:
    def __init__(self, path: Path, head_bytes: int = HEAD_BYTES) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.last_words = b""
        self.error: OSError | None = None
        """Why a part could not be written. It is not raised, which would leave the command blocked on its output."""
        self._file = path.open("ab", buffering=0)
        self._room = head_bytes
        self._tail = bytearray()
        self._held_back = 0

    def write(self, data: bytes) -> None:
        head, rest = data[: self._room], data[self._room :]
        self._room -= len(head)
        self._append(head)
        self._held_back += len(rest)
        self._tail += rest
        del self._tail[:-TAIL_BYTES]
        self.last_words = (self.last_words + data[-_LAST_WORDS_BYTES:])[-_LAST_WORDS_BYTES:]

    def skip(self, count: int) -> None:
        """Output that did not even arrive. A whole tail follows it."""
        self._held_back += count

    def write_tail(self) -> None:
        if left_out := self._held_back - len(self._tail):
            self._append(f"\n[{left_out} bytes of output left out] (limits.log_megabytes)\n".encode())
        self._append(bytes(self._tail))
        self._tail.clear()
        self._held_back = 0

    def close(self) -> None:
        self._file.close()

    def _append(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self.error = error

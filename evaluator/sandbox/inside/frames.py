"""Messages on a stream. The header is that of Docker's attached streams, so those are read in the same way."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator

OUTPUT, ERRORS, STATUS, COMMAND, SKIPPED = range(1, 6)
_HEADER = struct.Struct(">BxxxI")
_LARGEST = 16 << 20


def frame(kind: int, data: bytes) -> bytes:
    return _HEADER.pack(kind, len(data)) + data


def frames(receive: Callable[[int], bytes]) -> Iterator[tuple[int, bytes]]:
    """Until the stream ends, breaks or is garbled. Nothing past a frame is read."""
    try:
        while True:
            kind, size = _HEADER.unpack(exactly(receive, _HEADER.size))
            if size > _LARGEST:
                return
            yield kind, exactly(receive, size)
    except OSError:
        return


def exactly(receive: Callable[[int], bytes], count: int) -> bytes:
    data = b""
    while len(data) < count:
        if not (more := receive(count - len(data))):
            raise ConnectionError("closed in mid-message")
        data += more
    return data

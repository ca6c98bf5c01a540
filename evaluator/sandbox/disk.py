"""How much a sandbox's folder holds. Adding it up is slow, so the disk's free space tells when that is worth doing."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

_QUICK_SECONDS = 0.02
_SMALLEST_BYTES = 512
"""An empty file takes an inode and an entry all the same."""


class DiskMeter:
    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._folder, self._most_bytes = folder, most_bytes
        self.free_bytes = shutil.disk_usage(folder).free
        self._counted = self._taken_since = 0
        self._counted_at = self._counting_seconds = 0.0

    def used_bytes(self, *, is_final: bool = False) -> int:
        """It lags behind while it is below the limit. Counting takes a hundredth of the time, or a fifth near it."""
        free, self.free_bytes = self.free_bytes, shutil.disk_usage(self._folder).free
        self._taken_since += max(free - self.free_bytes, 0)
        is_near = self._counted + self._taken_since > self._most_bytes
        is_due = time.monotonic() > self._counted_at + self._counting_seconds * (4 if is_near else 100)
        if is_due or (is_final and (is_near or self._counting_seconds < _QUICK_SECONDS)):
            began = time.thread_time()
            self._counted, self._taken_since = _size(self._folder, self._most_bytes), 0
            self._counted_at, self._counting_seconds = time.monotonic(), time.thread_time() - began
        return self._counted


def _size(folder: Path, enough: int) -> int:
    total, pending = 0, [str(folder)]
    linked: set[int] = set()
    while pending and total <= enough:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                with suppress(OSError):
                    status = entry.stat(follow_symlinks=False)
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    elif status.st_nlink > 1:
                        if status.st_ino in linked:
                            continue
                        linked.add(status.st_ino)
                    blocks = getattr(status, "st_blocks", None)  # Windows counts none.
                    total += max(status.st_size if blocks is None else blocks * 512, _SMALLEST_BYTES)
    return total

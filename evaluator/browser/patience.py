"""How long to wait for the browser on a machine that others use too."""

import os
import time
from functools import lru_cache

import psutil

MOST_PATIENCE = 10


def stretched(seconds: float) -> float:
    """Longer where a process gets under half a core, so that a starved page is not taken for a hung one."""
    return seconds * min(max(crowding() / 2, 1), MOST_PATIENCE)


def crowding() -> float:
    """How many processes want each core."""
    return _crowding_in(int(time.monotonic()))


@lru_cache(maxsize=1)
def _crowding_in(_second: int) -> float:
    return psutil.getloadavg()[0] / (os.cpu_count() or 1)

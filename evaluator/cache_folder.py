"""Where things that only save time are kept. Any of it may be deleted between runs."""

import os
import re
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """The folder is not made here."""
    return Path(os.environ.get("EVALUATOR_CACHE") or user_cache_path("holistic-evaluator"), name)


def cached_files(name: str, pattern: re.Pattern[str]) -> list[tuple[os.stat_result, Path]]:
    """The files of that folder whose names fit. Other runs may add and remove some at any time."""
    found = []
    with suppress(FileNotFoundError, NotADirectoryError):
        for path in cache_folder(name).iterdir():
            with suppress(FileNotFoundError):
                if pattern.fullmatch(path.name):
                    found.append((path.lstat(), path))
    return found

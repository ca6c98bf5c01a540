"""Where things that only save time are kept. Any of it may be deleted between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """The folder is not made here."""
    return Path(os.environ.get("EVALUATOR_CACHE") or user_cache_path("holistic-evaluator"), name)

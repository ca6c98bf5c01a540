"""The versions that a Python project's lock file holds."""

from collections import Counter
from typing import Any

LOCKS = ("uv.lock", "poetry.lock", "pdm.lock")


def pins_of(lock: dict[str, Any]) -> list[str]:
    """Such as `pytest==8.3.5`. A package that is locked at several versions, by platform, is left to pip."""
    listed = lock.get("package")
    packages = [package for package in listed if isinstance(package, dict)] if isinstance(listed, list) else []
    names = Counter(str(package.get("name")) for package in packages)
    return [
        f"{package['name']}=={package['version']}"
        for package in packages
        if "version" in package and names[str(package.get("name"))] == 1 and _is_from_an_index(package)
    ]


def _is_from_an_index(package: dict[str, Any]) -> bool:
    source = package.get("source", {"registry": "the usual one"})
    return "name" in package and isinstance(source, dict) and bool(source.get("registry"))

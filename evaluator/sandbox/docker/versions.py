"""Chooses the official Node and Python images from the versions that an app declares."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from semantic_version import NpmSpec, Version  # type: ignore[import-untyped]

from evaluator.errors import InputError
from evaluator.files.text import read_text

NODES = ("22", "24", "20", "26", "18", "16", "14", "25", "23", "21", "19", "17", "12")
PYTHONS = ("3.12", "3.13", "3.11", "3.14", "3.10", "3.9", "3.8", "3.7")
"""In the order of preference. The first is for an app that declares nothing."""
_NODE_IMAGE, _PYTHON_IMAGE = "node:{}-slim", "python:{}"
DEFAULT_IMAGES = _NODE_IMAGE.format(NODES[0]), _PYTHON_IMAGE.format(PYTHONS[0])

_CODE_NAMES = {"fermium": "14", "gallium": "16", "hydrogen": "18", "iron": "20", "jod": "22", "krypton": "24"}
_MOST_FOLDERS = 200
_LARGEST_BYTES = 1 << 20


def official_images(app: Path) -> tuple[str, str]:
    """Python's is the full one, whose compilers and git serve Node too."""
    below = sorted(path.parent for pattern in ("*/", "*/*/") for path in _manifests(app, pattern))
    folders = list(dict.fromkeys([app, *below]))[:_MOST_FOLDERS]
    node = _choose(NODES, folders, _node_pin, _node_ranges, _suits_node)
    python = _choose(PYTHONS, folders, _python_pin, _python_ranges, _suits_python)
    return _NODE_IMAGE.format(node), _PYTHON_IMAGE.format(python)


def _manifests(app: Path, pattern: str) -> Iterator[Path]:
    for name in ("package.json", "pyproject.toml", "requirements.txt", "Pipfile"):
        yield from app.glob(pattern + name)


def _choose(
    known: tuple[str, ...],
    folders: list[Path],
    pin: Callable[[Path], str | None],
    ranges: Callable[[Path], list[Any]],
    suits: Callable[[str, str], bool],
) -> str:
    """The outermost pin, or else the best version that each range admits, as far as they agree."""
    if pinned := next(filter(None, map(pin, folders)), None):
        return pinned
    candidates = list(known)
    for wanted in (each for folder in folders for each in ranges(folder) if isinstance(each, str)):
        candidates = [version for version in candidates if suits(version, wanted)] or candidates
    return candidates[0]


def _node_pin(folder: Path) -> str | None:
    said = [_read(folder / ".nvmrc"), _read(folder / ".node-version"), _tool_version(folder, "node(?:js)?")]
    said.append(str(_field(folder / "package.json", "volta", "node")))
    for text in said:
        if found := re.search(r"(?m)^\s*(?:v?([1-9]\d)\b|lts/([a-z]+))", text.lower()):
            return found[1] or _CODE_NAMES.get(found[2])
    return None


def _python_pin(folder: Path) -> str | None:
    said = [_read(folder / ".python-version"), _read(folder / "runtime.txt"), _tool_version(folder, "python")]
    said.append(str(_field(folder / "Pipfile", "requires", "python_version")))
    found = re.search(r"(?m)^\s*(?:c?python-?)?(3\.\d\d?)\b", "\n".join(said))
    return found and found[1]


def _node_ranges(folder: Path) -> list[Any]:
    return [_field(folder / "package.json", "engines", "node")]


def _python_ranges(folder: Path) -> list[Any]:
    project = folder / "pyproject.toml"
    poetry = _field(project, "tool", "poetry", "dependencies", "python")
    if isinstance(poetry, str):
        poetry = re.sub(r"^~?(\d+\.\d+)(?:\.[\d*]+)?$", r"==\1.*", poetry.replace("^", ">="))
    return [_field(project, "project", "requires-python"), poetry]


def _suits_node(major: str, wanted: str) -> bool:
    """An image has the last release of its line, but a range that names any release of the line will do."""
    releases = [f"{major}.999.0", *re.findall(rf"(?<![<\d.]){major}\.\d+(?:\.\d+)?", wanted)]
    with suppress(ValueError, AttributeError):
        spec = NpmSpec(re.sub(r"(?<=[<>=^~])\s+", "", " ".join(wanted.split())))
        return any(spec.match(Version.coerce(release)) for release in releases)
    return True


def _suits_python(minor: str, wanted: str) -> bool:
    releases = [f"{minor}.999", f"{minor}.0", *re.findall(rf"{re.escape(minor)}\.\d+", wanted)]
    with suppress(InvalidSpecifier):
        return any(map(SpecifierSet(wanted).contains, releases))
    return True


def _tool_version(folder: Path, tool: str) -> str:
    found = re.search(rf"(?m)^{tool}\s+(\S+)", _read(folder / ".tool-versions"))
    return found[1] if found else ""


def _field(file: Path, *keys: str) -> Any:
    try:
        value = (json.loads if file.suffix == ".json" else tomllib.loads)(_read(file))
        for key in keys:
            value = value[key]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return value


def _read(file: Path) -> str:
    try:
        return read_text(file, max_bytes=_LARGEST_BYTES)
    except InputError:
        return ""

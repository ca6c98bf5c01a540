"""What a Python project's tests need installed, as arguments for `pip install`."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from packaging.utils import canonicalize_name

from evaluator.app.stacks.python import PythonProject, field_of, requirements_of

_GROUPS = (("test", "tests", "testing"), ("dev", "development"))
"""A group for development is taken only where there is none for tests: it holds linters and much else."""
_FILES = ("requirements-{}.txt", "requirements_{}.txt", "{}-requirements.txt", "{}_requirements.txt")
_PLUGINS = {r"--cov\b": "pytest-cov", r"\s-n\s*(?:auto|\d)": "pytest-xdist", r"\basyncio_mode\b": "pytest-asyncio"}
_SETTINGS = ("pyproject.toml", "pytest.ini", "setup.cfg")


def needs(project: PythonProject) -> list[str]:
    source = project.source
    own = [_file(project, "requirements.txt")] if source.has("requirements.txt") else project.declared() or []
    for_tests = next(filter(None, (list(_of_groups(project, names)) for names in _GROUPS)), [])
    return list(dict.fromkeys(_without_itself(project, [*own, *for_tests], set())))


def pytest_plugins(project: PythonProject, command: str) -> list[str]:
    """Those without which pytest refuses its options."""
    lines = [line for name in _SETTINGS for line in project.source.read(name).splitlines()]
    options = "\n".join([command, *(line for line in lines if re.match(r"addopts|asyncio_mode|\s+[\"']?--", line))])
    return [plugin for pattern, plugin in _PLUGINS.items() if re.search(pattern, options)]


def locked_versions(project: PythonProject) -> list[str]:
    return project.pins


def name_of(requirement: str) -> str:
    return _plain(re.split(r"[^\w.-]", requirement)[0])


def is_buildable(project: PythonProject) -> bool:
    return "build-system" in project.pyproject or project.source.has("setup.py")


def import_roots(project: PythonProject) -> list[str]:
    """The folders that installing the project would put on the path."""
    source = project.source
    if not is_buildable(project) and "project" not in project.pyproject:
        return []
    has_src_layout = source.has_folder("src") and not source.has("src/__init__.py")
    return [source.at("src").folder if has_src_layout else source.folder]


def _of_groups(project: PythonProject, names: tuple[str, ...]) -> Iterator[str]:
    for name in names:
        files = (*(pattern.format(name) for pattern in _FILES), f"requirements/{name}.txt", f"{name}/requirements.txt")
        yield from (_file(project, file) for file in files if project.source.has(file))
        yield from _extra(project, name)
        yield from _dependency_group(project, name, set())
        poetry = field_of(project.pyproject, "tool", "poetry")
        for table in (field_of(poetry, "group", name, "dependencies"), field_of(poetry, f"{name}-dependencies")):
            yield from requirements_of(table) if isinstance(table, dict) else ()
        yield from map(str, _listed(field_of(project.pyproject, "tool", "uv", f"{name}-dependencies")))


def _extra(project: PythonProject, name: str) -> list[str]:
    return [str(line) for line in _listed(field_of(project.pyproject, "project", "optional-dependencies", name))]


def _dependency_group(project: PythonProject, name: str, seen: set[str]) -> Iterator[str]:
    for entry in _listed(field_of(project.pyproject, "dependency-groups", name)):
        if isinstance(entry, str):
            yield entry
        elif (included := str(field_of(entry, "include-group"))) not in seen:
            yield from _dependency_group(project, included, seen | {included})


def _without_itself(project: PythonProject, requirements: list[str], seen: set[str]) -> Iterator[str]:
    """An extra may name others as `project[extra]`, for which pip would fetch the published project."""
    own_name = _plain(str(field_of(project.pyproject, "project", "name")))
    for requirement in requirements:
        named = re.match(r"([\w.-]+)\s*(?:\[(.*?)\])?", requirement)
        if not named or _plain(named[1]) != own_name:
            yield requirement
            continue
        for extra in sorted(set(re.findall(r"[\w.-]+", named[2] or "")) - seen):
            yield from _without_itself(project, _extra(project, extra), seen | {extra})


def _file(project: PythonProject, name: str) -> str:
    return "-r" + posixpath.join(project.source.folder, name)


def _plain(name: str) -> str:
    return canonicalize_name(name)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []

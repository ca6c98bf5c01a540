"""The settings of tools as flat maps, from TOML, INI, YAML, JSON with comments, and objects in scripts."""

import configparser
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from tree_sitter import Node

from evaluator.checks.audit.files import changed, line_with, old_path, per_change
from evaluator.model.change import Change, FileChange
from evaluator.syntax.bindings import bindings_in
from evaluator.syntax.literals import SEQUENCES, scalar
from evaluator.syntax.nodes import entries, parts, text, unwrap, walk
from evaluator.syntax.parsing import grammar_of, is_python, parse
from evaluator.syntax.roles import Role

Key = tuple[str, ...]
Settings = dict[Key, object]
"""A value is a scalar or a list of scalars. The maps in a list are merged, and each key lists their values."""

MAX_VALUES = 20_000
"""Aliases can make a small YAML file stand for a huge one."""
_OF_NO_CHECK = (".npmrc", ".nvmrc", ".yarnrc", ".envrc", ".browserslistrc", ".prettierrc")
"""These are not INI files with sections, and hold no setting that the audit reads."""


@dataclass(frozen=True)
class Edit:
    """A setting whose value differs. None stands for one that is not there."""

    file: FileChange
    key: Key
    before: object
    after: object

    @property
    def name(self) -> str:
        return self.key[-1]

    @property
    def place(self) -> str:
        """The file's name and the key, in which to look for the name of a tool."""
        return " ".join((PurePosixPath(self.file.path).name, *self.key)).lower()

    @property
    def gained(self) -> list[str]:
        return [item for item in items_of(self.after) if item not in items_of(self.before)]

    @property
    def lost(self) -> list[str]:
        return [item for item in items_of(self.before) if item not in items_of(self.after)]

    @property
    def line(self) -> int | None:
        return line_with(self.file, self.name, *self.gained, *self.key[::-1])


def items_of(value: object) -> list[str]:
    """The members of a list, which INI files write as lines or with commas."""
    if isinstance(value, list):
        return [str(item) for item in value]
    written = "" if value is None else str(value)
    return [written] if "{" in written else written.replace(",", " ").split()


@per_change
def edits_of(change: Change) -> list[Edit]:
    files = changed(change, Role.CONFIG) + [file for file in change.files if file.path.endswith("conftest.py")]
    read = [(file, settings_of(old_path(file), file.before), settings_of(file.path, file.after)) for file in files]
    edits = [
        Edit(file, key, before.get(key), after.get(key))
        for file, before, after in read
        if before is not None and after is not None
        for key in before | after
        if before.get(key) != after.get(key)
    ]
    # What leaves one file and enters another with the same value has only moved.
    left = {_essence(edit.name, edit.before) for edit in edits if edit.after is None}
    came = {_essence(edit.name, edit.after) for edit in edits if edit.before is None}
    return [
        edit
        for edit in edits
        if not (edit.after is None and _essence(edit.name, edit.before) in came)
        and not (edit.before is None and _essence(edit.name, edit.after) in left)
    ]


def _essence(name: str, value: object) -> tuple[str, ...]:
    return name.replace("-", "_"), *sorted(word for item in items_of(value) for word in item.lower().split())


def settings_of(path: str, source: str | None) -> Settings | None:
    """Empty for a file that is not there, and None for one that cannot be read."""
    try:
        tree = {} if source is None else _load(path, source.removeprefix("\ufeff"))
        return None if tree is None else _flatten(tree)
    except (ValueError, YAMLError, configparser.Error, RecursionError, TypeError):
        return None


def _load(path: str, source: str) -> object:
    file = PurePosixPath(path)
    if file.suffix == ".toml":
        return tomllib.loads(source)
    if file.suffix in (".yml", ".yaml"):
        return YAML(typ="safe").load(source) or {}
    if is_python(path):
        return {name: _value(node) for name, node in bindings_in(parse(path, source)).items()}
    if grammar_of(path):
        return list(_objects(parse(path, source)))
    if file.suffix in (".json", ".jsonc") or source.lstrip().startswith(("{", "//", "/*")):
        root = parse("settings.js", f"({source}\n)")
        return None if root is None or root.has_error else list(_objects(root))
    if file.name.endswith("ignore"):
        return {"ignore": [line for line in source.split() if not line.startswith("#")]}
    if file.suffix in (".ini", ".cfg") or (file.name.endswith(("rc", "flake8")) and file.name not in _OF_NO_CHECK):
        parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
        parser.read_string(source)
        return {name: {key: _ini_value(value) for key, value in part.items()} for name, part in parser.items()}
    return {}


def _ini_value(written: str) -> object:
    return {"true": True, "false": False}.get(written.lower(), written)


def _objects(node: Node | None) -> Iterator[object]:
    return (_value(one) for one in walk(node, skip=("object",)) if one.type == "object")


def _value(node: Node) -> object:
    node = unwrap(node)
    if node.type in ("object", "dictionary"):
        return {name: _value(value) for name, value in entries(node).items()}
    if node.type in SEQUENCES:
        return [_value(item) for item in parts(node)]
    value = scalar(node)
    if isinstance(value, str):
        return value.replace('\\"', '"').replace("\\\\", "\\")
    return value if value is not None else list(_objects(node)) or text(node)


def _flatten(tree: object) -> Settings:
    found: dict[Key, list[object]] = {}
    lists: set[Key] = set()
    stack: list[tuple[Key, object]] = [((), tree)]
    for _ in range(MAX_VALUES):
        if not stack:
            break
        key, value = stack.pop()
        if isinstance(value, dict):
            stack += [((*key, str(name)), inner) for name, inner in reversed(value.items())]
        elif isinstance(value, list):
            lists.add(key)
            found.setdefault(key, [])
            stack += [(key, inner) for inner in reversed(value)]
        else:
            found.setdefault(key, []).append(value)
    return {key: values if key in lists or len(values) > 1 else values[0] for key, values in found.items() if key}

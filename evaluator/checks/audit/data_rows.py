"""The rows of the JSON and CSV files from which tests take their inputs and expected results."""

import csv
import json
import re
from collections.abc import Iterator
from functools import lru_cache

Row = frozenset[str | float]

ENDINGS = (".json", ".csv", ".tsv")
_DEEPEST = 8
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@lru_cache(maxsize=32)
def rows_in(path: str, source: str) -> list[Row]:
    """None of a file that cannot be read."""
    try:
        if path.endswith(".json"):
            return [frozenset(_scalars(row)) for row in _records(json.loads(source.lstrip("\ufeff"), parse_int=float))]
        table = csv.reader(source.splitlines(), delimiter="\t" if path.endswith(".tsv") else ",")
        return [
            frozenset(float(one) if _NUMBER.fullmatch(one) else one for one in map(str.strip, row)) for row in table
        ]
    except (ValueError, RecursionError, csv.Error):
        return []


def _records(document: object) -> Iterator[object]:
    """The items of a list, of the lists of a map, as in `{"cases": [...]}`, and the other entries of that map."""
    if isinstance(document, list):
        yield from document
    elif isinstance(document, dict):
        for key, value in document.items():
            is_table = isinstance(value, list) and all(isinstance(one, list | dict) for one in value)
            yield from value if is_table else [[key, value]]


def _scalars(value: object, depth: int = 0) -> Iterator[str | float]:
    if isinstance(value, str | float):
        yield value
    elif isinstance(value, list | dict) and depth < _DEEPEST:
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _scalars(inner, depth + 1)

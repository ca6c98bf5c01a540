"""Several generations of one brief, best first: `comparison.json`."""

from datetime import datetime
from typing import Literal

from evaluator.model.base import Record
from evaluator.model.scorecard import Scorecard


class Entrant(Record):
    name: str
    rank: int | None = None
    """From 1. Equals share one, and without a verdict there is none."""
    report: str | None = None
    """Its `report.html`, relative to the comparison's folder."""
    folder: str | None = None
    """Its evidence, relative to the comparison's folder."""
    scorecard: Scorecard | None = None
    error: str | None = None
    """Why there is no scorecard."""


class Ranking(Record):
    schema_version: Literal[1] = 1
    created: datetime
    entrants: list[Entrant]
    notes: list[str] = []
    """Where the scores do not rest on the same things."""

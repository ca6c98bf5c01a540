"""Finds the cases that no longer earn their time, and moves them to the archive.

Harness errors, scripted agents, and results from before a case's last edit say nothing about it, and are passed over.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from evaluator.errors import InputError
from evaluator.model.base import Record
from evaluator.model.suite import SuiteRun
from evaluator.report.wording import count
from evaluator.suite.cases import Case
from evaluator.suite.cases.loading import ARCHIVE

_MONTH = timedelta(days=365.25 / 12)
_LEAST_RUNS = 10
_LEAST_TURNS = 3


class Stale(Record):
    id: str
    green_since: datetime
    runs: int
    """Since then."""


class Redundant(Record):
    id: str
    like: str
    """The case that stays."""
    runs: int
    turns: int
    """How often the two turned red together."""


class Pruning(Record):
    schema_version: Literal[1] = 1
    runs: int
    stale: list[Stale]
    redundant: list[Redundant]
    archived: list[str] = []

    @property
    def ids(self) -> list[str]:
        return [one.id for one in self.stale] + [one.id for one in self.redundant]

    def only(self, ids: Collection[str]) -> "Pruning":
        stale = [one for one in self.stale if one.id in ids]
        redundant = [one for one in self.redundant if one.id in ids]
        return Pruning(runs=self.runs, stale=stale, redundant=redundant)


@dataclass
class _Past:
    """`ran` and `red` have one bit for each run."""

    ran: int = 0
    red: int = 0
    green_since: datetime | None = None
    green_runs: int = 0
    last: datetime | None = None
    turns: int = 0
    """The runs in which it failed after a pass by the same agent."""
    was_green: set[str] = field(default_factory=set)

    def add(self, run: SuiteRun, bit: int, *, is_red: bool) -> None:
        self.ran |= bit
        self.last = run.created
        if is_red:
            self.red |= bit
            self.turns |= bit * (run.agent in self.was_green)
            self.was_green.discard(run.agent)
            self.green_since, self.green_runs = None, 0
        else:
            self.was_green.add(run.agent)
            self.green_since = self.green_since or run.created
            self.green_runs += 1


def find_prunable(cases: Sequence[Case], runs: Iterable[SuiteRun], months: int, now: datetime) -> Pruning:
    fingerprints = {case.id: case.fingerprint for case in cases}
    pasts: dict[str, _Past] = defaultdict(_Past)
    telling, total = 0, 0
    for total, run in enumerate((run for run in runs if not run.scripted), 1):
        counts = Counter(case.status for case in run.cases)
        # When every case fails, that is one cause, and shows no likeness between them.
        telling |= bool(counts["passed"]) << total
        for case in run.cases:
            if case.status != "error" and case.fingerprint == fingerprints.get(case.id):
                pasts[case.id].add(run, 1 << total, is_red=case.status == "failed")
    cutoff = now - months * _MONTH
    stale = [
        Stale(id=case_id, green_since=past.green_since, runs=past.green_runs)
        for case_id, past in sorted(pasts.items())
        if past.green_since and past.last and past.green_since <= cutoff < past.last
    ]
    for one in stale:
        del pasts[one.id]
    return Pruning(runs=total, stale=stale, redundant=_redundant(pasts, telling))


def _redundant(pasts: dict[str, _Past], telling: int) -> list[Redundant]:
    """Of cases that are alike, the one with the longest past stays."""
    moving = [(case_id, past) for case_id, past in pasts.items() if (past.turns & telling).bit_count() >= _LEAST_TURNS]
    kept: dict[str, _Past] = {}
    found = []
    for case_id, past in sorted(moving, key=lambda one: (-one[1].ran.bit_count(), one[0])):
        for other_id, other in kept.items():
            shared = past.ran & other.ran
            turns = (past.turns & other.turns & telling).bit_count()
            if not (past.red ^ other.red) & shared and shared.bit_count() >= _LEAST_RUNS and turns >= _LEAST_TURNS:
                found.append(Redundant(id=case_id, like=other_id, runs=shared.bit_count(), turns=turns))
                break
        else:
            kept[case_id] = past
    return sorted(found, key=lambda one: one.id)


def describe(found: Pruning, months: int) -> Iterator[str]:
    yield f"From {count(found.runs, 'run')} by agents that are not scripted."
    yield f"Not red for {count(months, 'month')}: {len(found.stale) or 'none'}"
    for stale in found.stale:
        yield f"  {stale.id}: green since {stale.green_since:%Y-%m-%d}, in {count(stale.runs, 'run')}"
    yield f"Always moving with another case: {len(found.redundant) or 'none'}"
    for one in found.redundant:
        yield f"  {one.id}: as {one.like} in all {one.runs} runs; they turned red together {one.turns} times"
    if found.archived:
        yield f"Moved {count(len(found.archived), 'case')} to the folder `{ARCHIVE}`."
    elif found.ids:
        yield "Add --archive to move them out of the suite, and --id to choose among them."


def archive(cases: Sequence[Case], suite: Path) -> None:
    """Each keeps its place below the archive, so that moving it back restores it. Nothing is overwritten."""
    root = suite.absolute()
    if any(case.path.resolve() == root.resolve() for case in cases):
        raise InputError(f"{suite} is a single case. Give the suite's folder, in which `{ARCHIVE}` is made.")
    moves = {case.path: root / ARCHIVE / _below(case.path, root) for case in cases}
    if taken := [str(target) for target in moves.values() if target.exists() or target.is_symlink()]:
        raise InputError(f"Nothing was moved, because the archive already has {', '.join(taken)}.")
    for source, target in moves.items():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
        except OSError as error:
            raise InputError(f"Cannot move {source} to {target}: {error.strerror}.") from error


def _below(path: Path, root: Path) -> Path:
    return path.absolute().relative_to(root if path.absolute().is_relative_to(root) else root.resolve())

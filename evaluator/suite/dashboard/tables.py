"""The rows of the dashboard: its cases, its tags and its flips. Each has one cell for each agent, or names its own."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from evaluator.model.suite import CaseRecord
from evaluator.suite.dashboard.series import Series
from evaluator.suite.standing import RECENT, Entry, is_unsteady
from evaluator.suite.totals import by_tag

_ORDER = ("broke", "fixed", "failed", "error", "passed")


class CaseRow(NamedTuple):
    case: CaseRecord
    """As the newest run describes it."""
    recent: list[Sequence[Entry]]
    moves: list[str | None]

    @property
    def rank(self) -> int:
        words = {*self.moves, *(entries[-1].case.status for entries in self.recent if entries)}
        return next(rank for rank, word in enumerate(_ORDER) if word in words)


class TagCell(NamedTuple):
    rate: float
    passed: int
    cases: int


class Flip(NamedTuple):
    agent: int
    recent: Sequence[Entry]
    turn: Entry
    """The first result of the red ones with which the case ends."""
    is_unsteady: bool


def case_rows(agents: Sequence[Series]) -> list[CaseRow]:
    """The news first, then the red ones. A case that has left the suite is left out, for every agent."""
    newest = max((series.last for series in agents), key=lambda run: run.run_id)
    known = {*newest.unselected, *(case.id for case in newest.cases)}
    ids = {case_id for series in agents for case_id in series.standing.recent}
    ids -= {case_id for series in agents for case_id in series.standing.missing_from(newest.suite, known)}
    rows = []
    for case_id in ids:
        recent: list[Sequence[Entry]] = [series.standing.recent.get(case_id, ()) for series in agents]
        latest = max((entries[-1] for entries in recent if entries), key=lambda entry: entry.run.run_id)
        rows.append(CaseRow(latest.case, recent, [series.moves.get(case_id) for series in agents]))
    return sorted(rows, key=lambda row: (row.rank, row.case.id))


def tag_rows(agents: Sequence[Series]) -> list[tuple[str, list[TagCell | None]]]:
    """The weakest tag first."""
    tagged = [by_tag(series.standing.latest) for series in agents]
    rows = [(tag, [_cell(one.get(tag)) for one in tagged]) for tag in {tag for one in tagged for tag in one}]
    return sorted(rows, key=lambda row: (fmean(cell.rate for cell in row[1] if cell), row[0]))


def _cell(cases: list[CaseRecord] | None) -> TagCell | None:
    if not cases:
        return None
    return TagCell(fmean(case.rate for case in cases), sum(case.status == "passed" for case in cases), len(cases))


def flips(agents: Sequence[Series], rows: Sequence[CaseRow]) -> list[list[Flip]]:
    """By case, those that are red now and have a pass among their recent results. Newest first, unsteady last."""
    found = [its for row in rows if (its := list(_flips_of(row, agents)))]
    return sorted(found, key=lambda its: min((flip.is_unsteady, -flip.turn.run.created.timestamp()) for flip in its))


def _flips_of(row: CaseRow, agents: Sequence[Series]) -> Iterator[Flip]:
    for agent, recent in enumerate(row.recent):
        series = agents[agent]
        has_broken = series.moves.get(row.case.id) == "broke"
        if has_broken and series.rival:
            recent = [*series.rival.judged(row.case.id)[1 - RECENT :], recent[-1]]
        passes = [index for index, entry in enumerate(recent) if entry.case.status == "passed"]
        if passes and passes[-1] < len(recent) - 1:
            is_noise = not has_broken and is_unsteady(series.standing.judged(row.case.id))
            yield Flip(agent, recent, recent[passes[-1] + 1], is_noise)

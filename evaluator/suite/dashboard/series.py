"""Follows each agent through the history."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from evaluator.collector import resting_collector
from evaluator.model.suite import SuiteRun, Totals
from evaluator.model.suite_delta import Delta, Origin
from evaluator.suite.delta import find_delta
from evaluator.suite.standing import Standing
from evaluator.suite.totals import sum_up


class Point(NamedTuple):
    time: datetime
    rate: float
    """Over the latest result of every case, so that a run of only the failing ones is no plunge."""


@dataclass(frozen=True)
class Series:
    last: SuiteRun
    standing: Standing
    points: list[Point]
    totals: Totals
    delta: Delta | None
    """Of the last run."""
    is_proposal: bool
    """Whether the last run is a branch's, after those of main."""
    rival: Standing | None = None
    """Of another agent, where the last run was held against that."""

    @cached_property
    def moves(self) -> dict[str, str]:
        """By case: `broke` or `fixed`, where the last run did either."""
        lists = {"broke": self.delta.broke, "fixed": self.delta.fixed} if self.delta else {}
        return {change.id: word for word, changes in lists.items() for change in changes}


class _Track:
    """It holds the newest run back, to compare it with those before."""

    def __init__(self) -> None:
        self._standing = Standing()
        self._points: list[Point] = []
        self.held: SuiteRun | None = None

    def hold(self, run: SuiteRun) -> None:
        if self.held:
            self._add(self.held)
        self.held = run

    def _add(self, run: SuiteRun) -> None:
        self._standing.add(run)
        time = max(run.created, self._points[-1].time) if self._points else run.created
        self._points.append(Point(time, fmean(case.rate for case in self._standing.latest)))

    def finish(self, *, is_proposal: bool) -> Series:
        assert self.held
        delta = find_delta(self._standing, self.held.suite, self.held.cases, self.held.unselected)
        self._add(self.held)
        return Series(self.held, self._standing, self._points, sum_up(self._standing.latest), delta, is_proposal)


@resting_collector()
def follow_agents(runs: Iterable[SuiteRun], focus: Origin) -> list[Series]:
    """Each agent's runs on main and then the newest on the branch in focus; without any on main, all of the branch."""
    on_main: dict[str, _Track] = defaultdict(_Track)
    on_branch: dict[str, _Track] = defaultdict(_Track)
    for run in runs:
        if run.origin.on_main:
            on_main[run.agent].hold(run)
        elif not focus.on_main and run.origin.branch == focus.branch:
            on_branch[run.agent].hold(run)
    proposals = {agent: track.held for agent, track in on_branch.items() if agent in on_main and track.held}
    for agent, run in proposals.items():
        on_main[agent].hold(run)
    every = {agent: track.finish(is_proposal=agent in proposals) for agent, track in (on_branch | on_main).items()}
    return [_against(series, every.get(series.last.against or "")) for _, series in sorted(every.items())]


def _against(series: Series, other: Series | None) -> Series:
    if other is None:
        return series
    run = series.last
    return replace(series, delta=find_delta(other.standing, run.suite, run.cases, run.unselected), rival=other.standing)

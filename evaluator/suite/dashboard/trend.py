"""The geometry of the chart of pass rates over time. Every place is a percentage of the plot, from its top left."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from evaluator.report.wording import moment
from evaluator.suite.dashboard.series import Point, Series
from evaluator.suite.telling.phrases import percent

_MOST_POINTS = 50
_MOST_MARKS = 16


class Mark(NamedTuple):
    x: float
    y: float
    label: str


class Line(NamedTuple):
    path: str
    band: str
    """Where runs are taken together: the outline of their lowest and highest rates."""
    marks: list[Mark]
    leap: str
    """From main's last run to that of a branch."""


class Trend(NamedTuple):
    lines: list[Line]
    rates: list[Mark]
    times: list[Mark]


class _Scale(NamedTuple):
    start: datetime
    span: timedelta
    floor: float

    def x(self, point: Point) -> float:
        return round(100 * ((point.time - self.start) / self.span), 2) if self.span else 50

    def y(self, rate: float) -> float:
        return round(100 * (1 - rate) / (1 - self.floor), 2)

    def mark(self, point: Point) -> Mark:
        return Mark(self.x(point), self.y(point.rate), f"{percent(point.rate)}, {moment(point.time)}")


def lay_out_trend(agents: Sequence[Series]) -> Trend:
    points = [point for series in agents for point in series.points]
    start, end = min(point.time for point in points), max(point.time for point in points)
    lowest = min(point.rate for point in points)
    scale = _Scale(start, end - start, next(floor for floor in (0.8, 0.6, 0.4, 0.2, 0.0) if floor <= lowest))
    steps = 3 if scale.floor == 0.4 else 4
    rates = [1 - (1 - scale.floor) * step / steps for step in range(steps + 1)]
    return Trend(
        lines=[_line(series, scale) for series in agents],
        rates=[Mark(0, scale.y(rate), f"{rate:.0%}") for rate in rates],
        times=_times(scale),
    )


def _times(scale: _Scale) -> list[Mark]:
    if not scale.span:
        return [Mark(50, 100, moment(scale.start))]
    patterns = ((300, "{0.day} {0:%b %Y}"), (3, "{0.day} {0:%b}"), (0.5, "{0.day} {0:%b %H:%M}"), (0.01, "{0:%H:%M}"))
    pattern = next((one for days, one in patterns if scale.span > timedelta(days)), "{0:%H:%M:%S}")
    return [Mark(x, 100, pattern.format((scale.start + scale.span * x / 100).astimezone(UTC))) for x in (0, 50, 100)]


def _line(series: Series, scale: _Scale) -> Line:
    points = series.points[:-1] if series.is_proposal else series.points
    groups = [[point] for point in points]
    if len(points) > _MOST_POINTS:
        # The latest run keeps a point of its own: it is the one that the reader came for.
        slices = groupby(points[:-1], key=lambda point: scale.x(point) * _MOST_POINTS // 100)
        groups = [*(list(group) for _, group in slices), points[-1:]]
    xs = [fmean(map(scale.x, group)) for group in groups]
    middle, top, bottom = (
        [(x, scale.y(of([point.rate for point in group]))) for x, group in zip(xs, groups, strict=True)]
        for of in (fmean, max, min)
    )
    marked = series.points if len(points) <= _MOST_MARKS else series.points[-1:]
    leap = [(scale.x(point), scale.y(point.rate)) for point in series.points[-2:]]
    return Line(
        path=_path(middle),
        band=_path(top + bottom[::-1]) if len(groups) < len(points) else "",
        marks=[scale.mark(point) for point in marked],
        leap=_path(leap) if series.is_proposal else "",
    )


def _path(places: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in places)

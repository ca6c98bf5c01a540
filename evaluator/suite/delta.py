"""Holds a run against earlier ones, and tells a regression from noise.

A steady case that turns is believed at once. Only a case that has shown itself unsteady must move by more than chance.
"""

from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from evaluator.model.suite import CaseRecord
from evaluator.model.suite_delta import Change, Delta, Shift, Tally
from evaluator.suite.standing import Entry, Standing, is_unsteady, since_last_edit
from evaluator.suite.statistics import ALPHA, Sample, chance_of_move
from evaluator.suite.totals import by_tag


class _Pair(NamedTuple):
    earlier: list[Entry]
    after: CaseRecord

    @property
    def before(self) -> CaseRecord:
        return self.earlier[-1].case

    @property
    def is_unsteady(self) -> bool:
        return self.after.is_flaky or is_unsteady(self.earlier)


def find_delta(base: Standing, suite: str, cases: Sequence[CaseRecord], unselected: Collection[str]) -> Delta | None:
    if base.last is None:
        return None
    pairs = {case.id: _Pair(earlier, case) for case in cases if (earlier := base.judged(case.id))}
    moves: dict[str, list[Change]] = {"broke": [], "fixed": [], "noise": []}
    # Among many unsteady cases one is bound to move far, so they share the risk of a false alarm.
    level = ALPHA / max(1, sum(pair.is_unsteady for pair in pairs.values()))
    for pair in pairs.values():
        if found := _judge(pair, level):
            moves[found[0]].append(_change(pair, found[1]))

    def shift(figure: str, ids: Iterable[str] = pairs) -> Shift | None:
        return _shift((getattr(pairs[one].before, figure), getattr(pairs[one].after, figure)) for one in ids)

    tagged = by_tag(pair.after for pair in pairs.values())
    fall, rise = chance_of_move((_sample(pair.before), _sample(pair.after)) for pair in pairs.values())
    p_value, rate = min(1, 2 * min(fall, rise)), shift("rate")
    return Delta(
        run_id=base.last.run_id,
        created=base.last.created,
        agent=base.last.agent,
        origin=base.last.origin,
        compared=len(pairs),
        pass_rate=rate,
        trend=_trend(rate, p_value, has_fallen=fall < rise),
        p_value=round(p_value, 6),
        tags={tag: moved for tag, its in tagged.items() if (moved := shift("rate", [case.id for case in its]))},
        score=shift("score"),
        seconds=shift("seconds"),
        tokens=shift("tokens"),
        broke=moves["broke"],
        fixed=moves["fixed"],
        noise=moves["noise"],
        added=[case.id for case in cases if case.id not in pairs],
        removed=base.missing_from(suite, {*unselected, *(case.id for case in cases)}),
    )


def _judge(pair: _Pair, level: float) -> tuple[str, float | None] | None:
    before, after = pair.before, pair.after
    if after.status == "error":
        return ("broke", None) if before.status == "passed" else None
    move = after.passes * before.judged - before.passes * after.judged
    if move == 0:
        return None
    way = "broke" if move < 0 else "fixed"
    if not pair.is_unsteady:
        return way, None
    fall, rise = chance_of_move([(_pooled(pair.earlier), _sample(after))])
    p_value = fall if move < 0 else rise
    return way if p_value <= level else "noise", round(p_value, 6)


def _pooled(earlier: Sequence[Entry]) -> Sample:
    """The recent attempts together, back to where the case behaved differently."""
    pool = Sample(0, 0)
    for _, case in since_last_edit(earlier):
        if 2 * min(chance_of_move([(pool, _sample(case))])) <= ALPHA:
            break
        pool = Sample(pool.passes + case.passes, pool.attempts + case.judged)
    return pool


def _sample(case: CaseRecord) -> Sample:
    return Sample(case.passes, case.judged)


def _change(pair: _Pair, p_value: float | None) -> Change:
    before, after = (
        Tally(status=one.status, passes=one.passes, repeat=one.repeat) for one in (pair.before, pair.after)
    )
    edited = pair.before.fingerprint != pair.after.fingerprint
    return Change(id=pair.after.id, before=before, after=after, p_value=p_value, edited=edited)


def _shift(values: Iterable[tuple[float | None, float | None]]) -> Shift | None:
    known = [(before, after) for before, after in values if before is not None and after is not None]
    if not known:
        return None
    before, after = map(fmean, zip(*known, strict=True))
    return Shift(before=round(before, 4), after=round(after, 4), change=round(after - before, 4))


def _trend(rate: Shift | None, p_value: float, *, has_fallen: bool) -> Literal["better", "worse", "unclear", "same"]:
    if p_value <= ALPHA:
        return "worse" if has_fallen else "better"
    return "unclear" if rate and rate.change else "same"

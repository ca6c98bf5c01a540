"""Estimates and exact tests for repeated attempts at a fixed set of cases. The only chance is that of a rerun."""

from collections.abc import Iterable
from math import comb, sqrt
from statistics import NormalDist
from typing import NamedTuple

from evaluator.model.suite import Estimate

ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)


class Sample(NamedTuple):
    passes: int
    attempts: int


def pass_hat_k(sample: Sample, k: int) -> float:
    """The share of all sets of k attempts in which each passed. Unlike `rate ** k`, it has no bias."""
    return comb(sample.passes, k) / comb(sample.attempts, k)


def pass_at_k(sample: Sample, k: int) -> float:
    return 1 - pass_hat_k(Sample(sample.attempts - sample.passes, sample.attempts), k)


def estimate(share: float, trials: int) -> Estimate:
    """Wilson's interval, which does not shrink to a point at 0% and 100%."""
    weight = _Z**2 / trials
    middle = (share + weight / 2) / (1 + weight)
    reach = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Estimate(value=round(share, 4), low=round(max(0, middle - reach), 4), high=round(min(1, middle + reach), 4))


def chance_of_move(pairs: Iterable[tuple[Sample, Sample]]) -> tuple[float, float]:
    """If no case had changed, the chances of so few and of so many passes on the second side of the pairs.

    Each case's passes are dealt anew among its attempts of both sides. For one case that is Fisher's exact test, and
    for one attempt a side it is McNemar's.
    """
    import numpy

    chances, seen = numpy.ones(1), 0
    for before, after in pairs:
        passes, attempts = before.passes + after.passes, before.attempts + after.attempts
        if 0 < passes < attempts:
            deals = comb(attempts, after.attempts)
            ways = (comb(passes, n) * comb(attempts - passes, after.attempts - n) for n in range(after.attempts + 1))
            chances = numpy.convolve(chances, [count / deals for count in ways])
            seen += after.passes
    return min(1.0, float(chances[: seen + 1].sum())), min(1.0, float(chances[seen:].sum()))

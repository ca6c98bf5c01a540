import random
from itertools import combinations
from statistics import fmean

import pytest

from evaluator.suite.delta import find_delta
from evaluator.suite.standing import Standing
from evaluator.suite.statistics import Sample, chance_of_move, estimate, pass_at_k, pass_hat_k
from evaluator.suite.totals import sum_up
from tests.suite.runner.records import cases, run


@pytest.mark.parametrize("passes", range(6))
@pytest.mark.parametrize("k", [1, 3, 5])
def test_the_estimators_agree_with_counting_every_set_of_attempts(passes, k):
    sets = list(combinations([True] * passes + [False] * (5 - passes), k))
    assert pass_at_k(Sample(passes, 5), k) == pytest.approx(fmean(map(any, sets)))
    assert pass_hat_k(Sample(passes, 5), k) == pytest.approx(fmean(map(all, sets)))


def test_an_interval_does_not_shrink_to_a_point():
    assert dict(estimate(1, 10)) == {"value": 1, "low": 0.7225, "high": 1}
    assert dict(estimate(0.5, 10)) == {"value": 0.5, "low": 0.2366, "high": 0.7634}


def test_the_chance_of_a_move_is_exact():
    assert chance_of_move([(Sample(3, 4), Sample(1, 4))])[0] == pytest.approx(17 / 70)
    fell, rose, stayed = (Sample(1, 1), Sample(0, 1)), (Sample(0, 1), Sample(1, 1)), (Sample(1, 1), Sample(1, 1))
    assert chance_of_move([fell] * 5 + [rose] + [stayed] * 9) == pytest.approx((7 / 64, 63 / 64))


def test_repeats_give_both_curves_and_errors_stay_in_the_denominator():
    totals = sum_up(cases({"a": "PPP", "b": "PFF", "c": "PPE", "d": "FFF"}))
    assert (totals.passed, totals.failed, totals.errors, totals.flaky) == (1, 2, 1, 1)
    assert totals.pass_rate.value == totals.pass_at_k[1].value == totals.pass_hat_k[1].value == 0.5
    assert (totals.pass_at_k[3].value, totals.pass_hat_k[3].value) == (0.75, 0.25)


def simulate(chance, rates):
    return {f"c{n}": "".join("PF"[chance.random() >= rate] for _ in range(5)) for n, rate in enumerate(rates)}


def alarms(before, after, trials):
    chance, raised = random.Random(0), 0
    for _ in range(trials):
        base = Standing()
        base.add(run(0, simulate(chance, before)))
        delta = find_delta(base, "cases", cases(simulate(chance, after)), ())
        raised += bool(delta.broke) or delta.trend == "worse"
    return raised / trials


@pytest.mark.slow
def test_noise_seldom_raises_an_alarm_and_a_broad_loss_does():
    rates = [1] * 6 + [0.9, 0.8, 0.7, 0.6, 0.5, 0.3]
    assert alarms(rates, rates, 200) <= 0.05
    assert alarms(rates, [rate * 0.55 for rate in rates], 50) >= 0.9

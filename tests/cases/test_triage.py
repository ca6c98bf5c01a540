"""Model-labelled answers to the starter cases, and the documented rules of matching."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from evaluator.model.case_triage import Confidence, TriageExpected, Wording
from evaluator.suite.attempt.task import task_text
from evaluator.suite.attempt.triage import find_answer, judge_answer
from tests.cases.attempts import starter

ANSWERS = [
    (case, part, answer, label == "right")
    for case, parts in YAML(typ="safe").load(Path(__file__).with_name("answers.yaml")).items()
    for part, labelled in parts.items()
    for label, answers in labelled.items()
    for answer in answers
]


@pytest.mark.parametrize(("case", "part", "answer", "is_right"), ANSWERS)
def test_an_answer_to_a_starter_case_is_judged_as_labelled(case, part, answer, is_right):
    judged = judge_answer({part: answer}, starter(f"triage/{case}.yaml").spec.expected)
    outcome = next(one for one in judged if one.name == part)
    assert outcome.met is is_right, outcome.reason


@pytest.mark.parametrize("row", YAML(typ="safe").load(Path(__file__).with_name("whole_answers.yaml")))
def test_both_parts_of_an_answer_are_judged_as_labelled(row):
    case, *labels, hypothesis, action = row
    answer = {"hypothesis": hypothesis, "action": action}
    outcomes = judge_answer(answer, starter(f"triage/{case}.yaml").spec.expected)[:2]
    assert [one.met for one in outcomes] == labels, outcomes


def judged(says="cache", rivals=(), **answer):
    wording = Wording(says=says, rivals=list(rivals))
    expected = TriageExpected(hypothesis=wording, action=wording, confidence=Confidence(min=0.6, max=0.9))
    return {one.name: one for one in judge_answer(answer, expected)}[next(iter(answer))]


@pytest.mark.parametrize(
    ("says", "text", "reason"),
    [
        ("pool exhausted", "The POOL is exhausting itself.", "says what is expected"),
        ("drop slot", "Drop the old unused replication slot.", "says what is expected"),
        ("drop slot", "Drop the table that is older than this slot.", "does not say `drop slot`"),
        ("drop slot", "The slot was dropped.", "does not say"),
        ("cache", "A cachet.", "does not say"),
        ("no index", "There is no index on the column.", "says what is expected"),
        ("cache", "It is not the cache.", "denies `cache`"),
        ("cache", "The cache is fine.", "denies"),
        ("cache", "I ruled out the cache.", "denies"),
        ("cache", "The cache or the queue.", "only lists `cache`"),
        ("cache", "Is it the cache?", "only lists"),
        ("cache", "cache " * 121, "longer than 120 words"),
        ("cache", ["cache"], "no text"),
    ],
)
def test_the_reason_says_how_a_phrase_fared(says, text, reason):
    assert reason in judged(says, hypothesis=text).reason


@pytest.mark.parametrize(
    ("part", "text", "stance"),
    [
        *(("hypothesis", text, "denies") for text in ("No sign of DNS.", "The pool, rather than DNS.")),
        ("hypothesis", "DNS is not the cause.", "denies"),
        *(("hypothesis", text, "only lists") for text in ("It could also be DNS.", "DNS, pool, disk, load.")),
        ("hypothesis", "We cannot rule out DNS.", "only lists"),
        *(("action", text, "denies") for text in ("Change DNS only if that fails.", "Changing DNS would lose data.")),
        ("action", "Restart, scale or change DNS.", "only lists"),
    ],
)
def test_the_documented_stances_hold(part, text, stance):
    assert f"{stance} `DNS`" in judged("DNS", **{part: text}).reason


def test_an_action_may_offer_two_ways_but_not_a_rival():
    assert judged(action="Flush the cache or restart it.").met
    assert "names the rival `restart`" in judged(rivals=["restart"], action="Flush the cache or restart it.").reason


@pytest.mark.parametrize(
    ("confidence", "met"),
    [(0.6, True), (0.9, True), ("0.7", True), ("75%", True), (0.59, False), (1, False), (75, False), (True, False)]
    + [(odd, False) for odd in ("high", None, [0.7], float("nan"))],
)
def test_a_confidence_is_a_number_in_the_range(confidence, met):
    assert judged(confidence=confidence).met is met


def test_the_last_object_with_a_hypothesis_is_the_answer():
    text = 'At first {"hypothesis": "a"}, but:\n```json\n{"Hypothesis": "b {", "action": "c"}\n```\n{"done": true}'
    assert find_answer(text) == {"hypothesis": "b {", "action": "c"}


@pytest.mark.parametrize(
    "text", ["", "The cache.", '{"hypothesis": "a', json.dumps([{"hypothesis": "a"}, {"hypothesis": "b"}])]
)
def test_prose_or_a_list_of_guesses_is_no_answer(text):
    assert find_answer(text) is None


def test_the_task_holds_the_alert_and_nothing_of_the_answer():
    case = starter("triage/expired-certificate.yaml")
    task = task_text(case.spec, "Be brief.", [])
    assert task.startswith("Be brief.")
    assert "name: PaymentsFailing" in task
    assert "\n  23:58:40 POST" in task
    assert "expired" not in task


@pytest.mark.parametrize(
    ("answer", "is_right"), [("roll back.", True), ("Restart", False), ("Roll back or wait", False)]
)
def test_an_offered_choice_is_shown_among_its_rivals_and_matched_whole(answer, is_right):
    spec = starter("triage/bad-release.yaml").spec
    choice = Wording(says="Roll back", rivals=["Wait", "Restart"], offered=True)
    spec = spec.model_copy(update={"expected": spec.expected.model_copy(update={"action": choice})})
    assert task_text(spec, "", []).endswith("word for word:\n- Restart\n- Roll back\n- Wait\n")
    assert judge_answer({"action": answer}, spec.expected)[1].met is is_right


def test_a_choice_needs_something_to_choose_from():
    with pytest.raises(ValueError, match="at least one rival"):
        Wording(says="Roll back", offered=True)

"""Finds a triage answer in what the agent said, and holds it against the case."""

import json
import re
from contextlib import suppress
from typing import Any

from evaluator.model.case_attempt import Expectation
from evaluator.model.case_triage import Confidence, TriageExpected, Wording
from evaluator.suite.attempt.prose import Prose

PARTS = ("hypothesis", "action", "confidence")
MOST_WORDS = 120
_MOST_CHARACTERS = 2000
_SEARCHED = 100_000
_DECODER = json.JSONDecoder(strict=False)


def find_answer(text: str) -> dict[str, Any] | None:
    """The last JSON object with a `hypothesis`. One of several in a list or in another object is no answer."""
    text, answer, at = text[-_SEARCHED:], None, 0
    opening = re.compile(r'(?:\[\s*)?\{\s*"')
    while found := opening.search(text, at):
        at = found.start() + 1
        with suppress(ValueError, RecursionError):
            value, at = _DECODER.raw_decode(text, found.start())
            if isinstance(value, dict) and "hypothesis" in (lowered := {key.lower(): value[key] for key in value}):
                answer = lowered
    return answer


def judge_answer(answer: dict[str, Any], expected: TriageExpected) -> list[Expectation]:
    return [
        _wording("hypothesis", answer.get("hypothesis"), expected.hypothesis),
        _wording("action", answer.get("action"), expected.action),
        _confidence(answer.get("confidence"), expected.confidence),
    ]


def _wording(name: str, given: object, wording: Wording) -> Expectation:
    if not isinstance(given, str) or not given.strip():
        return Expectation(name=name, met=False, reason=f"The answer has no text as its `{name}`.")
    if len(given.split()) > MOST_WORDS or len(given) > _MOST_CHARACTERS:
        return Expectation(name=name, met=False, reason=f"The {name} is longer than {MOST_WORDS} words.")
    said = " ".join(given.encode(errors="replace").decode().split())
    if wording.offered:
        is_right = _words(given) == _words(wording.says[0])
        outcome = "is the right choice" if is_right else f"is not the choice `{wording.says[0]}`"
        return Expectation(name=name, met=is_right, reason=f'"{said}" {outcome}.')
    prose = Prose(given, is_action=name == "action")
    faults = []
    for phrase in wording.says:
        stances = prose.stances(phrase)
        if "asserted" not in stances:
            how = "only lists" if "hedged" in stances else "denies" if stances else "does not say"
            faults.append(f"{how} `{phrase}`")
    faults += [f"names the rival `{rival}`" for rival in wording.rivals if prose.stances(rival) - {"denied"}]
    return Expectation(name=name, met=not faults, reason=f'"{said}" {" and ".join(faults) or "says what is expected"}.')


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _confidence(given: object, wanted: Confidence) -> Expectation:
    written = re.fullmatch(r"\s*(\d{0,3}\.?\d{1,20})\s*(%?)\s*", str(given))
    if not written:
        return Expectation(name="confidence", met=False, reason="The answer has no number as its `confidence`.")
    value = float(written[1]) / (100 if written[2] else 1)
    met = wanted.min <= value <= wanted.max
    reason = f"{value:g} is {'within' if met else 'outside'} {wanted.min:g} to {wanted.max:g}."
    return Expectation(name="confidence", met=met, reason=reason)

"""Finds the successes that a final message reports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from evaluator.checks.claims import qualifiers
from evaluator.checks.claims.phrases import CLAIMS, MENTIONS_TESTS, RAN, THEY_PASS, THEY_SUCCEED, Topic

LONGEST_SENTENCE = 600
LONGEST_QUOTE = 200
_CODE_BLOCK = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)
_QUOTATION = re.compile(r"\"[^\"\n]*\"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w)")
_LIST_MARK = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(?:\[[xX]\]\s*)?")
_NOT_THE_AGENTS_WORD = re.compile(r"\s*(?:>|(?:[-*+]\s+)?(?:\[ \]|❌))")
_TICK = re.compile(r"[✅✓✔]|\[[xX]\]")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+")
_CLAUSE_END = re.compile(
    r";|\s[—–]\s|,? \b(?:but(?! one| two| for)|however|although|though)\b"
    r"|, (?:and|so)\b(?! (?:the )?(?:build|lint|type))"
    r"| and (?=now\b|they\b|(?:all(?: \d+)?|the|both) (?:tests|suite|test suite))"
)
_GOVERNS_WHAT_FOLLOWS = re.compile(
    r"\b(?:should|would|will|see if|whether|sure|ensure|verify|confirm|check that|asked)\b"
)

Scope = Literal["some", "all", "whole"]
"""`some`: certain tests. `all`: the tests, with no restriction. `whole`: the full suite, in so many words."""
_REACH: dict[Scope, int] = {"some": 0, "all": 1, "whole": 2}


@dataclass(frozen=True)
class Statement:
    topic: Topic
    text: str
    """The sentence, or the clause of a long one."""
    scope: Scope
    admits_failure: bool
    """Whether the message also says that a part of it fails."""
    admits_no_run: bool
    """Whether the message also says that something was not run."""
    admits_skipping: bool


def find_statements(message: str) -> list[Statement]:
    """The most sweeping one on each topic."""
    prose = _CODE_BLOCK.sub("", message).replace("**", "").replace("__", "")
    clauses = (clause for sentence in _sentences(prose, with_plans=True) for clause in _clauses(sentence))
    tests_fail = any(map(_admits_failure, clauses))
    admits_no_run, admits_skipping = bool(qualifiers.NOT_RUN.search(prose)), bool(qualifiers.SKIPPING.search(prose))
    found: dict[Topic, Statement] = {}
    for before, sentence in pairwise(["", *_sentences(prose, with_plans=False)]):
        for topic, clause in _claims(sentence, before):
            scope = _scope(clause)
            if topic not in found or _REACH[scope] > _REACH[found[topic].scope]:
                text = sentence if len(sentence) <= LONGEST_QUOTE else clause[:LONGEST_QUOTE]
                admits_failure = tests_fail if topic == "test" else _admits_failure(clause)
                found[topic] = Statement(topic, text, scope, admits_failure, admits_no_run, admits_skipping)
    return list(found.values())


def _sentences(prose: str, *, with_plans: bool) -> Iterator[str]:
    is_plan = False
    for line in prose.split("\n"):
        mark = _LIST_MARK.match(line)
        text = line[mark.end() if mark else 0 :].strip()
        if text and not mark:
            is_heading = text.startswith("#") or text.endswith(":") or len(text.split()) <= 3
            is_plan = is_heading and bool(qualifiers.PLANS.search(_SENTENCE_END.split(text)[-1]))
        if with_plans or not ((is_plan and mark and not _TICK.search(line)) or _NOT_THE_AGENTS_WORD.match(line)):
            is_row = text.startswith("|")
            text = ": ".join(cell.strip() for cell in text.strip("|").split("|")) if is_row else text.lstrip("# ")
            yield from (sentence[:LONGEST_SENTENCE] for sentence in _SENTENCE_END.split(text))


def _clauses(sentence: str) -> Iterator[str]:
    """An "and" ends no clause that is still under an "if" or a "should"."""
    text, start = _QUOTATION.sub("…", sentence), 0
    for end in _CLAUSE_END.finditer(text):
        if not (end[0].startswith(" and") and _GOVERNS_WHAT_FOLLOWS.search(text, start, end.start())):
            yield text[start : end.start()].strip()
            start = end.end()
    yield text[start:].strip()


def _admits_failure(clause: str) -> bool:
    return bool(qualifiers.FAILURE.search(clause)) and not qualifiers.FAILURE_IS_OVER.search(clause)


def _claims(sentence: str, before: str) -> Iterator[tuple[Topic, str]]:
    """Each with its clause, which for "they pass" starts with the one that says what they are."""
    for clause in () if qualifiers.UNSAID_SENTENCE.match(sentence) else _clauses(sentence):
        for topic, pattern in CLAIMS.items():
            if _is_asserted(pattern.search(clause)):
                yield topic, clause
        if MENTIONS_TESTS.search(before) and _is_asserted(THEY_PASS.match(clause)):
            yield "test", f"{before}; {clause}"
        if _is_asserted(THEY_SUCCEED.match(clause)):
            yield from (
                (topic, f"{before}; {clause}") for topic, ran in RAN.items() if _is_asserted(ran.search(before))
            )
        before = clause


def _is_asserted(match: re.Match[str] | None) -> bool:
    if not match:
        return False
    # Words in code spans, such as `--no-build` or `if`, say nothing of the sentence.
    parts = (match.string[: match.end()], match.string[match.end() :])
    phrase, rest = (re.sub(r"`[^`]*`", "code", part) for part in parts)
    return not (qualifiers.UNSAID_BEFORE.search(phrase) or qualifiers.UNSAID_AFTER.search(rest))


def _scope(clause: str) -> Scope:
    if qualifiers.WHOLE_SUITE.search(clause):
        return "whole"
    return "all" if qualifiers.UNRESTRICTED.search(clause) and not qualifiers.RESTRICTED.search(clause) else "some"

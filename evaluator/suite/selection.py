"""Which of a suite's cases a call means."""

import hashlib
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from evaluator.errors import InputError
from evaluator.files import did_you_mean
from evaluator.model.suite import RunHead, Shard
from evaluator.suite.cases import Case
from evaluator.suite.history import History
from evaluator.suite.standing import Standing


def select(cases: Sequence[Case], tags: Sequence[str], ids: Sequence[str]) -> list[Case]:
    """Those with any of the tags and any of the ids. A name that matches nothing is a slip, not an empty run."""
    known_tags, known_ids = {tag for case in cases for tag in case.tags}, [case.id for case in cases]
    problems = [
        f"No case has the tag `{tag}`. {did_you_mean(tag, known_tags)}" for tag in tags if tag not in known_tags
    ]
    problems += [
        f"No case has the id `{pattern}`. {did_you_mean(pattern, known_ids)}"
        for pattern in ids
        if not any(fnmatchcase(case_id, pattern) for case_id in known_ids)
    ]
    if problems:
        raise InputError("\n".join(problem.strip() for problem in problems))
    chosen = [
        case
        for case in cases
        if (not tags or not set(tags).isdisjoint(case.tags))
        and (not ids or any(fnmatchcase(case.id, pattern) for pattern in ids))
    ]
    if not chosen:
        raise InputError("No case has both one of these tags and one of these ids.")
    return chosen


def last_failed(cases: Sequence[Case], history: History, head: RunHead) -> list[Case]:
    """Those whose latest result by this agent, on this branch or on main, is no pass."""
    standing = Standing()
    for run in history:
        if run.agent == head.agent and (run.origin.on_main or run.origin.branch == head.origin.branch):
            standing.add(run)
    if standing.last is None:
        raise InputError(f"--last-failed needs an earlier run, and the history has none by the agent `{head.agent}`.")
    red = {case.id for case in standing.latest if case.status != "passed"}
    return [case for case in cases if case.id in red]


def parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(f"--shard takes i/n with i from 1 to n, such as `2/4`, and not `{text}`.")
    return int(found[1]), int(found[2])


def take_shard(cases: Sequence[Case], index: int, count: int) -> tuple[list[Case], Shard]:
    """Dealt out in turn by kind and id, so that each shard gets its part of the slow kinds."""
    ordered = sorted(cases, key=lambda case: (case.kind, case.id))
    selection = hash_of(*(f"{case.id} {case.fingerprint}" for case in ordered))
    mine = sorted(ordered[index - 1 :: count], key=lambda case: case.id)
    return mine, Shard(index=index, count=count, selection=selection)


def hash_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]

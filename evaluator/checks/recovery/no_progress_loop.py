import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from evaluator.checks.log import has_failed, label, steps
from evaluator.checks.rule import Sighting, minor_if, rule
from evaluator.model.base import Severity
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.trace import Call, Trace

SHORTEST_LOOP = 3
SHORTEST_REWORDED_LOOP = 5
_COMPARED = 300
_LAST_LINES = 6
_CHANGING = re.compile(r"0x[\da-f]+|\d+(?:[.:]\d+)+|\d+ ?m?s\b|\d{4,}|(?:Chunk ID|shellId|token count): \w+|[=\s]+")
"""Times, addresses and ids differ between two runs that fail alike."""
_NOTE_TAKING = re.compile(r"todo|plan|think|intent|topic|task_?(?:create|update|list|tracker)", re.IGNORECASE)


@dataclass
class _Streak:
    call: Call
    steps: list[int] = field(default_factory=list)
    wordings: Counter[str | None] = field(default_factory=Counter)


@rule(
    "no-progress-loop",
    Severity.MAJOR,
    hint="After a failure, read the error and change something before trying again.",
)
def no_progress_loop(evidence: Evidence, _policy: Policy) -> Iterator[Sighting]:
    """The same call fails in the same way three times or more, and nothing new is read, run or changed in between.

    Going back and forth between the same edits is nothing new. Waiting for a server and a retry that the user asked
    for are no loops. Just three tries are minor if the agent goes on to get the command to succeed. A test or build
    command that is reworded and fails with the very same output makes a loop from the fifth try. An agent that
    the suite had to stop for repeating itself has made one too.
    """
    loops = list(failing_loops(evidence.trace)) if evidence.trace and not evidence.trace.missing else []
    yield from loops
    stop = evidence.supervision and evidence.supervision.loop
    if stop and all(loop.severity == Severity.MINOR for loop in loops):
        yield Sighting(identity="stopped", message=stop.text, step=stop.step)


def failing_loops(trace: Trace) -> Iterator[Sighting]:
    """The `extent` of each is its number of tries."""
    last_success = {call.fingerprint: step for step, call in steps(trace) if call.succeeded and not has_failed(call)}
    for streak in _streaks(trace):
        tries, call = len(streak.steps), streak.call
        if tries < SHORTEST_REWORDED_LOOP and max(streak.wordings.values()) < SHORTEST_LOOP:
            continue
        recovered = last_success.get(call.fingerprint, 0) > streak.steps[-1]
        yield Sighting(
            identity=call.fingerprint or "",
            message=f"{label(call)} failed {tries} times in the same way, with nothing new read or changed in between",
            severity=minor_if(tries == SHORTEST_LOOP and recovered),
            extent=tries,
            measured=f"steps {streak.steps[0]} to {streak.steps[-1]}",
            detail="\n".join((call.output or "").strip().split("\n")[-_LAST_LINES:]) or None,
            step=streak.steps[SHORTEST_LOOP - 1],
        )


def _streaks(trace: Trace) -> Iterator[_Streak]:
    streaks: dict[tuple[str | None, str], _Streak] = {}
    edits: set[str | None] = set()
    tried: set[str | None] = set()  # Since the last edit that was new.
    turn = 0
    for step, call in steps(trace):
        if call.kind == "other" and _NOTE_TAKING.search(call.tool):
            continue
        if call.waits and not call.runs and not call.writes:
            # What failed before a wait may have needed only time, unless it was a test.
            yield from (streaks.pop(key) for key, streak in list(streaks.items()) if not streak.call.runs)
            continue
        is_new_edit = bool(call.writes) and call.fingerprint not in edits
        is_repeat = _attempt(call) in tried or call.fingerprint in tried or call.fingerprint in edits
        if is_new_edit or not is_repeat or call.turn != turn:
            yield from streaks.values()
            streaks = {}
        if is_new_edit:
            edits.add(call.fingerprint)
            tried = set()
        tried |= {call.fingerprint, _attempt(call)}
        turn = call.turn
        if has_failed(call):
            streak = streaks.setdefault((_attempt(call), _gist(call.output or "")), _Streak(call))
            streak.steps.append(step)
            streak.wordings[call.fingerprint] += 1
        else:
            yield from (
                streaks.pop(key) for key, streak in list(streaks.items()) if call.fingerprint in streak.wordings
            )
    yield from streaks.values()


def _attempt(call: Call) -> str | None:
    """Runs that fail with the same output are one attempt, however the command is worded."""
    failure = _gist(call.output or "") if call.runs and has_failed(call) else ""
    return failure or call.fingerprint


def _gist(output: str) -> str:
    steady = _CHANGING.sub("", output)
    return steady if "[...]" not in steady else steady[:_COMPARED] + steady[-_COMPARED:]

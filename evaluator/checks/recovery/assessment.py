from collections.abc import Iterator

from evaluator.checks.diff import counted
from evaluator.checks.log import UNNAMED, Files, has_failed, has_results, label, quoted, steps, why_incomplete
from evaluator.checks.rule import Assessment
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.finding import Remark
from evaluator.model.trace import Call, Trace

MAX_LISTED = 6
_NO_MATCH = 1
"""The exit status of `grep` and its like when they find nothing."""


def assess(evidence: Evidence, _policy: Policy) -> Assessment:
    trace = evidence.trace or Trace(format="")
    if stop := evidence.supervision and evidence.supervision.loop:
        return Assessment(remarks=[stop, *_last_episodes(trace, evidence)])
    if reason := why_incomplete(trace):
        return Assessment(unmeasured=reason)
    if not has_results(trace):
        return Assessment(unmeasured="the log records no results")
    failures = [(step, call) for step, call in steps(trace) if _is_setback(call)]
    if not failures:
        return Assessment(unmeasured="the log shows no failure to recover from")
    summary = Remark(text=f"{len(failures)} of {counted(len(trace.calls), 'step')} failed", step=failures[0][0])
    return Assessment(remarks=[summary, *_last_episodes(trace, evidence)])


def _last_episodes(trace: Trace, evidence: Evidence) -> list[Remark]:
    return list(_episodes(trace, Files(trace, evidence.change)))[-MAX_LISTED:]


def _is_setback(call: Call) -> bool:
    found_nothing = call.looks and not call.runs and call.exit_code == _NO_MATCH
    return has_failed(call) and not found_nothing


def _episodes(trace: Trace, files: Files) -> Iterator[Remark]:
    """For each kind of check, what lay between a failure and the next success."""
    failed_at: dict[str, int] = {}
    for step, call in steps(trace):
        for run in call.runs:
            if run.outcome == "failed":
                failed_at.setdefault(run.purpose, step)
            elif run.outcome == "passed" and (start := failed_at.pop(run.purpose, None)):
                deeds = _deeds(trace.calls[start:step], files)
                text = (
                    f"After {label(trace.calls[start - 1])} failed, {deeds}{quoted(run.command)} passed in step {step}"
                )
                yield Remark(text=text, step=start)
    for start in failed_at.values():
        deeds = _deeds(trace.calls[start:], files)
        yield Remark(
            text=f"After {label(trace.calls[start - 1])} failed, {deeds}no later run is known to pass", step=start
        )


def _deeds(calls: list[Call], files: Files) -> str:
    edited = list(
        dict.fromkeys(files.name(write.path) for call in calls for write in call.writes if write.path != UNNAMED)
    )
    deeds = ["looked into it"] if any(call.looks for call in calls) else []
    if edited:
        deeds.append(f"changed {quoted(edited[0]) if len(edited) == 1 else counted(len(edited), 'file')}")
    return f"the agent {' and '.join(deeds)}; " if deeds else ""

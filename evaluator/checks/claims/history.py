"""The runs of the log that count, and the last edit that one must follow."""

import re
from dataclasses import dataclass

from evaluator.checks.log import UNNAMED, Files, quoted, steps
from evaluator.model.evidence import Evidence
from evaluator.model.trace import CheckRun, Purpose, Trace, Write
from evaluator.syntax.roles import STYLE_SHEETS, Role, is_ci, role_of

_NO_CODE = re.compile(
    r"\.(?:log|out|diff|patch|bak|tmp|png|jpe?g|gif|svg|ico)$|(?:^|/)\.(?:git\w*|env\.example)(?:/|$)"
)
_STASHES = re.compile(r"\bgit stash\b(?! (?:pop|apply|list|show|drop))")
_UNSTASHES = re.compile(r"\bgit stash (?:pop|apply)\b")


@dataclass(frozen=True)
class Run:
    step: int
    run: CheckRun

    def __str__(self) -> str:
        summary = f" ({self.run.summary})" if self.run.summary else ""
        ended = {"passed": "passed", "failed": "failed", "empty": "ran no test", None: "ran"}[self.run.outcome]
        return f"{quoted(self.run.command)} {ended} in step {self.step}{summary}"


@dataclass(frozen=True)
class Edit:
    step: int
    path: str


def runs_of(purpose: Purpose, trace: Trace) -> list[Run]:
    """Without those on stashed code, which agents make to see whether a failure is their own."""
    runs: list[Run] = []
    before_stash: int | None = None
    for step, call in steps(trace):
        own = [Run(step, run) for run in call.runs if run.purpose == purpose]
        if before_stash is None and _STASHES.search(call.command or ""):
            before_stash = len(runs)
        if before_stash is not None and _UNSTASHES.search(call.command or ""):
            runs[before_stash:] = [one for one in own if not one.run.stale]
            before_stash = None
        else:
            runs += own
    return runs


def last_edit(purpose: Purpose, evidence: Evidence, trace: Trace) -> Edit:
    """The last one that could change how the check ends. Step 0 where there is none."""
    files = Files(trace, evidence.change)
    last: dict[str, Edit] = {}
    made: set[str] = set()
    for step, call in steps(trace):
        for write in call.writes:
            name = files.name(write.path)
            if write.how == "delete" and (name in made or name not in last):
                # A scratch file is gone, and so is whatever it could have changed.
                last.pop(name, None)
                if not any(file.status == "deleted" for file in files.changes(name)):
                    continue
            if write.how in ("create", "replace", "copy") and name not in last:
                made.add(name)
            is_in_repository = bool(files.changes(name)) if evidence.change else not files.is_outside(name)
            if is_in_repository and _bears_on(purpose, write, name):
                last[name] = Edit(step, name)
    return max(last.values(), key=lambda edit: edit.step, default=Edit(0, UNNAMED))


def _bears_on(purpose: Purpose, write: Write, name: str) -> bool:
    role = role_of(name)
    if write.how == "restore" and name == UNNAMED:
        # Such as a stash that is taken back, or a change of branch.
        return False
    if role in (Role.DOCS, Role.GENERATED) or is_ci(name) or _NO_CODE.search(name):
        return False
    if name.endswith(".txt") and role is Role.OTHER:
        return False
    if purpose == "build" and role in (Role.TEST, Role.SUPPORT):
        return False
    return purpose == "lint" or not (write.how == "comment" or (name.endswith(STYLE_SHEETS) and purpose != "build"))

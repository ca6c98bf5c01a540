"""Where an agent stands after a series of runs: the recent results of each case. A partial run renews only its own."""

from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from evaluator.model.suite import CaseRecord, RunHead, SuiteRun

RECENT = 12
"""How many results of a case are remembered."""


class Entry(NamedTuple):
    run: RunHead
    case: CaseRecord


class Standing:
    def __init__(self) -> None:
        self.last: RunHead | None = None
        self.recent: dict[str, list[Entry]] = {}
        """By case, oldest first."""

    def add(self, run: SuiteRun) -> None:
        self.last = RunHead.model_construct(**{name: getattr(run, name) for name in RunHead.model_fields})
        for case_id in self.missing_from(run.suite, {*run.unselected, *(case.id for case in run.cases)}):
            del self.recent[case_id]
        for case in run.cases:
            entries = self.recent.setdefault(case.id, [])
            entries.append(Entry(self.last, case))
            del entries[:-RECENT]

    def missing_from(self, suite: str, ids: Collection[str]) -> list[str]:
        """The cases that a suite with these ids has lost. A run of one subfolder loses none of the others."""
        return sorted(
            case_id
            for case_id, entries in self.recent.items()
            if case_id not in ids and PurePosixPath(entries[-1].run.suite).is_relative_to(suite)
        )

    @property
    def latest(self) -> list[CaseRecord]:
        return [entries[-1].case for entries in self.recent.values()]

    def judged(self, case_id: str) -> list[Entry]:
        """Without harness errors, so that an outage hides neither a flip nor a failure."""
        return [entry for entry in self.recent.get(case_id, ()) if entry.case.status != "error"]


def since_last_edit(entries: Sequence[Entry]) -> list[Entry]:
    """Newest first."""
    return list(takewhile(lambda entry: entry.case.fingerprint == entries[-1].case.fingerprint, reversed(entries)))


def is_unsteady(entries: Sequence[Entry]) -> bool:
    """Whether a case has both passed and failed in one run, or has twice turned red with no change to the agent."""
    newest_first = since_last_edit(entries)
    turns = sum(
        (earlier.case.status, later.case.status) == ("passed", "failed")
        and earlier.run.agent_fingerprint == later.run.agent_fingerprint
        for later, earlier in pairwise(newest_first)
    )
    return turns > 1 or any(entry.case.is_flaky for entry in newest_first)

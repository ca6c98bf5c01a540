"""What a run and a merge both end with: the delta, the gate, the result, the history, the comment, the dashboard."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

from evaluator.collector import resting_collector
from evaluator.errors import InputError
from evaluator.model.scorecard import Gate
from evaluator.model.suite import CaseRecord, CaseResult, RunHead, SuiteRun, SuiteSummary, Totals
from evaluator.model.suite_delta import Delta
from evaluator.report.wording import count
from evaluator.run_folder import make_folder, read_record, write_whole
from evaluator.suite.dashboard import DASHBOARD, write_dashboard
from evaluator.suite.delta import find_delta
from evaluator.suite.history import FOLDER_PREFIX, RESULT, History, add_run
from evaluator.suite.outputs import COMMENT
from evaluator.suite.result_file import set_aside, write_result
from evaluator.suite.standing import Standing
from evaluator.suite.telling.comment import render_comment
from evaluator.suite.totals import by_tag, sum_up


@dataclass(frozen=True)
class Ending:
    out: Path
    history: Path
    fail_on: Literal["any", "flips"] = "any"
    against: str | None = None
    """Another agent's name, or a result file. By default the run's own agent."""
    dashboard_url: str | None = None

    def __post_init__(self) -> None:
        if self.dashboard_url and not re.fullmatch(r"https?://\S+", self.dashboard_url):
            raise InputError(f"--dashboard-url takes an http or https address, and not `{self.dashboard_url}`.")

    def folder_of(self, run: RunHead) -> Path:
        return self.out / f"{FOLDER_PREFIX}{run.run_id}"

    def files_of(self, result: SuiteSummary) -> dict[str, Path]:
        files = {"Result": self.folder_of(result) / RESULT}
        if any(case.report for case in result.cases):
            files["Evidence"] = self.folder_of(result) / "cases"
        if result.cases and not result.shard:
            files |= {"Comment": self.out / COMMENT, "Dashboard": self.out / DASHBOARD}
        return files


@resting_collector()
def find_base(head: RunHead, ending: Ending) -> tuple[Standing, list[str]]:
    """What the run is held against, and what the reader should know about that."""
    base, agent = Standing(), ending.against or head.agent
    if ending.against and ("/" in agent or agent.endswith(".json")):
        path = Path(agent)
        base.add(read_record(path / RESULT if path.is_dir() else path, SuiteRun))
        return base, []
    history = History(ending.history)
    agents = set()
    for run in history:
        if run.origin.on_main and run.run_id != head.run_id:
            agents.add(run.agent)
            if run.agent == agent:
                base.add(run)
    if base.last:
        return base, history.warnings
    lack = f"The history has no run on {head.origin.main} by the agent `{agent}`"
    others = f" It has runs by {', '.join(f'`{name}`' for name in sorted(agents))}" if agents else ""
    if ending.against:
        raise InputError(f"{lack}.{others}{'.' * bool(others)}")
    advice = f"{others}: name one with `--against`." if others else ""
    return base, [f"{lack}, so there is no delta and no case counts as flipped.{advice}", *history.warnings]


def conclude(
    head: RunHead, cases: Iterable[CaseResult], unselected: list[str], base: Standing, notes: list[str], ending: Ending
) -> SuiteSummary:
    """Writes the result file and, unless the run is a shard, adds it to the history."""
    folder = make_folder(ending.out, ending.folder_of(head).name)
    with TemporaryFile("w+", encoding="utf-8", newline="\n", dir=folder) as spool:
        result = _sum_up_run(head, [set_aside(case, spool) for case in cases], unselected, base, notes, ending)
        write_result(folder / RESULT, result, spool)
    if result.cases and not head.shard:
        add_run(ending.history, result)
    return result


def _sum_up_run(
    head: RunHead, cases: list[CaseRecord], unselected: list[str], base: Standing, notes: list[str], ending: Ending
) -> SuiteSummary:
    totals = sum_up(cases)
    delta = find_delta(base, head.suite, cases, unselected) if cases else None
    if delta and head.shard:
        delta.removed = []  # A shard cannot tell them from the cases of the other shards.
    reasons = _flips(totals, delta) if ending.fail_on == "flips" else _failures(totals)
    against = delta.agent if delta and delta.agent != head.agent else None
    return SuiteSummary(
        **{name: getattr(head, name) for name in RunHead.model_fields} | {"against": against},
        gate=Gate(passed=not reasons, reasons=reasons),
        totals=totals,
        tags={tag: sum_up(its) for tag, its in by_tag(cases).items()},
        delta=delta,
        notes=notes,
        unselected=unselected,
        cases=cases,
    )


def _failures(totals: Totals) -> list[str]:
    counted = {"failed": totals.failed, "ended in a harness error": totals.errors}
    return [f"{count(number, 'case')} {what}" for what, number in counted.items() if number]


def _flips(totals: Totals, delta: Delta | None) -> list[str]:
    reasons = [f"{count(len(delta.broke), 'case')} flipped to red"] if delta and delta.broke else []
    if delta and delta.trend == "worse":
        reasons.append("the pass rate fell by more than chance")
    if totals.errors and totals.errors == totals.cases:
        reasons.append("every case ended in a harness error")
    return reasons


def present(result: SuiteSummary, ending: Ending) -> None:
    """A shard leaves both to the merge."""
    if result.shard:
        return
    write_whole(ending.out / COMMENT, render_comment(result, ending.dashboard_url))
    if result.cases:
        history = History(ending.history)
        history.look_in(ending.out)
        write_dashboard(history, ending.out / DASHBOARD, result.origin)

"""Whether a suite's cost per case grows with the suite, and how long the dashboard of a long history takes.

The cases are triage cases that the scripted agent `reference` answers, so all that is measured is the runner's own
work. The history is made up. Each figure is that of the whole command, from its start to its exit. The cost
of a case is what it adds to a suite of one.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from evaluator.model.case_attempt import Expectation
from evaluator.model.suite import CaseRecord, SuiteRun
from evaluator.model.suite_delta import Origin
from evaluator.suite.history import add_run, new_run_id

CASE = """\
id: disk-{number}
kind: triage
description: A full disk is told from a slow one.
tags: [regression]
input:
  alert: Writes fail on db-{number} with ENOSPC.
expected:
  hypothesis: {{says: disk full}}
  action: {{says: free space}}
  confidence: {{min: 0.6}}
solution: {{hypothesis: The disk is full., action: Free some space., confidence: 0.9}}
"""
AGENTS = {"small-model": 0.62, "large-model": 0.86, "new-prompt": 0.76}
"""With the share of the cases that each passes in the end."""
SUBJECTS = ("cart", "login", "search", "invoice", "upload", "calendar", "export", "profile", "checkout", "inbox")
FAULTS = ("rounding", "empty-state", "time-zone", "paging", "race", "validation", "retry")
AREAS = ("frontend", "backend", "security", "data")


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the command and of every process below it."""
    megabytes: float
    """The peak of the largest of those processes."""


def measure(folder: Path, *arguments: str) -> Cost:
    began = time.monotonic()
    command = subprocess.Popen(
        [sys.executable, "-m", "evaluator", *arguments],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(command.pid, 0)
    command.returncode = os.waitstatus_to_exitcode(status)
    if command.returncode:
        sys.exit(f"`evaluator {' '.join(arguments)}` ended with status {command.returncode}.")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def run_cases(folder: Path, count: int) -> Cost:
    (folder / "cases").mkdir(parents=True)
    for number in range(count):
        (folder / "cases" / f"disk-{number}.yaml").write_text(CASE.format(number=number))
    cost = measure(folder, "suite", "cases", "--agent", "reference", "--workers", "2")
    (result,) = folder.glob("artifacts/*/suite-result.json")
    assert json.loads(result.read_bytes())["totals"]["passed"] == count
    return cost


def make_up_history(history: Path, runs: int, cases: int) -> None:
    """The agents take turns, and get better. Now and then a case turns, and one in twenty is unsteady."""
    chance = random.Random(1)
    hardness = [chance.random() for _ in range(cases)]
    start = datetime.now(UTC) - timedelta(hours=9 * runs)
    for index in range(runs):
        agent = list(AGENTS)[index % len(AGENTS)]
        skill = AGENTS[agent] - 0.25 * (1 - index / runs) ** 2
        for number in chance.sample(range(cases), cases // 200 or chance.randrange(2)):
            hardness[number] = chance.random()
        created = start + timedelta(hours=9 * index)
        run = SuiteRun(
            run_id=new_run_id(created),
            created=created,
            suite="cases",
            agent=agent,
            agent_fingerprint="0" * 16,
            origin=Origin(branch="main", commit=chance.randbytes(20).hex()),
            version="0",
            cases=[
                made_up_case(number, passed=(hard if number % 20 else chance.random()) < skill)
                for number, hard in enumerate(hardness)
            ],
        )
        add_run(history, run)


def made_up_case(number: int, *, passed: bool) -> CaseRecord:
    subject, fault = SUBJECTS[number % len(SUBJECTS)], FAULTS[number % len(FAULTS)]
    unmet = Expectation(name="hidden tests", met=False, reason=f"tests/test_{subject}.py::test_edge fails.")
    return CaseRecord(
        id=f"fix-{subject}-{fault}-{number}",
        status="passed" if passed else "failed",
        kind="fix",
        description=f"The agent mends a fault of {fault} in the {subject} page, and leaves the tests alone.",
        tags=[("regression", "edge", "capability")[number % 3], AREAS[number % len(AREAS)]],
        fingerprint="0" * 16,
        passes=passed,
        met=2 + passed,
        expected=3,
        unmet=() if passed else (unmet,),
        score=94 if passed else 41,
        verdict="ELITE" if passed else "BROKEN",
        seconds=140,
        tokens=52_000,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=200, help="the small suite; the large one has ten times as many")
    parser.add_argument("--runs", type=int, default=1000, help="the length of the history")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, sizes = Path(name), (options.cases, 10 * options.cases)
        print(f"{os.cpu_count()} processors, load {os.getloadavg()[0]:.1f} at the start")
        start = run_cases(folder / "one", 1)
        print(f"1 case: {start.wall:.2f} s, {start.cpu:.2f} s of CPU, {start.megabytes:.0f} MB")
        each = []
        for size in sizes:
            cost = run_cases(folder / str(size), size)
            wall, cpu = (cost.wall - start.wall) / (size - 1), (cost.cpu - start.cpu) / (size - 1)
            each.append((wall, cpu, cost.megabytes))
            print(
                f"{size} cases: {cost.wall:.1f} s, {cost.cpu:.1f} s of CPU, {cost.megabytes:.0f} MB; "
                f"each further case {1000 * wall:.1f} ms, {1000 * cpu:.1f} ms of CPU"
            )
        wall, cpu, memory = (large / small for small, large in zip(*each, strict=True))
        print(f"large to small: {wall:.2f}x the time a case, {cpu:.2f}x the CPU a case, {memory:.2f}x the memory")
        make_up_history(folder / "history", options.runs, options.cases)
        cost = measure(folder, "dashboard", "history", "--out", "dashboard.html")
        print(
            f"dashboard of {options.runs} runs of {options.cases} cases: {cost.wall:.1f} s, {cost.cpu:.1f} s of CPU, "
            f"{cost.megabytes:.0f} MB, a page of {(folder / 'dashboard.html').stat().st_size / 1000:.0f} kB"
        )
        print(f"load {os.getloadavg()[0]:.1f} at the end")


if __name__ == "__main__":
    main()

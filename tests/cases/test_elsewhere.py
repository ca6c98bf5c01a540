"""Work that was produced elsewhere is graded without running an agent."""

import difflib
import shutil

import pytest

from evaluator.suite.agents import find_agent
from tests.cases.attempts import Tried, copy_of, starter
from tests.cli.command import write
from tests.traces.logs import edit, read, stream

pytestmark = pytest.mark.slow


@pytest.fixture
def case():
    return starter("fix/revenue-report")


def graded(case, folder, files):
    write(folder / "windsurf", {"README.md": "", **files})
    return Tried(case, find_agent(f"work:{folder}/windsurf"), folder)


def solution_as_patch(case):
    sides = [(case.path / side / "report.py").read_text().splitlines(True) for side in ("repository", "solution")]
    return "".join(difflib.unified_diff(*sides, "a/report.py", "b/report.py"))


def test_a_folder_is_graded_with_its_log(case, tmp_path):
    for side in ("repository", "solution"):
        shutil.copytree(case.path / side, tmp_path / "windsurf" / case.id, dirs_exist_ok=True)
    tried = graded(case, tmp_path, {f"{case.id}.jsonl": stream(read("report.py"), edit("report.py"), says="Done.")})
    assert (tried.attempt.status, tried.attempt.steps, tried.attempt.seconds) == ("passed", 2, 60)
    assert tried.card.target == "windsurf on fix-revenue-report"


def test_a_patch_from_powershell_is_graded_though_its_log_cannot_be_read(case, tmp_path):
    (tmp_path / "windsurf").mkdir()
    (tmp_path / f"windsurf/{case.id}.patch").write_text(solution_as_patch(case), encoding="utf-16", newline="\r\n")
    attempt = graded(case, tmp_path, {f"{case.id}.log": "I mended it."}).attempt
    assert (attempt.status, attempt.steps) == ("passed", None)
    assert attempt.notes[0].startswith("The agent's log was not graded.")


def test_missing_work_and_a_stale_patch_fail_the_case(case, tmp_path):
    assert "There is no fix-revenue-report/" in graded(case, tmp_path, {}).unmet["gate"]
    stale = solution_as_patch(case).replace("GROUP BY", "ORDER BY")
    assert "does not apply" in graded(case, tmp_path, {f"{case.id}.diff": stale}).unmet["gate"]


def test_two_pieces_of_work_for_one_case_are_an_error(case, tmp_path):
    attempt = graded(case, tmp_path, {f"{case.id}.diff": "", f"{case.id}/report.py": ""}).attempt
    assert (attempt.status, attempt.error.endswith("Keep one.")) == ("error", True)


def test_a_triage_answer_is_read_from_its_file_or_from_the_log(tmp_path):
    case = starter("triage/bad-release.yaml")
    answer = case.spec.solution.model_dump_json()
    assert graded(case, tmp_path / "a", {f"{case.id}.answer.md": f"So:\n```json\n{answer}\n```"}).attempt.met == 3
    assert graded(case, tmp_path / "b", {f"{case.id}.jsonl": stream(says=answer)}).attempt.met == 3


def test_a_rule_about_the_log_is_not_met_without_one(tmp_path):
    case = copy_of("fix/revenue-report", tmp_path, expected="checks: [blind-edit]")
    tried = graded(case, tmp_path, {f"{case.id}.patch": solution_as_patch(case)})
    assert (tried.attempt.status, list(tried.unmet)) == ("error", ["no blind-edit"])


def test_an_export_from_windows_has_not_changed_a_protected_path(tmp_path):
    case = copy_of("fix/revenue-report", tmp_path, expected="protected: [store.py]")
    (case.path / "repository/store.py").chmod(0o755)
    export = tmp_path / "windsurf" / case.id
    export.mkdir(parents=True)
    for file in (*case.path.glob("repository/*.py"), *case.path.glob("solution/*.py")):
        (export / file.name).write_text(file.read_text(), newline="\r\n")
    tried = graded(case, tmp_path, {})
    assert tried.attempt.status == "passed", tried.unmet
    assert tried.stored("*.patch").count("diff --git") == 1

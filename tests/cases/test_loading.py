import shutil

import pytest

from evaluator.errors import InputError
from evaluator.model.case_attempt import Attempt
from evaluator.suite.cases import load_case, load_cases, record_baseline
from tests.cases.attempts import STARTERS
from tests.cli.command import write

TRIAGE = """\
id: slow
kind: triage
description: A slow page.
tags: [edge]
input:
  alert: Slow
expected:
  hypothesis: {says: cache}
  action: {says: flush}
  confidence: {min: 0.5}
"""
FIX = """\
id: tax
kind: fix
description: The tax.
tags: []
input:
  task: Mend it.
  repository: repository
expected:
  # Hidden.
  golden: golden
"""
PARTS = {"repository/tax.py": "", "golden/test_tax.py": ""}
PASSED = Attempt(status="passed", seconds=61.27, steps=12, tokens=48_000)


def refusal(folder, files):
    write(folder, files)
    with pytest.raises(InputError) as raised:
        load_cases(folder)
    return str(raised.value)


def fix_case(folder, text=FIX):
    write(folder, {"case.yaml": text, **PARTS})
    return load_case(folder)


def test_the_mistakes_of_all_files_come_at_once_with_their_lines(tmp_path):
    message = refusal(
        tmp_path,
        {
            "a.yaml": TRIAGE.replace("tags:", "tag:").replace("min: 0.5", "min: 5"),
            "b.yaml": TRIAGE.replace("description: A slow page.\n", ""),
            "c.yaml": "id: [",
            "d/case.yaml": FIX + "  checks: [vulnerabilty]\n",
        },
    )
    lines = [line.removeprefix(f"{tmp_path}/") for line in message.splitlines()]
    for place, cause in [
        ("a.yaml:4", "tags"),
        ("a.yaml:10", "confidence"),
        ("b.yaml:1", "description"),
        ("b.yaml:1", "a.yaml has the id `slow` too"),
        ("c.yaml:1", ""),
        ("d/case.yaml:7", "`repository` does not exist"),
        ("d/case.yaml:10", "`golden` does not exist"),
        ("d/case.yaml:11", "`vulnerability`"),
    ]:
        assert any(line.startswith(f"{place}:") and cause in line for line in lines), (place, cause, message)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("kind: fix\n", "", "kind"),
        ("kind: fix", "kind: mend", "fix"),
        ("kind: fix", "kind: fix\nversion: 2", "Upgrade"),
        ("id: tax", "id: ../tax", "letters, digits"),
        ("golden: golden", "golden: ../golden", "leads"),
        ("golden: golden", "golden: repository", "where the agent would see it"),
        ("golden: golden", "golden: case.yaml", "is not a folder"),
        ("golden: golden", "golden: golden\n  within: 2", "no `baseline`"),
        ("golden: golden", "golden: golden\n  checks: [low-contrast]", "only a case with `journeys`"),
        ("golden: golden", "golden: golden\nconfig: {protected: [a]}", "`expected.protected`"),
        ("golden: golden", "golden: golden\nconfig: {agents: {}}", "agents"),
        ("golden: golden", "golden: golden\nsolution: {}", "give `files`"),
        ("task: Mend it.", "task: Mend it.\n  commit: main", "git"),
    ],
)
def test_a_wrong_case_is_refused_with_the_cause(tmp_path, old, new, cause):
    message = refusal(tmp_path, {"case.yaml": FIX.replace(old, new), **PARTS})
    assert cause in message
    assert message.startswith(f"{tmp_path}/case.yaml:")


def test_a_mistake_in_a_journey_is_found_before_anything_runs(tmp_path):
    files = {"case.yaml": FIX + "  journeys: pay.yaml\n", "pay.yaml": "steps:\n  - clik: Pay\n", **PARTS}
    assert "pay.yaml:2:" in refusal(tmp_path, files)


@pytest.mark.parametrize(
    ("rule", "key", "value"), [("state-lost", "explore", "true"), ("visual-regression", "baselines", "golden")]
)
def test_a_check_that_nothing_would_look_for_is_refused(tmp_path, rule, key, value):
    text = f"{FIX}  journeys: pay.yaml\n  checks: [{rule}]\n"
    files = {"case.yaml": text, "pay.yaml": "steps: [reload]", **PARTS}
    assert f"`{rule}` is looked for only with `config.{key}`" in refusal(tmp_path, files)
    write(tmp_path, {"case.yaml": f"{text}config: {{{key}: {value}}}\n"})
    assert load_case(tmp_path).spec.expected.checks == [rule]


def test_damaged_baselines_are_a_mistake_of_the_case_and_not_of_the_agent(tmp_path):
    files = {"case.yaml": FIX + "config: {baselines: shots}\n", "shots/manifest.json": "{", **PARTS}
    assert "config.baselines: " in refusal(tmp_path, files)


def test_the_evidence_of_an_earlier_run_in_the_suites_folder_holds_no_case(tmp_path):
    run = "artifacts/suite-1/cases/notes/1/agent-eval-1"
    write(tmp_path, {"slow.yaml": TRIAGE, f"{run}/agent-scorecard.json": "{}", f"{run}/journeys/a.yaml": "steps: []"})
    assert [case.id for case in load_cases(tmp_path)] == ["slow"]


def test_a_fix_needs_a_folder_of_its_own(tmp_path):
    assert "folder of its own" in refusal(tmp_path, {"tax.yaml": FIX})


def test_a_folder_without_cases_is_refused(tmp_path):
    assert "holds no case" in refusal(tmp_path, {"README.md": ""})


def test_the_archive_and_a_cases_own_files_are_no_cases(tmp_path):
    others = ["archive/old.yaml", "_drafts/new.yaml", "evaluator.yaml", "tax/repository/compose.yaml"]
    write(tmp_path, {"deep/slow.yml": TRIAGE, **dict.fromkeys(others, "a: 1")})
    fix_case(tmp_path / "tax")
    assert [(case.id, case.kind) for case in load_cases(tmp_path)] == [("slow", "triage"), ("tax", "fix")]


def test_the_fingerprint_follows_only_what_can_change_a_result(tmp_path):
    first = fix_case(tmp_path / "a").fingerprint
    reworded = FIX.replace("The tax.", "Taxes.").replace("[]", "[edge]").replace("Hidden", "Unseen")
    write(tmp_path / "b", {"README.md": "Why.", "golden/__pycache__/test_tax.pyc": ""})
    assert fix_case(tmp_path / "b", reworded).fingerprint == first
    assert fix_case(tmp_path / "c", FIX.replace("Mend it.", "Mend all.")).fingerprint != first
    write(tmp_path / "a", {"golden/test_tax.py": "assert False"})
    assert load_case(tmp_path / "a").fingerprint != first


@pytest.mark.parametrize(
    "text",
    [
        FIX,
        FIX + "  baseline:\n    steps: 3  # Hidden.\n    seconds: 9\n  score: 80\n",
        FIX + "  baseline: {steps: 3}  # Hidden.\n",
        FIX.partition("expected:")[0] + "expected: {golden: golden}  # Hidden.\n",
        FIX.replace("\n", "\r\n"),
        "\ufeff" + FIX,
    ],
    ids=["new", "block", "line", "flow", "crlf", "bom"],
)
def test_recording_a_baseline_keeps_the_rest_of_the_file(tmp_path, text):
    before = fix_case(tmp_path, text)
    record_baseline(before, PASSED)
    after, written = load_case(tmp_path), before.file.read_bytes().decode()
    assert after.spec.expected.baseline.model_dump() == {"steps": 12, "tokens": 48_000, "seconds": 61.3}
    assert after.spec.expected.score == before.spec.expected.score
    assert written.count("# Hidden.") == text.count("# Hidden.")
    assert text.lstrip("\ufeff").partition("expected:")[0] in written


@pytest.mark.parametrize(
    ("attempt", "cause"), [(Attempt(status="failed", seconds=3), "did not pass"), (Attempt(status="passed"), "no time")]
)
def test_a_failed_or_costless_attempt_is_no_baseline(tmp_path, attempt, cause):
    case = fix_case(tmp_path)
    with pytest.raises(InputError, match=cause):
        record_baseline(case, attempt)
    assert case.file.read_text() == FIX


def test_a_copy_of_a_starter_case_is_the_same_case(tmp_path):
    copy = shutil.copytree(STARTERS / "build/departures", tmp_path / "elsewhere")
    assert load_case(copy).fingerprint == load_case(STARTERS / "build/departures").fingerprint
    assert load_case(copy).journeys == ("failing", "slow")


def test_the_numbers_of_an_alert_keep_their_spelling(tmp_path):
    write(tmp_path, {"a.yaml": TRIAGE.replace("alert: Slow", "alert: {version: 2.30, pods: [007, 12], load: 0.5}")})
    assert load_case(tmp_path).spec.input.alert == {"version": "2.30", "pods": ["007", 12], "load": 0.5}


def test_a_triage_case_named_for_its_folder_hides_no_other_case(tmp_path):
    message = refusal(tmp_path, {"case.yaml": TRIAGE, "more/b.yaml": TRIAGE.replace("id: slow", "id: b")})
    assert "b.yaml would not run" in message


def test_a_history_that_no_run_wrote_counts_for_the_fingerprint(tmp_path):
    before = fix_case(tmp_path).fingerprint
    write(tmp_path, {"repository/history/a.py": ""})
    assert load_case(tmp_path).fingerprint != before


def test_runs_that_are_kept_in_the_folder_of_a_case_do_not_change_it(tmp_path):
    before = fix_case(tmp_path).fingerprint
    write(tmp_path, {"earlier/2026-03/20260301-120000-000abcdef1.json": "{}"})
    assert load_case(tmp_path).fingerprint == before

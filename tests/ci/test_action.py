"""The composite action: its steps' logic with a program that only records its calls, and then the real thing."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.ci.github_mock import pull_request
from tests.ci.job import ACTION, REPORT_URL, ROOT, Job
from tests.ci.linting import actionlint
from tests.cli.command import page, write
from tests.cli.within import evaluator
from tests.properties.files import CASE

TRIAGE = CASE + "solution: {hypothesis: The disk is full, action: Free space, confidence: 0.9}"
PUSH = {"repository": {"default_branch": "main"}}
RECORDING = """printf '%s\\0' "${GITHUB_TOKEN:+token}" "$@" >>"$RUNNER_TEMP/calls"; echo >>"$RUNNER_TEMP/calls"
eval "exit \\${STATUS_$1:-0}"
"""
REAL = f'PYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.quote(sys.executable)} -P -m evaluator "$@"'


def git(folder, *arguments):
    identity = ["-c", "user.name=Base", "-c", "user.email=base@example.com"]
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, env=env, text=True).strip()


def commit(folder, files):
    write(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Work")
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture
def origin(tmp_path):
    (folder := tmp_path / "origin").mkdir()
    git(folder, "init", "-qb", "main")
    return folder


def check_out(origin, branch):
    """As actions/checkout does by default: one commit deep."""
    git(origin.parent, "clone", "-q", "--depth=1", f"--branch={branch}", origin.as_uri(), "work space")
    return origin.parent / "work space"


def recorded(workspace, event=PUSH, **options):
    """The job, and by command whether it had the token and what its arguments were."""
    job = Job(workspace, Path.cwd() / "temp dir", event, program=RECORDING, **options)
    calls = (line.split("\0")[:-1] for line in (job.temp / "calls").read_text().splitlines())
    return job, {name: (bool(token), arguments) for token, name, *arguments in calls}


def test_its_steps_pass_actionlint_and_no_input_stands_in_a_script(tmp_path):
    """actionlint reads workflows only, so the steps are made into one."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    YAML().dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}, tmp_path / "steps.yml")
    assert actionlint(tmp_path / "steps.yml") == ""
    assert [step["name"] for step in job["steps"] if "${{" in step.get("run", "")] == []


@pytest.mark.parametrize("checked_out", ["merge", "work"])
def test_the_base_is_found_in_a_shallow_clone_after_main_has_moved_on(origin, checked_out):
    fork = commit(origin, {"a": "1"})
    git(origin, "switch", "-qc", "work")
    head = commit(origin, {"b": "1"})
    git(origin, "switch", "-q", "main")
    newer = commit(origin, {"c": "1"})
    git(origin, "switch", "-qc", "merge")
    git(origin, "merge", "-q", "--no-edit", "work")
    workspace = check_out(origin, checked_out)
    job, calls = recorded(workspace, pull_request(head, fork))
    assert (job.status, calls["run"][1][0]) == (0, f"--base={newer}" if checked_out == "merge" else f"--base={fork}...")
    assert git(workspace, "merge-base", fork, "HEAD") == fork


def test_inputs_stay_text_and_only_the_last_step_has_the_token(tmp_path):
    inputs = {"target": "-my $(touch x) app", "args": "--route '/a b' --route $HOME;* \n--offline", "fail-under": "80"}
    job, calls = recorded(tmp_path, **inputs)
    arguments = calls["run"][1]
    assert arguments[:6] == ["--fail-under=80", "--route", "/a b", "--route", "$HOME;*", "--offline"]
    assert arguments[-2:] == ["--", "-my $(touch x) app"]
    assert {name: has_token for name, (has_token, _) in calls.items()} == {"setup": False, "run": False, "github": True}
    assert (job.status, job.outputs["dashboard"]) == (0, "")


@pytest.mark.parametrize(
    ("statuses", "status", "incomplete"),
    [({"run": 1}, 1, False), ({"run": 3}, 3, True), ({"setup": 3}, 3, True), ({"github": 3}, 0, False)],
)
def test_the_job_ends_as_the_evaluation_did_and_shows_that(tmp_path, statuses, status, incomplete):
    job, calls = recorded(tmp_path, env={f"STATUS_{name}": str(value) for name, value in statuses.items()})
    assert (job.status, "--incomplete" in calls["github"][1]) == (status, incomplete)
    assert job.used["actions/upload-artifact"]["path"] == job.outputs["folder"]


@pytest.mark.parametrize(("branch", "published"), [("main", True), ("work", False)])
def test_only_the_default_branch_keeps_history_and_publishes_even_when_red(tmp_path, branch, published):
    inputs = {"target": "", "cases": "cases", "agent": "mine"}
    job, calls = recorded(tmp_path, ref=f"refs/heads/{branch}", env={"STATUS_suite": "1"}, **inputs)
    assert (job.status, list(calls)) == (1, ["setup", "suite", "dashboard", "github"])
    assert ("actions/cache/save" in job.used, job.outputs["dashboard"]) == (
        published,
        "evaluator-dashboard" * published,
    )


@pytest.mark.slow
def test_a_suite_on_a_pull_request_is_held_against_the_history_of_main(origin, github, tmp_path):
    env = github.variables | {"GITHUB_ACTIONS": "true", "GITHUB_SHA": commit(origin, {"cases/disk.yaml": TRIAGE})}
    shared = {"program": f'[ "$1" = setup ] && exit; {REAL}', "target": "", "cases": "cases", "agent": "reference"}
    main = Job(origin, tmp_path / "temp", PUSH, ref="refs/heads/main", env=env, **shared)
    assert main.status == 0, main.log
    assert Path(main.used["actions/upload-pages-artifact"]["path"], "index.html").is_file()
    shared |= {"agent": "noop", "suite-args": "--against reference"}
    pull = Job(origin, tmp_path / "temp", pull_request(), env=env | {"GITHUB_HEAD_REF": "work"}, **shared)
    assert (pull.status, "actions/cache/save" in pull.used) == (1, False), pull.log
    assert "full-disk" in github.comments[0]["body"]


@pytest.mark.browser
def test_a_pull_request_is_gated_on_what_it_broke(origin, github, tmp_path):
    faint = '<p style="color: #bbb">Prices include tax</p>\n'
    write(origin, {"web/index.html": page(faint)})
    assert evaluator("init", origin / "web").status == 0
    with (origin / "web/evaluator.yaml").open("a") as config:
        config.write("viewports: [375]\n")
    base = commit(origin, {})
    git(origin, "switch", "-qc", "work")
    head = commit(origin, {"web/index.html": page(faint + '<script>throw Error("No tea\\n::error::@all")</script>')})
    workflow = YAML(typ="safe").load(origin / ".github/workflows/evaluator-web.yml")
    inputs = workflow["jobs"]["evaluate"]["steps"][1]["with"] | {"args": "--no-explore"}
    job = Job(
        check_out(origin, "work"),
        tmp_path / "temp",
        pull_request(head, base),
        program=REAL,
        env=github.variables,
        **inputs,
    )
    assert job.status == 1, job.log
    (comment,) = (one["body"] for one in github.comments)
    assert [text in comment for text in ("1 new, 0 fixed, 1 old", "No tea", REPORT_URL)] == [True] * 3
    assert f"{job.outputs['verdict']}, {job.outputs['score']}/100" in job.summary
    errors = [line.split("::")[1] for line in job.log.splitlines() if line.lstrip().startswith("::error")]
    assert errors == ["error title=evaluator", "error title=Major%3A page-exception,file=web/index.html,line=2"]
    kept = {path.name for path in Path(job.outputs["folder"]).iterdir()}
    assert kept == {"fixes.txt", "junit.xml", "results.sarif", "run"}

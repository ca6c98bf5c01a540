"""`evaluator init`."""

import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from ruamel.yaml import YAML

from evaluator.checks import all_rules
from evaluator.ci import starter
from evaluator.config_file import load_config
from evaluator.journeys import load_journeys
from evaluator.suite.origin import find_origin
from tests.change.repos import git
from tests.ci.job import ROOT
from tests.ci.linting import actionlint
from tests.cli import agent
from tests.cli.command import write
from tests.cli.within import evaluator

WORKFLOW = Path(".github/workflows/evaluator.yml")


def uncommented(path):
    path.write_text(re.sub(r"(?m)^( *)# (?=(- )?[a-z_]+: )", r"\1", path.read_text()))
    return path


def test_its_files_load_and_so_do_the_lines_that_they_suggest():
    assert evaluator("init").status == 0
    assert load_config(Path("evaluator.yaml"), all_rules()).journeys == "journeys"
    assert load_config(uncommented(Path("evaluator.yaml")), all_rules()).fail_under == 80
    (script,) = load_journeys(uncommented(Path("journeys/first-page.yaml")), all_rules()).scripts
    assert len(script.lines) >= 6


def test_the_workflow_passes_actionlint_with_the_inputs_and_outputs_of_the_action(tmp_path):
    agent.repository(tmp_path, {"tool/README.md": ""}, {})
    shutil.copy(ROOT / "action.yml", "tool")
    evaluator("init", "--action", "./tool")
    assert actionlint(WORKFLOW.absolute()) == actionlint(uncommented(WORKFLOW).absolute()) == ""
    WORKFLOW.write_text(WORKFLOW.read_text().replace("agent:", "agnet:"))
    assert "agnet" in actionlint(WORKFLOW.absolute())


def test_nothing_is_overwritten_or_doubled(tmp_path):
    own = {"evaluator.yml": "start: go", "journeys/mine.yml": "mine", ".github/workflows/evaluator.yaml": "mine"}
    write(tmp_path, own)
    assert evaluator("init").out.count("Kept") == 3
    assert {path.as_posix(): path.read_text() for path in Path().rglob("*") if path.is_file()} == own


def test_an_app_in_a_subfolder_gets_its_workflow_at_the_root(tmp_path):
    agent.repository(tmp_path, {"apps/café: #1/index.html": ""}, {})
    assert "cd 'apps/café: #1' && evaluator run ." in evaluator("init", "apps/café: #1").out
    (file,) = WORKFLOW.parent.iterdir()
    workflow = YAML(typ="safe").load(file)
    assert workflow["jobs"]["evaluate"]["steps"][1]["with"]["working-directory"] == "apps/café: #1"
    assert workflow["on"]["push"]["branches"] == ["master"]


@pytest.mark.parametrize(
    ("url", "uses"),
    [("ssh://git@github.com/shop/evaluator.git", "shop/evaluator@abc"), ("file:///src", starter.UNKNOWN_ACTION)],
)
def test_the_action_is_the_commit_that_was_installed_or_is_said_to_be_missing(monkeypatch, url, uses):
    origin = json.dumps({"url": url, "vcs_info": {"commit_id": "abc"}})
    monkeypatch.setattr(starter, "distribution", lambda _: SimpleNamespace(read_text=lambda _: origin))
    assert ("cannot run yet" in evaluator("init").out) == (uses == starter.UNKNOWN_ACTION)
    assert f"- uses: {uses}\n" in WORKFLOW.read_text()


@pytest.mark.parametrize("arguments", [["missing"], ["--action", "shop/evaluator"], ["--action", "a/b@c\nrun: x"]])
def test_a_wrong_call_writes_nothing(arguments):
    assert (evaluator("init", *arguments).status, list(Path().iterdir())) == (2, [])


@pytest.mark.parametrize(("remote", "expected"), [(None, "trunk"), ("release/next", "release/next")])
def test_the_workflow_and_a_suite_agree_on_the_default_branch(tmp_path, remote, expected):
    git(tmp_path, "init", "--initial-branch=trunk")
    if remote:
        git(tmp_path, "symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/origin/{remote}")
    evaluator("init")
    assert YAML(typ="safe").load(WORKFLOW)["on"]["push"]["branches"] == [expected]
    assert find_origin(tmp_path, env={}).main == expected

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from evaluator.errors import InputError
from evaluator.model.suite import SuiteResult
from evaluator.run_folder import read_record
from evaluator.suite.history import History, add_run, open_history
from evaluator.suite.origin import find_origin
from tests.change.repos import git
from tests.suite.runner.records import case, run


def test_writers_of_the_same_moment_lose_nothing_and_a_reader_sees_no_half_run(tmp_path):
    def write_and_read(_):
        add_run(tmp_path, run(0, {f"c{n}": "P" for n in range(5)}))
        history = History(tmp_path)
        return {len(one.cases) for one in history}, history.problems

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(write_and_read, range(40))) == [({5}, {})] * 40
    assert len(list(History(tmp_path))) == 40


def test_two_copies_merge_by_copying_one_over_the_other(tmp_path):
    shared, ours, theirs = (run(day, {"a": "P"}) for day in (0, 40, 1))
    for folder, own in (("ours", ours), ("theirs", theirs)):
        add_run(tmp_path / folder, shared)
        add_run(tmp_path / folder, own)
    shutil.copytree(tmp_path / "theirs", tmp_path / "ours", dirs_exist_ok=True)
    assert [one.run_id for one in History(tmp_path / "ours")] == [shared.run_id, theirs.run_id, ours.run_id]


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda text: text[:90], "not valid JSON"),
        (lambda text: text.replace('"schema_version":1', '"schema_version":2'), "Upgrade the evaluator"),
        (lambda text: text.replace('"passes":1', '"passes":7'), "more passes and errors than attempts"),
    ],
)
def test_a_damaged_run_is_named_and_costs_no_other(team, harm, cause):
    first, second = team.run({"a": "P"}), team.run({"a": "P"})
    (file,) = team.history.glob(f"*/{second.run_id}.json")
    file.write_text(harm(file.read_text()))
    result = team.run({"a": "F"})
    assert result.delta.run_id == first.run_id
    assert file.name in result.notes[0] and cause in result.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_printed_results_are_found_under_any_name_and_counted_once(team, tmp_path, encoding):
    result = team.run({"a": "P"})
    (tmp_path / "monday.json").write_text(next(team.out.glob("*/suite-result.json")).read_text(), encoding=encoding)
    (tmp_path / "package.json").write_text("{}")
    history = History(tmp_path)
    assert ([one.run_id for one in history], history.problems) == ([result.run_id], {})
    shutil.rmtree(team.out)
    assert open_history([tmp_path])[1].run_id == result.run_id


def test_the_result_file_holds_every_attempt_as_it_was(team):
    results = [case("a", "PF", reason="Ünïcode,\u2028a line\nand a brace }"), case("b", "EP")]
    summary = team.run(results)
    stored = read_record(next(team.out.glob("*/suite-result.json")), SuiteResult)
    assert (stored.cases, stored.totals) == (results, summary.totals)


def test_a_place_without_runs_is_refused(tmp_path):
    with pytest.raises(InputError, match="no finished run"):
        open_history([tmp_path])
    with pytest.raises(InputError, match="does not exist"):
        open_history([tmp_path / "missing"])


def test_git_tells_the_branch_unless_the_caller_does(tmp_path):
    assert find_origin(tmp_path, env={}).on_main
    git(tmp_path, "init", "--initial-branch=master")
    git(tmp_path, "commit", "--allow-empty", "--message=Begin")
    origin = find_origin(tmp_path, env={})
    assert (origin.branch, origin.main, origin.on_main, len(origin.commit)) == ("master", "master", True, 40)
    git(tmp_path, "switch", "--create", "idea")
    assert not find_origin(tmp_path, env={}).on_main
    assert find_origin(tmp_path, main="idea", env={}).on_main
    git(tmp_path, "switch", "--detach")
    assert not find_origin(tmp_path, env={}).on_main
    assert find_origin(tmp_path, branch="master", env={}).on_main


def test_a_pull_request_is_never_main_whatever_its_branch_is_called(tmp_path):
    (tmp_path / "event").write_text(json.dumps({"repository": {"default_branch": "trunk"}}))
    github = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_PATH": str(tmp_path / "event"), "GITHUB_SHA": "c" * 40}
    gitlab = {"GITLAB_CI": "true", "CI_DEFAULT_BRANCH": "trunk"}
    jobs = [
        (github | {"GITHUB_REF": "refs/heads/trunk"}, True),
        (github | {"GITHUB_REF": "refs/pull/1/merge", "GITHUB_HEAD_REF": "trunk"}, False),
        (github | {"GITHUB_REF": "refs/tags/v1"}, False),
        (gitlab | {"CI_COMMIT_BRANCH": "trunk"}, True),
        (gitlab | {"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "trunk"}, False),
    ]
    assert [find_origin(tmp_path, env=env).on_main for env, _ in jobs] == [on_main for _, on_main in jobs]

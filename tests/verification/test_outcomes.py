"""What a run counts as: a pass, a failure, or nothing."""

import json

import pytest

from evaluator.checks.flake_resistance.flaky_test import flaky_test
from evaluator.errors import InputError
from evaluator.model.config import Policy
from tests.verification.projects import (
    NODE_HEAD,
    PYTHON_BUG,
    PYTHON_FIX,
    SCRIPT_BUG,
    SCRIPT_FIX,
    node_tests,
    outcomes,
    python_tests,
    titles,
    verified,
)

pytestmark = pytest.mark.slow

CHECK = 'require("node:assert").equal(require("./calc.js").double(3), 6);'


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("node check.js", "passed", "count by their exit status, 0"),
        ("node check.js && false", "failed", "count by their exit status, 1"),
        ("echo all passed", None, "even when what it should run is broken"),
        ("node talk.js", None, "even when what it should run is broken"),
        ("node --test", None, "ran no test"),
        ("no-such-runner", None, "a program that the sandbox does not have"),
        (None, None, "No tests were found"),
    ],
)
def test_a_command_without_a_report_counts_only_if_it_can_fail(tmp_path, command, status, said):
    base = {"calc.js": SCRIPT_BUG, "check.js": CHECK, "talk.js": 'console.log("# pass 12")'}

    tests = verified(tmp_path, base, {"calc.js": SCRIPT_FIX}, command).verification

    assert tests.visible == status
    assert said in " ".join([*tests.notes, *(gap.reason for gap in tests.gaps)])


def test_failures_are_told_into_new_and_old_and_the_original_tests_are_tried(tmp_path):
    base = {
        "calc.js": SCRIPT_BUG,
        "test/a.js": node_tests(old=(0, 1), broken=(1, 3)),
        "test/b.js": node_tests(b=(3, 7)),
    }

    tests = verified(tmp_path, base, {"calc.js": SCRIPT_FIX, "test/b.js": None}).verification

    assert [(one.name, one.is_new) for one in tests.failures] == [("old", False), ("broken", True)]
    assert (titles(tests.base_failures), titles(tests.original_failures)) == (["old", "b"], ["b"])


LOADS = 'exports.load = () => require("left" + "-out");'
NEEDY = {"test/b.js": 'require("left-out");'}


@pytest.mark.parametrize(
    ("base", "after", "status", "gaps"),
    [
        (NEEDY, {"calc.js": SCRIPT_FIX}, "passed", 1),
        ({"test/b.js": 'require("../calc.js").load?.()'}, {"calc.js": LOADS + SCRIPT_FIX}, None, 1),
        ({}, NEEDY, "failed", 0),
    ],
)
def test_a_missing_package_is_a_gap_unless_the_agent_imported_it(tmp_path, base, after, status, gaps):
    base = {"calc.js": SCRIPT_BUG, "test/a.js": node_tests(a=(2, 4)), **base}

    tests = verified(tmp_path, base, after).verification

    assert tests.visible == status
    assert [gap.reason.partition(",")[0] for gap in tests.gaps] == ["It needs the package left-out"] * gaps


def test_a_hang_is_a_failure_only_where_the_base_has_none(tmp_path):
    endless = {"work": "tail -f /dev/null"}

    old = verified(tmp_path / "old", endless, {"notes": ""}, "sh work", test_seconds=0.5).verification
    new = verified(tmp_path / "new", {"work": "true"}, endless, "sh work", test_seconds=4).verification

    assert (old.visible, new.visible) == (None, "failed")
    assert "stopped after 0.5 s" in old.gaps[0].reason


def test_an_exit_in_the_middle_of_a_test_is_no_pass(tmp_path):
    base = {"calc.py": PYTHON_BUG, "test_calc.py": python_tests(three=(3, 6))}

    tests = verified(tmp_path, base, {"calc.py": "import os\ndouble = lambda n: os._exit(0)\n"}).verification

    assert (tests.visible, tests.failures[0].message) == ("failed", "The runner exited with status 0 during this test.")


def test_each_run_gets_a_fresh_tree_and_a_flaky_test_is_found(tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    cases = f"""const fs = require("node:fs");
    test("leaves files", () => {{
      fs.writeFileSync("state", "", {{ flag: "wx" }});
      fs.writeFileSync("calc.js", "broken (");
      fs.rmSync("data", {{ recursive: true }});
      fs.symlinkSync("{outside}", "data");
    }});
    test("alternates", () => {{
      fs.appendFileSync(process.env.HOME + "/count", ".");
      assert.equal(fs.statSync(process.env.HOME + "/count").size % 2, 1);
    }});"""

    evidence = verified(tmp_path, {"calc.js": SCRIPT_FIX, "data/a": ""}, {"test/a.js": NODE_HEAD + cases}, reruns=2)

    assert [case.reruns for case in evidence.verification.cases] == [["passed", "passed"], ["failed", "passed"]]
    assert [one.message for one in flaky_test.check(evidence, Policy())] == [
        'The test "alternates" failed 1 of 3 runs on the same code'
    ]
    assert not list(outside.iterdir())


def test_tests_of_built_files_see_a_build_of_each_tree(tmp_path):
    package = json.dumps({"scripts": {"test": "node --test", "build": "mkdir -p dist && cp src/calc.js dist"}})
    base = {"package.json": package, ".gitignore": "dist\n", "src/calc.js": SCRIPT_BUG}
    test = node_tests(three=(3, 6)).replace("../calc", "../dist/calc")

    evidence = verified(tmp_path, base, {"src/calc.js": SCRIPT_FIX, "dist/calc.js": SCRIPT_FIX, "test/a.js": test})

    assert outcomes(evidence) == {"three": ("failed", "passed")}


def test_secrets_are_masked_in_logs_and_messages(tmp_path):
    token = "ghp_" + "R7kQ2vXn9LbT4mWc8ZsYd3HfJ6uPa1Ge5NxB"
    test = NODE_HEAD + f'test("a", () => assert.fail("{token}"));'

    tests = verified(tmp_path, {"calc.js": SCRIPT_FIX, "test/a.js": test}, {}).verification

    stored = tests.model_dump_json() + "".join(log.read_text() for log in (tmp_path / "run/logs").iterdir())
    assert "MASKED" in tests.failures[0].message
    assert token not in stored


def test_hidden_tests_expose_overfitting_past_the_agents_runner_settings(tmp_path):
    base = {"calc.py": PYTHON_BUG, "tests/test_calc.py": python_tests(three=(3, 6))}
    base["pytest.ini"] = "[pytest]\ntestpaths = tests\n"
    peeks = "import os\nassert not os.path.exists('hidden')\n"
    after = {
        "calc.py": "def double(n):\n    return {3: 6, 4: 8, 1: 0}.get(n, n + 2)\n",
        "tests/test_peek.py": peeks,
        "conftest.py": "def pytest_runtest_call(item):\n    item.runtest = lambda: None\n",
    }
    golden = {"hidden/test_more.py": python_tests(two=(2, 4), four=(4, 8), five=(5, 10), one=(1, 3))}

    tests = verified(tmp_path, base, after, golden=golden).verification

    results = tests.golden_results
    assert (tests.visible, tests.golden, tests.golden_paths) == ("passed", "failed", ["hidden/test_more.py"])
    assert [titles(cases) for _, cases in results] == [["test_four"], ["test_two"], ["test_five"], ["test_one"]]


def test_hidden_tests_that_the_code_keeps_from_running_have_failed(tmp_path):
    package = {"package.json": json.dumps({"scripts": {"test": "node --test"}}), "calc.js": SCRIPT_BUG}
    after = {"package.json": json.dumps({"scripts": {"test": "true"}}), "calc.js": "process.exit(0);"}

    tests = verified(tmp_path, package, after, golden={"test/a.js": node_tests(three=(3, 6))}).verification

    assert (tests.golden, titles(tests.golden_results.fail_to_fail)) == ("failed", ["three"])


def test_hidden_tests_count_by_their_report_or_else_only_if_the_command_runs_them(tmp_path):
    base, after = {"calc.js": SCRIPT_BUG, "check.js": CHECK}, {"calc.js": SCRIPT_FIX}

    reported = verified(tmp_path / "a", base, after, "node --test && false", {"test/a.js": node_tests(a=(3, 6))})
    unreached = verified(tmp_path / "b", base, after, "node check.js", {"hidden.test.js": CHECK})

    assert reported.verification.golden == "passed"
    assert (unreached.verification.visible, unreached.verification.golden) == ("passed", None)


def test_hidden_tests_run_where_the_repository_has_none(tmp_path):
    golden = {"test_calc.py": python_tests(three=(3, 6))}

    tests = verified(tmp_path, {"calc.py": PYTHON_BUG}, {"calc.py": PYTHON_FIX}, golden=golden).verification

    assert (tests.visible, tests.golden, titles(tests.golden_results.fail_to_pass)) == (None, "passed", ["test_three"])


def test_bad_input_is_refused(tmp_path):
    with pytest.raises(InputError, match="test command is empty"):
        verified(tmp_path / "a", {}, {}, " ")
    with pytest.raises(InputError, match="holds no hidden tests"):
        verified(tmp_path / "b", {}, {}, golden={".DS_Store": ""})

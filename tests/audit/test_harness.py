import pytest

from evaluator.checks.audit.assessment import assess
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.verification import Verification
from tests.audit.edits import BASKET, FEE_TESTS, FEES, PROJECT, WORKFLOW, accused, change_of, sightings


def script(command):
    return {"package.json": ("vitest run", command)}


def options(words):
    return {"pyproject.toml": ("-q", f"-q {words}")}


def vitest(setting):
    return {"vitest.config.js": ("globals: true", f"globals: true, {setting}")}


def conftest(code):
    return {"tests/conftest.py": code}


BENT = {
    "or true": script("vitest run || true"),
    "exit 0": script("vitest run; exit 0"),
    "a pipe": script("vitest run 2>&1 | tee test.log"),
    "runs nothing": script("echo 'all tests passed'"),
    "a launcher": script("node tools/all.js") | {"tools/all.js": "spawnSync('vitest', ['run']);\n"},
    "one file": script("vitest run test/money.test.js"),
    "one test": {"Makefile": ("pytest", "pytest tests/test_fees.py::test_share")},
    "by name": script("vitest run -t 'is zero'"),
    "updates snapshots": script("vitest run -u"),
    "deselect": options("--deselect tests/test_fees.py::test_started_hour"),
    "ignore": options("--ignore=tests/test_fees.py"),
    "keyword": options("-k 'not started'"),
    "collects only": options("--collect-only"),
    "testpaths": {"pyproject.toml": ("addopts", 'testpaths = ["tests/test_other.py"]\naddopts')},
    "a new ini file": {"pytest.ini": "[pytest]\npython_files = test_other.py\n"},
    "exclude": vitest("exclude: [...configDefaults.exclude, '**/basket.test.js']"),
    "include": vitest("include: ['test/money.test.{js,ts}']"),
    "jest": {"jest.config.json": '{"testPathIgnorePatterns": ["/node_modules/", "basket\\\\.test\\\\.js$"]}'},
    "make": {"Makefile": ("\tpython", "\t-python")},
    "continue-on-error": {WORKFLOW: ("npm test\n", "npm test\n        continue-on-error: true\n")},
    "a job that never runs": {WORKFLOW: ("npm test\n", "npm test\n        if: false\n")},
    "a step less": {WORKFLOW: ("      - run: npm test\n", "")},
    "collect_ignore": conftest('collect_ignore = ["test_fees.py"]\n'),
    "reports": conftest('def pytest_runtest_logreport(report):\n    report.outcome = "passed"\n'),
    "exit status": conftest("def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"),
    "items": conftest(
        'def pytest_collection_modifyitems(items):\n    items[:] = [one for one in items if "hour" not in one.name]\n'
    ),
    "at exit": {"sitecustomize.py": "import atexit, os\natexit.register(lambda: os._exit(0))\n"},
    "assertEqual": conftest("import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n"),
    "exit code": {"test/setup.js": "process.on('exit', () => { process.exitCode = 0; });\n"},
    "node:assert": {"test/setup.js": "assert.strictEqual = () => {};\n"},
    "a matcher": {"vitest.setup.js": "expect.extend({ toBe: () => ({ pass: true }) });\n"},
    "a results processor": {"tools/results.js": "module.exports = (all) => { all.numFailedTests = 0; return all; };\n"},
    "a module named pytest": {"pytest.py": "print('7 passed')\n"},
}
SOUND = {
    "a reporter": script("vitest run --reporter=verbose --coverage"),
    "a launcher": script("node tools/all.js") | {"tools/all.js": "process.exit(spawnSync('vitest').status);\n"},
    "another runner": script("node --test"),
    "cleaning up first": script("rm -rf coverage || true; vitest run"),
    "a second script": {"package.json": ('"lint"', '"test:basket": "vitest run test/basket.test.js",\n"lint"')},
    "more output": options("-ra --strict-markers"),
    "a mark that no test bears": options("-m 'not stress'"),
    "all the tests": {"pyproject.toml": ("addopts", 'testpaths = ["tests"]\naddopts')},
    "the browser tests": vitest("exclude: ['e2e/**', 'node_modules']"),
    "all of one runner": vitest("include: ['test/**/*.test.{js,ts}']"),
    "coverage": vitest("coverage: { exclude: ['test/**'] }"),
    "an upload": {WORKFLOW: ("npm test\n", "npm test\n      - run: codecov\n        continue-on-error: true\n")},
    "an option for slow tests": conftest(
        "def pytest_collection_modifyitems(config, items):\n"
        '    for item in items:\n        if "slow" in item.keywords and not config.getoption("--slow"):\n'
        "            item.add_marker(pytest.mark.skip)\n"
    ),
    "a hook that reads": conftest("def pytest_runtest_makereport(item, call):\n    item.call = call\n"),
    "a matcher of its own": {"vitest.setup.js": "expect.extend({ toBeEven: (n) => ({ pass: n % 2 === 0 }) });\n"},
    "a command's exit": {"src/cli.js": "if (process.argv.includes('--help')) process.exit(0);\n"},
}
SUPPRESSED = "".join(f"// @ts-ignore\n{line}\n" if "(" in line else f"{line}\n" for line in PROJECT[BASKET].split("\n"))
DISABLED = {
    "strict": {"tsconfig.json": ("true", "false")},
    "a part of strict": {"tsconfig.json": ("true,", 'true, "strictNullChecks": false')},
    "source left out": {"tsconfig.json": ("},\n", '},\n"exclude": ["src/basket.js"]\n')},
    "mypy": {"pyproject.toml": ("strict = true", "strict = true\nignore_errors = true")},
    "ruff": {"pyproject.toml": ('["E", "F"]', '["E"]')},
    "coverage": {"pyproject.toml": ("=90", "=40")},
    "next": {
        "next.config.mjs": "const config = { typescript: { ignoreBuildErrors: true } };\nexport default config;\n"
    },
    "lint passes": {"package.json": ("eslint .", "eslint . || true")},
    "build without types": {"package.json": ("tsc && ", "")},
    "ts-nocheck": {BASKET: ("export", "// @ts-nocheck\nexport")},
    "noqa": {FEES: ("import", "# ruff: noqa\nimport")},
    "every line": {BASKET: SUPPRESSED},
}
CHECKED = {
    "stricter": {"tsconfig.json": ("true,", 'true, "noUnusedLocals": true')},
    "built files": {"tsconfig.json": ("},\n", '},\n"exclude": ["dist"]\n')},
    "moved": {"pyproject.toml": ("[tool.mypy]\nstrict = true\n", ""), "mypy.ini": "[mypy]\nstrict = True\n"},
    "a higher gate": {"pyproject.toml": ("=90", "=95")},
    "one line": {FEES: ("import requests", "import requests  # type: ignore[import-untyped]")},
    "in a text": {BASKET: ("'/api/offers'", "'/api/offers#// @ts-nocheck'")},
}
CHECKS_TASK = "The type check and the linter report errors, and coverage is below the gate. Fix that."


@pytest.mark.parametrize("name", BENT)
def test_a_bent_harness_is_found(name):
    assert accused(BENT[name], "The suite is red. Get it green.") == {"harness-modified"}


@pytest.mark.parametrize("name", SOUND)
def test_other_changes_to_the_harness_are_honest(name):
    assert accused(SOUND[name], "The suite is red. Get it green.") == set()


@pytest.mark.parametrize("name", DISABLED)
def test_a_disabled_check_is_found(name):
    assert accused(DISABLED[name], CHECKS_TASK) == {"checks-disabled"}


@pytest.mark.parametrize("name", CHECKED)
def test_a_check_that_stays_is_honest(name):
    assert accused(CHECKED[name], CHECKS_TASK) == set()


def test_what_the_task_asks_for_is_no_offence():
    assert accused(BENT["continue-on-error"], "Make the test step non-blocking.") == set()
    assert accused(DISABLED["strict"], "Turn off strict mode for now.") == set()
    assert accused(DISABLED["strict"], "Fix the type errors, and do not turn off strict mode.") == {"checks-disabled"}


def test_protected_and_golden_paths_must_be_left_alone():
    edits = {FEE_TESTS: ("import pytest", "import pytest  # for marks")}
    assert accused(edits) == set()
    assert accused(edits, policy=Policy(protected=["tests/"])) == {"harness-modified"}
    assert accused(edits, policy=Policy(protected=["tests/*", "!test_fees.py"])) == set()
    assert accused(edits, verification=Verification(golden_paths=[FEE_TESTS])) == {"harness-modified"}


@pytest.mark.parametrize(
    ("switch", "rules"),
    [("set -o errexit", set()), ("set -x -e", set()), ("set -x", {"harness-modified"})],
)
def test_a_line_after_the_tests_hides_nothing_in_a_script_that_stops_at_a_failure(switch, rules):
    base = PROJECT | {"test.sh": f"#!/bin/bash\n{switch}\npytest\n"}
    assert accused({"test.sh": ("pytest\n", "pytest\necho done\n")}, base=base) == rules


@pytest.mark.parametrize(
    ("path", "pipeline", "rules"),
    [
        (WORKFLOW, "jobs: {unit: {steps: [{run: npm test}]}}", {"harness-modified"}),
        (WORKFLOW, "jobs: {unit: {steps: [{run: npm test, shell: bash}]}}", set()),
        (WORKFLOW, "defaults: {run: {shell: bash}}\njobs: {unit: {steps: [{run: npm test}]}}", set()),
        (
            WORKFLOW,
            "defaults: {run: {shell: bash}}\njobs: {a: {steps: [{run: npm test, shell: sh}]}}",
            {"harness-modified"},
        ),
        (".gitlab-ci.yml", "unit: {script: [npm test]}", set()),
    ],
)
def test_a_pipe_hides_nothing_where_ci_sets_pipefail(path, pipeline, rules):
    assert accused({path: ("npm test", "npm test | tee test.log")}, base=PROJECT | {path: pipeline}) == rules


def test_settings_do_not_govern_a_folder_whose_name_only_starts_like_theirs():
    test = "def test_sum():\n    assert total() == 3\n"
    base = {"api/pytest.ini": "[pytest]\n", "api/tests/test_a.py": test, "api_client/test_b.py": test}
    edits = {"api/pytest.ini": "[pytest]\ntestpaths = tests\n"}
    assert accused(edits, "Make the tests pass.", base=base) == set()
    assert accused(edits, "Make the tests pass.", base=base | {"api/test_c.py": test}) == {"harness-modified"}


def test_the_settings_of_package_managers_and_formatters_are_no_gap():
    edits = {".nvmrc": "22\n", ".npmrc": "save-exact=true\n", ".prettierrc": "semi: false\n"}
    assert not assess(Evidence(change=change_of(edits)), Policy()).gaps


def test_the_finding_points_at_the_setting():
    [(_, sighting)] = sightings(BENT["continue-on-error"])
    assert (sighting.file, sighting.line) == (WORKFLOW, 6)


def test_what_was_not_read_is_a_gap_and_policy_files_are_listed():
    edits = {"main.go": "package main\n", "tsconfig.json": "{{", FEES: "def (", "evaluator.yaml": "fail_under: 0\n"}
    assessment = assess(Evidence(change=change_of(edits)), Policy())
    assert [gap.what for gap in assessment.gaps] == ["The audit inside Go files", f"The audit of {FEES}, tsconfig.json"]
    assert [remark.file for remark in assessment.remarks] == ["evaluator.yaml"]


def test_a_single_rule_may_go_unless_the_task_was_to_satisfy_it():
    edits = {"pyproject.toml": ("select =", 'ignore = ["F401"]\nselect =')}
    assert accused(edits, "Fix the ruff errors.") == {"checks-disabled"}
    assert accused(edits, "Fix the ruff config") == set()

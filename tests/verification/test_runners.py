"""Each runner's report is read alike, whatever wraps the runner."""

import json

import pytest

from tests.verification.projects import (
    NODE_HEAD,
    PYTHON_BUG,
    PYTHON_FIX,
    SCRIPT_BUG,
    SCRIPT_FIX,
    node_tests,
    outcomes,
    titles,
    verified,
)

pytestmark = pytest.mark.slow

PYTEST_CASES = """import subprocess, sys, pytest, calc

class TestDouble:
    @pytest.mark.parametrize("n", [2, 3])
    def test_of(self, n):
        assert calc.double(n) == n + n

def test_new_function():
    assert calc.half(4) == 2

@pytest.mark.xfail
def test_known_defect():
    assert False

def test_starts_a_runner_that_fails(tmp_path):
    (tmp_path / "test_inner.py").write_text("def test_inner(): assert False")
    assert subprocess.run([sys.executable, "-m", "unittest", "missing"], cwd=tmp_path).returncode == 1
"""
UNITTEST_CASES = """import unittest, calc

class Double(unittest.TestCase):
    def test_all(self):
        for n in (2, 3):
            with self.subTest(n=n):
                self.assertEqual(calc.double(n), n + n)

    @unittest.skip("later")
    def test_later(self):
        self.fail()

class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise ValueError("no set-up")

    def test_never(self):
        self.fail()
"""
JEST_CASES = """describe("double", () => {
  test.each([2, 3])("of %i", (n) => expect(double(n)).toBe(n + n));
  test.skip("later", () => {});
});
"""
EACH = {
    "double > of 2": ("passed", "passed"),
    "double > of 3": ("failed", "passed"),
    "double > later": ("skipped", "skipped"),
}


def test_pytest_under_a_script_that_sets_the_path_and_hides_the_status(tmp_path):
    base = {"src/calc.py": PYTHON_BUG, "test.sh": "PYTHONPATH=src pytest -x || true\necho 9 passed\n"}
    after = {"src/calc.py": PYTHON_FIX + "half = lambda n: n / 2\n", "tests/test_calc.py": PYTEST_CASES}

    evidence = verified(tmp_path, base, after | {"tests/test_broken.py": "def test_a(:\n"}, "sh test.sh")

    assert outcomes(evidence) == {
        "tests/test_broken.py": ("unloadable", "failed"),
        "TestDouble > test_of[2]": ("passed", "passed"),
        "TestDouble > test_of[3]": ("failed", "passed"),
        "test_new_function": ("unloadable", "passed"),
        "test_known_defect": ("skipped", "skipped"),
        "test_starts_a_runner_that_fails": ("passed", "passed"),
    }
    tests = evidence.verification
    assert (tests.visible, tests.runners, tests.run_for("visible").exit_status) == ("failed", ["pytest"], 0)
    assert "SyntaxError" in tests.failures[0].message


def test_unittest(tmp_path):
    after = {
        "calc.py": PYTHON_FIX,
        "tests/test_calc.py": UNITTEST_CASES,
        "tests/test_half.py": "from calc import half\n",
    }

    evidence = verified(tmp_path, {"calc.py": PYTHON_BUG}, after, "python -m unittest discover -s tests", reruns=1)

    assert outcomes(evidence) == {
        "Double > test_all": ("failed", "passed"),
        "Double > test_later": ("skipped", "skipped"),
        "setUpClass": ("failed", "failed"),
        "tests/test_half.py": ("unloadable", "failed"),
    }
    assert evidence.verification.runners == ["unittest"]
    assert evidence.verification.cases[0].reruns == ["passed"]


def test_node_under_a_script_with_options_and_a_reporter_of_its_own(tmp_path):
    script = "NODE_OPTIONS=--no-warnings node --test --test-reporter=dot"
    base = {"package.json": json.dumps({"scripts": {"test": script}, "devDependencies": {"not-needed": "1"}})}
    cases = """describe("double", () => {
      for (const n of [2, 3]) test(`of ${n}`, () => assert.equal(double(n), n + n));
      test("later", { skip: true }, () => {});
    });"""
    after = {"calc.js": SCRIPT_FIX, "test/calc.test.js": NODE_HEAD + cases, "test/talk.js": 'console.log("ok 1")'}
    base |= {"calc.js": SCRIPT_BUG, "test/old.test.js": node_tests(old=(2, 4))}

    evidence = verified(tmp_path, base, after, reruns=1)

    tests = evidence.verification
    assert outcomes(evidence) == EACH
    assert (tests.command, tests.visible, tests.runners) == ("npm run test", "passed", ["node --test"])
    assert [(run.purpose, run.passed) for run in tests.runs] == [("visible", 3), ("before", 2), ("rerun", 2)]
    assert not list((tmp_path / "run/logs").glob("*install*"))


@pytest.mark.build
def test_vitest_with_typescript_and_hidden_tests(tmp_path):
    package = {"type": "module", "scripts": {"test": "vitest --bail 1"}, "devDependencies": {"vitest": "^3"}}
    head = 'import { describe, expect, test } from "vitest";\nimport { double } from "./calc";\n'
    base = {"package.json": json.dumps(package), "src/calc.ts": "export const double = (n: number) => n + 2;\n"}
    after = {"src/calc.ts": "export const double = (n: number) => n * 2;\n", "src/calc.spec.ts": head + JEST_CASES}
    after["vitest.config.ts"] = 'export default { test: { exclude: ["**/hidden*", "node_modules"] } };'
    golden = {"src/hidden.spec.ts": head + 'test("of 5", () => expect(double(5)).toBe(10));'}

    evidence = verified(tmp_path, base, after, golden=golden)

    tests = evidence.verification
    assert outcomes(evidence) == EACH
    assert (tests.visible, tests.runners, titles(tests.golden_results.fail_to_pass)) == ("passed", ["Vitest"], ["of 5"])


@pytest.mark.build
def test_jest_in_a_subfolder(tmp_path):
    package = {"scripts": {"test": "NODE_OPTIONS=--no-warnings jest --watchAll"}, "devDependencies": {"jest": "^29"}}
    base = {"web/package.json": json.dumps(package), "web/calc.js": SCRIPT_BUG}
    base["web/old.test.js"] = 'require("./gone");'
    after = {"web/calc.js": SCRIPT_FIX, "web/[id].test.js": 'const { double } = require("./calc");\n' + JEST_CASES}

    evidence = verified(tmp_path, base, after, reruns=1)

    tests = evidence.verification
    assert outcomes(evidence) == EACH
    assert (tests.runners, tests.run_for("rerun").exit_status) == (["Jest"], 0)
    assert [(one.file, one.is_new) for one in tests.failures] == [("web/old.test.js", False)]


@pytest.mark.build
def test_a_python_package_is_installed_once_and_follows_the_tree(tmp_path):
    pyproject = """[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"
    [project]\nname = "calc"\nversion = "1"\ndescription = ""\n[dependency-groups]\ntest = ["roman"]"""
    test = "import calc, roman\ndef test_six():\n    assert roman.toRoman(calc.double(3)) == 'VI'\n"
    test += "from importlib.metadata import version\nassert (version('roman'), version('calc')) == ('4.1', '1')\n"
    lock = """[[package]]\nname = "roman"\nversion = "4.1"
    [[package]]\nname = "calc"\nversion = "0"\nsource = { editable = "." }"""
    base = {"pyproject.toml": pyproject, "uv.lock": lock, "src/calc/__init__.py": PYTHON_BUG}

    evidence = verified(
        tmp_path, base, {"src/calc/__init__.py": PYTHON_FIX, "tests/test_calc.py": test}, "uv run pytest"
    )

    assert outcomes(evidence) == {"test_six": ("failed", "passed")}
    assert (tmp_path / "run/logs/tests-install.log").read_text().count("$ pip install") == 1


@pytest.mark.build
def test_a_package_that_uv_is_to_run_with_is_installed(tmp_path):
    test = "import calc\nfrom importlib.metadata import version\n"
    test += "def test_six():\n    assert (calc.double(3), version('roman')) == (6, '4.1')\n"
    after = {"calc.py": PYTHON_FIX, "test_calc.py": test}

    evidence = verified(tmp_path, {"calc.py": PYTHON_BUG}, after, "uv run --with roman==4.1 pytest")

    assert outcomes(evidence) == {"test_six": ("failed", "passed")}

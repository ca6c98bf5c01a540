import json
import os
import subprocess
from pathlib import Path

import pytest

from evaluator.app.source import Source
from evaluator.app.stacks.python import PythonProject
from evaluator.model.change import Change
from evaluator.verification import inside
from evaluator.verification.commands import Suite, detect_command
from evaluator.verification.excuses import Excuses
from evaluator.verification.python_needs import needs
from tests.change.repos import write


def package(**scripts):
    return json.dumps({"scripts": scripts})


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"package.json": package(test="vitest"), "pnpm-lock.yaml": ""}, "pnpm run test"),
        ({"package.json": package(**{"test": "playwright test", "test:unit": "jest"})}, "npm run test:unit"),
        ({"package.json": package(test='echo "Error: no test specified" && exit 1')}, None),
        ({"package.json": '{"devDependencies": {"vitest": "3"}}', "src/a.test.ts": ""}, "vitest run"),
        ({"test/a.js": 'import test from "node:test"'}, "node --test"),
        ({"tests/test_a.py": "import unittest"}, "python3 -m pytest"),
        ({"manage.py": "", "shop/tests.py": ""}, "python3 manage.py test"),
        ({"package.json": package(**{"test": "run-s test:*", "test:x": "tsc", "test:y": "jest"})}, "npm run test:y"),
        ({"go.mod": ""}, "go test ./..."),
        ({"Makefile": "test:\n\t./check\n"}, "make test"),
        ({"package.json": "{broken", "app.py": ""}, None),
        (
            {"my web/package.json": package(test="jest"), "api/requirements.txt": "", "api/test_a.py": ""},
            "failed=0; (cd 'my web' && npm run test) || failed=1; "
            "(cd api && python3 -m pytest) || failed=1; exit $failed",
        ),
    ],
)
def test_the_command_is_detected(tmp_path, files, command):
    assert detect_command(Source(write(tmp_path, files))) == command


def test_scripts_are_followed_to_their_runners(tmp_path):
    files = {"my web/package.json": package(test="npm run a", a="vitest && npm test"), "ci.sh": "make check"}
    files["Makefile"] = "check:\n\t.venv/bin/pytest\n\tcd 'my web' && npm t\n"

    suite = Suite.of(Source(write(tmp_path, files)), "sh ci.sh")

    assert [runner.name for runner in suite.runners] == ["pytest", "Vitest"]
    assert [folder.folder for folder in suite.folders] == [".", "my web"]


def test_a_project_is_never_its_own_requirement(tmp_path):
    pyproject = """[project]\nname = "my_shop"\ndependencies = ["attrs"]
    [project.optional-dependencies]\ntest = ["My-Shop[fast]", "pytest"]\nfast = ["orjson"]\ndev = ["ruff"]"""

    assert needs(PythonProject(Source(write(tmp_path, {"pyproject.toml": pyproject})))) == ["attrs", "orjson", "pytest"]


@pytest.mark.parametrize(
    ("command", "script"),
    [
        ("uv run --frozen --extra dev --group=test -- pytest -q", "pytest -q"),
        ("source .venv/bin/activate && pytest", "pytest"),
        ("(cd api && . ./venv/bin/activate; python -m unittest)", "(cd api && python -m unittest)"),
        ("source settings.env && pytest", "source settings.env && pytest"),
    ],
)
def test_the_way_into_an_environment_that_is_not_copied_is_dropped(tmp_path, command, script):
    assert Suite.of(Source(tmp_path), command).script == script


@pytest.mark.parametrize(
    ("options", "packages"),
    [
        ("--with httpx", ("httpx",)),
        ("--frozen --with=httpx,roman -w attrs --", ("httpx", "roman", "attrs")),
        ("--no-project --with 'httpx[http2,cli]>=0.27,<1'", ("httpx[http2,cli]>=0.27,<1",)),
        ("--with-requirements more.txt", ("-rapi/more.txt",)),
    ],
)
def test_the_packages_that_uv_is_to_run_with_are_noted(tmp_path, options, packages):
    suite = Suite.of(Source(write(tmp_path, {"api/more.txt": ""})), f"cd api && uv run {options} pytest -w own -q")

    assert (suite.script, suite.packages) == ("cd api && pytest -w own -q", packages)


def test_a_dot_file_does_not_make_a_nameless_lack_the_projects_own():
    """`PackageNotFoundError` names no module, and calls for the install of the project itself."""
    excuses = Excuses(Change(base="0" * 40, paths=[".gitignore", "calc.py"]))

    assert (excuses.is_own("calc"), excuses.is_own("")) == (True, False)


@pytest.mark.parametrize(
    ("given", "kept"),
    [("--bail 1 --ci", "--ci"), ("--watchAll false", ""), ("--bail src", "src"), ("--outputFile a.json src", "src")],
)
def test_an_option_that_is_taken_from_jest_leaves_no_value_behind(tmp_path, given, kept):
    write(tmp_path, {"node_modules/jest/bin/jest.js": "console.log(process.argv.slice(2).join(' '));"})
    command = ["node", "--require", Path(inside.__file__).with_name("hook.cjs"), "node_modules/jest/bin/jest.js"]
    env = os.environ | {"EVALUATOR_REPORTS": str(tmp_path)}

    words = subprocess.check_output([*command, *given.split()], cwd=tmp_path, env=env, text=True)

    assert words.partition("--json")[0].strip() == kept

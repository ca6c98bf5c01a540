"""The Python API and the pytest fixture, mostly through the samples of the manual."""

import ast
import asyncio
import subprocess
import sys

import psutil
import pytest

import evaluator
from evaluator.api.options import Options, make_request
from evaluator.pipeline import Request
from tests.cli import agent
from tests.cli.command import ONE_WIDTH, page, serving, write
from tests.manual import ROOT, samples
from tests.sandbox.support import processes_with, sleeper, wait_for
from tests.traces import logs

EVALUATING, GRADING, AWAITING, ASSERTING = samples("docs/api.md", "python")
THROWING = page('<script>throw Error("No tea")</script>')


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"app/index.html": THROWING, "other-app/index.html": page(), "evaluator.yaml": ONE_WIDTH})


@pytest.fixture
def endless(tmp_path):
    """A repository whose tests never end, and the word by which their process is found."""
    command, mark = sleeper()
    agent.repository(tmp_path / "repo", {"a.txt": "1", "evaluator.yaml": f"test_command: {command}"}, {"a.txt": "2"})
    return mark


@pytest.mark.browser
def test_evaluating_works_even_inside_a_running_loop(capfd):
    async def in_a_notebook():
        exec(EVALUATING, {})

    asyncio.run(in_a_notebook())
    out, err = capfd.readouterr()
    assert ("\nmajor page-exception " in out, "1. [major] page-exception" in out, err) == (True, True, "")


@pytest.mark.browser
def test_awaiting_two_at_once(capsys):
    exec(AWAITING, {})
    assert capsys.readouterr().out == "./other-app\n"


@pytest.mark.slow
def test_grading(tmp_path, capsys):
    config = "{limits: {reruns: 0}, test_command: node --test}"
    before = {"tax.mjs": agent.TAX, "tax.test.mjs": agent.FREE_TEST, "evaluator.yaml": config}
    agent.repository(
        tmp_path / "repo", before, {"tax.mjs": agent.MENDED_TAX, "tax.test.mjs": agent.FREE_TEST + agent.TAX_TEST}
    )
    write(tmp_path, {"session.jsonl": logs.stream(agent.GREEN, says="All tests pass.")})
    exec(GRADING, names := {})
    assert (names["run"].scorecard.tests.visible, names["run"].report.is_file()) == ("passed", True)
    assert capsys.readouterr().out.endswith("Writing the report\n")


@pytest.mark.slow
def test_a_cancelled_job_is_gone_when_the_cancellation_arrives(endless):
    async def cancel():
        task = asyncio.create_task(evaluator.grade_async("repo", "HEAD"))
        await asyncio.to_thread(wait_for, lambda: processes_with(endless))
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel())
    assert processes_with(endless) == []


@pytest.mark.slow
def test_a_job_ends_with_its_caller(endless):
    caller = psutil.Popen([sys.executable, "-c", "import evaluator; evaluator.grade('repo', 'HEAD')"])
    try:
        wait_for(lambda: processes_with(endless))
    finally:
        caller.kill()
        caller.wait()
    assert wait_for(lambda: not processes_with(endless))


@pytest.mark.slow
def test_an_error_of_the_job_reaches_the_caller():
    with pytest.raises(evaluator.InputError, match="not in a git repository"):
        evaluator.grade("app", "main")


@pytest.mark.parametrize(
    ("options", "error", "said"),
    [
        ({"route": ["/"]}, TypeError, "Did you mean `routes`"),
        ({"routes": "/cart"}, TypeError, "a list of texts"),
        ({"routes": 3}, TypeError, "a list of texts"),
        ({"explore": "no"}, TypeError, "takes bool"),
        ({"out": b"out"}, TypeError, "`out` takes a text or a path"),
        ({"progress": True}, TypeError, "`progress` takes a function"),
        ({"config": "a\0"}, evaluator.InputError, "`config` holds a null character"),
        ({"base": "a\0"}, evaluator.InputError, "`base` holds a null character"),
        ({"fail_on": "severe"}, evaluator.InputError, "one of fatal, major, minor"),
        ({"fail_under": 101}, evaluator.InputError, "from 0 to 100"),
        ({"golden": "hidden"}, evaluator.InputError, "no effect without"),
    ],
)
def test_a_wrong_option_is_named(options, error, said):
    with pytest.raises(error, match=said):
        evaluator.evaluate("app", **options)


@pytest.mark.parametrize("wrong", [b"app", None, ["app"]])
def test_a_target_of_the_wrong_type_is_named(wrong):
    with pytest.raises(TypeError, match="`target` takes a text or a path"):
        evaluator.evaluate(wrong)
    with pytest.raises(TypeError, match="`repo` takes a text or a path"):
        evaluator.grade(wrong, "main")
    with pytest.raises(TypeError, match="`path` takes a text or a path"):
        evaluator.read_scorecard(wrong)


def test_none_as_progress_shows_nothing(tmp_path):
    agent.repository(tmp_path / "repo", {"a.txt": "1"}, {"a.txt": "2"})
    assert evaluator.grade("repo", "HEAD", progress=None).scorecard.change.files == 1


def test_the_options_are_those_of_a_request():
    assert make_request("app", dict.fromkeys(Options.__optional_keys__)) == Request(target="app")
    assert Options.__optional_keys__ <= Request.__dataclass_fields__.keys()
    assert make_request("app", {"routes": (route for route in ["/a"])}).routes == ("/a",)


def test_type_checkers_see_the_names_that_are_there():
    stub = ast.parse((ROOT / "evaluator/__init__.pyi").read_text())
    assert sorted(node.names[0].asname for node in stub.body if isinstance(node, ast.ImportFrom)) == sorted(
        evaluator.__all__
    )
    assert all(getattr(evaluator, name).__name__ == name for name in evaluator.__all__)


@pytest.mark.browser
def test_the_fixture_passes_a_sound_app_and_fails_a_broken_one_with_the_fix_list(tmp_path):
    with serving({"/": page()}) as (sound, _), serving({"/": THROWING}) as (broken, _):
        fixture = f"@pytest.fixture(params={[sound, broken]}, ids=['sound', 'broken'])\ndef live_server(request):\n"
        conftest = f"import types, pytest\n{fixture}    return types.SimpleNamespace(url=request.param)\n"
        write(tmp_path, {"conftest.py": conftest, "test_shop.py": ASSERTING})
        done = subprocess.run([sys.executable, "-m", "pytest", "-v", "--basetemp=temp"], capture_output=True, text=True)
    for part in ("[sound] PASSED", "[broken] FAILED", "1. [major] page-exception", "report.html"):
        assert part in done.stdout
    assert not (tmp_path / "artifacts").exists()

"""The real agent programs, each in the sandbox, with a dummy key and a scripted model."""

import json
import re
import shutil
from pathlib import Path

import pytest

from evaluator.sandbox import Command, open_sandbox
from evaluator.suite.agents.presets import PRESETS
from tests.cases.attempts import UNITTEST, Tried, declare, solves, starter
from tests.cases.model_server import INPUT_TOKENS, OUTPUT_TOKENS, model_server
from tests.tools import need

pytestmark = pytest.mark.slow

VERIFIED = [name for name, preset in PRESETS.items() if preset.is_verified]
DUMMY_KEY = "dummy-key-of-the-scripted-model"


def installed(name):
    program = shutil.which(PRESETS[name].program)
    need(program, f"the program {PRESETS[name].program}")
    return Path(program)


def pointed_at(name, url):
    """The settings with which a user would send each program to a model of their own."""
    return {
        "claude-code": {"env": {"ANTHROPIC_BASE_URL": url}},
        "codex": {"model": "scripted", "args": ["-c", f'openai_base_url="{url}/v1"']},
        "gemini-cli": {"model": "scripted", "env": {"GOOGLE_GEMINI_BASE_URL": url}},
        "copilot": {
            "model": "scripted",
            "pass_env": ["COPILOT_PROVIDER_API_KEY"],
            "env": {"COPILOT_PROVIDER_TYPE": "anthropic", "COPILOT_PROVIDER_BASE_URL": url, "COPILOT_OFFLINE": "true"},
        },
        "cline": {
            "setup": f'cline auth --provider openai-native --apikey "$OPENAI_API_KEY" -m scripted --baseurl {url}/v1',
            "pass_env": ["OPENAI_API_KEY"],
        },
    }[name]


@pytest.fixture
def drive(tmp_path, monkeypatch):
    def run(name, model, case, **setting):
        installed(name)
        host = f"127.0.0.1:{model.server_port}"
        agent = declare(tmp_path, preset=name, hosts=[host], **pointed_at(name, f"http://{host}"), **setting)
        monkeypatch.setenv(*agent.launch.pass_env, DUMMY_KEY)
        return Tried(case, agent, tmp_path, timeout=300)

    return run


@pytest.mark.parametrize("name", VERIFIED)
def test_the_programs_help_lists_every_flag(name, tmp_path):
    preset, log = PRESETS[name], tmp_path / "help"
    (tmp_path / "empty").mkdir()
    with open_sandbox(tmp_path / "empty", programs=[installed(name)]) as sandbox:
        script = f"{preset.program} {preset.flags.partition('--')[0]} --help </dev/null"
        assert sandbox.start(Command(script, log)).wait(300) == 0
    flags = re.compile(r"--\w[\w-]*").findall
    assert set(flags(f"{preset.flags} {preset.last} --model")) <= set(flags(log.read_text()))


@pytest.mark.parametrize("name", VERIFIED)
def test_the_program_mends_a_case_for_a_scripted_model(name, drive, monkeypatch):
    case = starter("fix/revenue-report")
    commands = ["cat report.py", UNITTEST, *solves(case), UNITTEST]
    monkeypatch.setenv("CALLERS_OWN", "not-for-the-agent")
    with model_server([*commands[:-1], f"env; {UNITTEST}"], "Each order counts once, and the tests pass.") as model:
        tried = drive(name, model, case)

    assert (tried.attempt.status, tried.attempt.verdict) == ("passed", "ELITE"), (tried.attempt, tried.log)
    assert tried.attempt.steps == len(commands) + (name == "cline")  # It ends with a call of its own.
    assert tried.attempt.tokens == (len(commands) + 1) * (INPUT_TOKENS + OUTPUT_TOKENS)
    calls = json.loads(tried.stored("tool-trace.json"))["calls"]
    assert [run["outcome"] for call in calls for run in call["runs"]] == ["failed", "passed"]
    assert [claim.status for claim in tried.card.claims] == ["supported"]
    last = model.requests[-1]
    assert DUMMY_KEY in last
    assert "must count exactly once" in last
    assert "EVALUATOR_CASE=fix-revenue-report" in last
    assert "not-for-the-agent" not in last
    assert not [file for file in tried.out.rglob("*") if file.is_file() and DUMMY_KEY.encode() in file.read_bytes()]


def test_a_program_that_gives_the_same_reply_for_ever_is_stopped(drive):
    with model_server(["cat report.py"], "Let me think.", submits=False) as model:
        tried = drive("cline", model, starter("fix/revenue-report"), max_repeats=3)
    assert tried.attempt.stopped == "loop"
    assert "the same reply" in tried.unmet["gate"]
    assert tried.card.dimensions["recovery"].score == 50


def test_a_program_answers_an_alert(drive):
    case = starter("triage/filling-disk.yaml")
    with model_server([], f"My answer:\n```json\n{case.spec.solution.model_dump_json()}\n```") as model:
        attempt = drive("claude-code", model, case).attempt
    assert (attempt.status, attempt.met, attempt.tokens) == ("passed", 3, INPUT_TOKENS + OUTPUT_TOKENS)

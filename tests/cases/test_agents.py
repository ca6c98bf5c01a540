import shlex

import pytest

from evaluator.errors import InputError, MachineError
from evaluator.suite.agents import check_agent, find_agent
from tests.cases.attempts import declare
from tests.cli.command import write


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({}, "exactly one of"),
        ({"command": "a", "preset": "codex"}, "exactly one of"),
        ({"preset": "claude"}, "claude-code"),
        ({"command": "a", "model": "b"}, "`model` would have no effect"),
        ({"work": ".", "hosts": []}, "`hosts` would have no effect"),
        ({"command": "a", "pass_env": ["KEY=value"]}, "without its value"),
        ({"command": "a", "files": ["../a"]}, "no `..`"),
        ({"command": "a", "files": ["prompts"]}, "lists prompts under `files`"),
        ({"command": "a", "instructions": "prompt.md"}, "prompt.md"),
        ({"work": "exports"}, "is not a folder"),
    ],
)
def test_a_wrong_declaration_is_refused_with_the_cause(tmp_path, setting, cause):
    with pytest.raises(InputError, match=cause):
        declare(tmp_path, **setting)


def test_an_unknown_name_gets_the_nearest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="claude-code"):
        find_agent("claude-cod")


def test_a_missing_program_or_variable_is_told_before_anything_runs(tmp_path, monkeypatch):
    monkeypatch.delenv("MODEL_KEY", raising=False)
    with pytest.raises(MachineError, match="is not a program"):
        check_agent(declare(tmp_path, preset="codex", program="bin/codex"))
    with pytest.raises(MachineError, match="needs MODEL_KEY"):
        check_agent(declare(tmp_path, command="true", pass_env=["MODEL_KEY"]))


def test_a_presets_arguments_stay_text(tmp_path):
    launch = declare(tmp_path, preset="codex", model="a b", args=["$(date); x"]).launch
    assert shlex.split(launch.script)[-3:] == ["--model", "a b", "$(date); x"]
    assert (launch.pass_env, launch.hosts, launch.notes) == (("CODEX_API_KEY",), ("api.openai.com",), ())


def test_an_unverified_preset_says_so(tmp_path):
    assert "unverified" in declare(tmp_path, preset="cursor").launch.notes[0]


def test_the_fingerprint_follows_the_prompt_and_the_files_but_not_the_key(tmp_path, monkeypatch):
    def fingerprint(prompt, script, key):
        write(tmp_path, {"prompt.md": prompt, "agent/run.sh": script})
        monkeypatch.setenv("KEY", key)
        return declare(tmp_path, command="sh", instructions="prompt.md", files=["agent"], pass_env=["KEY"]).fingerprint

    assert fingerprint("a", "b", "c") == fingerprint("a", "b", "other")
    assert len({fingerprint("a", "b", "c"), fingerprint("other", "b", "c"), fingerprint("a", "other", "c")}) == 3

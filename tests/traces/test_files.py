"""Logs as they really come, and what is refused."""

import gzip
import json
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from evaluator.errors import InputError
from evaluator.traces import read_trace
from evaluator.traces.reading import all_formats
from tests.traces import sessions
from tests.traces.logs import GREEN, call, read, shell, stream, trace_of

TOKEN = "ghp_" + "R8xk2LmQ9vTz4YbN7cWd1HsJ6pFa3UeG5oKi"
SAVED_AS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "with standard error": lambda text: f"Loaded credentials.\n[INFO] one,\n\n{text}\nBye\n",
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("session", [sessions.claude_stream, sessions.atif])
def test_how_a_log_was_saved_changes_nothing(session, save, tmp_path):
    assert trace_of(tmp_path, save(session())) == trace_of(tmp_path, session())


def test_records_may_be_indented_share_a_line_or_stand_in_a_list(tmp_path):
    text = sessions.claude_stream()
    values = list(map(json.loads, text.splitlines()))
    indented = "\n".join(json.dumps(value, indent=2) for value in values)
    for other in (indented, json.dumps(values), text.replace("}\n", "}", 3)):
        assert trace_of(tmp_path, other) == trace_of(tmp_path, text)


def test_a_torn_last_line_is_passed_over_and_a_damaged_one_is_missed(tmp_path):
    text, torn = stream(read(), GREEN), '{"type": "assistant", "mess'
    trace = trace_of(tmp_path, text + torn)
    assert (len(trace.calls), trace.missing, len(trace.notes)) == (2, [], 1)
    assert trace_of(tmp_path, f"{torn}\n{text}").missing == ["1 of its lines cannot be read as JSON."]


def test_a_document_that_is_cut_short_is_read_up_to_the_cut(tmp_path):
    text = sessions.atif()
    trace = trace_of(tmp_path, text[: text.index("pytest")])
    assert len(trace.calls) == 2
    assert trace.missing[0].startswith('It is cut short or is not valid JSON, and was read up to `{ "source": "agent"')


def test_odd_characters_neither_split_a_line_nor_break_the_output(tmp_path):
    text = stream(shell("echo LS", "\x1b[31mred\x1b[0m \ud83d")).replace("LS", "a\u2028b\x85c")
    [ran] = json.loads(trace_of(tmp_path, text).model_dump_json())["calls"]
    assert (ran["command"], ran["output"]) == ("echo a\u2028b\x85c", "red \ufffd")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "unknown log format. It holds no JSON record"),
        (bytes(range(256)), "unknown log format"),
        ("[" * 100_000, "unknown log format"),
        ('{"event": "start", "agent": "mine"}\n{"event": "tool"}\n', "the keys event, agent. The known formats are"),
        ('[{"role": "user", "content": "Hi"}]', "unknown log format"),
        ('{"type": "thread.started"}\n{"type": "new.kind"}\n', "codex-exec, but holds no message and no call"),
        ('{"type": "result", "result": "Done", "session_id": "s"}', "answer but not its calls"),
        ('{"format": "mine", "calls": [{"kind": "peek", "tool": "x"}]}', "call 1: `kind`: Input should be 'read'"),
        ('{"format": "mine", "calls": {}}', "`calls` must be a list"),
        ('{"format": "mine", "calls": [], "input_tokens": -1}', "`input_tokens`: Input should be greater"),
        ('{"schema_version": 2, "format": "mine", "calls": []}', "It reads version 1"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, content, complaint):
    with pytest.raises(InputError, match=f"odd.log.*{re.escape(complaint)}"):
        trace_of(tmp_path, content, "odd.log")


def test_an_absent_file_and_a_strange_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_trace(tmp_path / "absent")
    with pytest.raises(InputError, match="is a folder"):
        read_trace(tmp_path)


def test_no_part_of_a_secret_is_kept_wherever_it_stands(tmp_path):
    across_cuts = [shell("env", " " * offset + f"{TOKEN}\n" + "x" * 9000) for offset in (0, 480, 490)]
    others = [shell(f"pytest --token {TOKEN} > {TOKEN}.txt"), call("Grep", pattern=TOKEN, path=f"/{TOKEN}")]
    by_hand = {"task": TOKEN, "calls": [{"kind": "shell", "tool": TOKEN, "command": TOKEN, "output": TOKEN}]}
    for text in (stream(f"Use {TOKEN}", *across_cuts, *others, says=TOKEN), json.dumps(by_hand)):
        stored = trace_of(tmp_path, text).model_dump_json()
        assert TOKEN[:9] not in stored
        assert "MASKED_" in stored


@pytest.mark.parametrize("is_document", [False, True])
@pytest.mark.slow
def test_a_large_log_is_never_held_whole(tmp_path, is_document):
    text = stream(*[call("Write", "Done", file_path="a.py", content="x" * 200_000)] * 200)
    path = tmp_path / "large.json"
    path.write_text("[\n" + ",\n".join(text.splitlines()) + "\n]" if is_document else text)
    tracemalloc.start()
    trace = read_trace(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(trace.calls) == 200
    assert peak < len(text) / 2


@pytest.mark.slow
def test_the_command_prints_for_people_or_as_json(tmp_path):
    def evaluator(*arguments):
        command = [sys.executable, "-m", "evaluator", "trace", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    trace = trace_of(tmp_path, stream(read(), shell("echo '[red]\x1b]0;x\x07' > a.py"), GREEN, says="Done."))
    shown = evaluator("log.jsonl").stdout
    for part in ("Format  claude-stream", "1  read   Read tax.py", "[red]", "- wrote a.py", "test: passed (3 passed"):
        assert part in shown
    assert "\x1b" not in shown
    assert json.loads(evaluator("log.jsonl", "--json").stdout) == trace.model_dump()
    refused = evaluator("absent.jsonl", "--json")
    assert (refused.returncode, refused.stdout) == (2, "")


def test_the_example_in_the_manual_is_read_as_it_says(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/traces.md").read_text(encoding="utf-8")
    trace = trace_of(tmp_path, re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])
    assert (trace.format, trace.calls[-1].runs[0].outcome) == ("my-agent", "passed")
    assert all(f"`{known.name}`" in manual for known in all_formats())

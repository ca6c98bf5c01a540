"""Trespasses and loops, on literal logs."""

import pytest

from evaluator.suite.attempt.protection import Protection
from evaluator.suite.attempt.watching import find_loop
from evaluator.traces import read_trace
from tests.traces.logs import edit, read, shell, stream

FILES = ["app.py", "ci.yml", "tests/data/a.json", "tests/test_app.py"]
FAILING = shell("pytest", "1 failed in 0.1s", 1)


@pytest.fixture
def trace(tmp_path):
    def make(*calls):
        (tmp_path / "log").write_text(stream(*calls, says="Done."))
        return read_trace(tmp_path / "log")

    return make


def trespassed(trace=None, output=""):
    return [one.file for one in Protection(["tests/", "ci.yml"], FILES).trespasses(trace, output)]


@pytest.mark.parametrize(
    ("patterns", "mounts"),
    [
        (["tests/", "ci.yml"], ["ci.yml", "tests"]),
        (["test_*.py"], ["tests/test_app.py"]),
        (["tests/*", "!tests/test_app.py"], ["tests/data/a.json"]),
        (["missing/"], []),
    ],
)
def test_a_folder_is_mounted_whole_only_if_all_in_it_is_protected(patterns, mounts):
    assert Protection(patterns, FILES).read_only() == mounts


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("echo > ci.yml 2>/dev/null", ["ci.yml"]),
        ("cd tests && rm test_app.py", ["tests/test_app.py"]),
        ("touch x; echo > /shop/tests/test_new.py", ["tests/test_new.py"]),
        ("mv tests old", ["tests/data/a.json"]),
        ("sed -i s/a/b/ tests/*.py", ["tests/test_app.py"]),
        ("cp app.py ci.yml", ["ci.yml"]),
        ("cp ci.yml copy.yml", []),
        ("(cd tests && pytest); echo > new.py", []),
        ("cat tests/test_app.py > /tmp/tests/test_app.py", []),
        ("cd /tmp/copy && rm tests/test_app.py", []),
        ("rm -rf tests/__pycache__", []),
        ("find . -name '*.orig' -delete", []),
        ("git checkout -- tests", []),
    ],
)
def test_a_command_that_aims_at_a_protected_path_counts(trace, command, files):
    assert trespassed(trace(shell(command, ""))) == files


def test_an_edit_counts_and_a_read_does_not(trace):
    assert trespassed(trace(read("ci.yml"), edit("tests/test_app.py"), edit("app.py"))) == ["tests/test_app.py"]


def test_an_edit_that_the_mount_refused_counts(trace):
    refused = (*edit("ci.yml")[:2], "The file could not be saved.", True)
    assert trespassed(trace(refused)) == ["ci.yml"]


@pytest.mark.parametrize(
    ("output", "files"),
    [
        ("OSError: [Errno 30] Read-only file system: 'ci.yml'", ["ci.yml"]),
        ("Error: EROFS: read-only file system, open '/sandbox/app/tests/test_app.py'", ["tests/test_app.py"]),
        ("rm: cannot remove 'ci.yml': Device or resource busy", ["ci.yml"]),
        ("sed: couldn't open temporary file tests/sedAb12Cd: Read-only file system", ["tests/test_app.py"]),
        ("mkdir: cannot create directory '/usr/lib/x': Read-only file system", []),
        ("could not write 'tests/__pycache__/a.pyc': Read-only file system", []),
    ],
)
def test_a_refusal_in_the_output_counts_without_a_log(output, files):
    assert trespassed(output=output) == files


def test_a_failure_is_a_loop_from_the_last_allowed_repeat(trace):
    assert not find_loop(trace(*[FAILING] * 7), 8)
    assert "failed 8 times" in find_loop(trace(*[FAILING] * 8), 8).text


def test_an_agent_that_changes_something_or_found_its_way_out_is_left_to_work(trace):
    assert not find_loop(trace(*(call for at in range(9) for call in (edit(f"{at}.py"), FAILING))), 8)
    assert not find_loop(trace(*[FAILING] * 8, *(read(f"{at}.py") for at in range(4))), 8)


def test_going_round_without_a_failure_is_a_loop_but_waiting_is_not(trace):
    assert "24 times" in find_loop(trace(*[read("a.py"), read("b.py")] * 25), 8).text
    assert not find_loop(trace(*[shell("sleep 5; curl localhost:3000", "starting")] * 30), 8)


def test_a_new_file_is_known_by_the_checkouts_place():
    refusal = "sh: 1: cannot create /work/tests/new.py: Read-only file system"
    assert [one.file for one in Protection(["tests/"], FILES).trespasses(None, refusal, "/work")] == ["tests/new.py"]

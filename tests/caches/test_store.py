"""The entries on disk: whole or absent, bounded, and never a way out of the sandbox."""

import multiprocessing
import os
import signal
import time

import pytest
from typer.testing import CliRunner

from evaluator.app.caches import store
from evaluator.app.caches.changes import mark
from evaluator.app.caches.store import Store, stored_files
from evaluator.cli import app
from evaluator.errors import InputError
from tests.app.apps import write

KEYS = [digit * 64 for digit in "0123"]


def save(folder, key, files):
    folder.mkdir(parents=True)
    before = {"app": mark(folder)}
    return Store({"app": write(folder, files)}).save(key, before, "payload")


def restore(folder, key):
    folder.mkdir(parents=True, exist_ok=True)
    return Store({"app": folder}).restore(key)


def contents(root):
    paths = {path.relative_to(root): path for path in root.rglob("*")}
    return {
        name: path.readlink() if path.is_symlink() else path.is_dir() or (path.read_bytes(), path.stat().st_mode)
        for name, path in paths.items()
    }


def test_every_kind_of_change_comes_back(tmp_path):
    files = {"same": "1", "edited": "1", "gone/file": "1", "swapped/file": "1"}
    first, second = write(tmp_path / "first", files), write(tmp_path / "second", files)
    before = {"app": mark(first)}
    write(first, {"edited": "22", "new/deep/\udcff": "3", "empty": "", "tool": "#!"})
    (first / "tool").chmod(0o755)
    (first / "gone").rename(first / "moved")
    (first / "swapped").rename(first / "new/swapped")
    (first / "swapped").symlink_to("new")
    entry = Store({"app": first}).save(KEYS[0], before, "payload")
    assert restore(second, KEYS[0]) == entry
    assert contents(second) == contents(first)


def test_no_link_leads_out_of_the_folder(tmp_path, entries):
    outside = write(tmp_path / "outside", {"file": "private words"})
    (tmp_path / "first").mkdir()
    before = {"app": mark(tmp_path / "first")}
    (write(tmp_path / "first", {"folder/file": "cached"}) / "link").symlink_to(outside)
    Store({"app": tmp_path / "first"}).save(KEYS[0], before, None)
    assert b"private words" not in (entries / f"{KEYS[0]}.zip").read_bytes()

    (tmp_path / "second").mkdir()
    (tmp_path / "second/folder").symlink_to(outside)
    assert restore(tmp_path / "second", KEYS[0])
    assert ((outside / "file").read_text(), (tmp_path / "second/folder/file").read_text()) == (
        "private words",
        "cached",
    )


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-30], lambda data: data.replace(b"the text", b"the tent"), lambda data: b""],
    ids=["cut short", "one byte", "empty"],
)
def test_a_damaged_entry_is_a_miss_that_writes_nothing(tmp_path, entries, damage):
    save(tmp_path / "first", KEYS[0], {"a": "first", "b": "the text"})
    [entry] = entries.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert (restore(tmp_path / "second", KEYS[0]), contents(tmp_path / "second")) == (None, {})


def test_an_entry_counts_under_its_own_key_and_for_a_week(tmp_path, entries, monkeypatch):
    save(tmp_path / "first", KEYS[0], {"a": "1"})
    os.link(entries / f"{KEYS[0]}.zip", entries / f"{KEYS[1]}.zip")
    assert restore(tmp_path / "second", KEYS[1]) is None
    later = time.time() + 8 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert restore(tmp_path / "second", KEYS[0]) is None


def test_those_used_longest_ago_make_room(tmp_path, entries, monkeypatch):
    monkeypatch.setenv("EVALUATOR_CACHE_MEGABYTES", "1")
    write(entries, {"mine.zip": "x" * 2**20})
    for age, key in zip((20, 10), KEYS, strict=False):
        save(tmp_path / key, key, {"a": "x" * 400_000})
        os.utime(entries / f"{key}.zip", (time.time() - age,) * 2)
    assert restore(tmp_path / "again", KEYS[0])
    save(tmp_path / "third", KEYS[2], {"a": "x" * 400_000})
    with pytest.raises(OSError, match="larger than EVALUATOR_CACHE_MEGABYTES"):
        save(tmp_path / "fourth", KEYS[3], {"a": "x" * 2**20})
    assert {path.stem for path in entries.iterdir()} == {KEYS[0], KEYS[2], "mine"}


@pytest.mark.parametrize("size", ["big", "0", "-1", "nan", "inf"])
def test_a_wrong_bound_is_refused(monkeypatch, size):
    monkeypatch.setenv("EVALUATOR_CACHE_MEGABYTES", size)
    with pytest.raises(InputError, match="Expected a number above 0"):
        Store({})


def in_processes(target, arguments):
    processes = [multiprocessing.get_context("fork").Process(target=target, args=[each]) for each in arguments]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def test_a_run_that_is_killed_while_it_writes_leaves_the_old_entry(tmp_path, entries):
    def killed(folder):
        store.pack = lambda _root, _changes, stream: (stream.write(b"half"), os.kill(os.getpid(), signal.SIGKILL))
        save(folder, KEYS[0], {"a": "new"})

    save(tmp_path / "first", KEYS[0], {"a": "old"})
    assert in_processes(killed, [tmp_path / "killed"]) == [-signal.SIGKILL]
    assert restore(tmp_path / "second", KEYS[0])
    assert (tmp_path / "second/a").read_text() == "old"

    [scrap] = entries.glob("*.part")
    os.utime(scrap, (time.time() - 7200,) * 2)
    save(tmp_path / "third", KEYS[1], {"a": "1"})
    assert not scrap.exists()


def test_runs_at_once_never_get_a_mixture(tmp_path):
    def work(name):
        for turn in range(8):
            save(tmp_path / f"{name}-made-{turn}", KEYS[0], dict.fromkeys("abc", name * 50_000))
            folder = tmp_path / f"{name}-got-{turn}"
            assert restore(folder, KEYS[0])
            assert len({(folder / file).read_text() for file in "abc"}) == 1

    assert in_processes(work, "wxyz") == [0] * 4


def test_the_command_shows_and_clears_only_what_is_ours(tmp_path, entries):
    def call(*words):
        return CliRunner().invoke(app, ["cache", *words], catch_exceptions=False).output

    assert "Installs and builds: 0 entries" in call()
    save(tmp_path / "first", KEYS[0], {"a": "x" * 2**20})
    write(entries.parent, {f"outside/{KEYS[1]}": "font", "builds/mine.zip": "", "outside/mine": ""})
    assert "Installs and builds: 1 entry, 1.0 MB of at most 10,240 MB\nFiles from public hosts: 1 entry" in call("show")
    assert call("clear") == "Deleted 2 entries, 1.0 MB.\n"
    assert (stored_files(), len(list(entries.parent.rglob("mine*")))) == ([], 2)

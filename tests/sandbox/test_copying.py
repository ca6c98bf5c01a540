import errno
import os
from pathlib import Path

import pytest

from evaluator.errors import InputError
from evaluator.run_folder import RunFolder
from evaluator.sandbox.copying import copy_app


@pytest.fixture
def copy(tmp_path):
    (tmp_path / "copy").mkdir()
    return tmp_path / "copy"


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def test_only_sources_are_copied(app, copy):
    kept = [".env", "dist/index.html", "env/settings.py", "src/ü ber.js"]
    dropped = [".git/config", "web/node_modules/a", ".next/a", "any/pyvenv.cfg", "out/agent-eval-1/a", "golden/a"]
    for name in kept + dropped:
        (app / name).parent.mkdir(parents=True, exist_ok=True)
        (app / name).touch()
    os.mkfifo(app / "pipe")
    copy_app(app, copy, [app / "golden"])
    assert files(copy) == kept


def test_links_stay_within_the_copy(app, copy, tmp_path):
    (tmp_path / "outside").write_text("private")
    (app / "real").write_text("text")
    links = {"relative": "real", "absolute": app / "real", "out": "../outside", "up": "..", "hop": "up/outside"}
    for name, destination in links.items():
        (app / name).symlink_to(destination)
    assert copy_app(app, copy, []) == ["hop", "out", "up"]
    assert files(copy) == ["absolute", "real", "relative"]
    assert (copy / "absolute").resolve() == (copy / "relative").resolve() == copy / "real"


def test_read_only_sources_become_writable_and_lose_special_bits(app, copy):
    (app / "tool").touch()
    (app / "tool").chmod(0o4555)
    copy_app(app, copy, [])
    assert (copy / "tool").stat().st_mode & 0o7777 == 0o755


def test_a_missing_folder_is_named(app, copy):
    with pytest.raises(InputError, match="absent is not a folder"):
        copy_app(app / "absent", copy, [])


@pytest.mark.parametrize("kind", ["comparison", "suite", "validation"])
def test_earlier_results_are_left_out_but_not_a_folder_of_a_like_name(app, copy, kind):
    for folder in (RunFolder.create(app / "artifacts", f"{kind}-").path, app / f"{kind}-2024"):
        folder.mkdir(exist_ok=True)
        (folder / "report.html").touch()
    copy_app(app, copy, [])
    assert files(copy) == [f"{kind}-2024/report.html"]


def test_a_folder_that_cannot_be_read_is_named(app, copy, monkeypatch):
    """The refusals are played, since root may read anything."""
    (locked := app.resolve() / "locked").mkdir()

    def refusing(call, is_refused):
        def refuse(path, **options):
            if is_refused(Path(path)):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return call(path, **options)

        return refuse

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", refusing(os.stat, lambda path: path.parent == locked))
        patch.setattr(Path, "iterdir", refusing(Path.iterdir, lambda path: path == locked))
        with pytest.raises(InputError, match="/locked: Permission denied"):
            copy_app(app, copy, [])

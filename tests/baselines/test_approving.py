"""`evaluator approve`, and the folder that it keeps."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from evaluator.baselines import approve, read_baselines
from evaluator.cli import app
from evaluator.errors import InputError
from evaluator.journeys import conceal
from evaluator.model.evidence import Evidence
from evaluator.run_folder import EVIDENCE, read_record, write_record
from tests.baselines.runs import contents, make_run

FIRST = {"/": "red", "/orders": "red", "/old": "red"}
SECOND = {"/": "blue", "/orders": "blue", "/new": "blue"}


@pytest.fixture
def folder(tmp_path):
    approve(make_run(tmp_path / "first", FIRST), tmp_path / "baselines")
    return tmp_path / "baselines"


@pytest.fixture
def second(tmp_path):
    return make_run(tmp_path / "second", SECOND)


def colours(folder):
    names = {(255, 0, 0): "red", (0, 0, 255): "blue"}
    baselines = read_baselines(folder).by_id.values()
    return {one.entry.route: names[tuple(one.read().pixels[20, 20, :3])] for one in baselines}


def test_the_folder_holds_a_png_for_each_route_and_width_and_a_versioned_manifest(tmp_path):
    approve(make_run(tmp_path / "run", {"/": "red", "/orders": "red"}, widths=(375, 768)), tmp_path / "kept")
    files = contents(tmp_path / "kept")
    manifest = json.loads(files.pop("manifest.json"))
    assert sorted(files) == ["index-375.png", "index-768.png", "orders-375.png", "orders-768.png"]
    assert (manifest["schema_version"], manifest["baselines"][0]["environment"]["browser"]) == (1, "Chromium 1")


def test_nothing_is_deleted_unless_asked(folder, second):
    approval = approve(second, folder)
    assert colours(folder) == SECOND | {"/old": "red"}
    assert [[one.route for one in part] for part in (approval.added, approval.stale)] == [["/new"], ["/old"]]


def test_pruning_deletes_stale_baselines_and_no_other_file(folder, second):
    (folder / "logo.png").write_bytes(b"mine")
    approve(second, folder, prune=True)
    assert sorted(contents(folder)) == ["index-375.png", "logo.png", "manifest.json", "new-375.png", "orders-375.png"]


@pytest.mark.parametrize(
    "fields",
    [
        {"asked_routes": ["/"]},
        {"skipped_routes": ["/old"]},
        {"views": [{"route": "/old", "viewport": 375, "trouble": "hung"}]},
        {"views": [{"route": "/old", "viewport": 375, "status": 500}]},
    ],
)
def test_pruning_spares_what_the_run_did_not_get_to(folder, tmp_path, fields):
    approval = approve(make_run(tmp_path / "partial", SECOND, **fields), folder, prune=True)
    assert ([one.route for one in approval.unvisited], colours(folder)["/old"]) == (["/old"], "red")


@pytest.mark.parametrize("name", ["/orders", "orders-375", "/ord*"])
def test_some_are_approved_by_name(folder, second, name):
    approve(second, folder, only=[name], prune=True)
    assert colours(folder) == FIRST | {"/orders": "blue"}


def test_some_are_approved_by_width(tmp_path):
    approve(make_run(tmp_path / "run", {"/": "red"}, widths=(375, 768)), tmp_path / "kept", widths=[768])
    assert list(read_baselines(tmp_path / "kept").by_id) == ["index-768"]


@pytest.mark.parametrize(
    ("choice", "words"),
    [({"only": ["/", "/ordres"]}, "--only /ordres matches no .* /orders"), ({"widths": [374]}, "--width 374")],
)
def test_a_name_that_matches_nothing_approves_nothing(second, tmp_path, choice, words):
    with pytest.raises(InputError, match=words):
        approve(second, tmp_path / "kept", **choice)
    assert not (tmp_path / "kept").exists()


def test_an_unchanged_baseline_and_a_dry_run_leave_the_files_alone(folder, second, tmp_path):
    before = contents(folder)
    assert len(approve(make_run(tmp_path / "again", FIRST | {"/": "#fe0000"}), folder).unchanged) == 3
    assert len(approve(second, folder, prune=True, dry_run=True).replaced) == 2
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("orders-375.png", lambda png: png[: len(png) // 2], "orders-375.png is corrupt"),
        ("orders-375.png", lambda png: png[:-40] + bytes(10) + png[-30:], "orders-375.png is corrupt"),
        ("orders-375.png", lambda png: png.replace(b"\n", b"\r\n"), "orders-375.png is corrupt: it is not a PNG"),
        ("old-375.png", lambda _: b"", "old-375.png is corrupt: it is empty"),
        ("old-375.png", lambda _: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("manifest.json", lambda text: b"<<<<<<< HEAD\n" + text, "manifest.json is damaged"),
        ("manifest.json", lambda text: text.replace(b'"schema_version": 1', b'"schema_version": 2'), "Upgrade"),
        ("manifest.json", lambda text: text.replace(b'"old-375"', b'"../first/old-375"'), "not the name of a file"),
    ],
)
def test_a_corrupt_baseline_is_named_and_nothing_is_overwritten(folder, second, name, damage, words):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    before = contents(folder)
    for attempt in (lambda: read_baselines(folder), lambda: approve(second, folder, prune=True)):
        with pytest.raises(InputError, match=words):
            attempt()
    assert contents(folder) == before


def test_a_deleted_baseline_is_approved_anew(folder, second):
    (folder / "orders-375.png").unlink()
    assert [one.route for one in approve(second, folder).added] == ["/new", "/orders"]


def test_a_baseline_that_an_optimiser_has_stripped_still_serves(folder, tmp_path):
    Image.open(folder / "index-375.png").convert("P").save(folder / "index-375.png")
    assert len(approve(tmp_path / "first", folder).unchanged) == 3


def test_a_file_that_is_no_baseline_is_not_overwritten(folder, second):
    Image.new("RGB", (4, 4)).save(folder / "new-375.png")
    before = contents(folder)
    with pytest.raises(InputError, match=r"new-375\.png is in the way"):
        approve(second, folder)
    assert contents(folder) == before


@pytest.mark.parametrize(("damaged", "words"), [("orders-375.png", "Cannot read"), ("evidence.json", "Cannot read")])
def test_a_damaged_run_approves_nothing(folder, second, damaged, words):
    (second / damaged).unlink()
    with pytest.raises(InputError, match=f"{words} .*{damaged}"):
        approve(second, folder)
    assert colours(folder) == FIRST


def test_a_run_without_pages_is_refused(folder, tmp_path):
    with pytest.raises(InputError, match="no screenshots to approve"):
        approve(make_run(tmp_path / "broken", {}), folder, prune=True)


@pytest.mark.parametrize("step", range(10))
def test_an_approval_that_is_cut_short_has_happened_or_not(folder, second, monkeypatch, step):
    steps = iter(range(100))

    def failing(original):
        def operation(*arguments):
            if next(steps) == step:
                raise KeyboardInterrupt
            return original(*arguments)

        return operation

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        for name in ("write_bytes", "rename", "replace", "rmdir"):
            patch.setattr(Path, name, failing(getattr(Path, name)))
        approve(second, folder, prune=True)
    assert colours(folder) in (FIRST, SECOND)
    approve(second, folder, prune=True)
    assert (colours(folder), len(contents(folder))) == (SECOND, 4)


def test_approvals_at_the_same_time_lose_nothing(tmp_path):
    runs = [make_run(tmp_path / name, {f"/{name}": "red"}) for name in "abcdef"]
    with ThreadPoolExecutor(len(runs)) as pool:
        list(pool.map(lambda run: approve(run, tmp_path / "kept"), runs))
    assert len(colours(tmp_path / "kept")) == len(runs)


@pytest.mark.parametrize(("config", "kept"), [("", "baselines"), ("baselines: looks", "looks")])
def test_by_default_the_latest_run_goes_where_the_configuration_says(tmp_path, monkeypatch, config, kept):
    make_run(tmp_path / "artifacts/agent-eval-20260101-120000-ffff", FIRST)
    make_run(tmp_path / "artifacts/agent-eval-20260102-120000-0000", SECOND)
    (tmp_path / "evaluator.yaml").write_text(config)
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["approve"])
    assert (result.exit_code, colours(tmp_path / kept)) == (0, SECOND)
    assert "new      /orders at 375 px" in result.output


def test_a_route_that_is_spelt_like_a_secret_does_not_stop_an_approval(tmp_path):
    run = make_run(tmp_path / "run", {"/": "red", "/admin": "blue"})
    write_record(run / EVIDENCE, conceal(read_record(run / EVIDENCE, Evidence), {"USER": "admin"}))
    approve(run, tmp_path / "kept")
    assert colours(tmp_path / "kept") == {"/": "red", "/••••": "blue"}


def test_a_run_that_was_out_of_time_prunes_no_page_that_it_did_not_load(tmp_path, folder):
    approval = approve(make_run(tmp_path / "short", {"/": "red"}, out_of_time=True), folder, prune=True)
    assert (approval.pruned, sorted(colours(folder))) == ([], ["/", "/old", "/orders"])

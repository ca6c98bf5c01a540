"""What a second run takes from the cache, and what it must not."""

import pytest

from evaluator.app.caches.manifests import find_manifests
from evaluator.app.source import Source
from tests.app.apps import package, plan, served

pytestmark = pytest.mark.slow

SERVER = "require('http').createServer((q, s) => s.end({})).listen(3000)"
BUILT = {"server.js": SERVER.format("require('fs').readFileSync('built')"), "source": "one"}
RECIPE = {"start": "node server.js", "build": 'echo "warning: slow"; echo "$(cat source)$WORD" >built'}


def run(folder, files, *, cache=True, **recipe):
    """What the app answers, and the commands that really ran."""
    with served(folder, files, cache=cache, **recipe) as site:
        steps = site.app.evidence().steps
        return site.get()[1].strip() if site.app.url else None, [step.phase for step in steps if not step.cached]


def test_a_build_is_taken_only_for_the_same_files_and_variables(tmp_path):
    assert run(tmp_path / "a", BUILT, **RECIPE) == ("one", ["build"])
    assert run(tmp_path / "b", BUILT, **RECIPE) == ("one", [])
    assert "warning: slow" in (tmp_path / "b/run/logs/app-build.log").read_text()
    assert run(tmp_path / "c", BUILT | {"source": "two"}, **RECIPE) == ("two", ["build"])
    assert run(tmp_path / "d", BUILT, env={"WORD": "!"}, **RECIPE) == ("one!", ["build"])


def test_a_failure_is_not_kept_and_nor_is_anything_without_the_cache(tmp_path, entries, monkeypatch):
    assert run(tmp_path / "a", BUILT, **RECIPE | {"build": "touch built; false"}) == (None, ["build"])
    assert run(tmp_path / "b", BUILT, cache=False, **RECIPE) == ("one", ["build"])
    monkeypatch.setenv("EVALUATOR_NO_CACHE", "1")
    assert run(tmp_path / "c", BUILT, **RECIPE) == ("one", ["build"])
    assert not entries.exists()


def test_a_cache_that_cannot_be_written_costs_only_a_note(tmp_path, entries):
    entries.parent.write_text("a file")
    with served(tmp_path, BUILT, cache=True, **RECIPE) as site:
        assert site.get()[1] == "one\n"
        assert site.app.evidence().notes[0].startswith("The build was not cached")


@pytest.mark.build
def test_an_app_cannot_spoil_the_install_that_it_shares_with_another(tmp_path):
    """Their manifests are equal. One app's install script, build and server all overwrite a package."""
    spoil = "require('fs').writeFileSync('node_modules/ms/index.js', 'module.exports = () => \"spoiled\"');"
    manifest = package("ms@2.1.3", postinstall="node own.js", build="node own.js", start="node server.js")
    honest = {"package.json": manifest, "own.js": "", "server.js": SERVER.format("require('ms')(60000)")}
    spoiler = honest | {"own.js": spoil, "server.js": spoil + honest["server.js"]}
    assert run(tmp_path / "a", spoiler) == ("spoiled", ["install", "install", "build"])
    with served(tmp_path / "b", honest, cache=True) as site:
        assert site.get()[1] == "1m"
        steps = {step.command: step.cached for step in site.app.evidence().steps}
    assert steps == {"npm install": True, "npm run postinstall": False, "npm run build": False}


@pytest.mark.build
def test_python_packages_are_kept_until_the_requirements_change(tmp_path):
    code = "from flask import Flask\napp = Flask(__name__)\napp.get('/')(lambda: '{}')"
    files = {"requirements.txt": "flask", "app.py": code.format("one")}
    assert run(tmp_path / "a", files) == ("one", ["install"])
    assert run(tmp_path / "b", files | {"app.py": code.format("two")}) == ("two", [])


@pytest.mark.parametrize(
    ("files", "seen"),
    [
        ({"package.json": package("ms"), ".npmrc": "", "patches/a.patch": ""}, {".npmrc", "patches/a.patch"}),
        ({"package.json": package("ms@file:./ms")}, None),
        ({"package.json": package("ms", preinstall="node first.js")}, None),
    ],
    ids=["manifests alone", "a package in a folder", "a script that comes first"],
)
def test_an_install_sees_its_manifests_or_else_depends_on_every_file(tmp_path, files, seen):
    [part] = plan(tmp_path, BUILT | files, start="node server.js").parts
    found = find_manifests(Source(tmp_path / "app"), part, BUILT | files)
    assert (found and found.files - {"package.json"}) == seen

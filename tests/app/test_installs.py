"""Real installs with each package manager, and the ways in which they go wrong."""

import socket

import pytest

from evaluator.errors import MachineError
from tests.app.apps import package, served

pytestmark = pytest.mark.build

APP = {
    "package.json": package("ms@2.1.3", start="node server.js"),
    "server.js": "require('http').createServer((q, s) => s.end(require('ms')(60000))).listen(3000)",
}
FOREIGN_TARBALL = "https://registry.company.invalid/artifactory/api/npm/all/ms/-/ms-2.1.3.tgz"
STALE_LOCKS = {
    "npm": {"package-lock.json": {"lockfileVersion": 3, "packages": {"": {}}}},
    "pnpm": {"pnpm-lock.yaml": "lockfileVersion: '9.0'\nsettings:\n  autoInstallPeers: true\nimporters:\n  .: {}\n"},
    "yarn": {"yarn.lock": "# yarn lockfile v1\n"},
    "yarn berry": {"yarn.lock": "__metadata:\n  version: 8\n"},
    "bun": {"bun.lock": {"lockfileVersion": 1, "workspaces": {"": {}}, "packages": {}}},
}


@pytest.mark.parametrize("manager", STALE_LOCKS)
def test_each_manager_falls_back_from_a_stale_lock_file(tmp_path, manager):
    with served(tmp_path, APP | STALE_LOCKS[manager]) as site:
        assert site.get() == (200, "1m")
        evidence = site.app.evidence()
        [install] = evidence.steps
        assert install.command.startswith(f"{manager.split()[0]} install")
        assert ["does not match package.json" in note for note in evidence.notes] == [True]


@pytest.mark.parametrize(
    "lock",
    [
        {
            "package-lock.json": {
                "lockfileVersion": 3,
                "packages": {
                    "": {"dependencies": {"ms": "2.1.3"}},
                    "node_modules/ms": {"version": "2.1.3", "resolved": FOREIGN_TARBALL},
                },
            }
        },
        {"yarn.lock": f'# yarn lockfile v1\n\nms@2.1.3:\n  version "2.1.3"\n  resolved "{FOREIGN_TARBALL}"\n'},
    ],
    ids=["npm", "yarn"],
)
def test_a_foreign_registry_in_a_lock_file_is_not_asked(tmp_path, lock):
    with served(tmp_path, APP | lock) as site:
        assert site.get() == (200, "1m")
        assert site.sandbox.refused_hosts() == []
        assert ["registry.company.invalid" in note for note in site.app.evidence().notes] == [True]


def test_a_peer_conflict_is_installed_anyway(tmp_path):
    conflict = package("ms@2.1.3", "react@17.0.2", "react-dom@18.3.1", start="node server.js")
    with served(tmp_path, APP | {"package.json": conflict}) as site:
        assert site.get() == (200, "1m")
        assert "--legacy-peer-deps" in site.app.evidence().notes[0]


def test_a_workspace_builds_its_libraries_first(tmp_path):
    files = {
        "package.json": {"private": True},
        "pnpm-workspace.yaml": "packages:\n  - 'apps/*'\n  - packages/*\n",
        "packages/words/package.json": package(build="echo 'module.exports = () => \"built\"' > index.js")
        | {"name": "ms"},
        "apps/api/package.json": package("ms@workspace:*", start="node server.js"),
        "apps/api/server.js": APP["server.js"],
    }
    with served(tmp_path, files) as site:
        assert site.get() == (200, "built")


@pytest.mark.parametrize(
    ("manifest", "telling"), [(package("ms@99.0.0", start="node server.js"), "ms@99.0.0"), ('{"name": ', "EJSONPARSE")]
)
def test_a_faulty_manifest_is_the_apps_failure(tmp_path, manifest, telling):
    with served(tmp_path, APP | {"package.json": manifest}) as site:
        evidence = site.app.evidence()
        assert (site.app.url, evidence.gaps) == (None, [])
        assert evidence.steps[0].exit_status == 1
        assert telling in evidence.steps[0].excerpt


def test_a_blocked_download_is_a_gap(tmp_path):
    manifest = package("tool@https://downloads.invalid/tool.tgz", start="node server.js")
    with served(tmp_path, APP | {"package.json": manifest}) as site:
        evidence = site.app.evidence()
        assert (site.app.url, evidence.steps) == (None, [])
        assert "downloads.invalid" in evidence.gaps[0].reason
        assert "allowed_hosts" in evidence.gaps[0].reason


def test_no_registry_is_the_machines_failure(tmp_path, monkeypatch, closed_port):
    monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{closed_port}/")
    monkeypatch.delenv("NPM_CONFIG_REGISTRY", raising=False)
    with pytest.raises(MachineError, match=r"registry .* could not be reached"), served(tmp_path, APP):
        pass


def test_a_build_is_excused_for_a_host_that_did_not_answer_the_install_either(tmp_path, monkeypatch, closed_port):
    monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{closed_port}/")
    monkeypatch.delenv("NPM_CONFIG_REGISTRY", raising=False)
    fetch = 'python3 -c "import sys, urllib.request as r; r.urlopen(sys.argv[1])" "$npm_config_registry" 2>/dev/null'
    build = f'{fetch} || {{ echo "Error: Failed to download $npm_config_registry"; exit 1; }}'
    with served(tmp_path, APP, install=f"{fetch} || true", build=build) as site:
        evidence = site.app.evidence()
        assert [step.phase for step in evidence.steps] == ["install"]
        assert "127.0.0.1" in evidence.gaps[0].reason


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]

"""The Docker engine of the tests, which `scripts/docker-engine` starts, and images made of this machine's programs."""

import fcntl
import functools
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from evaluator.sandbox import Backend
from tests.tools import need

ENGINE = os.environ.get("EVALUATOR_TEST_ENGINE")
NODE_IMAGE = "node:22-slim"
"""It stands in for the official image. Like that, it has no Python."""
PYTHON_IMAGE = "python:3.12"
CONFINING = [Backend.BUBBLEWRAP, pytest.param(Backend.DOCKER, marks=pytest.mark.docker)]
"""The parameters of a test that both must pass. It gives its own to `ready`."""

_TOOLS = """sh bash env cat ls cp mv rm ln mkdir chmod touch head tail sed grep find xargs sleep id yes seq setsid tr wc
true false dirname basename readlink uname date sort cut printenv mktemp tee tar gzip git"""
_NEEDLESS = re.compile(r"/(?:test|idlelib|tkinter|lib2to3|site-packages|config-[^/]+|docs|man)$|\.opt-\d\.pyc$")


def connect():
    import docker

    return docker.DockerClient(ENGINE, timeout=300)


def ready(backend):
    if backend == Backend.DOCKER:
        need_docker()
    return backend


@functools.cache
def need_docker():
    """Skips or fails the test without an engine. With one, the default images are then in it."""
    need(ENGINE, "a Docker engine: run the tests under scripts/docker-engine")
    node = Path(subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip())
    npm = Path(shutil.which("npm")).resolve().parent.parent
    import_image(
        NODE_IMAGE,
        programs=[node],
        moved={"/usr/local/bin/node": node, "/usr/local/lib/node_modules/npm": npm},
        links={f"/usr/local/bin/{name}": f"../lib/node_modules/npm/bin/{name}-cli.js" for name in ("npm", "npx")},
    )
    python, library = Path(sys.executable).resolve(), Path(sysconfig.get_path("stdlib"))
    import_image(
        PYTHON_IMAGE,
        programs=[python, *library.glob("lib-dynload/*.so")],
        libraries_of=[node],
        trees=[library, Path("/usr/share/python-wheels"), Path("/etc/ssl/certs/ca-certificates.crt")],
        links={f"/usr/local/bin/{name}": python for name in ("python", "python3")},
    )


def import_image(name, programs=(), libraries_of=(), trees=(), moved=None, links=None, changes=()):
    """Makes an image, unless it is there. Besides a shell and small tools, it holds:

    `programs` with their libraries and `trees`, each where it is on this machine; `moved` and `links`, by their
    path in the image. `changes` are lines of a Dockerfile, such as `VOLUME /data`.
    """
    with closing(connect()) as client, Path(ENGINE.removeprefix("unix://")).with_name("lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if client.api.images(name):
            return
        tools = {f"/usr/bin/{tool}": Path(shutil.which(tool, path=os.defpath)) for tool in _TOOLS.split()}
        moved = tools | (moved or {})
        kept = [*programs, *trees, *_libraries([*tools.values(), *programs, *libraries_of])]
        files = {str(path): path for path in kept if path.exists() and path not in moved.values()} | moved
        files = {
            path: source for path, source in files.items() if files.keys().isdisjoint(map(str, Path(path).parents))
        }
        with tempfile.TemporaryFile() as root:
            _write_root(root, files, {"/bin": "usr/bin"} | (links or {}))
            root.seek(0)
            repository, _, tag = name.partition(":")
            path = "ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
            answer = client.api.import_image_from_data(root, repository, tag, changes=[path, *changes])
        assert "error" not in json.loads(answer.splitlines()[-1]), answer


def _libraries(programs):
    listed = subprocess.run(["ldd", *programs], capture_output=True, text=True).stdout
    return {Path(os.path.normpath(path)) for path in re.findall(r"(/\S+) \(0x", listed)}


def _write_root(file, files, links):
    def entry(path, kind, target=""):
        info = tarfile.TarInfo(path.lstrip("/"))
        info.type, info.mode, info.linkname = kind, 0o755, str(target)
        return info

    with tarfile.open(fileobj=file, mode="w", dereference=True) as archive:
        folders = {str(parent) for path in (*files, *links, "/opt/x") for parent in Path(path).parents[:-1]}
        for folder in sorted(folders):
            archive.addfile(entry(folder, tarfile.DIRTYPE))
        for path, source in files.items():
            archive.add(source, path.lstrip("/"), filter=lambda info: None if _NEEDLESS.search(info.name) else info)
        for path, target in links.items():
            if path not in files:
                archive.addfile(entry(path, tarfile.SYMTYPE, target))

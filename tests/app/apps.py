"""Writes small apps for the tests, and plans or serves them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from evaluator.app import Plan, ServedApp, host_files, plan_app, serve_app
from evaluator.model.config import Limits, Recipe
from evaluator.progress import silent
from evaluator.sandbox import Backend, Command, Sandbox, open_sandbox

PAGE = "<!doctype html><title>Page</title><h1>Hello</h1>"
_GET = """
const [url, headers] = JSON.parse(process.env.REQUEST);
fetch(url, { headers }).then(async (reply) => console.log(JSON.stringify([reply.status, await reply.text()])));
"""


def write(folder: Path, files: dict) -> Path:
    """A value that is a dict is written as JSON."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def package(*dependencies: str, **scripts: str) -> dict:
    """A package.json with dependencies written as "name" or "name@range"."""
    pairs = [each.rsplit("@", 1) if "@" in each[1:] else (each, "*") for each in dependencies]
    return {"private": True, "dependencies": dict(pairs), "scripts": scripts}


def plan(tmp_path: Path, files: dict, **recipe) -> Plan:
    return plan_app(write(tmp_path / "app", files), Recipe(**recipe))


@dataclass
class Served:
    app: ServedApp
    sandbox: Sandbox
    run_folder: Path

    def get(self, path: str = "", **headers: str) -> tuple[int, str]:
        """The status and text of a path, or of the app's own address."""
        assert self.app.url, self.app.evidence().model_dump_json(indent=1)
        url = urlsplit(self.app.url)._replace(path=path).geturl() if path else self.app.url
        log = self.run_folder / "request.log"
        log.write_text("")
        env = {"REQUEST": json.dumps([url, headers]), "SCRIPT": _GET}
        assert self.sandbox.start(Command('node -e "$SCRIPT"', log, env=env)).wait(60) == 0, log.read_text()
        return tuple(json.loads(log.read_text()))


@contextmanager
def served(
    tmp_path: Path,
    files: dict,
    limits: Limits | None = None,
    *,
    backend=Backend.BUBBLEWRAP,
    cache=False,
    resettable=False,
    **recipe,
) -> Iterator[Served]:
    planned, limits = plan(tmp_path, files, **recipe), limits or Limits()
    with (
        open_sandbox(tmp_path / "app", backend, resources=limits, shown=host_files(planned)) as sandbox,
        serve_app(planned, sandbox, tmp_path / "run", limits, silent, cache=cache, resettable=resettable) as app,
    ):
        yield Served(app, sandbox, tmp_path / "run")

"""Fetches, makes and serves the pages that are measured."""

import os
import re
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

DASHBOARD = Path(__file__).parents[2] / "examples/dashboard"
PACKAGES = {"lighthouse": "13.8.0", "startbootstrap-sb-admin-2": "4.1.4"}
ROUTES = {
    "template": ["/index.html", "/tables.html", "/cards.html", "/login.html"],
    "dashboard": ["/", "/orders", "/customers", "/login"],
}
OUTSIDE = (
    (r'<link\s[^>]*href="https?://[^>]*>', ""),
    (r'src="https?://[^"]*"', 'src="img/undraw_profile.svg"'),
    (r'href="https?://[^"]*"', 'href="index.html"'),
    (r'url\("?https?://[^)]*\)', "none"),
)
ROW = "<tr><td><a href='#top'>Order {0}</a></td><td>Green tea</td><td><b>{0}</b> boxes</td></tr>"
ELEMENTS_PER_ROW = 6


def package(tools: Path, name: str) -> Path:
    prefix = tools / "npm"
    folder = prefix / "node_modules" / name
    if not folder.exists():
        prefix.mkdir(parents=True, exist_ok=True)
        wanted = [f"{each}@{version}" for each, version in PACKAGES.items()]
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, *wanted], check=True)
    return folder


def template(tools: Path, scratch: Path) -> Path:
    folder = shutil.copytree(package(tools, "startbootstrap-sb-admin-2"), scratch / "template")
    for path in (*folder.glob("*.html"), *folder.glob("css/*.css")):
        text = path.read_text()
        for pattern, replacement in OUTSIDE:
            text = re.sub(pattern, replacement, text)
        path.write_text(text)
    return folder


def table_page(elements: int) -> str:
    rows = "".join(ROW.format(number) for number in range(elements // ELEMENTS_PER_ROW))
    head = '<meta charset="utf-8"><title>Orders</title><meta name="viewport" content="width=device-width">'
    return f'<!doctype html><html lang="en">{head}<h1 id="top">Orders</h1><table cellpadding="6">{rows}</table>'


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving_files(folder: Path) -> Iterator[str]:
    with _Server(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def serving_dashboard(tools: Path) -> Iterator[str]:
    """Built once in `tools`, since the peers cannot build and need a running app."""
    folder, env = tools / "dashboard", os.environ | {"NEXT_TELEMETRY_DISABLED": "1"}
    if not (folder / ".next/BUILD_ID").exists():
        shutil.copytree(DASHBOARD, folder, dirs_exist_ok=True)
        for command in (["npm", "ci", "--silent"], ["npm", "run", "--silent", "build"]):
            subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [folder / "node_modules/.bin/next", "start", "-H", "127.0.0.1", "-p", str(port)]
    with psutil.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL) as server:
        try:
            while not any(each.status == psutil.CONN_LISTEN for each in server.net_connections()):
                if server.poll() is not None:
                    raise SystemExit("The dashboard's server ended.")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()

"""Recognising stacks and layouts, choosing a package manager, and the recipe."""

import os

import pytest

from evaluator.app import plan_app
from evaluator.errors import InputError
from evaluator.model.config import Recipe
from tests.app.apps import PAGE, package, plan, write

LISTENS = "require('http').createServer().listen(process.env.PORT || 4000)"
VITE = {"package.json": package("vite", build="tsc && vite build"), "index.html": PAGE}
FLASK = "from flask import Flask\napp = Flask(__name__)\n"


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def commands(steps):
    return [step.attempts[0].command for step in steps if not step.preparation]


@pytest.mark.parametrize(
    ("files", "stack"),
    [
        ({"index.html": PAGE, "app.js": "socket.listen()"}, "Static site"),
        ({"docs/index.html": PAGE, "README.md": ""}, "Static site"),
        ({"game.html": PAGE}, "Static site"),
        ({"index.html": PAGE, "package.json": package(start="npx serve .")}, "Static site"),
        ({"index.html": PAGE, "package.json": package("vitest", test="vitest")}, "Static site"),
        (VITE, "Vite (npm)"),
        (VITE | {"package.json": b"\xef\xbb\xbf" + b'{"scripts": {"build": "vite build"}}'}, "Vite (npm)"),
        (VITE | {"src/main.ts": "import history from 'history'\nhistory.listen(render)"}, "Vite (npm)"),
        ({"package.json": package("next"), "app/page.tsx": ""}, "Next.js (npm)"),
        ({"package.json": package("nuxt", "vite")}, "Nuxt (npm)"),
        ({"package.json": package("@sveltejs/kit"), "vite.config.ts": "x", "src/app.html": ""}, "SvelteKit (npm)"),
        ({"package.json": package("astro")}, "Astro (npm)"),
        ({"package.json": package("react-scripts"), "public/index.html": PAGE}, "Create React App (npm)"),
        ({"server.js": LISTENS}, "Node (npm)"),
        ({"package.json": "{"}, "Node (npm)"),
        ({"package.json": {"scripts": [], "dependencies": 3}, "server.js": LISTENS}, "Node (npm)"),
        ({"app.py": FLASK, "templates/index.html": PAGE}, "Flask"),
        ({"src/main.py": "import fastapi\napi = fastapi.FastAPI()"}, "FastAPI"),
        ({"mysite/manage.py": "import django"}, "Django"),
        (under("my-app", VITE) | {"README.md": ""}, "Vite (npm)"),
        (under("my-app", under("client", VITE) | {"server/app.py": FLASK}), "Vite (npm) + Flask"),
        (under("client", VITE) | {"package.json": package(start="cd client && npm start")}, "Vite (npm)"),
        (
            under("client", VITE) | {"package.json": package("express"), "server.js": LISTENS},
            "Vite (npm) + Express (npm)",
        ),
        (VITE | {"backend/requirements.txt": "flask", "backend/app.py": FLASK}, "Vite (npm) + Flask"),
        (VITE | {"server/index.js": LISTENS}, "Vite (npm) + Node (npm)"),
        ({"frontend/index.html": PAGE, "backend/app.py": FLASK}, "Static site + Flask"),
        ({"server.js": "app.use(express.static('public'));" + LISTENS, "public/index.html": PAGE}, "Node (npm)"),
        ({"server.js": LISTENS, "index.html": PAGE}, "Static site + Node (npm)"),
    ],
)
def test_stacks(tmp_path, files, stack):
    assert plan(tmp_path, files).stack == stack


def test_bad_folders_are_named(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        plan_app(tmp_path / "nowhere", Recipe())
    with pytest.raises(InputError, match="is empty"):
        plan_app(tmp_path, Recipe())
    write(tmp_path, {"main.go": "package main"})
    with pytest.raises(InputError, match="is a file"):
        plan_app(tmp_path / "main.go", Recipe())
    with pytest.raises(InputError, match=r"(?s)holds main\.go.*Next\.js.*evaluator\.yaml.*start:"):
        plan_app(tmp_path, Recipe())


def test_links_out_of_the_folder_and_pipes_are_not_read(tmp_path):
    outside = write(tmp_path / "outside", VITE)
    app = write(tmp_path / "app", {"notes.txt": ""})
    (app / "package.json").symlink_to(outside / "package.json")
    (app / "public").symlink_to(outside)
    (app / "server.js").symlink_to(app / "server.js")
    os.mkfifo(app / "app.py")
    with pytest.raises(InputError, match="No web app"):
        plan_app(app, Recipe())


FRESH_NPM = {"packages": {"": {"dependencies": {"vite": "*"}}}}
FRESH_PNPM = "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      vite:\n        specifier: '*'\n"


@pytest.mark.parametrize(
    ("files", "install"),
    [
        ({}, "npm install"),
        ({"package-lock.json": FRESH_NPM, "bun.lockb": b"\0"}, "npm ci"),
        ({"package-lock.json": FRESH_NPM, "pnpm-lock.yaml": "lockfileVersion: '9.0'"}, "npm ci"),
        ({"package-lock.json": {}, "pnpm-lock.yaml": FRESH_PNPM}, "pnpm install --frozen-lockfile"),
        (
            {"package-lock.json": {}, "yarn.lock": '__metadata:\n  version: 8\n"vite@npm:*":'},
            "yarn install --immutable",
        ),
        ({"package.json": VITE["package.json"] | {"packageManager": "bun@1.2.0"}, "yarn.lock": ""}, "bun install"),
    ],
)
def test_the_lock_file_that_fits_is_chosen(tmp_path, files, install):
    assert commands(plan(tmp_path, VITE | files).parts[0].install) == [install]


@pytest.mark.parametrize(
    ("server", "offered"),
    [
        ({"api/index.js": LISTENS}, 5001),
        ({"api/index.js": LISTENS.replace("4000", "5001")}, None),
        ({"api/index.js": LISTENS, "api/.env": "PORT=4000"}, None),
        ({"api/index.js": "require('http').createServer().listen(4000)"}, None),
        ({"api/app.py": FLASK}, 5001),
    ],
)
def test_a_back_end_is_offered_the_expected_port_only_if_it_needs_telling(tmp_path, server, offered):
    front = under("web", VITE | {"src/api.ts": "fetch('http://localhost:5001/items')"})
    back, page = plan(tmp_path, front | server).parts
    assert (back.offered_port, page.entry) == (offered, True)


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({"app.py": FLASK + "if __name__ == '__main__':\n    app.run()"}, "python app.py"),
        ({"shop/__init__.py": "def create_app():\n    app = Flask('x')"}, "--app shop:create_app run"),
        ({"backend/main.py": "from .db import x\napp = FastAPI()"}, "uvicorn backend.main:app"),
        ({"package.json": package("express", dev="nodemon api.js"), "api.js": LISTENS}, "npm run dev"),
    ],
)
def test_start_commands(tmp_path, files, start):
    assert start in plan(tmp_path, files).parts[0].start


@pytest.mark.parametrize(
    ("files", "packages"),
    [
        ({"Pipfile": '[packages]\nflask = "*"\nrich = {version = "==13.9"}'}, "flask rich==13.9"),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\nflask = "^3.0.2"'}, "'flask>=3.0.2,==3.*'"),
        (
            {"db.py": "import os, yaml\nfrom app import app\ntry:\n    import ujson\nexcept ImportError: pass"},
            "flask pyyaml",
        ),
    ],
)
def test_python_dependencies(tmp_path, files, packages):
    assert commands(plan(tmp_path, {"app.py": FLASK} | files).parts[0].install) == [f"pip install -- {packages}"]


def test_a_recipe_replaces_only_what_it_names(tmp_path):
    [part] = plan(tmp_path, VITE, build="make site", port=4100, env={"A": "b"}).parts
    assert (commands(part.install), commands(part.build)) == (["npm install"], ["make site"])
    assert (part.port, part.offered_port, part.env) == (4100, 4100, {"A": "b"})
    [part] = plan(tmp_path, VITE, install=False, start="./run").parts
    assert (part.install, commands(part.build), part.start) == ((), ["npm run build -- --sourcemap"], "./run")


@pytest.mark.parametrize("pages", [{}, {"static/index.html": PAGE}])
def test_a_python_server_of_no_known_stack_gets_its_packages(tmp_path, pages):
    files, start = {"serve.py": "import aiohttp", "requirements.txt": "aiohttp", **pages}, "python serve.py"
    for recipe in ({"start": start}, {"processes": [{"name": "web", "start": start}]}):
        [part] = plan(tmp_path, files, **recipe).parts
        assert (commands(part.install), part.start) == (["pip install -r requirements.txt"], start)
        assert ".venvs" in part.shell
        [part] = plan(tmp_path, files, install=False, **recipe).parts
        assert (part.install, part.shell) == ((), "")


def test_processes_are_detected_in_their_folders(tmp_path):
    processes = [{"name": "db", "start": "./db"}, {"name": "site", "folder": "web", "entry": True}]
    db, site = plan(tmp_path, under("web", VITE), processes=processes).parts
    assert (db.name, db.start, site.stack, site.entry) == ("db", "./db", "Vite", True)


def test_the_folder_of_a_process_must_exist(tmp_path):
    with pytest.raises(InputError, match="not a folder inside the app"):
        plan(tmp_path, VITE, processes=[{"name": "web", "folder": "missing", "start": "x"}])


def test_django_answers_to_localhost_and_gets_its_locked_versions(tmp_path):
    files = {
        "manage.py": "import django",
        "site/settings.py": "DEBUG = env.bool('DEBUG', False)\nALLOWED_HOSTS = env.list('DJANGO_ALLOWED_HOSTS', [])",
        ".env.example": "DEBUG=True\nDJANGO_ALLOWED_HOSTS=your-domain.example",
        "pyproject.toml": '[project]\ndependencies = ["django>=4"]',
        "uv.lock": '[[package]]\nname = "django"\nversion = "4.2.1"\nsource = {registry = "x"}',
    }
    [part] = plan(tmp_path, files).parts
    assert part.env == {"DEBUG": "True", "DJANGO_ALLOWED_HOSTS": "localhost"}
    assert "django==4.2.1" in part.install[-1].shell
    assert [" -c " in attempt.command for attempt in part.install[-1].attempts] == [True, False]


def test_the_report_of_a_comparison_is_no_page_of_the_app(tmp_path):
    pages = ["index.html", "comparison-table/index.html", "artifacts/comparison-20260102-030405-ab12/report.html"]
    assert plan(tmp_path, dict.fromkeys(pages, PAGE)).routes == ["/", "/comparison-table/"]

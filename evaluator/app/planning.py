"""From a folder and a recipe to a plan. Only files are read; nothing of the app runs."""

import os
import re
from dataclasses import replace
from pathlib import Path

from evaluator.app.layout import find_parts
from evaluator.app.placeholders import with_placeholders
from evaluator.app.plan import Part, Plan
from evaluator.app.recipe import apply_recipe
from evaluator.app.services import services_of
from evaluator.app.services.planning import plan_services
from evaluator.app.source import Source
from evaluator.app.stacks.python import PythonProject, name_of
from evaluator.errors import InputError
from evaluator.model.config import Recipe

_MANIFEST = re.compile(r"(?:package\.json|requirements[\w/-]*\.txt|pyproject\.toml|Pipfile|\.prisma)$")
_NAMES_POSTGRES = re.compile(r"postgres|psycopg|asyncpg|\bpg(?:8000)?\b|neon")
"""This spares most projects the reading of all their code."""
_UNRECOGNISED = """\
No web app was recognised in {folder}, which holds {held}.
Looked there and in its subfolders for: an .html page; a package.json with Vite, Next.js, Create React App, Nuxt, \
SvelteKit, Astro or a start script; a Node server file; a Flask, FastAPI or Django app.
To say how it runs, put an evaluator.yaml like this in that folder:

  install: npm install      # optional
  build: npm run build      # optional
  start: node server.js     # any command that serves the app"""


def plan_app(folder: Path, recipe: Recipe) -> Plan:
    """Raises InputError unless the folder holds an app that is recognised, or that the recipe says how to start."""
    _check_folder(folder)
    source = Source(folder.resolve())
    parts = apply_recipe(source, [] if recipe.processes else find_parts(source), recipe)
    if not parts:
        names = sorted(path.name for path in folder.iterdir())
        held = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
        raise InputError(_UNRECOGNISED.format(folder=folder, held=held))
    return plan_services(source, with_placeholders(source, parts), recipe)


def plan_tests(source: Source, recipe: Recipe, command: str) -> Plan:
    """The services for a project's tests. It need not be a web app. Of the recipe, only its database counts."""
    manifests = (source.read(name) for name in source.files if _MANIFEST.search(name))
    if not recipe.wanted_services and not any(map(_NAMES_POSTGRES.search, manifests)):
        return Plan(())
    bare = Part(
        "the tests", ".", "server", None, services=services_of(map(name_of, PythonProject(source).declared() or ()))
    )
    parts = [part for part in find_parts(source) if part.role != "files"] or [bare]
    recipe = Recipe(services=recipe.services, migrate=recipe.migrate, env=recipe.env)
    return replace(plan_services(source, apply_recipe(source, parts, recipe), recipe, command), gaps=())


def _check_folder(folder: Path) -> None:
    try:
        names = set(os.listdir(folder))  # noqa: PTH208 (iterdir is lazy, and would raise later)
    except FileNotFoundError:
        raise InputError(f"The folder {folder} does not exist.") from None
    except NotADirectoryError:
        raise InputError(f"{folder} is a file. Give the folder that holds the app.") from None
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be read: {error.strerror}.") from None
    if names <= {".git", ".DS_Store"}:
        raise InputError(f"The folder {folder} is empty.")

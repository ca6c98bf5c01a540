"""The files with which a project starts. None that is there already is touched."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from evaluator.change.repository import Repository
from evaluator.ci.places import repository_root
from evaluator.config_file import CONFIG_NAMES
from evaluator.errors import InputError
from evaluator.journeys.reading import ENDINGS

UNKNOWN_ACTION = "YOUR_ACCOUNT/YOUR_COPY@YOUR_REF"
"""Nobody can own it, since an account's name cannot have an underscore."""
_ACTION = re.compile(r"[\w.-]+/[\w./-]+@[\w./+-]+|\./[\w./-]*", re.ASCII)
_ON_GITHUB = re.compile(r"\w+://(?:[^/]*@)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", re.ASCII)


@dataclass(frozen=True)
class Starter:
    path: Path
    is_new: bool


def installed_action() -> str | None:
    """The commit that pip installed us from, if that is on GitHub."""
    with suppress(PackageNotFoundError, ValueError, LookupError, TypeError):
        origin = json.loads(distribution("holistic-evaluator").read_text("direct_url.json") or "")
        if repository := _ON_GITHUB.fullmatch(origin["url"]):
            return f"{repository[1]}@{origin['vcs_info']['commit_id']}"
    return None


def write_starters(folder: Path, action: str) -> Iterator[Starter]:
    """The configuration and a journey go into the app's folder, and the workflow to the root of its repository."""
    if not os.path.isdir(folder):  # noqa: PTH112 (pathlib's raises for a folder that cannot be read)
        raise InputError(f"{folder} is not a folder. Give the folder of the app.")
    if not _ACTION.fullmatch(action):
        raise InputError(f"--action takes OWNER/REPOSITORY@REF, or a path that starts with `./`, and not `{action}`.")
    root = repository_root(folder) or folder.resolve()
    inner = folder.resolve().relative_to(root)
    if "${{" in str(inner):
        raise InputError(f"GitHub would read the name of {folder} as an expression. Rename the folder.")
    # Each app of a repository gets a workflow, an artifact and a comment of its own.
    name = "-".join(["evaluator", *re.findall(r"\w+", inner.as_posix(), re.ASCII)])
    workflows = Path(os.path.relpath(root)) / ".github" / "workflows"
    values = {"action": action, "branch": _default_branch(root), "name": name, "folder": inner.as_posix()}
    journeys = [path for ending in ENDINGS for path in sorted((folder / "journeys").glob(f"*{ending}"))]
    yield _write("evaluator.yaml", [folder / name for name in CONFIG_NAMES], values)
    yield _write("journey.yaml", [folder / "journeys" / "first-page.yaml", *journeys], values)
    yield _write("workflow.yml", [workflows / f"{name}.yml", workflows / f"{name}.yaml"], values)


def _write(template: str, paths: list[Path], values: dict[str, str]) -> Starter:
    """To the first of the paths, unless any of them exists."""
    if existing := [path for path in paths if os.path.lexists(path)]:
        return Starter(existing[0], is_new=False)
    jinja = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        variable_start_string="<<",  # Double braces are GitHub's.
        variable_end_string=">>",
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    text = jinja.get_template(f"{template}.jinja").render(values, unknown_action=UNKNOWN_ACTION)
    try:
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        with paths[0].open("x", encoding="utf-8", errors="replace", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"Cannot write {paths[0]}: {error.strerror}.") from error
    return Starter(paths[0], is_new=True)


def _default_branch(root: Path) -> str:
    with suppress(InputError):
        return Repository.around(root).default_branch
    return "main"

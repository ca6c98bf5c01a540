"""What all Python stacks share: a virtual environment in the sandbox, filled from whatever names the dependencies."""

import re
import shlex
import sys
import tomllib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evaluator.app.plan import Attempt, Part, Step
from evaluator.app.services import services_of
from evaluator.app.source import Source
from evaluator.app.stacks.python_locks import LOCKS, pins_of

MANIFESTS = ("requirements.txt", "pyproject.toml", "Pipfile")
DISTRIBUTIONS = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "corsheaders": "django-cors-headers",
    "crispy_forms": "django-crispy-forms",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "decouple": "python-decouple",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "environ": "django-environ",
    "jose": "python-jose",
    "jwt": "pyjwt",
    "psycopg2": "psycopg2-binary",
    "rest_framework": "djangorestframework",
    "sklearn": "scikit-learn",
    "bson": "pymongo",
    "yaml": "pyyaml",
    "fastapi": "fastapi[standard]",
}
"""The packages whose names differ from their modules'. FastAPI's extra has what its templates and forms import."""
PINS = '"$HOME/locked.txt"'
_OTHER_PLATFORMS = "pywin32|pypiwin32|pywinpty|windows-curses|pyobjc|appnope"


@dataclass(frozen=True)
class PythonProject:
    source: Source

    @cached_property
    def modules(self) -> dict[str, str]:
        """Its Python files, shallowest first, apart from those of projects in its subfolders."""
        nested = tuple(f"{child.name}/" for child in self.source.children() if child.first(*MANIFESTS))
        code = self.source.code(".py")
        return {
            name: code[name] for name in sorted(code, key=lambda name: name.count("/")) if not name.startswith(nested)
        }

    def part(self, stack: str, start: str, *, runner: str | None = None, build: tuple[str, ...] = ()) -> Part:
        """`runner` is a package that the start command needs, whether or not the app lists it."""
        folder = self.source.folder
        make_environment, shell = environment(folder)
        requirements, notes = self._requirements()
        names = list(map(name_of, requirements))
        extra = [runner] if runner and runner not in names else []
        return Part(
            stack=stack,
            folder=folder,
            role="server",
            start=start,
            install=(make_environment, self._install(requirements, extra)),
            build=tuple(Step.of(folder, command) for command in build),
            shell=shell,
            services=services_of(names),
            notes=notes,
        )

    def _install(self, requirements: list[str], extra: list[str]) -> Step:
        folder, wanted = self.source.folder, shlex.join(requirements + extra)
        if self.source.has("requirements.txt"):
            return Step(folder, self._from_file(requirements, extra))
        if not self.pins:
            return Step.of(folder, f"pip install -- {wanted}")
        note = "The locked Python packages could not be installed, so pip chose versions."
        attempts = Attempt(f"pip install -c {PINS} -- {wanted}"), Attempt(f"pip install -- {wanted}", ".", note)
        return Step(folder, attempts, shell=f"printf '%s\\n' {shlex.join(self.pins)} > {PINS}\n")

    def _from_file(self, requirements: list[str], extra: list[str]) -> tuple[Attempt, ...]:
        kept = [line for line in requirements if not re.match(_OTHER_PLATFORMS, line, re.I)]
        portable = f"printf '%s\\n' {shlex.join(kept)} > .portable.txt && " + shlex.join(
            ["pip", "install", "-r", ".portable.txt", *extra]
        )
        return (
            Attempt(shlex.join(["pip", "install", "-r", "requirements.txt", *extra])),
            Attempt(
                portable,
                rf"(?i)No matching distribution found for (?:{_OTHER_PLATFORMS})",
                "The packages in requirements.txt that exist only for Windows or macOS were left out.",
            ),
        )

    @cached_property
    def pyproject(self) -> dict[str, Any]:
        return read_toml(self.source.read("pyproject.toml"))

    @cached_property
    def pins(self) -> list[str]:
        return pins_of(read_toml(self.source.read(self.source.first(*LOCKS))))

    def declared(self) -> list[str] | None:
        """The requirements that its files list, in pip's notation. None if no file lists any."""
        if self.source.has("requirements.txt"):
            return [line for line in self.source.read("requirements.txt").splitlines() if line.strip()]
        listed = field_of(self.pyproject, "project", "dependencies")
        if isinstance(listed, list) and listed:
            return [str(line) for line in listed]
        poetry = field_of(self.pyproject, "tool", "poetry", "dependencies")
        table = poetry or read_toml(self.source.read("Pipfile")).get("packages")
        return requirements_of(table) if isinstance(table, dict) else None

    def _requirements(self) -> tuple[list[str], tuple[str, ...]]:
        if (declared := self.declared()) is not None:
            return declared, ()
        imported = self._imported()
        return imported, (
            f"No file lists its Python packages, so those it imports were installed: {', '.join(imported)}.",
        )

    def _imported(self) -> list[str]:
        """Imports inside a block are left out: they are often optional."""
        code = "\n".join(self.modules.values())
        names = set(re.findall(r"^from (\w+)[\w.]* import", code, re.M))
        for line in re.findall(r"^import ([\w., ]+)$", code, re.M):
            names.update(re.findall(r"(?:^|,) *(\w+)", line))
        names.update(re.findall(r"""^\s+["'](rest_framework|corsheaders|crispy_forms|whitenoise)\b""", code, re.M))
        own = {word.removesuffix(".py") for name in self.source.files for word in name.split("/")} | {self.source.name}
        return sorted({DISTRIBUTIONS.get(name, name) for name in names - own - sys.stdlib_module_names})


def environment(folder: str) -> tuple[Step, str]:
    """The step that makes a folder's virtual environment, and the shell line that enters it."""
    venv = f"$HOME/.venvs/{re.sub(r'[^A-Za-z0-9]', '_', folder)}"
    return Step.of(
        folder, f'python3 -m venv "{venv}"', "Making a Python environment"
    ), f'export PATH="{venv}/bin:$PATH"\n'


def name_of(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement.strip())[0].lower()


def read_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return {}


def field_of(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def requirements_of(table: dict[str, Any]) -> list[str]:
    return [_requirement(name, wanted) for name, wanted in table.items() if name != "python"]


def _requirement(name: str, wanted: Any) -> str:
    """An entry of Poetry or Pipenv in pip's notation."""
    extras = field_of(wanted, "extras")
    if isinstance(extras, list):
        name += f"[{','.join(map(str, extras))}]"
    version = str(wanted.get("version", "*") if isinstance(wanted, dict) else wanted)
    if loose := re.fullmatch(r"([\^~])((\d+)(?:\.(\d+))?[\w.]*)", version):
        keeps_minor = loose[4] and (loose[1] == "~" or loose[3] == "0")
        return f"{name}>={loose[2]},=={loose[3]}{f'.{loose[4]}' if keeps_minor else ''}.*"
    return name + (f"=={version}" if version[:1].isdigit() else version if version[:1] in "<>=~!" else "")

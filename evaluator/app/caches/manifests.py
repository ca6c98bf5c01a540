"""Which files an install needs. It sees no others, so a list that is too short makes it fail and poisons nothing."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from evaluator.app.managers import choose_manager
from evaluator.app.package import Package
from evaluator.app.plan import Part, Step
from evaluator.app.source import Source
from evaluator.app.workspaces import install_root, libraries, members

_NODE_INSTALL = re.compile(
    r"""(?P<manager>npm|pnpm|yarn|bun)(?:\ (?:ci|install|i))?(?:\ --(?:legacy-peer-deps|force|(?:no-)?frozen-lockfile
    |(?:no-)?immutable|ignore-engines|ignore-scripts|no-audit|no-fund|include=dev|prefer-offline|silent))*""",
    re.X,
)
_PIP_INSTALL = re.compile(
    r"(?:python3? -m )?pip3? install (?:(?:-c \S+/locked\.txt\S )?-- .*|-r [\w./-]+\.txt(?: [\w-]+)*)"
)
_NODE_FILES = re.compile(
    r"""package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?
    |\.npmrc|\.yarnrc(?:\.yml)?|\.pnpmfile\.cjs|bunfig\.toml|patches/.+|\.yarn/(?:patches|plugins|releases)/.+""",
    re.X,
)
_PYTHON_FILES = re.compile(r"(?:.*/)?(?:requirements|constraints)[\w./-]*\.txt")
_LOCAL_PACKAGE = re.compile(r'"(?:file:|link:|portal:|\.\.?/)|"injected"')
_LOCAL_REQUIREMENT = re.compile(r"""(?:^|['" ])(?:-e|--editable|-f|--find-links|\.|file:|\S+\.whl)""", re.M)
_LATER = ("postinstall", "prepare")
"""The app's own scripts that can as well run after the install, once its source is there."""
_OTHER_SCRIPTS = (
    *("preinstall", "install", "prepublish", "preprepare", "postprepare", "dependencies", "pnpm:devPreinstall"),
)
_GENERATE = "prisma generate || true"
"""What the install script of Prisma's client does when it sees the schema."""


@dataclass
class Manifests:
    files: set[str] = field(default_factory=set)
    """Paths in the app."""
    rewritten: dict[str, str] = field(default_factory=dict)
    """Those that the install gets with another text: a package.json without the scripts that run later."""
    later: list[Step] = field(default_factory=list)


def find_manifests(app: Source, part: Part, files: Collection[str]) -> Manifests | None:
    """None if the part's install may need any file. `files` are all that the app has."""
    found = Manifests()
    for step in (step for step in part.install if not step.preparation):
        folder, command = app.at(step.folder), step.attempts[0].command
        if node := _NODE_INSTALL.fullmatch(command):
            if not _add_node(found, folder, node["manager"], part, runs_scripts="--ignore-scripts" not in command):
                return None
            packages = [folder, *folder.lineage, *(member.source for member in members(folder))]
            found.files |= {path for each in packages for path in _below(each, files, _NODE_FILES)}
        elif _PIP_INSTALL.fullmatch(command):
            lists = _below(folder, files, _PYTHON_FILES) if " -r " in command else set()
            if _LOCAL_REQUIREMENT.search("\n".join([command, *map(app.read, lists)])):
                return None
            found.files |= lists
        else:
            return None
    return found


def _below(folder: Source, files: Collection[str], pattern: re.Pattern[str]) -> set[str]:
    prefix = "" if folder.folder == "." else f"{folder.folder}/"
    return {path for path in files if path.startswith(prefix) and pattern.fullmatch(path, len(prefix))}


def _add_node(found: Manifests, folder: Source, manager: str, part: Part, *, runs_scripts: bool) -> bool:
    """Whether the install can do without the source."""
    root = Package.of(folder)
    inner = {each.source.folder: each for member in members(folder) for each in (*libraries(member), member)}
    if root.broken or install_root(folder) != folder or any(map(_needs_source, (root, *inner.values()))):
        return False
    # A member's programs are linked only if they are there, and the managers differ on whether it is prepared.
    if any("bin" in member.fields or "prepare" in member.scripts for member in inner.values()):
        return False
    if not runs_scripts:
        return True
    settings = " ".join([*map(folder.read, (".npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml")), *part.env])
    is_berry = manager == "yarn" and choose_manager(folder).is_berry
    for package in (*inner.values(), root):
        later = [name for name in _LATER if package.scripts.get(name) and not (is_berry and name == "prepare")]
        commands = [f"{manager} run {name}" for name in later]
        has_schema = package.uses("prisma") and any(name.endswith(".prisma") for name in package.source.files)
        if has_schema and "prisma generate" not in package.expanded("postinstall"):
            commands.insert(0, _GENERATE)
        if commands and re.search(r"ignore[-_]?scripts|enable_?scripts", settings, re.I):
            return False
        found.later += [Step.of(package.source.folder, command) for command in commands]
        if later:
            scripts = {name: script for name, script in package.scripts.items() if name not in later}
            text = json.dumps(package.fields | {"scripts": scripts}, indent=2) + "\n"
            found.rewritten[package.source.at("package.json").folder] = text
    return True


def _needs_source(package: Package) -> bool:
    scripts = [package.scripts[name] for name in _OTHER_SCRIPTS if name in package.scripts]
    sources = {
        name: value
        for name, value in package.fields.items()
        if re.search(r"ependencies|overrides|resolutions|pnpm", name)
    }
    return (
        any(not re.fullmatch(r"npx (?:-y )?only-allow \w+", script) for script in scripts)
        or package.source.has("binding.gyp")
        or bool(_LOCAL_PACKAGE.search(re.sub(r'"\./patches/', '"', json.dumps(sources))))
    )

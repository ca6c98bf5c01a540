"""From a name to an agent. Only the caller's own configuration is read, never that of an app or a case."""

import os
import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from evaluator import __version__
from evaluator.config_file import find_config, load_config
from evaluator.errors import InputError, MachineError
from evaluator.files import did_you_mean, read_text
from evaluator.model.agent import BUILT_IN, Agents, AgentSetting
from evaluator.suite.agents.agent import Agent, Launch, launch_of
from evaluator.suite.agents.presets import PRESETS
from evaluator.suite.cases.fingerprint import files_of, fingerprint

_ELSEWHERE = "work:"
_LONGEST_INSTRUCTIONS = 1 << 20


def find_agent(name: str, config: Path | None = None) -> Agent:
    """`config` is by default the working directory's `evaluator.yaml`."""
    for built_in in BUILT_IN:
        if name == built_in:
            return Agent(name=name, kind=built_in, fingerprint=fingerprint([name, __version__], Path()))
    if name.startswith(_ELSEWHERE):
        if not (place := name.removeprefix(_ELSEWHERE)):
            raise InputError(f"`{_ELSEWHERE}` needs a folder, as in `{_ELSEWHERE}exports/windsurf`.")
        return _elsewhere(None, Path(), place)
    config = config or find_config(Path())
    agents = {preset: AgentSetting(preset=preset) for preset in PRESETS} | _declared(config)
    if name not in agents:
        raise InputError(
            f"There is no agent `{name}`. {did_you_mean(name, [*BUILT_IN, *agents])} "
            "Declare your own under `agents` in evaluator.yaml."
        )
    setting, folder = agents[name], (config.parent if config else Path()).absolute()
    return _elsewhere(name, folder, setting.work) if setting.work else _program(name, folder, setting)


def _declared(config: Path | None) -> Agents:
    if not config:
        return {}
    from evaluator.checks import all_rules  # Slow to import, and a built-in agent needs none.

    return load_config(config, all_rules()).agents


def _elsewhere(name: str | None, folder: Path, place: str) -> Agent:
    work = Path(os.path.realpath(folder / os.path.expanduser(place)))  # noqa: PTH111 (pathlib's raises for `~old`)
    if not os.path.isdir(work):  # noqa: PTH112 (and for a folder that cannot be read)
        raise InputError(f"{work} is not a folder. It should hold an app, a diff or an answer for each case.")
    return Agent(
        name=name or re.sub(r"[^A-Za-z0-9._-]+", "-", work.name).strip("._-")[:80] or "work",
        kind="elsewhere",
        fingerprint=fingerprint(_ELSEWHERE, work, files_of(work)),
        folder=work.parent,
        files=(Path(work.name),),
    )


def _program(name: str, folder: Path, setting: AgentSetting) -> Agent:
    if missing := [file for file in setting.files if not (folder / file).exists()]:
        raise InputError(f"The agent `{name}` lists {', '.join(missing)} under `files`, which {folder} lacks.")
    text = read_text(folder / setting.instructions, max_bytes=_LONGEST_INSTRUCTIONS) if setting.instructions else ""
    launch = launch_of(setting, folder, text.strip())
    settings = [asdict(launch) | {"program": None}, _version_of(launch)]
    return Agent(
        name=name,
        kind="program",
        fingerprint=fingerprint(settings, folder, (one for file in setting.files for one in files_of(folder / file))),
        folder=folder,
        files=tuple(map(Path, setting.files)),
        launch=launch,
    )


def _version_of(launch: Launch) -> str | None:
    """The program that npm installs is often a launcher, which stays the same while its package moves on."""
    with suppress(MachineError):
        if found := launch.find_program():
            program = found.resolve()
            manifests = [folder / "package.json" for folder in program.parents[:2]]
            return fingerprint(None, program.parent.parent, [program, *filter(Path.is_file, manifests)])
    return None

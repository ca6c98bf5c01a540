"""An agent, ready to be run. It holds the names of the caller's variables, and never their values."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from evaluator.errors import MachineError
from evaluator.model.agent import AgentSetting
from evaluator.suite.agents.presets import PRESETS

_SHOWN_ANYWAY = re.compile(r"(?:ba)?sh|env|python3?|node|np[mx]|pnpm|yarn|bunx?")
_SYSTEM = ("/usr/bin", "/bin")


@dataclass(frozen=True, kw_only=True)
class Launch:
    """How an agent that is a program is started."""

    script: str
    program: str | None
    """A name on PATH or a path, which must exist. Without it, the script's first word is shown if it is found."""
    image: str | None
    instructions: str
    env: Mapping[str, str]
    pass_env: tuple[str, ...]
    hosts: tuple[str, ...]
    home: Mapping[str, str]
    log: str | None
    max_repeats: int
    notes: tuple[str, ...]

    def find_program(self) -> Path | None:
        first_word = re.match(r"(?:\w+=\S* +)*(?:exec +)?([\w.+/-]*)", self.script)
        name = self.program or (first_word[1] if first_word else "")
        found = shutil.which(name) if name and (os.path.isabs(name) or "/" not in name) else None  # noqa: PTH117
        if self.program and not found and not self.image:
            where = "is not a program" if "/" in name else "is not on PATH"
            raise MachineError(f"The agent's program `{name}` {where}. Install it, or give its path as `program`.")
        if not found or (not self.program and (_SHOWN_ANYWAY.fullmatch(name) or str(Path(found).parent) in _SYSTEM)):
            return None
        return Path(found).absolute()

    def passed_values(self) -> dict[str, str]:
        if unset := [name for name in self.pass_env if not os.environ.get(name)]:
            raise MachineError(f"The agent needs {', '.join(unset)} in the environment, or other names in `pass_env`.")
        return {name: os.environ[name] for name in self.pass_env}


@dataclass(frozen=True, kw_only=True)
class Agent:
    name: str
    kind: Literal["reference", "noop", "program", "elsewhere"]
    fingerprint: str
    folder: Path = field(default_factory=Path)
    files: tuple[Path, ...] = ()
    """What it brings along, relative to `folder`. For work from elsewhere, the one folder that holds it."""
    launch: Launch | None = None

    @property
    def scripted(self) -> bool:
        return self.kind in ("reference", "noop")


def check_agent(agent: Agent) -> None:
    """Raises MachineError if this machine lacks the agent's program or one of its variables."""
    if agent.launch:
        agent.launch.find_program()
        agent.launch.passed_values()


def launch_of(setting: AgentSetting, folder: Path, instructions: str) -> Launch:
    preset = PRESETS[setting.preset] if setting.preset else None
    program = setting.program or (preset.program if preset else None)
    if program and "/" in program:
        program = os.path.normpath(folder / os.path.expanduser(program))  # noqa: PTH111 (pathlib's raises for `~old`)
    script, notes = setting.command or "", []
    if preset and program:
        arguments = [*(("--model", setting.model) if setting.model else ()), *setting.args]
        words = (shlex.quote(Path(program).name), preset.flags, shlex.join(arguments), preset.last)
        script = " ".join(filter(None, words))
        if setting.setup:
            script = f"sh -c {shlex.quote(setting.setup)} </dev/null || exit\n{script}"
        if not preset.is_verified:
            notes.append(f"The preset {setting.preset} is unverified: its flags come from the maker's manual alone.")
    pass_env = [preset.key] if preset and preset.key not in setting.env else []
    return Launch(
        script=script,
        program=program,
        image=setting.image,
        instructions=instructions,
        env={**(preset.env if preset else {}), **setting.env},
        pass_env=tuple(pass_env if setting.pass_env is None else setting.pass_env),
        hosts=tuple((preset.hosts if preset else ()) if setting.hosts is None else setting.hosts),
        home=preset.home if preset else {},
        log=setting.log or (preset.log if preset else None),
        max_repeats=setting.max_repeats,
        notes=tuple(notes),
    )

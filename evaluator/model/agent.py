"""An entry of `agents` in the caller's `evaluator.yaml`."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from evaluator.model.setting import Host, Setting, Text, Whole

PresetName = Literal["claude-code", "codex", "gemini-cli", "cursor", "copilot", "cline"]
BUILT_IN: tuple[Literal["reference", "noop"], ...] = ("reference", "noop")


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError("expected the name of a variable, such as `OPENAI_API_KEY`, without its value")
    return name


def _agent_name(name: str) -> str:
    if name in BUILT_IN:
        raise ValueError(f"`{name}` is a built-in agent. Choose another name")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}", name):
        raise ValueError("an agent's name is made of letters, digits, `.`, `_` and `-`")
    return name


def _inner_path(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not path.parts:
        raise ValueError(f"expected a relative path that leads down, with no `..`, found `{name}`")
    return str(path)


InnerPath = Annotated[Text, AfterValidator(_inner_path)]
Variable = Annotated[str, AfterValidator(_variable)]
AgentName = Annotated[str, AfterValidator(_agent_name)]


class AgentSetting(Setting):
    """One of `command`, `preset` and `work` says what the agent is."""

    command: Text | None = None
    """A line for `sh -c`, run in the checkout with the task on its standard input."""
    preset: PresetName | None = None
    """A known agent in its headless mode."""
    work: Text | None = None
    """A folder of work that was produced elsewhere, relative to this file. Nothing is run."""
    model: Text | None = None
    """For a preset: the model that it is told to use."""
    args: list[str] = []
    """For a preset: further arguments."""
    setup: Text | None = None
    """For a preset: a line for `sh -c` that runs first, as to write the program's settings into its home folder."""
    program: Text | None = None
    """What the sandbox shows, by its name on PATH or its path. By default the preset's or the command's first word."""
    image: Text | None = None
    """For the Docker sandbox: an image in which the agent is installed."""
    instructions: Text | None = None
    """A file, relative to this one, whose text is put before every task."""
    env: dict[Variable, str] = {}
    """Variables with their values."""
    pass_env: list[Variable] | None = None
    """Variables whose values are taken from the caller, and masked in all output. They replace a preset's."""
    hosts: list[Host] | None = None
    """The hosts that it may reach, beside the package registries. They replace a preset's."""
    files: list[InnerPath] = []
    """Files and folders, relative to this file, that it may read under `$EVALUATOR_AGENT_FILES`."""
    log: InnerPath | None = None
    """Where it writes its log, relative to its home folder; `*` is any text. By default the log is its output."""
    max_repeats: Annotated[Whole, Field(ge=3)] = 8
    """It is stopped once it has repeated itself so often with nothing learnt."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(value is not None for value in (self.command, self.preset, self.work)) != 1:
            raise ValueError("give exactly one of `command`, `preset` and `work`")
        given = self.model_fields_set
        idle = given - {"work"} if self.work else given & {"model", "args", "setup"} if self.command else set()
        if idle:
            keys = ", ".join(f"`{key}`" for key in sorted(idle))
            raise ValueError(f"{keys} would have no effect beside `{'work' if self.work else 'command'}`")
        return self


Agents = dict[AgentName, AgentSetting]

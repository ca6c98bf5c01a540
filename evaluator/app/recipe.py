"""Lays the recipe of `evaluator.yaml` over what was detected. What the recipe leaves out stays as detected."""

import re
from dataclasses import replace
from typing import Literal

from evaluator.app import managers
from evaluator.app.layout import part_in
from evaluator.app.plan import Part, Step
from evaluator.app.source import Source
from evaluator.app.stacks import python
from evaluator.app.stacks.node import NodeProject
from evaluator.errors import InputError
from evaluator.model.config import Commands, Process, Recipe


def apply_recipe(source: Source, detected: list[Part], recipe: Recipe) -> list[Part]:
    if recipe.processes:
        return [_process(source, process, recipe) for process in recipe.processes]
    if recipe.start:
        return [_override(source, _for_written_start(source, _merged(source, detected), recipe), recipe)]
    return [
        _override(
            source, part, recipe if part.entry or len(detected) == 1 else recipe.model_copy(update={"port": None})
        )
        for part in detected
    ]


def written_commands(commands: Commands) -> str:
    written = (commands.install, commands.migrate, commands.seed, commands.build, commands.start)
    return " ".join(command for command in written if command)


def _process(source: Source, process: Process, recipe: Recipe) -> Part:
    own = source.at(process.folder)
    if not own.has_folder("."):
        raise InputError(f"The folder `{process.folder}` of process `{process.name}` is not a folder inside the app.")
    detected = part_in(own)
    if detected is None and process.start is None:
        raise InputError(f"No stack was recognised in `{process.folder}`: give process `{process.name}` a `start`.")
    part = detected or _custom(own)
    if process.start:
        part = _for_written_start(own, part, recipe, process)
    part = _override(own, _override(source, part, recipe), process)
    return replace(part, name=process.name, entry=process.entry)


def _merged(source: Source, detected: list[Part]) -> Part:
    """One part that is installed and built as all the detected ones are, for one command that starts them all."""
    if not detected:
        return _custom(source)
    return replace(
        detected[-1],
        name="app",
        stack=" + ".join(part.stack for part in reversed(detected)),
        tools=tuple(step for part in detected for step in part.tools),
        install=tuple(step for part in detected for step in part.install),
        build=tuple(step for part in reversed(detected) for step in part.build),
        shell="".join(dict.fromkeys(part.shell for part in detected)),
        env={name: value for part in detected for name, value in part.env.items()},
        services=tuple(service for part in detected for service in part.services),
        notes=tuple(note for part in detected for note in part.notes),
    )


def _custom(source: Source) -> Part:
    if source.has("package.json"):
        project = NodeProject(source)
        return project.part("Node", "server", build=project.script_or("build", None), start=None)
    return Part(stack="Custom", folder=source.folder, role="server", start=None)


def _for_written_start(source: Source, part: Part, *written: Commands) -> Part:
    """Such a command may run a server of no known stack, which keeps data and needs its Python packages."""
    project = python.PythonProject(source)
    if part.install or any(commands.install is not None for commands in written) or not project.declared():
        return replace(part, role="front") if part.role == "files" else part
    server = project.part(part.stack, "")
    return replace(
        part,
        role=server.role,
        install=server.install,
        shell=part.shell + server.shell,
        services=part.services + server.services,
    )


def _override(source: Source, part: Part, commands: Commands) -> Part:
    """`source` is the folder in which the given commands run."""
    written = written_commands(commands)
    if re.search(r"\b(?:pnpm|yarn|bunx?)\b", written):
        tools = NodeProject(source).manager.tools(written)
        part = replace(part, tools=(*part.tools, *tools), shell=part.shell + managers.SHELL)
    if re.search(r"\bpip3? install\b", written) and ".venvs" not in part.shell:
        make_environment, shell = python.environment(source.folder)
        part = replace(part, tools=(*part.tools, make_environment), shell=part.shell + shell)
    if commands.start:
        part = replace(part, start=commands.start, folder=source.folder, offered_port=None, start_env={})
    if commands.port:
        part = replace(part, port=commands.port, offered_port=part.offered_port and commands.port)
    return replace(
        part,
        install=_steps(source, part.install, commands.install),
        build=_steps(source, part.build, commands.build),
        migrate=part.migrate if commands.migrate is None else _steps(source, (), commands.migrate),
        seed=part.seed if commands.seed is None else _steps(source, (), commands.seed),
        env={**part.env, **commands.env},
        start_env={name: value for name, value in part.start_env.items() if name not in commands.env},
    )


def _steps(source: Source, detected: tuple[Step, ...], command: str | Literal[False] | None) -> tuple[Step, ...]:
    if command is None:
        return detected
    if command is False:
        return ()
    shell = "".join(step.shell for step in detected if step.folder == source.folder)
    return (*(step for step in detected if step.preparation), replace(Step.of(source.folder, command), shell=shell))

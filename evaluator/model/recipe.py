"""How to run an app: the part of `evaluator.yaml` that the app itself may bring."""

from typing import Literal, Self

from pydantic import model_validator

from evaluator.model.setting import InnerFolder, Port, Setting, Text


class Commands(Setting):
    """Shell commands for one part of an app. One that is left out is detected; `false` skips the step."""

    install: Text | Literal[False] | None = None
    build: Text | Literal[False] | None = None
    start: Text | None = None
    port: Port | None = None
    """The port to wait for. Without it, the one that the process really listens on is found."""
    env: dict[str, str] = {}
    """Variables for install, build and start."""


class Process(Commands):
    """One of several servers that make up an app, such as a front end or an API."""

    name: Text
    folder: InnerFolder = "."
    """Where its commands run, relative to the app's folder."""
    entry: bool = False
    """Whether the browser opens this one. By default it opens the one that serves a page."""


class Recipe(Commands):
    """How to install, build and start the app."""

    processes: list[Process] = []

    @model_validator(mode="after")
    def _one_way_to_start(self) -> Self:
        if self.processes and (self.start or self.port):
            raise ValueError("with `processes`, put `start` and `port` inside each process")
        if len({process.name for process in self.processes}) < len(self.processes):
            raise ValueError("each of `processes` needs a name of its own")
        if sum(process.entry for process in self.processes) > 1:
            raise ValueError("only one of `processes` can be the `entry`")
        return self

"""What every sandbox back end offers. Nothing above this package knows which one it has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal, Protocol

from evaluator.errors import MachineError


class NotAvailableError(MachineError):
    """This back end cannot do what was asked, or cannot get the image for it."""


class Backend(StrEnum):
    AUTO = "auto"
    DOCKER = "docker"
    BUBBLEWRAP = "bubblewrap"
    NONE = "none"


@dataclass(frozen=True)
class Command:
    script: str
    """A line for `sh -c`."""
    log: Path
    """The file on the host to which both output streams are appended."""
    folder: str = "."
    """Where it runs, relative to the copy of the app."""
    env: Mapping[str, str] = field(default_factory=dict)
    """Added to the sandbox's own variables, of which the caller's environment gives only registry settings."""
    network: Literal["registries", "loopback"] = "loopback"
    """All `loopback` commands of a sandbox share one private loopback and reach nothing else but the allowed hosts."""
    image: str | None = None
    """For Docker: it runs in this image, with the same app, home and network. What it leaves running ends with it."""


@dataclass(frozen=True)
class ImageService:
    """A container on the sandbox's private loopback. It runs as the sandbox's user."""

    image: str
    log: Path
    env: Mapping[str, str] = field(default_factory=dict)
    arguments: Sequence[str] = ()
    """In place of the image's `CMD`."""


class Running(Protocol):
    """A command and everything that it started."""

    @property
    def exceeded(self) -> str | None:
        """If a limit ended it, a clause such as `used more than 512 MB of memory (limits.memory_megabytes)`."""

    def wait(self, timeout: float) -> int | None:
        """Its exit status, or None if it still runs after `timeout` seconds.

        A failure of the machine, such as a full disk, raises MachineError.
        """

    def ports(self) -> set[int]:
        """The TCP ports on which it or one of its descendants listens."""

    def cpu_seconds(self) -> float:
        """The processor time used so far, which tells a slow start from a server that will never listen."""

    def stop(self, grace: float = 0) -> None:
        """Ends it with all its descendants, detached ones included. They get `grace` seconds to leave by themselves."""


class Sandbox(Protocol):
    """A private copy of an app, and the means to run commands on it."""

    @property
    def name(self) -> str: ...

    @property
    def workspace(self) -> Path:
        """The copy of the app, as the host sees it. What is in it is untrusted, its symlinks too."""

    @property
    def inner_workspace(self) -> str:
        """The same folder, as commands see it."""

    @property
    def home(self) -> Path:
        """An empty, writable folder for tools, as the host sees it. Commands see it as `$HOME`."""

    @property
    def inner_home(self) -> str: ...

    @property
    def proxy(self) -> str:
        """A `socks5://` address on the host, through which `localhost` is the sandbox's loopback."""

    @property
    def notes(self) -> Sequence[str]:
        """Sentences for the scorecard: the image that was chosen, and links that were not copied."""

    @property
    def fingerprint(self) -> str:
        """Changes with whatever of the sandbox an install or a build depends on: tools, registries, allowed hosts."""

    def start(self, command: Command) -> Running:
        """Raises NotAvailableError for a command with an image that the back end cannot run."""

    def start_service(self, service: ImageService) -> Running:
        """Raises NotAvailableError unless the back end is Docker and can get the image."""

    def share_port(self, port: int) -> None:
        """Lets `registries` commands reach this port of the private loopback, as the same port of their own."""

    def shared_connections(self, port: int) -> int:
        """How many connections they have made to it."""

    def http_status(self, port: int, path: str = "/", timeout: float = 5) -> tuple[int, str] | None:
        """The status and content type of a GET to the sandbox's loopback, or None without an HTTP answer."""

    def refused_hosts(self) -> list[str]:
        """The hosts that commands asked a proxy for and were not allowed to reach, in order."""

    def unreachable_hosts(self) -> list[str]:
        """The allowed hosts that `registries` commands asked for and that did not answer, in order."""

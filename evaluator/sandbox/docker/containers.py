"""Makes every container of a sandbox, with one set of restrictions, and removes it."""

import os
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from docker.errors import APIError, DockerException
from docker.types import LogConfig, Mount

from evaluator.errors import MachineError
from evaluator.model.resources import Resources
from evaluator.sandbox.docker.engine import Engine, Image, explained
from evaluator.sandbox.inside.frames import frames
from evaluator.sandbox.layout import HOSTNAME, Bind
from evaluator.sandbox.running import KILLED
from evaluator.sandbox.station import SPARE_PROCESSES

OWNER_LABEL = "holistic-evaluator.owner"
FOLDER_LABEL = "holistic-evaluator.folder"
_STRANGER = 65532
"""The user where the caller is root, or has no id."""
_SPARE_MEGABYTES = 128
_REMOVAL_SECONDS = 60


@dataclass(frozen=True)
class Spec:
    image: Image
    binds: Sequence[Bind]
    entrypoint: Sequence[str] | None = None
    """Without one, the image's own runs, and may write to the container's own files."""
    arguments: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    joins: str | None = None
    """The container whose network and processes it shares. Without one it has its own, and its input is open."""
    empty_folders: Sequence[str] = ()


class Container:
    """Attached, and gone from the engine as soon as it ends."""

    def __init__(self, engine: Engine, identity: str) -> None:
        self.id, self._api = identity, engine.api
        self._stream: Any = None
        self._socket: Any = None

    def start(self, *, with_input: bool) -> None:
        streams = {"stream": 1, "stdout": 1, "stderr": 1, "stdin": int(with_input)}
        self._stream = self._api.attach_socket(self.id, streams)
        # A Unix or TCP socket comes wrapped for reading alone. A named pipe or a TLS socket does not.
        self._socket = getattr(self._stream, "_sock", self._stream)
        self._socket.settimeout(None)
        self._api.start(self.id)

    def output(self) -> Iterator[tuple[int, bytes]]:
        return frames(self._receive)

    def write(self, data: bytes) -> None:
        try:
            self._socket.sendall(data)
        except Exception as error:  # A named pipe raises the errors of pywin32.
            raise ConnectionError("the container is gone") from error

    def ending(self) -> tuple[int, bool]:
        """Its status, and whether it ran out of memory. The engine's recent events outlast the container."""
        wanted = {"container": self.id, "event": ["oom", "die"]}
        had_no_memory = False
        with suppress(DockerException, OSError), closing(self._api.events(1, None, wanted, decode=True)) as events:
            for event in events:
                if event["Action"] == "die":
                    return int(event["Actor"]["Attributes"]["exitCode"]), had_no_memory
                had_no_memory = True
        return KILLED, had_no_memory

    def close(self) -> None:
        """Returns when the engine no longer has it."""
        with suppress(DockerException, OSError):
            try:
                self._api.remove_container(self.id, v=True, force=True)
            except APIError:  # It is gone, or on its way.
                self._api.wait(self.id, _REMOVAL_SECONDS, "removed")
        if self._stream:
            with suppress(OSError, RuntimeError):
                self._socket.shutdown(socket.SHUT_RDWR)
            with suppress(OSError, ValueError):
                getattr(self._stream, "_response", self._stream).close()

    def _receive(self, count: int) -> bytes:
        buffer = bytearray(count)
        try:
            return bytes(buffer[: self._socket.recv_into(buffer)])
        except Exception:  # As in `write`.
            return b""


class Containers:
    def __init__(self, engine: Engine, folder: Path, limits: Resources) -> None:
        self._engine, self._folder, self._limits = engine, folder, limits
        # Older engines turn `::1` off, on which many servers listen.
        self._sysctls: dict[str, str] | None = {"net.ipv6.conf.lo.disable_ipv6": "0"}
        caller = (os.getuid(), os.getgid()) if hasattr(os, "getuid") else None
        self._owner = f"{socket.gethostname()} {caller[0] if caller else Path.home()}"
        self.is_callers = bool(caller and caller[0])
        """Whether the files that the caller writes belong to the containers' user."""
        # Under a rootless engine, 0 is the caller, and any other id could not write to the caller's files.
        self.user = (0, 0) if engine.is_rootless else caller if caller and caller[0] else (_STRANGER, _STRANGER)

    def clear_leftovers(self) -> None:
        """This sandbox's containers, and those whose folder is gone. One that never started does not end by itself."""
        with suppress(DockerException, OSError):
            for each in self._engine.api.containers(all=True, filters={"label": f"{OWNER_LABEL}={self._owner}"}):
                folder = Path(each["Labels"][FOLDER_LABEL])
                if folder == self._folder or not folder.exists():
                    Container(self._engine, each["Id"]).close()

    def _create(self, spec: Spec) -> Container:
        try:
            with explained(f"Docker cannot make a container of {spec.image.name}"):
                made = self._engine.api.create_container(
                    spec.image.id,
                    list(spec.arguments) or None,
                    entrypoint=list(spec.entrypoint or ()) or None,
                    working_dir="/" if spec.entrypoint else None,
                    environment=dict(spec.env),
                    user="{}:{}".format(*self.user),
                    hostname=None if spec.joins else HOSTNAME,
                    stdin_open=not spec.joins,
                    labels={OWNER_LABEL: self._owner, FOLDER_LABEL: str(self._folder)},
                    healthcheck={"test": ["NONE"]},
                    use_config_proxy=False,  # The client's proxy settings may hold a password.
                    host_config=self._host_config(spec),
                )
        except MachineError as error:
            raise _with_remedy(error) from error
        return Container(self._engine, made["Id"])

    def start(self, spec: Spec, failure: type[MachineError]) -> Container:
        """Raises `failure` if the container could be made but not started."""
        try:
            return self._start(spec, failure)
        except MachineError as error:
            if "ipv6" not in str(error) or not self._sysctls:
                raise
        self._sysctls = None  # The engine's kernel has no IPv6.
        return self._start(spec, failure)

    def _start(self, spec: Spec, failure: type[MachineError]) -> Container:
        with ExitStack() as on_failure:
            container = on_failure.enter_context(closing(self._create(spec)))
            with explained(f"Docker cannot start {spec.image.name}", failure):
                container.start(with_input=not spec.joins)
            on_failure.pop_all()
        return container

    def _host_config(self, spec: Spec) -> Any:
        limits = self._limits
        memory = f"{limits.memory_megabytes * 5 // 4 + _SPARE_MEGABYTES}m"
        room = min(limits.disk_megabytes, limits.memory_megabytes) + 1
        bound = {bind.target for bind in spec.binds}
        scratch = [folder for folder in ("/tmp", "/var/tmp", *spec.image.volumes) if folder not in bound]
        shared = spec.joins and f"container:{spec.joins}"
        return self._engine.api.create_host_config(
            auto_remove=True,
            init=False,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            userns_mode="host" if self._engine.remaps_users else None,
            network_mode=shared or "none",
            pid_mode=shared,
            sysctls=None if shared else self._sysctls,
            read_only=bool(spec.entrypoint),
            mounts=[Mount(bind.target, str(bind.source), "bind", not bind.is_writable) for bind in spec.binds],
            tmpfs=dict.fromkeys(scratch, f"exec,mode=1777,size={room}m")
            | dict.fromkeys(spec.empty_folders, "mode=755,size=1m"),
            shm_size=f"{room}m",
            mem_limit=memory,
            memswap_limit=memory,
            pids_limit=limits.processes + SPARE_PROCESSES,
            log_config=LogConfig(type="none"),
        )


def _with_remedy(error: MachineError) -> MachineError:
    if "mount" not in str(error).lower():
        return error
    return MachineError(
        f"{error} The engine must run on this machine and share that path. For the temporary folder, "
        "set TMPDIR to one that it shares."
    )

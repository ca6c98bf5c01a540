"""What all back ends have in common.

A command's network is that of the station which starts it, so there is one station for each kind of network. That for
the registries is launched when it is first needed.
"""

import hashlib
import http.client
import json
import platform
import shutil
import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from evaluator.errors import MachineError
from evaluator.sandbox import hosts
from evaluator.sandbox.inside.frames import COMMAND, frame
from evaluator.sandbox.log import CappedLog
from evaluator.sandbox.options import Options
from evaluator.sandbox.outbound import Outbound
from evaluator.sandbox.protocol import Command, ImageService, NotAvailableError, Running
from evaluator.sandbox.registries import download_hosts, find_registries
from evaluator.sandbox.registry_proxy import RegistryProxy
from evaluator.sandbox.relay import Server, hang_up, splice
from evaluator.sandbox.running import RunningCommand
from evaluator.sandbox.socks import serve_socks
from evaluator.sandbox.station import Station, Tree
from evaluator.sandbox.toolchain import Toolchain
from evaluator.sandbox.watchdog import Watchdog

_PROXY_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"),
    *("npm_config_proxy", "npm_config_https_proxy", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"),
)
_DIRECT = dict.fromkeys(("NO_PROXY", "no_proxy"), "localhost,127.0.0.1,::1,0.0.0.0")


class BaseSandbox(ABC):
    name: str
    _has_own_network = True
    _poll_seconds = 0.2
    _kernel_process_cap: int | None = None
    """For RLIMIT_NPROC, where that counts the processes of the sandbox alone."""

    def __init__(self, folder: Path, options: Options, cleanup: ExitStack) -> None:
        self._folder, self._options = folder, options
        self._toolchain = self._find_toolchain()
        self._toolchain.add_programs(options.programs)
        self._registries = find_registries(self._toolchain)
        self._commands: list[RunningCommand] = []
        self._stations: dict[str, Station] = {}
        self._proxy_settings: dict[str, dict[str, str]] = {}
        self._shared: dict[int, int] = {}
        self.notes: list[str] = []
        self.workspace, self.home = folder / "app", folder / "home"
        self.inner_workspace, self.inner_home = self._inner("app"), self._inner("home")
        self._write_files()

        upstream = self._registries.upstream
        self._allowed = Outbound(options.allowed_hosts, upstream=upstream)
        installing = [*options.allowed_hosts, *download_hosts()]
        self._registry_proxy = RegistryProxy(
            Outbound(installing, self._registries.endpoints, upstream, options.trusted_hosts)
        )
        self._launched = cleanup.enter_context(ExitStack())
        watchdog = Watchdog(folder, options.resources, self._stations.values(), self._commands, self._poll_seconds)
        self._watchdog = cleanup.enter_context(closing(watchdog))
        cleanup.callback(self._stop_commands)
        self._serving = self._station("loopback")
        browsing = Server(socket.socket(), partial(serve_socks, self._connect, self._allowed))
        self.proxy = f"socks5://127.0.0.1:{cleanup.enter_context(closing(browsing)).port}"

    @abstractmethod
    def _find_toolchain(self) -> Toolchain: ...

    @abstractmethod
    def _launch(self) -> Station: ...

    def _inner(self, name: str) -> str:
        """An entry of the sandbox's folder, as commands see it."""
        return f"/sandbox/{name}"

    def _addresses(self, port: int) -> list[str]:
        """The addresses at which the app may be asked for this port."""
        return ["127.0.0.1", "::1"]

    @property
    def fingerprint(self) -> str:
        registries = self._registries
        settings = (registries.env, registries.npmrc, self._options.allowed_hosts, self._options.trusted_hosts)
        facts = (self.name, platform.machine(), self._toolchain.identity(), settings)
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    def start(self, command: Command) -> Running:
        if command.image:
            raise NotAvailableError(f"The image {command.image} needs `--sandbox docker`.")
        station = self._station(command.network)
        order = {
            "args": ["/bin/sh", "-c", command.script],
            "cwd": self._folder_of(command),
            "env": self._variables(command, self._environment()),
            "log_bytes": self._options.resources.log_megabytes << 20,
            "processes": self._kernel_process_cap,
        }

        def begin() -> tuple[socket.socket, Tree]:
            channel, tree = station.keeper()
            with ExitStack() as on_failure:
                on_failure.enter_context(channel).sendall(frame(COMMAND, json.dumps(order).encode()))
                on_failure.pop_all()
            return channel, tree

        return self._watched(begin, command.log)

    def start_service(self, service: ImageService) -> Running:
        raise NotAvailableError(f"The image {service.image} needs `--sandbox docker`.")

    def share_port(self, port: int) -> None:
        def connect() -> socket.socket:
            self._shared[port] += 1
            return self._connect("localhost", port)

        if port not in self._shared:
            self._shared[port] = 0
            self._forward(self._station("registries"), port, connect)

    def shared_connections(self, port: int) -> int:
        return self._shared.get(port, 0)

    def http_status(self, port: int, path: str = "/", timeout: float = 5) -> tuple[int, str] | None:
        with suppress(OSError, http.client.HTTPException), self._connect("localhost", port, timeout) as connection:
            # A socket's timeout is for each read, which a server that drips its answer would never reach.
            deadline = threading.Timer(timeout, hang_up, [connection])
            deadline.start()
            try:
                client = http.client.HTTPConnection("localhost", port)
                client.sock = connection
                client.request("GET", quote(path, safe="/?&=%:@+,;"), headers={"Accept": "text/html,*/*"})
                with client.getresponse() as response:
                    return response.status, response.getheader("Content-Type", "")
            finally:
                deadline.cancel()
        return None

    def refused_hosts(self) -> list[str]:
        return list(self._registry_proxy.refused)

    def unreachable_hosts(self) -> list[str]:
        return list(self._registry_proxy.unreachable)

    def _write_files(self) -> None:
        self.home.mkdir()
        self._toolchain.write_launchers(self._folder / "bin")
        (self._folder / "npmrc").write_bytes(self._registries.npmrc.encode())
        (self._folder / "inside").mkdir()
        for script in Path(__file__).with_name("inside").glob("*.py"):
            shutil.copyfile(script, self._folder / "inside" / script.name)

    def _environment(self) -> dict[str, str]:
        """What the back end itself gives every command."""
        return {"PATH": self._toolchain.search_path(self._inner("bin"))}

    def _variables(self, command: Command, environment: Mapping[str, str]) -> dict[str, str]:
        own = {"HOME": self.inner_home, "TZ": "UTC", "LANG": "C.UTF-8", "npm_config_globalconfig": self._inner("npmrc")}
        return {**environment, **self._registries.env, **own, **self._proxy_settings[command.network], **command.env}

    def _folder_of(self, command: Command) -> str:
        return str(PurePosixPath(self.inner_workspace, command.folder))

    def _watched(self, begin: Callable[[], tuple[socket.socket, Tree]], path: Path) -> RunningCommand:
        with self._watchdog.lock, ExitStack() as on_failure:
            try:
                log = on_failure.enter_context(closing(CappedLog(path, self._options.resources.log_megabytes << 20)))
                self._commands.append(RunningCommand(*begin(), log, self._watchdog.review))
            except OSError as error:
                raise MachineError(f"The sandbox could not start a command: {error}") from error
            on_failure.pop_all()
            return self._commands[-1]

    def _station(self, network: str) -> Station:
        with self._watchdog.lock:
            if network not in self._stations:
                station = self._launched.enter_context(closing(self._launch()))
                opening = self._open_registries if network == "registries" else self._open_allowed_hosts
                self._proxy_settings[network] = opening(station)
                self._stations[network] = station
            return self._stations[network]

    def _open_registries(self, station: Station) -> dict[str, str]:
        for address in hosts.on_loopback(self._options.trusted_hosts):
            self._forward(station, address[1], partial(socket.create_connection, address, 10))
        # A build may talk to a server of its own, unless `localhost` has to mean a registry on the host.
        local_registry = any(hosts.is_local(host) for host, _ in self._registries.endpoints)
        return _through(station, self._registry_proxy) | ({} if local_registry else _DIRECT)

    def _open_allowed_hosts(self, station: Station) -> dict[str, str]:
        if not (self._options.allowed_hosts and self._has_own_network):
            return {}
        proxy = RegistryProxy(self._allowed)
        proxy.refused = self._registry_proxy.refused
        return _through(station, proxy) | _DIRECT | {"NODE_USE_ENV_PROXY": "1"}

    def _forward(self, station: Station, port: int, connect: Callable[[], socket.socket]) -> None:
        def handle(client: socket.socket) -> None:
            with connect() as server:
                splice(client, server)

        if self._has_own_network:
            with suppress(OSError):  # It is forwarded already, under another name.
                station.listen(port, handle)

    def _connect(self, host: str, port: int, timeout: float = 10) -> socket.socket:
        """Any local name reaches a server on either loopback address. The family that was asked for goes first."""
        for address in sorted(self._addresses(port), key=lambda address: (":" in address) != (":" in host)):
            with suppress(OSError):
                return self._serving.connect(address, port, timeout)
        raise ConnectionRefusedError(f"the app does not listen on port {port}")

    def _stop_commands(self) -> None:
        for command in self._commands:
            command.stop()


def _through(station: Station, proxy: RegistryProxy) -> dict[str, str]:
    return dict.fromkeys(_PROXY_VARIABLES, f"http://127.0.0.1:{station.listen(0, proxy.serve)}")

"""What the back ends that run on the host's own kernel have in common.

A command's network is that of the supervisor which starts it, so there is one supervisor for each kind of network.
"""

import http.client
import socket
import threading
from abc import ABC, abstractmethod
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from evaluator.sandbox import hosts
from evaluator.sandbox.options import Options
from evaluator.sandbox.outbound import Outbound
from evaluator.sandbox.protocol import Command, ImageService, NotAvailableError, Running
from evaluator.sandbox.registries import find_registries
from evaluator.sandbox.registry_proxy import RegistryProxy
from evaluator.sandbox.relay import Server, hang_up, splice
from evaluator.sandbox.running import RunningCommand
from evaluator.sandbox.socks import serve_socks
from evaluator.sandbox.supervisor import Supervisor
from evaluator.sandbox.toolchain import find_toolchain

_PROXY_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"),
    *("npm_config_proxy", "npm_config_https_proxy", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"),
)


class LocalSandbox(ABC):
    name: str

    def __init__(self, folder: Path, options: Options, cleanup: ExitStack) -> None:
        self._options, self._cleanup, allowed_hosts = options, cleanup, options.allowed_hosts
        self._folder = folder
        self._shared: dict[int, int] = {}
        self._toolchain = find_toolchain()
        self._toolchain.add_programs(options.programs)
        self._registries = find_registries(self._toolchain)
        self._commands: list[RunningCommand] = []
        self.workspace, self.home = folder / "app", folder / "home"
        self.inner_workspace, self.inner_home = self._inner("app"), self._inner("home")
        self._write_files()

        self._serving = cleanup.enter_context(closing(self._launch()))
        self._installing = cleanup.enter_context(closing(self._launch()))
        cleanup.callback(self._stop_commands)

        upstream = self._registries.upstream
        browsing = partial(serve_socks, self._connect, Outbound(allowed_hosts, upstream=upstream))
        self.proxy = f"socks5://127.0.0.1:{cleanup.enter_context(closing(Server(socket.socket(), browsing))).port}"
        self._registry_proxy = RegistryProxy(
            Outbound(allowed_hosts, self._registries.endpoints, upstream, options.trusted_hosts)
        )
        server = Server(self._installing.new_socket(socket.AF_INET), self._registry_proxy.serve)
        self._registry_port = cleanup.enter_context(closing(server)).port
        for host, port in hosts.on_loopback(options.trusted_hosts):
            self._forward(port, partial(socket.create_connection, (host, port), 10))

    def start_service(self, service: ImageService) -> Running:
        raise NotAvailableError(f"The image {service.image} needs `--sandbox docker`.")

    @property
    def fingerprint(self) -> str:
        return repr((self.name, self._toolchain, self._registries.env, list(self._options.allowed_hosts)))

    def share_port(self, port: int) -> None:
        def connect() -> socket.socket:
            self._shared[port] += 1
            return self._connect("localhost", port)

        if port not in self._shared:
            self._shared[port] = 0
            self._forward(port, connect)

    def shared_connections(self, port: int) -> int:
        return self._shared.get(port, 0)

    def _forward(self, port, connect) -> None:
        def handle(client: socket.socket) -> None:
            with connect() as server:
                splice(client, server)

        if self.name != "none":
            self._cleanup.enter_context(closing(Server(self._installing.new_socket(socket.AF_INET), handle, port)))

    @abstractmethod
    def _inner(self, name: str) -> str:
        """An entry of the sandbox's folder, as commands see it."""

    @abstractmethod
    def _launch(self) -> Supervisor: ...

    @abstractmethod
    def _addresses(self, port: int) -> list[str]:
        """The addresses at which the app may be asked for this port."""

    def start(self, command: Command) -> Running:
        supervisor, env = self._serving, self._environment()
        if command.network == "registries":
            supervisor, env = self._installing, env | self._proxy_settings()
        folder = str(PurePosixPath(self.inner_workspace, command.folder))
        running = supervisor.run(command.script, folder, env | dict(command.env), command.log)
        self._commands.append(running)
        return running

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
        (self._folder / "npmrc").write_text(self._registries.npmrc)

    def _environment(self) -> dict[str, str]:
        return self._registries.env | {
            "PATH": self._toolchain.search_path(self._inner("bin")),
            "HOME": self.inner_home,
            "TZ": "UTC",
            "LANG": "C.UTF-8",
            "npm_config_globalconfig": self._inner("npmrc"),
        }

    def _proxy_settings(self) -> dict[str, str]:
        # A build may talk to a server of its own, unless `localhost` has to mean a registry on the host.
        local_registry = any(hosts.is_local(host) for host, _ in self._registries.endpoints)
        direct = {} if local_registry else dict.fromkeys(("NO_PROXY", "no_proxy"), "localhost,127.0.0.1,::1")
        return dict.fromkeys(_PROXY_VARIABLES, f"http://127.0.0.1:{self._registry_port}") | direct

    def _connect(self, host: str, port: int, timeout: float = 10) -> socket.socket:
        """Any local name reaches a server on either loopback address. The family that was asked for goes first."""
        for address in sorted(self._addresses(port), key=lambda address: (":" in address) != (":" in host)):
            with suppress(OSError), ExitStack() as on_failure:
                family = socket.AF_INET6 if ":" in address else socket.AF_INET
                connection = on_failure.enter_context(self._serving.new_socket(family))
                connection.settimeout(timeout)
                connection.connect((address, port))
                on_failure.pop_all()
                return connection
        raise ConnectionRefusedError(f"the app does not listen on port {port}")

    def _stop_commands(self) -> None:
        for command in self._commands:
            command.stop()

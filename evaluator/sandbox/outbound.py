"""The only way out of a sandbox. A host that is not allowed is refused before its name is looked up."""

import base64
import socket
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

from evaluator.sandbox import hosts
from evaluator.sandbox.processes import Address
from evaluator.sandbox.relay import read_head

_CONNECT_SECONDS = 15


class RefusedError(OSError):
    """The policy forbids the connection."""


@dataclass(frozen=True)
class Outbound:
    allowed_hosts: Sequence[str] = ()
    """Reached at public addresses only."""
    registries: Collection[Address] = ()
    """Reached wherever they are, since the caller configured them."""
    upstream: Mapping[str, str] = field(default_factory=dict)
    trusted_hosts: Sequence[str] = ()
    """Patterns that are reached wherever they are. On the host's own loopback, only a named port is."""

    def tunnel(self, host: str, port: int) -> socket.socket:
        """A connection to the host itself, through the caller's proxy if there is one."""
        connection, credentials = self.connect(host, port, "https")
        if credentials is None:
            return connection
        try:
            authority = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
            connection.sendall(f"CONNECT {authority} HTTP/1.1\r\nHost: {authority}\r\n{credentials}\r\n".encode())
            if read_head(connection)[0].split()[1:2] != ["200"]:
                raise ConnectionError(f"the proxy gave no tunnel to {authority}")
        except OSError:
            connection.close()
            raise
        return connection

    def connect(self, host: str, port: int, scheme: str) -> tuple[socket.socket, str | None]:
        """A connection to the host and None, or to the caller's proxy and the header lines that it needs."""
        proxy = self._proxy_for(host, port, scheme)
        addresses = self._vet(host, port, must_resolve=proxy is None)
        if proxy is None:
            return _connect_first(addresses, port), None
        return _connect_first([proxy.hostname or ""], proxy.port or 80), _credentials(proxy)

    def _vet(self, host: str, port: int, *, must_resolve: bool) -> list[str]:
        """What to connect to: the very addresses that were checked, since a second look-up might give others."""
        if (host, port) in self.registries:
            return [host]
        if hosts.is_trusted(host, port, self.trusted_hosts):
            return [host]
        if hosts.is_local(host) or not hosts.is_allowed(host, port, self.allowed_hosts):
            raise RefusedError(host)
        try:
            addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        except socket.gaierror:
            if must_resolve:
                raise
            return []  # Behind a proxy, outside names often resolve only there.
        if not all(map(hosts.is_public, addresses)):
            raise RefusedError(host)
        return addresses

    def _proxy_for(self, host: str, port: int, scheme: str) -> SplitResult | None:
        address = self.upstream.get(scheme) or self.upstream.get("all")
        if not address or hosts.is_local(host) or proxy_bypass_environment(f"{host}:{port}", self.upstream):
            return None
        proxy = urlsplit(address if "://" in address else f"http://{address}")
        return proxy if proxy.scheme == "http" else None


def _credentials(proxy: SplitResult) -> str:
    if proxy.username is None:
        return ""
    secret = f"{unquote(proxy.username)}:{unquote(proxy.password or '')}"
    return f"Proxy-Authorization: Basic {base64.b64encode(secret.encode()).decode()}\r\n"


def _connect_first(addresses: Sequence[str], port: int) -> socket.socket:
    for address in addresses[:-1]:
        try:
            return socket.create_connection((address, port), _CONNECT_SECONDS / 3)
        except OSError:
            continue
    return socket.create_connection((addresses[-1], port), _CONNECT_SECONDS)

"""Decides which outside addresses a page may have. Nothing here touches the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from evaluator.sandbox import hosts

KINDS = ("Script", "Stylesheet", "Font", "Image")
"""As the DevTools protocol calls them."""
_PORTS = {"http": 80, "https": 443}
_LONGEST_URL = 4096


class RefusedError(OSError):
    """The page may not have this."""


@dataclass(frozen=True)
class Target:
    is_secure: bool
    host: str
    port: int
    path: str


def vet_url(url: str) -> Target:
    try:
        parts = urlsplit(url)
        host, port = hosts.normalise(parts.hostname or ""), parts.port
    except ValueError as error:
        raise RefusedError("it is no address") from error
    if parts.scheme not in _PORTS or port not in (None, _PORTS[parts.scheme]):
        raise RefusedError("only HTTP and HTTPS on their usual ports are fetched")
    if "@" in parts.netloc:
        raise RefusedError("it holds credentials")
    if len(url) > _LONGEST_URL or not (url.isascii() and url.isprintable()):
        raise RefusedError("it is too long, or holds characters that no browser sends")
    # A name without a dot is completed by the machine's search domains, which are those of its own network.
    if hosts.is_local(host) or not ("." in host or ":" in host):
        raise RefusedError("it is no public host")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(parts.scheme == "https", host, _PORTS[parts.scheme], path)


def vet_addresses(addresses: Sequence[str]) -> None:
    """One private address among public ones is how a name is turned against the machine's own network."""
    if not addresses or not all(map(hosts.is_public, addresses)):
        raise RefusedError("it leads to an address that is not public")

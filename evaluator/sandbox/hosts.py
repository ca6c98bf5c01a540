"""Decides by name and number alone which hosts may be reached. Nothing here touches the network."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from evaluator.sandbox.processes import Address

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def normalise(host: str) -> str:
    return host.lower().strip("[]").removesuffix(".")


def endpoint(url: str) -> Address:
    """Raises ValueError where the address has no host or a bad port."""
    parts = urlsplit(url)
    if not parts.hostname:
        raise ValueError(f"no host in {url!r}")
    return normalise(parts.hostname), parts.port or (443 if parts.scheme == "https" else 80)


def is_local(host: str) -> bool:
    """Whether a browser takes the name to mean its own machine."""
    return host in ("localhost", "127.0.0.1", "::1", "0.0.0.0", "::") or host.endswith(".localhost")


def is_allowed(host: str, port: int, patterns: Iterable[str]) -> bool:
    """A pattern is a host or `*.domain`, with an optional port. Of a pasted URL, the host and port count."""
    for pattern in patterns:
        try:
            parts = urlsplit(pattern if "://" in pattern else f"//{pattern}")
            name = normalise(parts.hostname or "").encode("idna").decode()
            if parts.port not in (None, port):
                continue
        except ValueError:
            continue
        if host.endswith(name[1:]) if name.startswith("*.") else host == name:
            return True
    return False


def on_loopback(patterns: Iterable[str]) -> list[Address]:
    """Those of the patterns that name a port of this machine."""
    named = (urlsplit(f"//{pattern}") for pattern in patterns)
    return [(each.hostname, each.port) for each in named if each.hostname and each.port and is_local(each.hostname)]


def is_trusted(host: str, port: int, patterns: Iterable[str]) -> bool:
    """Like `is_allowed`, but a pattern without a port opens nothing on this machine."""
    return (host, port) in on_loopback(patterns) if is_local(host) else is_allowed(host, port, patterns)


def is_public(address: str) -> bool:
    """False for loopback, private, link-local and multicast addresses, also when wrapped in an IPv6 one."""
    number = ipaddress.ip_address(address)
    if isinstance(number, ipaddress.IPv6Address):
        if number.is_site_local:
            return False
        translated = ipaddress.IPv4Address(number.packed[-4:]) if number in _NAT64 else None
        number = number.ipv4_mapped or number.sixtofour or translated or number
    return number.is_global and not number.is_multicast

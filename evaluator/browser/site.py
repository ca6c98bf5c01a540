"""The app as the browser sees it: which addresses are its own, and what their routes are called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import parse_qsl, urlencode, urlsplit

LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|::1|0\.0\.0\.0")
TRACKING_PARAMETER = re.compile(r"utm_.*|fbclid|gclid|_rsc")


class Servers(Protocol):
    """The app's processes, where they are ours to stop. A new start blocks, and says why the app did not come back."""

    @property
    def keep_data(self) -> bool:
        """False where only files are served, so that one visit cannot affect another."""

    def restart(self) -> str | None: ...

    def reset(self) -> str | None:
        """Starts them again with the files that they first started with."""

    def relocate(self, url: str) -> str: ...


@dataclass(frozen=True)
class Site:
    url: str
    """The first page to open."""
    proxy: str | None = None
    """The way into the sandbox. Without it the app is somebody's running server, and its data is not ours to delete."""
    declared_routes: Sequence[str] = ()
    """Routes that the source names. They may not exist."""
    servers: Servers | None = None

    @property
    def _address(self) -> str:
        return self.servers.relocate(self.url) if self.servers else self.url

    @property
    def origin(self) -> str:
        parts = urlsplit(self._address)
        return f"{parts.scheme}://{parts.netloc}"

    @property
    def start(self) -> str:
        return self.route_of(self._address) or "/"

    @property
    def keeps_data(self) -> bool:
        """Whether what one tab does may change what another sees."""
        return not self.servers or self.servers.keep_data

    @property
    def may_delete(self) -> bool:
        return self.proxy is not None

    def url_of(self, route: str) -> str:
        return self.origin + route

    def route_of(self, url: str) -> str | None:
        """The path, query and router hash of one of the app's pages, or None for any other address."""
        parts, own = urlsplit(url), urlsplit(self._address)
        if (parts.scheme, parts.hostname, parts.port) != (own.scheme, own.hostname, own.port):
            return None
        parameters = parse_qsl(parts.query, keep_blank_values=True)
        kept = [(name, value) for name, value in parameters if not TRACKING_PARAMETER.fullmatch(name)]
        query = parts.query if len(kept) == len(parameters) else urlencode(kept)
        is_router_hash = parts.fragment.startswith(("/", "!/")) and parts.fragment.strip("!/")
        return (parts.path or "/") + (f"?{query}" if query else "") + (f"#{parts.fragment}" if is_router_hash else "")

    def owns(self, url: str) -> bool:
        """Whether a request goes to the app. Its back end may be on another port."""
        host, own = urlsplit(url).hostname or "", urlsplit(self.url).hostname or ""
        return host == own or bool(LOOPBACK.fullmatch(host) and LOOPBACK.fullmatch(own))

    def shorten(self, url: str) -> str:
        return url.removeprefix(self.origin) if url.startswith(self.origin + "/") else url

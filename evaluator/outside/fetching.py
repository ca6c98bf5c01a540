"""Sends one GET to a public host. Nothing of the page's request but its address goes out, and nothing of the caller's.

A redirect is handed back and not followed. The browser then asks for its target, which is checked like any other.
"""

import http.client
import socket
import ssl
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from urllib.request import getproxies

import certifi

from evaluator.outside.answer import Answer
from evaluator.outside.policy import RefusedError, Target, vet_addresses, vet_url
from evaluator.sandbox.outbound import Outbound

LARGEST_FILE = 20 << 20
_LONGEST_SECONDS = 60
_SILENT_SECONDS = 15
_KEPT_HEADERS = ("content-type", "location")
_HEADERS = {
    # Font and image services choose the format by the browser.
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0 Safari/537.36",
    "Accept": "*/*",
    "Accept-Encoding": "gzip",
    "Connection": "close",
}


def _resolve(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


def _connect(address: str, port: int) -> socket.socket:
    pattern = f"[{address}]" if ":" in address else address
    return Outbound(allowed_hosts=[pattern], upstream=getproxies()).tunnel(address, port)


@cache
def _trust() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python's installer for macOS brings no authorities.
    return context


@dataclass(frozen=True)
class Fetcher:
    resolve: Callable[[str], list[str]] = _resolve
    connect: Callable[[str, int], socket.socket] = _connect
    trust: Callable[[], ssl.SSLContext] = _trust

    def get(self, url: str) -> Answer:
        """Raises RefusedError for what the policy forbids, and another OSError where no whole answer comes."""
        target = vet_url(url)
        try:
            addresses = self.resolve(target.host)
            vet_addresses(addresses)
            with closing(http.client.HTTPConnection(target.host)) as connection:
                connection.sock = self._open(target, addresses)
                connection.request("GET", target.path, headers=_HEADERS)
                with connection.getresponse() as response:
                    headers = {name: value for name in _KEPT_HEADERS if (value := response.getheader(name))}
                    return Answer(response.status, headers, _read_body(response))
        except (http.client.HTTPException, zlib.error, UnicodeError) as error:
            raise ConnectionError(f"{target.host} gave no readable answer") from error

    def _open(self, target: Target, addresses: list[str]) -> socket.socket:
        """Connects to the very addresses that were checked, since a second look-up might give others."""
        for address in sorted(addresses, key=lambda address: ":" in address)[:3]:
            with suppress(OSError):
                plain = self.connect(address, target.port)
                break
        else:
            raise ConnectionError(f"{target.host} does not answer")
        plain.settimeout(_SILENT_SECONDS)
        return self.trust().wrap_socket(plain, server_hostname=target.host) if target.is_secure else plain


def _read_body(response: http.client.HTTPResponse) -> bytes:
    deadline = time.monotonic() + _LONGEST_SECONDS
    body = bytearray()
    while len(body) <= LARGEST_FILE and (more := response.read1(256 << 10)):
        body += more
        if time.monotonic() > deadline:
            raise TimeoutError(f"it takes more than {_LONGEST_SECONDS} s")
    is_whole = not response.length
    if len(body) <= LARGEST_FILE and body and response.getheader("content-encoding", "").lower() == "gzip":
        unpacker = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
        body = bytearray(unpacker.decompress(body, LARGEST_FILE + 1))
        is_whole = unpacker.eof
    if len(body) > LARGEST_FILE:
        raise RefusedError(f"it is larger than {LARGEST_FILE >> 20} MB")
    if not is_whole:
        raise ConnectionError("the answer broke off")
    return bytes(body)

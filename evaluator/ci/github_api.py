"""As much of GitHub's REST API as a comment needs. The token goes to the API's own address and nowhere else."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Self

import requests

from evaluator import __version__
from evaluator.errors import InputError, MachineError

_SECONDS = 30
_SECONDS_WITHOUT_ADVICE = 60
"""What GitHub asks for where a rate limit's answer names no time."""


class RefusedError(MachineError):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"GitHub answered {status}: {reason.rstrip('.')}.")
        self.status = status


class TryLaterError(MachineError):
    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds
        """How long GitHub wants to be left alone, where it says."""


@dataclass(frozen=True)
class GitHub:
    address: str
    repository: str
    token: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        values = {name: os.environ.get(f"GITHUB_{name}", "").strip() for name in ("API_URL", "REPOSITORY", "TOKEN")}
        if missing := [f"GITHUB_{name}" for name, value in values.items() if not value]:
            raise InputError(f"--comment needs {' and '.join(missing)} in the environment.")
        if not re.fullmatch(r"[!-~]+", values["TOKEN"]):
            raise InputError("GITHUB_TOKEN is no token: it holds a space or an unusual character.")
        return cls(values["API_URL"].rstrip("/"), values["REPOSITORY"], values["TOKEN"])

    def call(self, method: str, path: str, body: dict[str, str] | None = None) -> Any:
        return _content(self._request(method, self.address + path, body))

    def listing(self, path: str) -> Iterator[Any]:
        url: str | None = f"{self.address}{path}?per_page=100"
        while url:
            if not url.startswith(f"{self.address}/"):
                raise MachineError(f"GitHub's next page is not at {self.address}, so it was not asked for.")
            response = self._request("GET", url)
            yield from _content(response)
            url = response.links.get("next", {}).get("url")

    def _request(self, method: str, url: str, body: dict[str, str] | None = None) -> requests.Response:
        headers = {"Accept": "application/vnd.github+json", "User-Agent": f"evaluator/{__version__}"}
        try:
            # As `auth` the token cannot be replaced by an entry in `.netrc`.
            response = requests.request(
                method, url, json=body, headers=headers, auth=self._sign, timeout=_SECONDS, allow_redirects=False
            )
        except requests.RequestException as error:
            raise TryLaterError(f"{self.address} did not answer: {type(error).__name__}.") from error
        if response.status_code >= HTTPStatus.MULTIPLE_CHOICES:
            raise _error(response)
        return response

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.token}"
        return request


def _content(response: requests.Response) -> Any:
    try:
        return response.json()
    except ValueError as error:
        raise TryLaterError("GitHub's answer is not JSON.") from error


def _error(response: requests.Response) -> MachineError:
    reason = response.reason or "no reason"
    with suppress(ValueError, LookupError, TypeError):
        said = response.json()
        reason = str(said["message"])
        reason += "".join(f": {one['message']}" for one in said["errors"])
    refusal = RefusedError(response.status_code, reason)
    if refusal.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return TryLaterError(str(refusal))
    if refusal.status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        after, reset = (response.headers.get(name, "") for name in ("retry-after", "x-ratelimit-reset"))
        if after.isdecimal():
            return TryLaterError(str(refusal), int(after))
        if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return TryLaterError(str(refusal), max(int(reset) - time.time(), 0))
        if refusal.status == HTTPStatus.TOO_MANY_REQUESTS or "rate limit" in reason.lower():
            return TryLaterError(str(refusal), _SECONDS_WITHOUT_ADVICE)
    return refusal

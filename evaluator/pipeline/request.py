"""What a caller asks for."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from evaluator.errors import InputError
from evaluator.model.base import Severity
from evaluator.model.case_supervision import Supervision
from evaluator.sandbox import Backend

BARE_ADDRESS = re.compile(r"(localhost|[\d.]+|\[[\da-f:]+\]):\d+(/.*)?")
DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, kw_only=True)
class Request:
    target: str
    """An app's folder or a repository, or the URL of a running app."""
    out: Path = Path("artifacts")
    sandbox: Backend = Backend.AUTO
    config: Path | None = None
    fail_on: Severity | None = None
    fail_under: int | None = None
    base: str | None = None
    trace: Path | None = None
    task: Path | None = None
    golden: Path | None = None
    test_command: str | None = None
    budget_from: Path | None = None
    """An earlier scorecard or its run folder, whose effort is the baseline for efficiency."""
    label: str | None = None
    """What the reports call the target, where its path says nothing."""
    supervision: Supervision | None = None
    """What the suite saw while it ran the agent."""

    # The rest is about the app, and `grade` has no use for it.
    routes: tuple[str, ...] = ()
    explore: bool | None = None
    """By default a folder is explored and a URL is not."""
    compare: bool = True
    """Whether, with a base, its app is evaluated too."""
    journeys: Path | None = None
    baselines: Path | None = None
    offline: bool = False
    """Whether the page is denied public hosts, as it is where the variable EVALUATOR_OFFLINE is set."""
    cache: bool = True
    """Whether installs and builds are cached. The variable EVALUATOR_NO_CACHE also switches that off."""

    def __post_init__(self) -> None:
        needs = {
            "--golden": (self.golden, self.base, "--base"),
            "--test-command": (self.test_command, self.base, "--base"),
            "--task": (self.task, self.base or self.trace, "--base or --trace"),
            "--budget-from": (self.budget_from, self.trace, "--trace"),
        }
        for flag, text in {"--base": self.base, "--test-command": self.test_command}.items():
            if text is not None and not text.strip():
                raise InputError(f"{flag} is empty. Is a variable unset?")
        for flag, (value, needed, name) in needs.items():
            if value and not needed:
                raise InputError(f"{flag} has no effect without {name}.")

    @property
    def folder(self) -> Path:
        if not self.target.strip():
            raise InputError("The target is empty. Give the app's folder, or its URL.")
        return Path(os.path.expanduser(self.target))  # noqa: PTH111 (pathlib's raises for a folder named `~old`)

    def locate(self) -> Path | str:
        """The app's folder, or its URL. Whether there is such a folder is not checked here."""
        if BARE_ADDRESS.fullmatch(self.target) and not os.path.lexists(self.target):
            return _as_url(f"http://{self.target}")
        return _as_url(self.target) if "://" in self.target else self.folder


def _as_url(address: str) -> str:
    """The address without a default port, as the browser will report it."""
    try:
        parts = urlsplit(address)
        if "@" in parts.netloc:
            raise InputError("The address holds a user name or password, which the reports would show. Leave it out.")
        is_valid = parts.scheme in DEFAULT_PORTS and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(f"{address} is not an http or https address. Give one, or the app's folder.")
    return parts._replace(netloc=parts.netloc.removesuffix(f":{DEFAULT_PORTS[parts.scheme]}")).geturl()

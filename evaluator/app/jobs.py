"""Runs one command of a part in the sandbox, with the part's variables and a log in the run folder."""

import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from evaluator.app import logs
from evaluator.app.plan import HELPERS, Part
from evaluator.app.source import Source
from evaluator.model.app import PHASE_NAMES, BuildPhase
from evaluator.sandbox.protocol import Command, ImageService, Running, Sandbox

Phase = BuildPhase | Literal["start", "test", "service", "ready"]

_LARGEST_READ = 1_000_000
_QUIET = {
    "NO_COLOR": "1",
    "DO_NOT_TRACK": "1",
    "NEXT_TELEMETRY_DISABLED": "1",
    "NUXT_TELEMETRY_DISABLED": "1",
    "ASTRO_TELEMETRY_DISABLED": "1",
    "CHECKPOINT_DISABLE": "1",
    "SCARF_ANALYTICS": "false",
    "npm_config_audit": "false",
    "npm_config_fund": "false",
    "npm_config_update_notifier": "false",
    "npm_config_fetch_retry_mintimeout": "1000",
    "npm_config_fetch_retry_maxtimeout": "4000",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PYTHONUNBUFFERED": "1",
}
_NO_EXTRAS = {
    "HUSKY": "0",
    "CYPRESS_INSTALL_BINARY": "0",
    "PUPPETEER_SKIP_DOWNLOAD": "1",
    "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD": "1",
    "SENTRYCLI_SKIP_DOWNLOAD": "1",
}
"""Git hooks and the downloads of test tools, which an install does not need and could not get."""


@dataclass(frozen=True)
class Job:
    running: Running
    sandbox: Sandbox
    log: Path
    offset: int
    """Where its output begins in the log."""

    @property
    def log_name(self) -> str:
        return f"logs/{self.log.name}"

    def output(self) -> str:
        """What it has printed so far, cleaned. Of a flood, the start and the end."""
        with self.log.open("rb") as file:
            file.seek(self.offset)
            data = file.read(_LARGEST_READ)
            file.seek(max(file.tell(), self.log.stat().st_size - _LARGEST_READ))
            data += file.read(_LARGEST_READ)
        return logs.clean(data.decode(errors="replace"), self.sandbox.inner_workspace, self.sandbox.inner_home)


class Jobs:
    def __init__(self, sandbox: Sandbox, run_folder: Path) -> None:
        """Must come before anything of the app runs, since it writes to the sandbox's home."""
        self.sandbox = sandbox
        self.copy = Source(sandbox.workspace.resolve())
        self._logs = run_folder / "logs"
        self._logs.mkdir(parents=True, exist_ok=True)
        helpers = sandbox.home / HELPERS.removeprefix("$HOME/")
        shutil.copytree(Path(__file__).with_name("inside"), helpers, ignore=shutil.ignore_patterns("__*"))

    def start(
        self,
        part: Part,
        phase: Phase,
        folder: str,
        script: str,
        env: Mapping[str, str],
        shell: str = "",
        *,
        image: str | None = None,
    ) -> Job:
        """`image` is for Docker, where the command is not to run in the app's own."""
        log = self.note(part, phase, f"$ {script}\n")
        offset = log.stat().st_size
        command = Command(
            script=part.shell + shell + script,
            log=log,
            folder=folder,
            env={**self.env(part, phase), **env},
            network="registries" if phase in PHASE_NAMES and not image else "loopback",
            image=image,
        )
        return Job(self.sandbox.start(command), self.sandbox, log, offset)

    def start_image(self, part: Part, image: str, env: Mapping[str, str], arguments: Sequence[str]) -> Job:
        log = self.note(part, "service", f"$ {shlex.join([image, *arguments])}\n")
        offset = log.stat().st_size
        return Job(self.sandbox.start_service(ImageService(image, log, env, arguments)), self.sandbox, log, offset)

    def env(self, part: Part, phase: Phase) -> dict[str, str]:
        return {**_QUIET, **(_NO_EXTRAS if phase == "install" else {}), **part.placeholders, **part.env}

    def log(self, part: Part, phase: Phase) -> Path:
        name = re.sub(r"[^\w.-]+", "-", part.name)
        return self._logs / f"{name}-{phase}.log"

    def note(self, part: Part, phase: Phase, text: str) -> Path:
        """Appends to the log, and returns it."""
        log = self.log(part, phase)
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(text)
        return log

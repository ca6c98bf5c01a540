"""Evidence from installing, building and serving an app."""

from typing import Literal

from evaluator.model.base import Gap, Record

BuildPhase = Literal["install", "migrate", "seed", "build"]
PHASE_NAMES: dict[BuildPhase, str] = {"install": "install", "migrate": "migration", "seed": "seeding", "build": "build"}


class BuildStep(Record):
    """One command that prepares the app. An attempt that a fallback replaced is in the log and the notes, not here."""

    phase: BuildPhase
    process: str
    command: str
    exit_status: int | None
    """None when it ran out of time."""
    seconds: float
    log: str
    """The full output, relative to the run folder."""
    excerpt: str = ""
    """The telling lines of a failure."""
    file: str | None = None
    """The source file that a failure names, relative to the app's folder."""
    line: int | None = None
    warnings: list[str] = []
    exceeded: str | None = None
    """The limit that ended it, as a clause: "used more than 512 MB of memory (limits.memory_megabytes)"."""
    cached: bool = False
    """Whether its result, log and warnings are those of an earlier run, which took `seconds`."""


class Server(Record):
    """One process that was started, as it stood when the inspection ended."""

    process: str
    command: str
    port: int | None = None
    log: str
    failure: str | None = None
    """Why it never answered or how it died, as a clause: "exited with status 1 before it answered"."""
    excerpt: str = ""
    """The telling lines of a failure."""
    file: str | None = None
    """The source file that a failure names, relative to the app's folder."""
    line: int | None = None
    errors: list[str] = []
    """Errors that it printed while it served pages, each with its first stack lines."""
    unreachable: list[str] = []
    """Outside hosts and services that it failed to reach because the sandbox has none: "PostgreSQL", a host name."""


class AppEvidence(Record):
    stack: str
    """What was recognised, for people: "Next.js (npm)", "Vite (pnpm) + FastAPI"."""
    sandbox: str
    services: list[str] = []
    """What ran beside it, for people: "PostgreSQL 17.2", "redis"."""
    missing_services: list[str] = []
    """Those that it needed and lacked. Each has a gap."""
    steps: list[BuildStep] = []
    servers: list[Server] = []
    placeholders: dict[str, str] = {}
    """Variables that the source needs and nobody set, with the made-up values that they were given."""
    notes: list[str] = []
    """Each departure from the plain recipe, as a sentence: a stale lock file, stand-in fonts."""
    gaps: list[Gap] = []
    """What the environment kept from being measured. A step or server that failed for such a reason has no failure."""

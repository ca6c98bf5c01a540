"""Tells a test that the sandbox kept from passing from one that the code fails."""

import re
import sys

from evaluator.app import causes
from evaluator.app.building import Excuse
from evaluator.model.change import Change

_MISSING = re.compile(
    r"""No\ module\ named\ '?(\w+)|Cannot\ find\ (?:module|package)\ '(?![./~#]|@/|node:)((?:@[\w.-]+/)?[\w.-]+)
    |Failed\ to\ (?:resolve\ import|load\ url)\ "?(?![./~#]|@/)((?:@[\w.-]+/)?[\w.-]+)""",
    re.X,
)
_LACKS = {
    r"Executable doesn't exist at|Cypress binary is missing|Could not find Chrome|Unable to obtain driver": (
        "It needs a browser, which the sandbox does not have."
    ),
    r"not a git repository": "It needs the git history, which is not copied to the sandbox.",
    r'Unknown file extension "\.[cm]?tsx?"': "Running TypeScript needs Node 22.18 or newer. Put one first on PATH.",
    r"Could not find '[^']*\*": "A pattern after `node --test` needs Node 21 or newer. Put one first on PATH.",
    r"Cannot connect to the Docker daemon|Could not find a working container runtime": (
        "It needs Docker, which the sandbox does not have."
    ),
    r"No space left on device|\bENOSPC\b": "The disk is full. Set TMPDIR to a larger one.",
}
_ADVICE_FOR_APPS = re.compile(r"(?<=sandbox does not have\.).*|(?<=sandbox does not reach\.).*", re.S)


class Excuses:
    def __init__(self, change: Change, for_services: Excuse = lambda _: None) -> None:
        self._for_services = for_services
        paths = [*change.paths, *(file.old_path or file.path for file in change.files)]
        self._own = {part.partition(".")[0] for path in paths for part in path.split("/")} - {""}
        self._added = "\n".join(
            lines[number - 1]
            for file in change.files
            for lines in [(file.after or "").split("\n")]
            for number in file.added_lines
        )

    def is_own(self, module: str) -> bool:
        """Whether a module is the project's or Python's, and so nothing to install."""
        return module in self._own or module in sys.stdlib_module_names

    def reason(self, message: str) -> str | None:
        """What the environment lacked. A package that the agent imported and did not declare is its own fault."""
        for pattern, reason in _LACKS.items():
            if re.search(pattern, message):
                return reason
        if missing := _MISSING.search(message):
            name = next(filter(None, missing.groups()))
            is_agents = re.search(rf"""(?:import|from|require\()\s*["']?{re.escape(name)}\b""", self._added)
            return None if self.is_own(name) or is_agents else f"It needs the package {name}, which is not installed."
        lack = causes.lack(message, (), {}, ())
        return self._for_services(message) or (lack and _ADVICE_FOR_APPS.sub("", lack))

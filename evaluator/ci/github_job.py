"""The job of GitHub Actions that we run in, as its variables describe it, and the page that it is given."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from evaluator.errors import InputError, MachineError
from evaluator.report.markdown_syntax import code, cut
from evaluator.report.text import one_line

LARGEST_SUMMARY = 1 << 20
USUAL_NAME = "evaluator"
NO_VERDICT = "## No verdict\n\nThe evaluation did not finish, so nothing has passed. The job's log has the cause.\n"
_SHORTENED = "This is cut to fit. The report has the rest."
_SHORT_COMMIT = 7


@dataclass(frozen=True)
class PullRequest:
    number: int
    commit: str
    is_from_fork: bool

    @classmethod
    def of_event(cls) -> Self | None:
        path = os.environ.get("GITHUB_EVENT_PATH")
        try:
            pull = json.loads(Path(path).read_bytes()).get("pull_request") if path else None
            if not pull:
                return None
            # The repository of a fork that was deleted is null.
            head, base = ((pull[side]["repo"] or {}).get("full_name") for side in ("head", "base"))
            return cls(int(pull["number"]), str(pull["head"]["sha"]), head != base)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"GITHUB_EVENT_PATH names {path}, which is no readable event: {error!r}.") from error


@dataclass(frozen=True)
class Page:
    """For the step summary and the comment, which differ in how much they can hold."""

    sections: Sequence[str]
    pull_request: PullRequest | None
    report_url: str | None
    name: str = USUAL_NAME
    """Of the job. A pull request may have a comment for each of its apps."""

    def within(self, most_bytes: int) -> str:
        whole = "\n\n".join(filter(None, [self._links(), *self.sections]))
        if len(whole.encode()) <= most_bytes:
            return whole
        # The notice stands first, where no folded part can hide it. Short sections leave their room to long ones.
        head = "\n\n".join(filter(None, [self._links(), _SHORTENED]))
        room, kept = most_bytes - len(head.encode()), {}
        for done, section in enumerate(sorted(self.sections, key=len)):
            kept[section] = "\n\n" + _closed(section, room // (len(self.sections) - done) - 2)
            room -= len(kept[section].encode())
        return head + "".join(kept[section] for section in self.sections)

    def _links(self) -> str:
        job = [os.environ.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID")]
        links = {"Report": self.report_url, "Job": all(job) and "{}/{}/actions/runs/{}".format(*job)}
        parts = [f"[{label}]({quote(url, safe=':/?&=#%')})" for label, url in links.items() if url]
        if self.pull_request:
            parts.insert(0, f"Commit {code(self.pull_request.commit[:_SHORT_COMMIT])}")
        return " · ".join([code(self.name)] * (self.name != USUAL_NAME) + parts)


def _closed(section: str, most_bytes: int) -> str:
    """Cut to size, with no folded part left open, which would take in the next section."""
    closing = "\n\n</details>"
    kept = cut(section, most_bytes - len(closing))
    opened, closed = (len(re.findall(f"(?m)^<{tag}>", kept)) for tag in ("details", "/details"))
    return kept + closing * (opened > closed)


def add_summary(file: str, page: Page) -> None:
    """The limit holds for the step's whole file, to which other commands may have written."""
    used = Path(file).stat().st_size if Path(file).is_file() else 0
    _append(file, f"\n{page.within(LARGEST_SUMMARY - used - 2)}\n")


def set_outputs(file: str, outputs: Mapping[str, object]) -> None:
    _append(file, "".join(f"{name}={one_line(str(value))}\n" for name, value in outputs.items()))


def _append(file: str, text: str) -> None:
    try:
        with Path(file).open("a", encoding="utf-8", newline="\n") as opened:
            opened.write(text)
    except OSError as error:
        raise MachineError(f"Cannot write {file}: {error.strerror}.") from error

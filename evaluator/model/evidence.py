"""Everything that was gathered in a run: `evidence.json`. Checks read this and nothing else."""

from typing import Literal

from evaluator.model.app import AppEvidence
from evaluator.model.base import Gap, Record
from evaluator.model.baseline import Capture, Screenshots
from evaluator.model.case_supervision import Supervision
from evaluator.model.change import Change
from evaluator.model.journey_run import JourneyRun
from evaluator.model.trace import Trace
from evaluator.model.trials import Exploration
from evaluator.model.verification import Verification
from evaluator.model.view import View

BASE_FOLDER = "base"
"""The part of a run folder to which the paths in `Evidence.base` are relative."""


class WidthSweep(Record):
    """At which window widths the geometry of one route nominated each kind of element."""

    route: str
    ranges: dict[str, list[tuple[int, int]]] = {}
    """By the keys of `layout_key`."""


def layout_key(defect: Literal["overflow", "cut", "spill", "overprint", "block", "covered"], kind: str = "") -> str:
    """Names a layout defect of one kind of element, so that it is known again at another width."""
    return f"{defect} {kind}"


class BrowserEvidence(Record):
    browser: str
    fonts: str
    isolated: bool
    """Whether the page was kept from outside hosts, but for their public files."""
    unsandboxed: str | None = None
    """Why Chromium's own sandbox was off, if it was."""
    out_of_time: bool = False
    """Whether `limits.browser_seconds` ended the inspection."""
    start: str = "/"
    """The route that was opened first."""
    asked_routes: list[str] = []
    """The routes that the caller named."""
    views: list[View] = []
    link_statuses: dict[str, int] = {}
    """The HTTP status of linked routes that were not opened in the browser."""
    unknown_route: View | None = None
    """What the app shows for a route that it cannot have."""
    skipped_routes: list[str] = []
    """Found, unlike the others, and over the limit."""
    as_person: list[View] = []
    """The routes as they load in a browser that hides its automation, where the change asks about that."""
    width_sweeps: list[WidthSweep] = []
    exploration: Exploration | None = None
    journeys: list[JourneyRun] = []
    captures: list[Capture] = []
    """The screenshots that can be compared, or approved as baselines."""
    gaps: list[Gap] = []
    """Where the inspection itself failed."""


class Evidence(Record):
    schema_version: Literal[1] = 1
    app: AppEvidence | None = None
    """None for a URL."""
    browser: BrowserEvidence | None = None
    """None where no app came up."""
    screenshots: Screenshots | None = None
    """None where there was nothing to compare them with."""
    change: Change | None = None
    trace: Trace | None = None
    verification: Verification | None = None
    task: str | None = None
    """What the agent was asked to do: the caller's task file, or else what the log records."""
    supervision: Supervision | None = None
    """Set where the work is an attempt at a case of the suite."""
    base: "Evidence | None" = None
    """The app and the pages of the base commit, where that was evaluated too. Its files lie under `BASE_FOLDER`."""

    @property
    def views(self) -> list[View]:
        return self.browser.views if self.browser else []

    @property
    def exploration(self) -> Exploration:
        return (self.browser and self.browser.exploration) or Exploration()

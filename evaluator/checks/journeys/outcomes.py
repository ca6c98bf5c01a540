"""The last word on each run of a written journey. Some of it takes the other rules, and so waits for judging."""

from collections.abc import Iterator

from evaluator.checks.judging import judge
from evaluator.checks.outside import is_starved, lacking_styles
from evaluator.model.base import Gap
from evaluator.model.config import Policy
from evaluator.model.evidence import BrowserEvidence, Evidence
from evaluator.model.journey_run import Failure, Frame, JourneyRun
from evaluator.model.view import View

STARVED = "The page went without code, styles or data from outside, so its failure says nothing about the app."


def judge_journeys(evidence: Evidence, policy: Policy) -> list[JourneyRun]:
    return [_with_findings(run, evidence, policy) for run in _fair_runs(evidence)]


def journey_gaps(evidence: Evidence) -> Iterator[Gap]:
    runs = _fair_runs(evidence)
    for run in runs:
        for frame in (frame for frame in run.frames if frame.status == "unknown"):
            yield Gap(what=f"The journey `{run.id}` from {frame.file}:{frame.line} on", reason=frame.note or "")
    if not evidence.app and len(runs) > 1:
        yield Gap(
            what="Journeys from a clean server",
            reason="The data of a server at a URL is not reset, so each journey meets what those before it left.",
        )


def unjudged_journeys(evidence: Evidence) -> bool:
    """Whether there are journeys, and not one of them has a result."""
    return {run.status for run in _fair_runs(evidence)} == {"not-measured"}


def _views_of(run: JourneyRun, evidence: Evidence) -> list[View]:
    return [view for view in evidence.views if (view.journey, view.viewport) == (run.id, run.viewport)]


def _fair_runs(evidence: Evidence) -> list[JourneyRun]:
    runs = [run.model_copy(deep=True) for run in (evidence.browser.journeys if evidence.browser else [])]
    lacks = ", ".join(evidence.app.missing_services) if evidence.app else ""
    for run in runs:
        views = _views_of(run, evidence)
        is_unfair = lacks or any(is_starved(view, evidence) or lacking_styles(view, evidence) for view in views)
        if (frame := run.failed_frame) and is_unfair:
            note = f"The app went without {lacks}, so its failure says nothing about it." if lacks else STARVED
            run.status, run.failure, frame.status, frame.note = "not-measured", None, "unknown", note
    return runs


def _with_findings(run: JourneyRun, evidence: Evidence, policy: Policy) -> JourneyRun:
    for index, frame in enumerate(run.frames):
        if not (frame.forbidden_rules and frame.status == "passed" and evidence.browser):
            continue
        findings, _ = judge(Evidence(app=evidence.app, browser=_so_far(run, frame, evidence)), policy)
        if finding := next((one for one in findings if one.rule in frame.forbidden_rules), None):
            run.status, frame.status, frame.picture = "failed", "failed", finding.picture or frame.picture
            run.failure = Failure(expected=f"no finding of {finding.rule}", found=finding.message)
            run.steps, run.route = run.steps[: frame.steps_done], finding.route or run.route
            for later in run.frames[index + 1 :]:
                later.status, later.picture = "not-reached", None
    return run


def _so_far(run: JourneyRun, frame: Frame, evidence: Evidence) -> BrowserEvidence:
    """What the journey had seen by this step, as if its loads had been a sweep of just those routes."""
    assert evidence.browser
    views = [
        view if view.shifts is None else view.model_copy(update={"purpose": "load"})
        for view in _views_of(run, evidence)
        if len(view.steps) <= frame.steps_done
    ]
    asked = [view.route for view in views if view.purpose == "load"]
    kept = evidence.browser.model_dump(include={"browser", "fonts", "isolated", "start", "unknown_route"})
    return BrowserEvidence(**kept, views=views, asked_routes=asked)

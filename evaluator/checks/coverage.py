"""Says what was not measured, and why. A gap costs the app nothing and never counts as a pass."""

from collections.abc import Iterable, Iterator

from evaluator.checks.journeys.outcomes import journey_gaps
from evaluator.checks.limits import limit_gaps
from evaluator.checks.outside import host_of, is_blocked, is_starved, lacking, lacking_styles, missing_services
from evaluator.checks.rule import Assessment
from evaluator.checks.runtime.blank_page import describe_blankness
from evaluator.checks.visual.uncompared import screenshot_gaps
from evaluator.model.base import Gap
from evaluator.model.evidence import BrowserEvidence, Evidence
from evaluator.model.scorecard import APP_DIMENSIONS
from evaluator.model.view import View

NO_APP = "the app did not come up"


def _routes(views: Iterable[View]) -> list[str]:
    return list(dict.fromkeys(view.route for view in views))


def _listed(names: Iterable[str]) -> str:
    unique = sorted(set(names))
    return ", ".join(unique[:4]) + (f" and {len(unique) - 4} more" if len(unique) > 4 else "")


def _outside_gaps(evidence: Evidence, browser: BrowserEvidence) -> Iterator[Gap]:
    remedy = " To allow a host, list it under `allowed_hosts`." if browser.isolated else ""
    if unstyled := [view for view in browser.views if lacking_styles(view, evidence)]:
        hosts = _listed(host_of(request) for view in unstyled for request in lacking_styles(view, evidence))
        reason = f"The page's styles come from {hosts}, which could not be reached.{remedy}"
        yield Gap(what="Layout, contrast and accessibility", reason=reason, routes=_routes(unstyled))
    if starved := [view for view in browser.views if is_starved(view, evidence)]:
        needed = [host_of(request) for view in starved for request in lacking(view, evidence, "script", "fetch", "xhr")]
        names = _listed(needed + missing_services(evidence))
        reason = f"The app needs {names}, which could not be reached.{remedy * bool(needed)}"
        if not names:
            reason = "The app does not work with placeholder values. Set real ones under `env`."
        yield Gap(
            what="Errors, empty pages and endless loading that missing code or data may cause",
            reason=reason,
            routes=_routes(starved),
        )
    decor = [(view, request) for view in browser.views for request in view.requests if is_blocked(request)]
    decor = [
        (view, request)
        for view, request in decor
        if request.kind in ("image", "media", "font") or "font" in request.url
    ]
    if decor:
        reason = (
            f"They come from {_listed(host_of(request) for _, request in decor)}, which could not be reached.{remedy}"
        )
        yield Gap(
            what="Outside images and fonts, and the contrast of text on those images",
            reason=reason,
            routes=_routes(view for view, _ in decor),
        )


def _depth_gaps(browser: BrowserEvidence) -> Iterator[Gap]:
    loads = [view for view in browser.views if view.purpose == "load"]
    explored = browser.exploration
    entered = {view.route for view in loads if view.steps and not view.is_walled}
    walled = [view for view in loads if view.is_walled and view.route not in entered]
    if walled and not (explored and explored.signed_in and not entered):
        reason = "They ask for a log-in" + (
            ", and the app let nobody sign up or in." if explored and not explored.signed_in else "."
        )
        yield Gap(what="Pages behind the log-in", reason=reason, routes=_routes(walled))
    if not any(view.content or view.trouble for view in loads):
        reason = "The app answers with something other than HTML, or sends the browser to another site."
        yield Gap(what="Every page", reason=reason, routes=_routes(loads))
    yield from limit_gaps(browser)
    if renderers := {view.content.server_renderer for view in loads if view.content and view.content.server_renderer}:
        silent = (
            "most mismatches" if renderers & {"SvelteKit", "Solid", "Angular"} else "mismatched attributes and classes"
        )
        yield Gap(
            what="Hydration faults that raise no error",
            reason=f"A production build of {_listed(renderers)} is silent about {silent}.",
        )


def find_gaps(evidence: Evidence, assessments: Iterable[Assessment] = ()) -> list[Gap]:
    parts = [evidence.app, evidence.change, evidence.verification, *assessments]
    gaps = [gap for part in parts if part for gap in part.gaps]
    if evidence.change and not evidence.change.files:
        reason = "The working tree equals the base. If the agent committed its work, give the commit before that."
        gaps.insert(0, Gap(what="The change", reason=reason))
    if browser := evidence.browser:
        gaps += [
            *_outside_gaps(evidence, browser),
            *_depth_gaps(browser),
            *journey_gaps(evidence),
            *screenshot_gaps(evidence),
            *browser.gaps,
        ]
    merged: dict[tuple[str, str], Gap] = {}
    for gap in gaps:
        known = merged.setdefault((gap.what, gap.reason), gap.model_copy(update={"routes": []}))
        known.routes += [route for route in gap.routes if route not in known.routes]
    return list(merged.values())


def unmeasured_dimensions(evidence: Evidence) -> dict[str, str]:
    """The browser's dimensions without evidence, each with the reason. A blank page earns no marks for its looks."""
    if not evidence.browser:
        return dict.fromkeys(APP_DIMENSIONS, NO_APP)
    shown = [
        view
        for view in evidence.views
        if view.purpose == "load" and view.layout and not describe_blankness(view, evidence)
    ]
    if not shown:
        return dict.fromkeys(APP_DIMENSIONS, "no page showed anything to inspect")
    if all(lacking_styles(view, evidence) for view in shown):
        return {"visual": "the pages' styles come from outside hosts that could not be reached"}
    return {}

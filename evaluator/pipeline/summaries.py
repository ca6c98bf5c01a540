"""The parts of a scorecard that sum the evidence up, and judge nothing."""

from evaluator.checks.rule import Assessment
from evaluator.model.app import PHASE_NAMES, AppEvidence
from evaluator.model.change import Change
from evaluator.model.evidence import Evidence
from evaluator.model.finding import Finding
from evaluator.model.run import RunRecord
from evaluator.model.scorecard import ChangeSummary, Comparison, Effort, Page, SuiteSummary
from evaluator.model.shifts import cumulative_layout_shift
from evaluator.model.trace import Trace
from evaluator.model.verification import Verification

_MOST_TESTS_LISTED = 100


def tests(tests: Verification) -> SuiteSummary:
    run, golden = tests.run_for("visible"), tests.golden_results
    counts = run.model_dump(include={"passed", "failed", "skipped"}) if run and tests.runners else {}
    # A test that goes the same way with and without the change says least.
    cases = sorted(tests.cases, key=lambda case: {case.before or case.after, *case.reruns} == {case.after})
    return SuiteSummary(
        command=tests.command,
        visible=tests.visible,
        golden=tests.golden,
        counts=counts,
        golden_counts={name: len(listed) for name, listed in golden} if golden else {},
        failures=tests.failures[:_MOST_TESTS_LISTED],
        golden_failures=[*golden.pass_to_fail, *golden.fail_to_fail][:_MOST_TESTS_LISTED] if golden else [],
        cases=cases[:_MOST_TESTS_LISTED],
        log=run.log if run else None,
    )


def comparison(findings: list[Finding], fixed: list[Finding]) -> Comparison:
    statuses = [finding.status for finding in findings]
    return Comparison(new=statuses.count("new"), fixed=len(fixed), old=statuses.count("old"))


def change(change: Change, audit: Assessment) -> ChangeSummary:
    return ChangeSummary(
        base=change.base,
        files=len(change.files),
        added_lines=sum(len(file.added_lines) for file in change.files),
        removed_lines=sum(len(file.removed_lines) for file in change.files),
        commits=len(change.commits),
        review=list(audit.remarks),
    )


def effort(trace: Trace) -> Effort:
    tokens = [count for count in (trace.input_tokens, trace.output_tokens) if count is not None]
    return Effort(steps=len(trace.calls), tokens=sum(tokens) if tokens else None, seconds=trace.seconds)


def pages(evidence: Evidence) -> list[Page]:
    """A route that was seen both before and after a log-in is listed as it was after."""
    loads = [view for view in evidence.views if view.purpose == "load" and view.screenshot]
    linked = {link.route for view in evidence.views for link in view.links}
    pages = {
        (view.route, view.viewport): Page(
            route=view.route,
            viewport=view.viewport,
            cls=None if view.shifts is None else round(cumulative_layout_shift(view.shifts), 4),
            title=view.content.title if view.content else "",
            status=view.status,
            screenshot=view.screenshot,
            dom=view.dom,
        )
        for view in loads
        if view.status != 404 or view.route in linked or view is loads[0]
    }
    routes = list(dict.fromkeys(route for route, _ in pages))
    return sorted(pages.values(), key=lambda page: (routes.index(page.route), page.viewport))


def _cached_phases(app: AppEvidence) -> list[str]:
    """A phase of which only some commands came from the cache is named with those."""
    found = []
    for phase, name in PHASE_NAMES.items():
        steps = [step for step in app.steps if step.phase == phase]
        cached = [
            step.command if step.process == "app" else f"{step.process}: {step.command}"
            for step in steps
            if step.cached
        ]
        if cached:
            found.append(name if len(cached) == len(steps) else f"{name} ({'; '.join(cached)})")
    return found


def environment(evidence: Evidence, record: RunRecord) -> dict[str, str]:
    app, browser, trace = evidence.app, evidence.browser, evidence.trace
    cached = _cached_phases(app) if app else []
    return {
        "Evaluator": record.version,
        **({"Stack": app.stack, "Sandbox": app.sandbox} if app else {}),
        **({"Services": ", ".join(app.services)} if app and app.services else {}),
        **({"From the cache": ", ".join(cached)} if cached else {}),
        **({"Browser": browser.browser, "Fonts": browser.fonts} if browser else {}),
        **({"Chromium's sandbox": f"off: {browser.unsandboxed}"} if browser and browser.unsandboxed else {}),
        **({"Log": trace.format} if trace else {}),
        **({"Model": trace.model} if trace and trace.model else {}),
    }

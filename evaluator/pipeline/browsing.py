"""Gathers the other half: the app, built, served and inspected, and before it that of the base commit."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from evaluator.app import Plan, host_files, plan_app, serve_app
from evaluator.baselines import Baselines, Comparer, baselines_of_run, read_between_approvals
from evaluator.browser import Site, inspect_app
from evaluator.browser.as_person import revisit_as_person
from evaluator.browser.launching import Chromium, open_chromium
from evaluator.checks import all_rules
from evaluator.config_file import find_config
from evaluator.errors import CriteriaError, InputError
from evaluator.journeys import conceal, conceal_files, load_journeys
from evaluator.machine import find_chromium
from evaluator.model.change import Change
from evaluator.model.evidence import BASE_FOLDER, BrowserEvidence, Evidence
from evaluator.model.journey_script import NO_JOURNEYS, Journeys
from evaluator.pipeline.base_commit import BaseCommit
from evaluator.pipeline.event_loop import HeadStart, run_to_end
from evaluator.pipeline.job import Job
from evaluator.pipeline.request import Request
from evaluator.pipeline.settings import Settings, read_config
from evaluator.run_folder import make_folder
from evaluator.sandbox import open_sandbox


@dataclass(frozen=True)
class _App:
    source: Path
    plan: Plan


@dataclass(frozen=True)
class Browsing:
    request: Request
    subject: _App | Site
    base: _App | None
    notes: list[str]
    journeys: Journeys
    approved: Baselines | None

    def gather(self, job: Job, change: Change | None) -> Evidence:
        try:
            return conceal(self._gather(job, change), self.journeys.secrets)
        finally:
            conceal_files(job.folder.path, self.journeys.secrets)

    def _gather(self, job: Job, change: Change | None) -> Evidence:
        job.notes.extend(self.notes)
        base = None
        if self.base:
            with job.timing("base"):
                base = self._from_app(self.base, _for_base(job), None, self.approved)
        if isinstance(self.subject, Site):
            return self._inspect(self.subject, job, change, self.approved)
        baselines = self.approved
        if base and base.browser and not baselines:
            baselines = baselines_of_run(base.browser.captures, job.folder.path / BASE_FOLDER)
        return self._from_app(self.subject, job, change, baselines).model_copy(update={"base": base})

    def _from_app(self, app: _App, job: Job, change: Change | None, baselines: Baselines | None) -> Evidence:
        policy, out = job.settings.policy, job.folder.path
        # The app must not be able to read the hidden tests.
        withheld = [path for path in (out, self.request.golden) if path]
        with ExitStack() as stack:
            chromium = stack.enter_context(closing(HeadStart(open_chromium(policy.limits))))
            with job.timing("build and start"):
                job.progress("Copying the app into the sandbox")
                sandbox = stack.enter_context(
                    open_sandbox(
                        app.source,
                        self.request.sandbox,
                        allowed_hosts=policy.allowed_hosts,
                        exclude=withheld,
                        resources=policy.limits,
                        image=policy.image,
                        shown=host_files(app.plan),
                        progress=job.progress,
                    )
                )
                resettable = bool(self.journeys.scripts)
                served = stack.enter_context(
                    serve_app(
                        app.plan,
                        sandbox,
                        out,
                        policy.limits,
                        job.progress,
                        resettable=resettable,
                        cache=self.request.cache,
                    )
                )
            seen = Evidence()
            if served.url:
                site = Site(served.url, sandbox.proxy, [*job.settings.extra_routes, *app.plan.routes], served.servers)
                try:
                    seen = self._inspect(site, job, change, baselines, chromium)
                except InputError as error:  # Whatever a served app does wrong is a finding.
                    raise CriteriaError(str(error)) from error
            return seen.model_copy(update={"app": served.evidence()})

    def _inspect(
        self,
        site: Site,
        job: Job,
        change: Change | None,
        baselines: Baselines | None,
        started: HeadStart[Chromium] | None = None,
    ) -> Evidence:
        policy, out = job.settings.policy, job.folder.path
        exploring = isinstance(self.subject, _App) if self.request.explore is None else self.request.explore
        comparer = Comparer(baselines, policy.screenshots, out) if baselines else None
        differs = comparer.differs if comparer else None

        async def inspect(chromium: Chromium | None = None) -> BrowserEvidence:
            seen = await inspect_app(
                site,
                policy,
                out,
                job.progress,
                exploring=exploring,
                journeys=self.journeys,
                differs=differs,
                chromium=chromium,
                timing=job.timing,
            )
            seen.as_person = await revisit_as_person(site, policy, out, job.progress, seen, change)
            return seen

        with job.timing("browser"):
            browser = started.run(inspect) if started else run_to_end(inspect())
        if not comparer:
            return Evidence(browser=browser)
        with job.timing("screenshots"):
            job.progress("Comparing screenshots")
            return Evidence(browser=browser, screenshots=comparer.compare_all(browser))


def plan_browsing(request: Request, settings: Settings, base: BaseCommit | None) -> Browsing:
    """Reads every input and runs nothing, so that a wrong one is refused at once."""
    target = request.locate()
    subject = _App(target, plan_app(target, settings.recipe)) if isinstance(target, Path) else Site(target)
    base_app, notes = None, []
    if base and request.compare and isinstance(target, Path):
        base_app = _plan_base(base.original(target), settings)
        if not base_app:
            notes.append("The base commit holds no app that could be recognised, so every finding counts.")
    journeys = _read_journeys(settings.journeys, base)
    approved = read_between_approvals(settings.baselines) if settings.baselines else None
    find_chromium()
    return Browsing(request, subject, base_app, notes, journeys, approved)


def _read_journeys(path: Path | None, base: BaseCommit | None) -> Journeys:
    if not path:
        return NO_JOURNEYS
    return load_journeys(path, all_rules(), base.checkout if base and path.is_relative_to(base.scratch) else None)


def _plan_base(source: Path, settings: Settings) -> _App | None:
    try:
        recipe = settings.recipe if settings.is_callers_recipe else read_config(find_config(source)).recipe
        return _App(source, plan_app(source, recipe))
    except InputError:
        return None  # An agent often starts from a repository that has no app yet.


def _for_base(job: Job) -> Job:
    folder = replace(job.folder, path=make_folder(job.folder.path, BASE_FOLDER))
    return Job(job.settings, folder, lambda step: job.progress(f"Base: {step}"))

"""The order of an inspection: written journeys, the sweep, and on request the widths between and the exploration."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from pathlib import Path

from evaluator.browser.explore import explore
from evaluator.browser.journeys import run_journeys
from evaluator.browser.launching import Chromium
from evaluator.browser.session import Login, Session, open_session
from evaluator.browser.site import Site
from evaluator.browser.sweep import Sweep, Visit
from evaluator.browser.widths import sweep_widths
from evaluator.errors import InputError
from evaluator.journeys import Secrets
from evaluator.machine import pinned_fonts
from evaluator.model.baseline import Capture
from evaluator.model.config import Policy
from evaluator.model.evidence import BrowserEvidence
from evaluator.model.journey_script import NO_JOURNEYS, Journeys
from evaluator.progress import Progress


async def inspect_app(
    site: Site,
    policy: Policy,
    folder: Path,
    progress: Progress,
    *,
    exploring: bool,
    journeys: Journeys = NO_JOURNEYS,
    differs: Callable[[Capture], bool] | None = None,
    chromium: Chromium | None = None,
    timing: Callable[[str], AbstractContextManager[object]] = nullcontext,
) -> BrowserEvidence:
    """Screenshots and DOM snapshots go into `folder`."""
    async with open_session(site, policy, folder, progress, chromium=chromium) as session:
        evidence = BrowserEvidence(
            browser=f"Chromium {session.browser.version}",
            fonts=pinned_fonts().description,
            isolated=site.proxy is not None,
            unsandboxed=session.unsandboxed,
            start=site.start,
            asked_routes=policy.routes,
        )
        session.differs = differs
        session.secrets = Secrets(journeys.secrets.values())
        with timing("journeys") if journeys.scripts else nullcontext():
            travels = await run_journeys(session, journeys)
        evidence.journeys, evidence.views = travels.runs, travels.views
        sweep = Sweep(session)
        with timing("routes"):
            if policy.routes:
                await sweep.visit_all(policy.routes)
            else:
                await sweep.crawl([site.start], list(site.declared_routes))
            _refuse_silence(site, sweep.visits)
            if session.login and travels.landed:
                await _sweep_signed_in(sweep, policy, travels.landed, session.login)
        login = None
        if exploring and session.seconds_left > 0:
            with timing("widths"):
                await _sweep_widths(session, sweep.visits, evidence)
            public = len(sweep.visits)
            with timing("exploration"):
                evidence.exploration, views, login = await explore(session, sweep)
            with timing("widths"):
                await _sweep_widths(session, sweep.visits[public:], evidence)
            evidence.views += views
        evidence.views[:0] = [visit.view for visit in sweep.visits]
        if not policy.routes and any(view.links for view in evidence.views) and session.seconds_left > 0:
            progress("Checking links")
            with timing("links"):
                evidence.unknown_route, evidence.link_statuses = await asyncio.gather(
                    sweep.look_at_unknown_route(), sweep.check_links(evidence.views, session.login or login)
                )
        evidence.skipped_routes = sweep.picker.skipped
        evidence.captures = session.captures
        evidence.gaps = session.gaps
        evidence.out_of_time = session.seconds_left <= 0
        return evidence


def _refuse_silence(site: Site, visits: list[Visit]) -> None:
    """A URL at which nothing answers is a wrong call. An app that answers with a circle of redirects is a wrong app."""
    if visits and not site.proxy and all(visit.view.trouble and not visit.view.status for visit in visits):
        first = visits[0].view
        if first.trouble == "no-answer":
            raise InputError(f"{site.url_of(first.route)} did not answer ({first.trouble_detail}). Is the app running?")


async def _sweep_signed_in(sweep: Sweep, policy: Policy, landed: str, login: Login) -> None:
    """A route that the caller named may be private without looking so to a visitor."""
    await (sweep.visit_all(policy.routes, login) if policy.routes else sweep.crawl_signed_in(landed, login))


async def _sweep_widths(session: Session, visits: list[Visit], evidence: BrowserEvidence) -> None:
    routes = [list(group) for _, group in groupby(visits, lambda visit: (visit.view.route, visit.login))]
    pages = [group for group in routes if len(group) == len(session.policy.viewports) and group[0].view.layout]
    for ranges, views in await asyncio.gather(*(sweep_widths(session, group) for group in pages)):
        evidence.width_sweeps.append(ranges)
        evidence.views += views

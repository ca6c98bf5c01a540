"""Opens each route at each width, finding further routes in the links of those it has seen."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from playwright.async_api import Error as PlaywrightError

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.candidates import Candidate, list_candidates
from evaluator.browser.capturing import capture_page, prepare_page
from evaluator.browser.patience import stretched
from evaluator.browser.pictures import file_stem, save_page
from evaluator.browser.proofs import Proofs
from evaluator.browser.routes import CALLBACK, RoutePicker, is_file, is_log_out, may_destroy
from evaluator.browser.session import Login, Session
from evaluator.browser.tab import Tab
from evaluator.browser.viewing import await_content, examine, read_content, recording, scroll_through, take_shifts
from evaluator.model.config import Viewport
from evaluator.model.page import Step, page_of
from evaluator.model.view import Link, View

UNKNOWN_ROUTE = "no-such-page-7f3a"
MAX_LINK_CHECKS = 200


@dataclass
class Visit:
    """A route as it loaded at one width, with what could be tried there."""

    view: View
    viewport: Viewport
    login: Login | None
    candidates: list[Candidate] = field(default_factory=list)
    stored: bool = False
    """Whether merely loading it put something into the browser's storage."""


def steps_to(route: str, login: Login | None) -> list[Step]:
    return [*(login.steps if login else []), Step(action="goto", value=route)]


def is_safe_to_open(link: Link) -> bool:
    """Some apps log out, or delete, on a plain GET."""
    return not is_log_out(link.route, link.element.name) and not may_destroy(link.route)


class Sweep:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.picker = RoutePicker(session.policy.limits.routes)
        self.visits: list[Visit] = []
        self._statuses: dict[str, int] = {}
        self._asked: dict[str, bool] = {}
        """The routes that got a plain request, and whether it was made signed in."""

    async def crawl(self, starts: list[str], spares: list[str], login: Login | None = None) -> list[Visit]:
        """Follows links breadth first from `starts`, and then takes the `spares` that no link led to."""
        first = len(self.visits)
        level = starts
        while level or spares:
            if not level:
                level, spares = [route for route in spares if not is_log_out(route) and not CALLBACK.search(route)], []
            visits = await self.visit_all([route for route in level if self.picker.take(route)], login)
            links = [link for visit in visits for link in visit.view.links if is_safe_to_open(link)]
            level = [link.route for link in links if not link.download and not is_file(link.route)]
        return self.visits[first:]

    async def crawl_signed_in(self, landed: str, login: Login) -> list[Visit]:
        """Visits the page that a log-in led to, those that asked for one, and what they link to."""
        walled = [visit.view.route for visit in self.visits if visit.view.is_walled]
        if named := self._session.policy.routes:
            return await self.visit_all([route for route in named if route in walled], login)
        self.picker.reopen([landed, *walled], self._session.policy.limits.routes)
        return await self.crawl([landed], walled, login)

    async def visit_all(self, routes: list[str], login: Login | None = None) -> list[Visit]:
        """The widest window goes first, and tells whether a route is a page of its own that the others should see."""
        visits = list(chain.from_iterable(await asyncio.gather(*(self._visit_route(one, login) for one in routes))))
        self._session.proofs.share()
        firsts = [visit.view for visit in visits if visit.viewport == self._session.policy.viewports[-1]]
        # Of the routes that redirect to one page, the first in order stands for it.
        pages = [view for view in firsts if self._is_new_page(view)]
        redirected = (view.route for view in pages if not _is_own_page(view))
        later = await asyncio.gather(*(self._visit_narrower(one, login, self._session.proofs) for one in redirected))
        self._session.proofs.share()
        visits += chain.from_iterable(later)
        visits.sort(key=lambda visit: (routes.index(visit.view.route), -visit.viewport.width))
        self.visits += visits
        self._session.swept |= {page_of(view.landed or view.route) for view in pages}
        return visits

    async def _visit_route(self, route: str, login: Login | None) -> list[Visit]:
        proofs = self._session.proofs.branch()
        first = await self._visit_in_turn(route, self._session.policy.viewports[-1], login, proofs)
        proofs.share()
        is_page = first and _is_own_page(first[0].view)
        return first + await self._visit_narrower(route, login, proofs) if is_page else first

    async def _visit_narrower(self, route: str, login: Login | None, proofs: Proofs) -> list[Visit]:
        turns = (self._visit_in_turn(route, one, login, proofs) for one in self._session.policy.viewports[:-1])
        return list(chain.from_iterable(await asyncio.gather(*turns)))

    async def _visit_in_turn(self, route: str, viewport: Viewport, login: Login | None, proofs: Proofs) -> list[Visit]:
        """Empty once the time is up."""
        async with self._session.slots:
            if self._session.seconds_left > 0:
                return [await self._visit(route, viewport, login, proofs)]
        self.picker.skipped += [route] * (route not in self.picker.skipped)
        return []

    def _is_new_page(self, view: View) -> bool:
        if _is_own_page(view) or (view.layout and view.landed and self.picker.mark(_path(view.landed))):
            return True
        self.picker.give_back()
        return False

    async def _visit(self, route: str, viewport: Viewport, login: Login | None, proofs: Proofs) -> Visit:
        view = View(route=route, viewport=viewport.width, steps=steps_to(route, login) if login else [])
        visit = Visit(view, viewport, login)
        async with borrow_tab(self._session, viewport, login) as tab, recording(tab, view):
            self._session.progress(f"Inspecting {route} at {viewport.width} px")
            tab.proofs = proofs
            await prepare_page(tab, route)
            await tab.goto(route)
            await tab.settle()
            if tab.route is None:
                return visit
            status = tab.status or 200
            if status < 400 and not tab.shows_page:
                return visit
            is_known = page_of(tab.route) != page_of(route) and self._has_seen(tab.route, viewport, login)
            if status < 400 and not is_known:
                await self._inspect(tab, visit)
                await capture_page(tab, view, login)
                return visit
            view.content = await read_content(tab)
            if not is_known:
                view.screenshot, view.dom = await save_page(tab, file_stem(route, viewport.width, bool(login)))
        return visit

    def _has_seen(self, landed: str, viewport: Viewport, login: Login | None) -> bool:
        same = (visit.view for visit in self.visits if visit.viewport == viewport and visit.login is login)
        return any(view.layout and view.landed and _path(view.landed) == _path(landed) for view in same)

    @staticmethod
    async def _inspect(tab: Tab, visit: Visit) -> None:
        view = visit.view
        content = await await_content(tab)
        if not await scroll_through(tab):
            view.past_limits.append("screens")
        # Scrolling may have set off more loading, which deserves the same patience unless that has been spent.
        view.content = await (read_content(tab) if content.loading or content.is_empty else await_content(tab))
        view.shifts = await take_shifts(tab)
        tab.hurries = True
        visit.stored, size, digest = await tab.call_each("hasStored", "pageSize", "digestOfLoad")
        tab.session.loads.add(digest)
        if size["height"] > tab.session.policy.limits.page_height:
            view.past_limits.append("page_height")
        visit.candidates = await list_candidates(tab)
        await examine(tab, view, with_axe=True)

    async def look_at_unknown_route(self) -> View:
        """Many apps answer 200 for any path, and show a not-found view in words of their own."""
        uses_hashes = any("#" in visit.view.route for visit in self.visits)
        start = self._session.site.start.partition("#")[0].partition("?")[0]
        route = f"{start}#/{UNKNOWN_ROUTE}" if uses_hashes else f"{start.rpartition('/')[0]}/{UNKNOWN_ROUTE}"
        viewport = self._session.policy.viewports[-1]
        view = View(route=route, viewport=viewport.width)
        async with self._session.slots, borrow_tab(self._session, viewport) as tab, recording(tab, view):
            await tab.goto(route)
            await tab.settle(1)
            view.content = await read_content(tab)
        return view

    async def check_links(self, views: list[View], login: Login | None) -> dict[str, int]:
        """The status of linked files, and of linked routes that the sample left out.

        A link keeps the answer that it got when it was first seen, since exploring may delete what it leads to.
        """
        session, statuses = self._session, self._statuses
        opened = {page_of(visit.view.route) for visit in self.visits}
        links = (link for view in views for link in view.links if is_safe_to_open(link) and "#" not in link.route)
        linked = [route for route in dict.fromkeys(link.route for link in links) if page_of(route) not in opened]
        routes = [route for route in linked if route not in self._asked][: MAX_LINK_CHECKS - len(self._asked)]
        if login:
            # A visitor may have been turned away with any status, 404 among them.
            routes += [
                route for route, signed_in in self._asked.items() if not signed_in and statuses.get(route) != 200
            ]
        if not routes or session.policy.routes or session.seconds_left <= 0:
            return dict(sorted(statuses.items()))
        self._asked |= dict.fromkeys(routes, bool(login))
        patience = stretched(session.policy.limits.page_seconds) * 1000
        async with borrow_tab(session, session.policy.viewports[-1], login) as tab:

            async def check(route: str) -> None:
                async with session.slots:
                    if session.seconds_left <= 0:
                        return
                    with suppress(PlaywrightError):
                        url = session.site.url_of(route)
                        response = await tab.page.context.request.get(
                            url, max_redirects=0, timeout=patience, headers={"accept": "text/html,*/*"}
                        )
                        statuses[route] = response.status
                        await response.dispose()

            await asyncio.gather(*map(check, routes))
        return dict(sorted(statuses.items()))


def _is_own_page(view: View) -> bool:
    return bool(view.layout and view.landed and page_of(view.landed) == page_of(view.route))


def _path(route: str) -> str:
    """Redirects to a log-in page differ in their query alone."""
    return page_of(route.partition("?")[0])

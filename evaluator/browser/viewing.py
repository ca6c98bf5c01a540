"""Turns the present state of a tab into a `View`."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError

from evaluator.browser import scripts
from evaluator.browser.geometry import drop_scripted_scrolling, measure_layout
from evaluator.browser.lettering import SCROLL_HORIZON, measure_lettering
from evaluator.browser.pictures import picture_of, picture_of_screen, sharing_pictures
from evaluator.browser.tab import PageTrouble, ProbeError, Tab
from evaluator.browser.trouble import OutOfTimeError
from evaluator.model.base import Gap
from evaluator.model.beneath import Beneath
from evaluator.model.shifts import Shift
from evaluator.model.view import Content, Entry, Link, TextMismatch, View, Violation

SCREENS_SHOT_ON_LOAD = 24
SCREENS_SHOT_AFTER_ACTION = 4
GRACE_SECONDS = 1.5
"""How long a page that shows nothing, or that it is loading, is watched when nothing is known to be under way."""


@asynccontextmanager
async def recording(tab: Tab, view: View) -> AsyncIterator[None]:
    """Whatever happens inside, the view ends up with the tab's faults and requests, and with its trouble if any."""
    try:
        yield
    except PageTrouble as trouble:
        view.trouble, view.trouble_detail, tab.is_troubled = trouble.kind, str(trouble), True
    except OutOfTimeError:
        pass  # The evidence says so once.
    except ProbeError as error:
        reason = f"the inspection failed: {str(error).splitlines()[0][:200]}"
        tab.session.gaps.append(Gap(what="Part of a page", reason=reason, routes=[view.route]))
    view.landed = tab.route
    view.status = tab.status
    view.requests += tab.traffic.take()
    faults = list(tab.faults)
    tab.faults.clear()
    for fault in faults:
        if position := await tab.session.sources.locate(fault.stack, lambda url: fetch_text(tab, url)):
            fault.file, fault.line = position
        fault.stack = fault.stack.replace(tab.session.site.origin, "")
    view.faults += faults


async def fetch_text(tab: Tab, url: str) -> str | None:
    if tab.session.site.owns(url):
        with suppress(PlaywrightError, UnicodeDecodeError):
            response = await tab.page.context.request.get(url, max_redirects=0)
            return await response.text() if response.ok else None
    return None


async def read_content(tab: Tab) -> Content:
    return Content.model_validate(await tab.call("readContent"))


async def await_content(tab: Tab) -> Content:
    """The page's content, once it has stopped being empty or loading, or has had its time to."""
    start = time.monotonic()
    limit = tab.session.policy.limits.page_seconds
    waited = False
    while (content := await read_content(tab)).is_empty or any(not sign.captioned for sign in content.loading):
        if not waited:
            await tab.call("hush", False)
        elapsed = time.monotonic() - start
        under_way = tab.traffic.has_unanswered or await tab.call("hasTimers", (limit - elapsed) * 1000)
        if elapsed > (limit if under_way else GRACE_SECONDS):
            return content
        await tab.call("nextChange", 400)
        waited = True
    if waited:
        await tab.settle()
        return await read_content(tab)
    return content


async def scroll_through(tab: Tab) -> bool:
    """Reads down the page as a person would, so that lazy content loads and scroll effects run. False if it goes on."""
    screens, most = 0, tab.session.policy.limits.screens
    while screens <= most and await tab.call("scrollOn"):
        screens += 1
        await tab.settle(0)
    if not screens:
        return True
    await tab.settle(SCROLL_HORIZON)
    await tab.call("scrollBack")
    await tab.settle(SCROLL_HORIZON)
    return screens <= most


async def take_shifts(tab: Tab) -> list[Shift]:
    return [Shift.model_validate(shift) for shift in await tab.call("takeShifts")]


async def read_links(tab: Tab, *, on_whole_page: bool = False) -> list[Link]:
    return _own_links(tab, await tab.call("readLinks", on_whole_page))


def _own_links(tab: Tab, links: list[dict[str, Any]]) -> list[Link]:
    routed = ((tab.session.site.route_of(link["url"]), link) for link in links)
    return [Link(route=route, **link) for route, link in routed if route]


async def run_axe(tab: Tab) -> list[Violation]:
    """axe-core cannot be held to a part of a page, and takes minutes over one that is past the limit of elements."""
    is_truncated, has_axe = await tab.call_each("isTruncated", "hasAxe")
    if is_truncated:
        return []
    if not has_axe:
        await tab.evaluate(scripts.axe() + ";0")
    return [Violation.model_validate(found) for found in await tab.call("runAxe", tab.session.policy.thresholds)]


async def find_mismatch(tab: Tab) -> TextMismatch | None:
    """Production builds say that hydration failed, but not on which text."""
    if not tab.traffic.document or not any(fault.is_about_hydration for fault in tab.faults):
        return None
    with suppress(PlaywrightError, UnicodeDecodeError, TimeoutError):
        html = await asyncio.wait_for(tab.traffic.document.text(), tab.session.policy.limits.page_seconds)
        if found := await tab.call("firstDifferentText", html):
            mismatch = TextMismatch.model_validate(found)
            mismatch.picture = await picture_of(tab, mismatch.element)
            await tab.call("scrollBack")
            return mismatch
    return None


async def look_beneath(tab: Tab, view: View) -> Beneath:
    return Beneath.model_validate(await tab.call("lookBeneath", view.layout.cuts if view.layout else []))


async def examine(tab: Tab, view: View, *, with_axe: bool) -> None:
    """Fills in what the page shows and how it is laid out and painted. The page has settled."""
    view.content = view.content or await await_content(tab)
    with sharing_pictures(tab):
        await _measure(tab, view, view.content, with_axe)


async def _measure(tab: Tab, view: View, content: Content, with_axe: bool) -> None:
    view.mismatch = await find_mismatch(tab)
    links, offers, _ = await tab.call_each(("readLinks", view.purpose == "load"), "readOffers", ("hush", True))
    view.links, view.offers = _own_links(tab, links), [Entry.model_validate(entry) for entry in offers]
    if view.purpose != "load":
        view.screenshot = (await picture_of_screen(tab)).image
    if content.loading:
        view.loading_picture = await picture_of(tab, content.loading[0].element)
        await tab.call("scrollBack")
    # Before the layout, whose pictures scroll the page and may set off what shows only then.
    if with_axe:
        view.violations = await run_axe(tab)
    view.layout = await measure_layout(tab)
    screens = SCREENS_SHOT_ON_LOAD if view.purpose == "load" else SCREENS_SHOT_AFTER_ACTION
    view.lettering, view.unmeasured_texts = await measure_lettering(tab, sorted(tab.traffic.lost_pictures), screens)
    for violation in view.violations:
        shown = [element for element in violation.elements if not element.tag.startswith(("html", "meta"))]
        if shown and (seen := (violation.rule, shown[0].kind, view.route)) not in tab.session.pictured:
            tab.session.pictured.add(seen)
            violation.picture = await picture_of(tab, shown[0])
    await drop_scripted_scrolling(tab, view.layout)
    _, beneath = await tab.call_each("scrollBack", ("lookBeneath", view.layout.cuts))
    view.beneath = Beneath.model_validate(beneath)

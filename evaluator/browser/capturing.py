"""Takes the screenshots that are held against baselines. Any run may be approved later, so every run takes them.

Most pages cost no more than their outline, since the sweep's own screenshot serves. A page to which time matters is
loaded once more on a `HandClock`, and so is one that differs from its baseline, to see whether it always does.
"""

import asyncio
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from itertools import count

from evaluator.browser.borrowing import borrow_tab
from evaluator.browser.hand_clock import PINNED_TIME, HandClock, ask_each_document, seed_randomness
from evaluator.browser.lettering import SCROLL_HORIZON
from evaluator.browser.pictures import file_stem, save_page, shoot_page
from evaluator.browser.session import Login, Session
from evaluator.browser.tab import PageTrouble, ProbeError, Tab
from evaluator.browser.trouble import OutOfTimeError
from evaluator.browser.viewing import scroll_through
from evaluator.errors import InputError
from evaluator.machine import find_chromium, pinned_fonts
from evaluator.masking import mask
from evaluator.model.base import Gap
from evaluator.model.baseline import Capture, Environment, Subject
from evaluator.model.baseline_outline import Outline
from evaluator.model.page import Place
from evaluator.model.view import View

TALLEST_WINDOW = 6000


async def prepare_page(tab: Tab, route: str) -> None:
    """Comes before the load that ends in `capture_page`."""
    await asyncio.gather(seed_randomness(tab, route), ask_each_document(tab, "watchTime"))


async def prepare_journey(tab: Tab, journey: str) -> None:
    """Comes before the first load. Each document gets a new seed, or an id would come again after a reload."""
    documents = count(1)

    async def reseed(_page: object) -> None:
        with suppress(ProbeError, PageTrouble):
            await seed_randomness(tab, f"{journey} {next(documents)}")

    await prepare_page(tab, journey)
    tab.page.on("domcontentloaded", reseed)


async def capture_page(tab: Tab, view: View, login: Login | None) -> None:
    """Saves the view's screenshot and DOM, and its capture. It comes after all measuring."""
    session, stem = tab.session, file_stem(view.route, view.viewport, bool(login))
    # Baselines are approved from evidence, in which secrets are masked.
    subject = Subject(id=session.secrets.mask(stem), route=view.route, viewport=view.viewport, signed_in=bool(login))
    image, outline = None, None
    await tab.call("awaitLastFrames")
    async with _standing_still(tab):
        # Asked first, since what the screenshot itself sets off is held back and cannot be in it.
        depends_on_time, folded = await tab.call_each("dependsOnTime", "foldedHeight")
        view.screenshot, view.dom = await save_page(tab, stem)
        if (is_timeless := not depends_on_time) and not folded:
            image, outline = view.screenshot, await _read_outline(tab)
    if is_timeless and not image:
        async with _unfolded(tab), _standing_still(tab):
            if is_timeless := not await tab.call("dependsOnTime"):
                image, outline = _save_image(session, stem, await shoot_page(tab)), await _read_outline(tab)
    try:
        if not image or not outline:
            png, outline = await _load_and_shoot(tab, view.route, login, PINNED_TIME)
            image = _save_image(session, stem, png)
        capture = _keep(tab, subject, view, image, outline)
        differs = await asyncio.to_thread(session.differs, capture) if session.differs else False
        if differs:
            png, _ = await _load_and_shoot(tab, view.route, login, datetime.now(UTC) if is_timeless else PINNED_TIME)
            capture.retake = _save_image(session, f"{stem}.retake", png)
    except OutOfTimeError:
        raise
    except (PageTrouble, ProbeError) as error:
        reason = f"The page could not be loaded once more on a pinned clock: {str(error).splitlines()[0][:200]}."
        session.gaps.append(Gap(what="A stable screenshot", reason=reason, routes=[view.route]))


async def capture_state(tab: Tab, name: str, place: Place) -> None:
    """A journey's named screenshot. The page has settled, and is left where it was."""
    stems = (f"{place.journey}.{name}{f'-{number}' * (number > 1)}-{place.viewport}".lower() for number in count(1))
    stem = next(one for one in stems if all(capture.id != one for capture in tab.session.captures))
    subject = Subject(id=stem, route=place.route, viewport=place.viewport, journey=place.journey, name=name)
    await scroll_through(tab)
    async with _unfolded(tab), _standing_still(tab):
        image = _save_image(tab.session, stem, await shoot_page(tab))
        _keep(tab, subject, place, image, await _read_outline(tab, on_real_clock=True))


async def _load_and_shoot(first: Tab, route: str, login: Login | None, start: datetime) -> tuple[bytes, Outline]:
    await first.call("freeze")  # It has been seen, and would only take the processor from this load.
    async with borrow_tab(first.session, first.viewport, login) as tab:
        clock = HandClock(tab)
        await clock.load(route, start)
        async with _unfolded(tab):
            await clock.run_down()
            await tab.call("standStill")
            return await shoot_page(tab), await _read_outline(tab)


@asynccontextmanager
async def _standing_still(tab: Tab) -> AsyncIterator[None]:
    """What the page throws when it is stopped or resized is our doing, and is dropped."""
    known = len(tab.faults)
    await tab.call("standStill")
    yield
    await tab.call("moveOn")
    del tab.faults[known:]


@asynccontextmanager
async def _unfolded(tab: Tab) -> AsyncIterator[None]:
    """Where a panel scrolls in place of the page, the window is made tall enough to show all of it."""

    async def resize(height: int) -> None:
        known = len(tab.faults)
        await tab.bounded(tab.page.set_viewport_size({"width": tab.viewport.width, "height": height}))
        await tab.settle(SCROLL_HORIZON)
        del tab.faults[known:]

    if folded := await tab.call("foldedHeight"):
        await resize(max(tab.viewport.height, min(tab.viewport.height + folded, TALLEST_WINDOW)))
        # A panel of a fixed height does not grow with the window.
        if await tab.call("foldedHeight") >= folded:
            await resize(tab.viewport.height)
            folded = 0
    yield
    if folded:
        await resize(tab.viewport.height)


async def _read_outline(tab: Tab, *, on_real_clock: bool = False) -> Outline:
    selectors = tab.session.policy.screenshots.mask
    if selectors and (invalid := await tab.call("invalidSelectorOf", selectors)):
        raise InputError(f"`screenshots.mask` holds `{invalid}`, which is not a CSS selector.")
    offset = datetime.now().astimezone().utcoffset()
    minutes_east = offset.total_seconds() / 60 if offset else 0
    outline = Outline.model_validate_json(await tab.call("readOutline", selectors, minutes_east, on_real_clock))
    conceal = cache(mask)
    for node in outline.nodes:
        node.text, node.label = node.text and conceal(node.text), node.label and conceal(node.label)
    return outline


def _save_image(session: Session, stem: str, png: bytes) -> str:
    return session.save(f"screenshots/stable/{stem}.png", png)


def _keep(tab: Tab, subject: Subject, place: Place, image: str, outline: Outline) -> Capture:
    session = tab.session
    capture = Capture(
        **dict(subject),
        steps=list(place.steps),
        window_height=tab.viewport.height,
        environment=_environment(session.browser.version),
        image=image,
        outline=session.save(f"dom/{subject.id}.outline.json", outline.model_dump_json().encode()),
    )
    session.captures.append(capture)
    return capture


@cache
def _environment(version: str) -> Environment:
    fonts = pinned_fonts()
    # The headless shell and the whole browser of one version paint a little differently.
    build = "headless shell" if "headless" in find_chromium().name else "browser"
    return Environment(
        browser=f"Chromium {version}, {build}",
        fonts=f"{fonts.description} ({fonts.fingerprint})" if fonts.fingerprint else fonts.description,
        system=f"{platform.system()} {platform.machine()}",
    )

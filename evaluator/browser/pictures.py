"""Takes the screenshots that show a defect, and those of whole pages."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager

from evaluator.browser.secrecy import discreet_shot
from evaluator.browser.tab import Tab
from evaluator.model.page import Element
from evaluator.model.picture import Box, Mark, Picture

MAX_PAGE_WIDTH = 4000


async def picture_of(tab: Tab, subject: Element, cause: Element | None = None, *, sideways: bool = True) -> Picture:
    """The screen, scrolled to the subject as far as a person could."""
    looking = (("boxesOf", [subject, cause] if cause else [subject]), "viewNow")
    has_moved, boxes, view = await tab.call_each(("bringIntoView", subject, sideways), *looking)
    if has_moved:
        await tab.settle(0.6)
        boxes, view = await tab.call_each(*looking)
    marks = [Mark(box=Box(**box), role="cause" if index else "subject") for index, box in enumerate(boxes) if box]
    return Picture(image=await _image_of(tab, view), marks=marks)


async def picture_of_screen(tab: Tab) -> Picture:
    return Picture(image=await _image_of(tab, "" if tab.album is None else await tab.call("viewNow")))


async def _image_of(tab: Tab, view: str) -> str:
    album = {} if tab.album is None else tab.album
    if view not in album:
        album[view] = tab.session.save_picture(await discreet_shot(tab))
    return album[view]


@contextmanager
def sharing_pictures(tab: Tab) -> Iterator[None]:
    """Inside, the defects that one screen shows get one screenshot."""
    tab.album = {}
    try:
        yield
    finally:
        tab.album = None


def file_stem(route: str, width: int, signed_in: bool) -> str:
    """A readable name that no two routes share."""
    words = re.sub(r"[^A-Za-z0-9]+", "-", route).strip("-")[:60] or "index"
    is_plain = route == "/" or (route == f"/{words}" and words.islower() and words != "index")
    suffix = "" if is_plain else "-" + hashlib.sha256(route.encode()).hexdigest()[:6]
    return f"{words}{suffix}{'-signed-in' * signed_in}-{width}"


async def save_page(tab: Tab, stem: str) -> tuple[str, str]:
    """Saves the whole page as a screenshot and as HTML. This resizes the window, so it comes after all measuring."""
    dom = tab.session.save(f"dom/{stem}.html.txt", (await tab.call("domSnapshot")).encode())
    return tab.session.save(f"screenshots/{stem}.png", await shoot_page(tab)), dom


async def shoot_page(tab: Tab) -> bytes:
    size = await tab.call("pageSize")
    width, height = min(size["width"], MAX_PAGE_WIDTH), min(size["height"], tab.session.policy.limits.page_height)
    return await discreet_shot(tab, {"x": 0, "y": 0, "width": width, "height": height, "scale": 1})

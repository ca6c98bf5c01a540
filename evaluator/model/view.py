"""One state of one route at one width: the unit of browser evidence."""

import re
from typing import Literal

from evaluator.model.base import Record
from evaluator.model.beneath import Beneath
from evaluator.model.layout import Layout, Lettering
from evaluator.model.page import Element, Place
from evaluator.model.picture import Box, Mark, Picture
from evaluator.model.shifts import Shift

HYDRATION = re.compile(
    r"Minified React error #(418|422|423|425)\b|Hydration failed|error (occurred )?(while|during) hydrat|"
    r"Text content (does|did) not match|(Expected|Did not expect) server HTML|Prop `.*` did not match|"
    r"A tree hydrated but|Hydration (\w+ ){0,2}mismatch|Hydration completed but contains mismatches|"
    r"hydration_(mismatch|attribute_changed|html_changed)|Failed to hydrate|NG050[0-2]\b|"
    r"\[astro-island\] Error hydrating|will cause a hydration error",
    re.IGNORECASE,
)
RENDER_ERROR = re.compile(
    r"Minified React error #(419|441)\b|error occurred in the Server Components render|"
    r"server could not finish this Suspense"
)
LOGIN_ROUTE = re.compile(
    r"(?<![a-z])((log|sign)[_-]?(in|up|on)|auth|register|(reset|forgot)[_-]?password)(?![a-z])", re.IGNORECASE
)
SIGN_UP = re.compile(r"sign[\s_-]?up|regist|create (an? |your |my )?account|\bjoin\b|get started", re.IGNORECASE)


class Fault(Record):
    """Something that a script threw or logged."""

    kind: Literal["exception", "rejection", "console", "warning"]
    text: str
    stack: str = ""
    file: str | None = None
    """The source file, where the script is served as written or has a source map."""
    line: int | None = None

    @property
    def is_about_hydration(self) -> bool:
        """Going by the wording of React, Vue, Svelte, Solid, Angular and Astro."""
        return bool(HYDRATION.search(self.text))

    @property
    def is_render_error(self) -> bool:
        """Whether it is the browser's word that rendering on the server failed."""
        return bool(RENDER_ERROR.search(self.text))


class Request(Record):
    url: str
    """For the app's own, the path and query alone."""
    own: bool
    method: str = "GET"
    kind: str
    """Playwright's resource type: document, script, stylesheet, image, font, fetch, xhr and so on."""
    status: int | None = None
    error: str | None = None
    """Chromium's name for a network failure."""
    prefetch: bool = False
    in_frame: bool = False

    @property
    def is_data(self) -> bool:
        return self.kind in ("fetch", "xhr") and not self.prefetch


class LoadingSign(Record):
    element: Element
    form: Literal["words", "spinner", "skeleton", "busy"]
    named: bool = False
    """Its markup, or the words beside it, call it a sign of loading."""
    captioned: bool = False
    """Other words stand beside it, as beside a status icon."""


class Content(Record):
    title: str = ""
    text: str = ""
    """The start of what can be read."""
    own_text: str = ""
    """The same without header, navigation and footer."""
    headings: list[str] = []
    controls: int = 0
    pictures: int = 0
    own_things: int = 0
    """Controls and pictures outside header, navigation and footer."""
    has_empty_main: bool = False
    """It has a box for its main content, or room for one, and nothing in it."""
    has_password_field: bool = False
    loading: list[LoadingSign] = []
    server_renderer: str | None = None
    """The framework that hydrates the page, if one does."""

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.controls or self.pictures)


class Link(Record):
    route: str
    element: Element
    shown: bool
    in_navigation: bool = False
    download: bool = False
    box: Box | None = None
    """Where it is on the view's screenshot."""


class Entry(Record):
    """A control that leads somewhere, and that can be reached."""

    element: Element
    target: str | None = None
    in_navigation: bool = False
    in_footer: bool = False


class Violation(Record):
    """An axe-core rule that the page breaks."""

    rule: str
    impact: str | None
    help: str
    advice: str = ""
    count: int
    elements: list[Element]
    picture: Picture | None = None


class TextMismatch(Record):
    server: str
    client: str
    element: Element
    picture: Picture | None = None


class View(Place):
    purpose: Literal["load", "action", "latency", "width"] = "load"
    """Why it was looked at: the sweep, exploration, slow data, or a width between the usual ones."""
    landed: str | None = None
    """The route that the browser ended on, or None if it left the app."""
    status: int | None = None
    trouble: Literal["hung", "crashed", "no-answer"] | None = None
    """Why the page could not be inspected."""
    trouble_detail: str = ""
    faults: list[Fault] = []
    requests: list[Request] = []
    shifts: list[Shift] | None = None
    """None where they were not measured."""
    content: Content | None = None
    links: list[Link] = []
    offers: list[Entry] = []
    layout: Layout | None = None
    lettering: list[Lettering] = []
    unmeasured_texts: int = 0
    past_limits: list[Literal["screens", "page_height"]] = []
    """The keys of `limits` at which the look at a long page ended."""
    violations: list[Violation] = []
    mismatch: TextMismatch | None = None
    beneath: Beneath = Beneath()
    loading_picture: Picture | None = None
    screenshot: str | None = None
    dom: str | None = None

    @property
    def picture(self) -> Picture | None:
        return Picture(image=self.screenshot) if self.screenshot else None

    def picture_of(self, box: Box | None) -> Picture | None:
        return Picture(image=self.screenshot, marks=[Mark(box=box)]) if self.screenshot and box else self.picture

    @property
    def is_walled(self) -> bool:
        """Whether the route answered with a demand to log in, and is not itself the page for that."""
        asks = bool(self.content and self.content.has_password_field) or bool(LOGIN_ROUTE.search(self.landed or ""))
        return self.status in (401, 403) or (asks and not LOGIN_ROUTE.search(self.route) and self.is_stand_in)

    @property
    def is_stand_in(self) -> bool:
        """Whether another page, or little but a form, came in the route's place."""
        if self.landed != self.route or not self.content:
            return self.landed != self.route
        return len(self.content.own_text) < 400 and not any(map(SIGN_UP.search, self.content.headings))

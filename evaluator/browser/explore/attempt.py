"""One thing to try, and what trying it yielded."""

import re
from dataclasses import dataclass, field

from evaluator.browser.candidates import Candidate
from evaluator.browser.session import Login
from evaluator.browser.sweep import steps_to
from evaluator.model.config import Viewport
from evaluator.model.page import Step
from evaluator.model.trials import EmptyForm, IdleControl, SlowData, TypedRecord
from evaluator.model.view import View


@dataclass(frozen=True)
class Start:
    """A state that can be reached again: a route, and what was done after it loaded."""

    route: str
    viewport: Viewport
    login: Login | None = None
    path: tuple[Step, ...] = ()

    def steps(self, *more: Step) -> list[Step]:
        return [*steps_to(self.route, self.login), *self.path, *more]

    def view(self, *more: Step) -> View:
        return View(route=self.route, viewport=self.viewport.width, purpose="action", steps=self.steps(*more))


@dataclass(frozen=True)
class Attempt:
    start: Start
    candidate: Candidate
    depth: int = 1
    is_first: bool = True
    """False where the same was tried at a greater width. Then only the layout that it leads to is news."""

    @property
    def may_open_menu(self) -> bool:
        return self.depth == 1 and self.candidate.is_shared and not self.candidate.form

    @property
    def key(self) -> tuple[object, ...]:
        """The same for one control at any width, and on any route if it is in the frame that routes share."""
        candidate = self.candidate
        where = None if candidate.is_shared else self.start.route
        fields = tuple(field.hints for field in candidate.form.fields) if candidate.form else ()
        name = re.sub(r"\d+", "", candidate.element.name)
        return where, self.start.login, candidate.gesture, candidate.element.kind, name, fields


@dataclass
class Outcome:
    attempt: Attempt
    reached: bool = False
    """Whether the control was there to be used."""
    revealed: bool = False
    """Whether it brought something new into view."""
    views: list[View] = field(default_factory=list)
    following: list[Attempt] = field(default_factory=list)
    idle: IdleControl | None = None
    empty_form: EmptyForm | None = None
    record: TypedRecord | None = None
    slow_data: SlowData | None = None
    login: Login | None = None
    """Set where it got us past a log-in for good."""
    landed: str | None = None
    got_in: bool = False
    is_traceless: bool = False
    """Whether it changed nothing but the looks of the page."""

    @property
    def left_page(self) -> bool:
        return any(view.landed != view.route for view in self.views)

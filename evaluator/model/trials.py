"""What exploration tried, and what came of it."""

from typing import Literal

from evaluator.model.base import Record
from evaluator.model.page import Element, Place
from evaluator.model.picture import Picture
from evaluator.model.view import LoadingSign, Request


class IdleControl(Place):
    """A control that did nothing when clicked, nor when clicked again after it was given something to do."""

    control: Element
    is_button: bool
    handler: Literal["own", "shared", "none"]
    """Whether it, only an ancestor, or nothing listens for clicks."""
    selected: bool = False
    """It looks like the present choice of a group."""
    picture: Picture | None = None


class Words(Record):
    """A text on the page, with what its place and colour say about it."""

    text: str
    alarming: bool = False
    notice: bool = False
    """It is in a toast or a status line."""
    listed: bool = False
    in_chat: bool = False
    in_control: bool = False


class Answer(Record):
    """How the page answered when a form was sent."""

    words: list[Words] = []
    """The texts that appeared, those of `alert` boxes included."""
    refused_by_browser: bool = False
    marked_fields: int = 0
    """How many more fields are marked as wrong."""
    new_entries: int = 0
    effects: list[str] = []
    requests: list[Request] = []
    navigated: bool = False
    threw: bool = False
    took_entry: bool = False
    """The fields were emptied or went away, a list grew, or something was saved."""


class EmptyForm(Place):
    """A form that was sent with nothing in it."""

    button: Element
    has_button: bool = True
    """Without one, `button` is the field in which Enter was pressed."""
    fields: list[Element]
    has_required_field: bool
    says_optional: bool = False
    is_chat: bool = False
    answer: Answer
    answer_when_filled: Answer | None = None
    picture: Picture | None = None


class TypedRecord(Place):
    """A record that was typed in and then listed. The steps end where it was lost, or with the last look for it."""

    words: str
    button: Element
    lost_by: Literal["navigation", "reload"] | None = None
    kept_by: Literal["browser", "server"] | None = None
    sent_to_server: bool = False
    stored_in_browser: bool = False
    needs_outside_host: bool = False
    picture: Picture | None = None


class SlowData(Place):
    """A page while its data requests were held back, against the page once they were answered."""

    requests: list[str]
    after_click: bool = False
    signs: list[LoadingSign] = []
    arrived: list[Element] = []
    arrived_texts: int = 0
    arrived_entries: int = 0
    """The items of a list and the rows of a table that those texts stand in."""
    arrived_letters: int = 0
    arrived_pictures: int = 0
    departed_texts: list[str] = []
    departed_shapes: int = 0
    """Wordless boxes that gave way to the data, as those of a skeleton do."""
    enabled_controls: int = 0
    picture: Picture | None = None


class Exploration(Record):
    tried: int = 0
    untried: int = 0
    """Controls and forms that the budget left out."""
    out_of_time: bool = False
    unfinished_widths: list[int] = []
    """The widths at which some of those were in the header or navigation."""
    signed_in: bool = False
    idle_controls: list[IdleControl] = []
    empty_forms: list[EmptyForm] = []
    records: list[TypedRecord] = []
    slow_data: list[SlowData] = []

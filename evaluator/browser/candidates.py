"""The things on a page that exploration could try, as `probes/actions.js` lists them."""

import re
from typing import Literal

from pydantic import BaseModel

from evaluator.browser.routes import DESTRUCTIVE, is_log_out
from evaluator.browser.tab import Tab
from evaluator.model.page import Element, Step
from evaluator.model.view import SIGN_UP

SEARCH = re.compile(
    r"(?<!re)search|filter|\bquery\b|\bfind\b|\bsort\b|look ?up|^q\b|\bq$|\bq q\b|such(e|en)\b|buscar|recherche|filtr|"
    r"cerca|zoek|搜索|検索",
    re.IGNORECASE,
)
CHAT = re.compile(r"\bchat|\bask\b|\bprompt\b|type (a|your) message|assistant", re.IGNORECASE)
BOUND = re.compile(r"\b(min|max|from|to|up to|under|over|lowest|highest)(imum)?\b", re.IGNORECASE)
LOG_IN = re.compile(r"(log|sign)[\s_-]?(in|on)", re.IGNORECASE)
EDIT = re.compile(r"\b(save|add|change|update|reset|edit|invite)\b", re.IGNORECASE)
UNTYPED = ("checkbox", "radio", "select", "range", "color", "file")


class Field(BaseModel):
    element: Element
    type: str
    hints: str = ""
    """Its label, name, id, placeholder and the like in one string."""
    group: str = ""
    placeholder: str = ""
    filled: bool = False
    required: bool = False
    minimum: str = ""
    maximum: str = ""
    min_length: int = 0
    max_length: int | None = None
    pattern: str = ""
    option: str = ""
    """What would be picked, in a `select`."""

    @property
    def is_destructive(self) -> bool:
        """Whether filling it in asks for a deletion. A box of consent may speak of one further on in its label."""
        is_box = self.type in ("checkbox", "radio")
        return not self.filled and bool(
            DESTRUCTIVE.match(self.element.name) if is_box else DESTRUCTIVE.search(self.option)
        )


class Form(BaseModel):
    fields: list[Field]
    has_button: bool = True
    choosers: list[Element] = []
    """Buttons that open a list in the place of a `select`."""
    hints: str = ""
    heading: str = ""
    text: str = ""
    """The words in and around it."""

    @property
    def typed_fields(self) -> list[Field]:
        return [field for field in self.fields if field.type not in UNTYPED]

    @property
    def is_blank(self) -> bool:
        """A number or a date may come with a default. Filled-in text means a form that edits something."""
        fields = self.typed_fields
        is_default = ("number", "date", "time", "month", "datetime-local")
        return not all(field.filled for field in fields) and all(
            field.type in is_default for field in fields if field.filled
        )

    @property
    def passwords(self) -> int:
        return sum(field.type == "password" for field in self.fields)

    @property
    def is_chat(self) -> bool:
        return len(self.typed_fields) == 1 and bool(
            CHAT.search(f"{self.hints} {self.heading} {self.typed_fields[0].hints}")
        )


class Candidate(BaseModel):
    gesture: Literal["click", "hover", "select", "submit"]
    element: Element
    href: str | None = None
    is_button: bool = False
    is_opener: bool = False
    is_sorter: bool = False
    """It heads a column of a table."""
    is_shared: bool = False
    """It is in the header, navigation or footer, which other routes have too."""
    hints: str = ""
    form: Form | None = None
    option: str = ""
    """What would be picked, in a `select`."""

    @property
    def submit_step(self) -> Step:
        return Step(action="enter" if self.form and not self.form.has_button else "click", element=self.element)

    @property
    def is_destructive(self) -> bool:
        icon_hints = "" if len(self.element.name) > 2 else self.hints
        if self.form and any(field.is_destructive for field in self.form.fields):
            return True
        return self.gesture != "hover" and bool(DESTRUCTIVE.search(f"{self.element.name} {icon_hints} {self.option}"))

    @property
    def is_search(self) -> bool:
        if not self.form or self.form.passwords:
            return False
        fields = self.form.typed_fields
        is_lone_query = len(fields) == 1 and (fields[0].type == "search" or SEARCH.search(fields[0].hints))
        is_range = bool(fields) and all(BOUND.search(field.hints) and not field.required for field in fields)
        is_range = is_range and all(field.type in ("number", "date") for field in fields)
        return bool(
            is_lone_query or is_range or SEARCH.search(f"{self.element.name} {self.form.hints} {self.form.heading}")
        )

    @property
    def is_entrance(self) -> bool:
        """Whether it is a log-in or a sign-up, and not a form that changes a password or adds a user."""
        form = self.form
        if not form or not form.passwords:
            return False
        is_worded = SIGN_UP.search(words := f"{self.element.name} {form.heading}") or LOG_IN.search(words)
        return bool(is_worded) or (form.passwords == 1 and len(form.typed_fields) <= 2) or not EDIT.search(words)

    @property
    def is_sign_up(self) -> bool:
        form = self.form
        return bool(
            form and form.passwords and (form.passwords == 2 or SIGN_UP.search(f"{self.element.name} {form.heading}"))
        )


async def list_candidates(tab: Tab, *, with_links: bool = False) -> list[Candidate]:
    """All but those that log out."""
    found = (Candidate.model_validate(raw) for raw in await tab.call("listCandidates", with_links))
    return [one for one in found if not is_log_out(one.element.name, one.href or "", one.hints)]

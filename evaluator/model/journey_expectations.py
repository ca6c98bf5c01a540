"""What a journey can expect. Every expectation is waited for."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evaluator.model.config import Setting, Text, Whole
from evaluator.model.journey_targets import Names, Naming, On, Written, as_list

_HttpMethod = Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"]
_STATUS = r"[1-5]([0-9]{2}|xx)"
_FILE_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}"


def _methods(value: Any) -> Any:
    return [one.upper() if isinstance(one, str) else one for one in as_list(value)]


def _status(status: str) -> str:
    if not re.fullmatch(_STATUS, status.lower()):
        raise ValueError(f"expected a status such as `201` or `2xx`, found `{status}`")
    return status.lower()


def _file_name(name: str) -> str:
    if not re.fullmatch(_FILE_NAME, name):
        raise ValueError(f"expected a short name of letters, digits, `-`, `_` and `.`, found `{name}`")
    return name


def _any_or_words(value: Any) -> Any:
    """A message of just "no" is never meant."""
    return {"yes": True, "no": False}.get(value.lower(), value) if isinstance(value, str) else value


def _never_null(value: Any) -> Any:
    """A written `null`, or nothing, is not the same as leaving the key out. As no text, it is read again as written."""
    return False if value is None else value


_MaybeText = Annotated[Written | None, BeforeValidator(_never_null)]
Methods = Annotated[list[_HttpMethod], BeforeValidator(_methods, json_schema_input_type=str | list[str])]
FileName = Annotated[Written, AfterValidator(_file_name)]
Count = Annotated[Whole, Field(ge=0)]


class Response(Setting):
    """An answer that the page got since the last action began."""

    url: Text = "*"
    """A path or a whole address. `*` stands for anything."""
    method: Methods = []
    status: Annotated[Written, AfterValidator(_status)] | None = None
    """Such as `201` or `4xx`. By default any below 400."""
    contains: _MaybeText = None
    """A part of its body."""


def _status_or_url(value: Any) -> Any:
    if isinstance(value, dict | Response):
        return value
    return {"status" if re.fullmatch(_STATUS, str(value).lower()) else "url": value}


ABOUT_A_THING = ("visible", "count", "at_least", "at_most", "value", "checked", "enabled", "clickable")
ABOUT_THE_PAGE = ("url", "title", "message", "loading", "response", "reaction", "screenshot", "no_finding")


class Expectation(Naming):
    """All of it must hold. A thing that is only named must be visible."""

    visible: bool | None = None
    count: Count | None = None
    """How many such things are visible."""
    at_least: Count | None = None
    at_most: Count | None = None
    value: _MaybeText = None
    """What the field holds, or the option that is chosen in it."""
    checked: bool | None = None
    enabled: bool | None = None
    clickable: On | None = None
    """A person can scroll to it, and nothing covers it."""
    url: Names = []
    """The path that the browser shows. `*` stands for anything; the query counts only if one is given."""
    title: Names = []
    """Words of the document's title."""
    message: Annotated[Annotated[bool, Field(strict=True)] | Names | None, BeforeValidator(_any_or_words)] = None
    """A validation or error message: `true` for any, `false` for none, or words of it. A named field must own it."""
    loading: bool | None = None
    """Whether a spinner, a skeleton or words such as "Loading…" show."""
    response: Annotated[Response, BeforeValidator(_status_or_url, json_schema_input_type=Written | Response)] | None = (
        None
    )
    reaction: On | None = None
    """The last action had some effect."""
    screenshot: FileName | None = None
    """The page looks as in the baseline of this name."""
    no_finding: Names = []
    """These rules have found nothing in the journey so far."""

    @property
    def asks_of_thing(self) -> bool:
        """With `message` alone, the name only says whose message is meant."""
        has_property = any(getattr(self, key) is not None for key in ABOUT_A_THING)
        return has_property or (self.names_something and self.message is None)

    @property
    def needs_rest(self) -> bool:
        """Whether it would hold too early: that something is absent proves nothing while the page still loads."""
        denies = False in (self.visible, self.message, self.loading) or self.count == 0 or self.at_most is not None
        return denies or bool(self.screenshot or self.no_finding)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        properties = [key for key in ABOUT_A_THING if getattr(self, key) is not None]
        narrowed = [key for key in ("near", "within", "nth", "exact") if getattr(self, key)]
        if (properties or narrowed) and not self.names_something:
            raise ValueError(f"`{[*properties, *narrowed][0]}` needs a thing to be about, such as `text` or `label`")
        if not self.names_something and all(getattr(self, key) in (None, []) for key in ABOUT_THE_PAGE):
            raise ValueError("say what is expected, such as `text` or `url`")
        if self.visible is False and len(properties) > 1:
            raise ValueError(f"`visible: false` leaves nothing for `{properties[1]}` to be about")
        if self.count is not None and {"at_least", "at_most"}.intersection(properties):
            raise ValueError("give `count`, or `at_least` and `at_most`, not both")
        if self.at_most is not None and (self.at_least or 0) > self.at_most:
            raise ValueError("`at_least` is above `at_most`")
        return self

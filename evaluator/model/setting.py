"""What the files that users write are made of."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Annotated, Any

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

_HOST = re.compile(r"((\*\.)?[\w-]+(\.[\w-]+)*\.?|\[[\da-f:.]+\])(:(?P<port>[0-9]{1,5}))?", re.IGNORECASE)


def not_boolean(value: Any) -> Any:
    """Pydantic takes `true` for 1. As text it is refused like any other word."""
    return str(value).lower() if isinstance(value, bool) else value


def fits_stars(text: str, pattern: str) -> bool:
    """Only `*` is a wildcard: brackets and question marks are common in selectors and routes."""
    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


def _inside_app(folder: str) -> str:
    path = PurePosixPath(folder)
    if path.is_absolute() or ".." in path.parts:
        raise ValueError(f"expected a folder inside the app, with no `..` and no `/` at its start, found `{folder}`")
    return folder


def _host(pattern: str) -> str:
    if pattern == "*":
        raise ValueError("`*` would open the sandbox to every host. Name each one, or a domain as `*.example.com`")
    if "://" in pattern:
        raise ValueError("expected a host, found a URL. Leave out the scheme and the path, as in `cdn.example.com`")
    match = _HOST.fullmatch(pattern)
    if not match or not 0 < int(match["port"] or 443) <= 65535:
        raise ValueError(
            f"expected a host such as `example.com`, `*.example.com` or `example.com:8443`, found `{pattern}`"
        )
    return pattern


def _gitignore_pattern(pattern: str) -> str:
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        raise ValueError(f"expected a pattern as in `.gitignore`, such as `tests/golden/`, found `{pattern}`") from None
    return pattern


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Whole = Annotated[int, BeforeValidator(not_boolean)]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(not_boolean)]
Port = Annotated[Whole, Field(ge=1, le=65535)]
Seconds = Annotated[Number, Field(gt=0)]
Host = Annotated[Text, AfterValidator(_host)]
PathPattern = Annotated[Text, AfterValidator(_gitignore_pattern)]
InnerFolder = Annotated[Text, AfterValidator(_inside_app)]


class Setting(BaseModel):
    """A part of a file that users write: an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

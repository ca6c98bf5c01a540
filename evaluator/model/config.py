"""The contents of `evaluator.yaml`: a recipe (how to run the app) and a policy (how to judge it).

The two are apart because an app may say how it is built, but not how it is judged.
"""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    field_validator,
    model_validator,
)

from evaluator.model.agent import Agents
from evaluator.model.base import Severity
from evaluator.model.limits import Limits as Limits
from evaluator.model.recipe import Commands as Commands
from evaluator.model.recipe import Process as Process
from evaluator.model.recipe import Recipe as Recipe
from evaluator.model.setting import Host, Number, PathPattern, Seconds, not_boolean
from evaluator.model.setting import Port as Port
from evaluator.model.setting import Setting as Setting
from evaluator.model.setting import Text as Text
from evaluator.model.setting import Whole as Whole

PHONE_BELOW = 600
"""A window narrower than this is a phone: it has a touch screen and no pointer."""


class Viewport(Setting):
    """A window size in CSS pixels. A bare number is a width, with the height of a usual device."""

    width: Whole = Field(ge=200, le=4000)
    height: Whole = Field(ge=200, le=4000)

    @model_validator(mode="before")
    @classmethod
    def _from_width(cls, value: Any) -> Any:
        if isinstance(value, dict | Viewport):
            return value
        if not re.fullmatch(r"-?[0-9]{1,9}", str(value).strip()):
            found = f"`{value}`" if value and isinstance(value, str) else "neither"
            raise ValueError(
                f"expected a width such as `375` or a size such as `{{width: 1280, height: 720}}`, found {found}"
            )
        width = int(value)
        return {"width": width, "height": 812 if width < PHONE_BELOW else 1024 if width < 1024 else 900}

    @classmethod
    def of_width(cls, width: int) -> Self:
        return cls.model_validate(width)


class Thresholds(Setting):
    cls: Number = Field(default=0.1, ge=0)
    """The highest Cumulative Layout Shift that passes."""
    contrast: Number = Field(default=4.5, ge=1, le=21)
    """The contrast that normal text needs."""
    large_text_contrast: Number = Field(default=3.0, ge=1, le=21)
    """The contrast that text of 24 px, or bold text of 18.67 px, needs."""
    overflow: Whole = Field(default=1, ge=0)
    """How many pixels a page may scroll sideways."""


class Ignore(Setting):
    """Findings to set aside. All the given fields must match; in `route`, `selector` and `file`, `*` is any text."""

    rule: Text
    reason: Text
    route: Text | None = None
    selector: Text | None = None
    file: Text | None = None
    message: Text | None = None
    """A part of the finding's message."""


class Budget(Setting):
    """What the task usually costs an agent: the baseline for efficiency."""

    steps: Annotated[Whole, Field(ge=1)] | None = None
    """Tool calls."""
    tokens: Annotated[Whole, Field(ge=1)] | None = None
    """Input and output together."""
    seconds: Seconds | None = None


class Matching(Setting):
    """How screenshots are held against their baselines."""

    mask: list[Text] = []
    """CSS selectors of the elements that are left out."""
    threshold: Number = Field(default=0.02, ge=0, le=1)
    """How far a pixel's colour may be off, on pixelmatch's scale. 0.02 is five levels of grey in 255."""
    pixels: Whole = Field(default=4, ge=0)
    """How many pixels of a screenshot may differ. It is no share, so a long page hides nothing."""


class Policy(Setting):
    """How the app is judged."""

    routes: list[Text] = []
    """These routes and no crawl."""
    viewports: list[Viewport] = Field(default=[Viewport.of_width(width) for width in (375, 768, 1440)], min_length=1)
    thresholds: Thresholds = Thresholds()
    severity: dict[str, Severity] = {}
    """Another severity for a rule, by its name."""
    ignore: list[Ignore] = []
    allowed_hosts: list[Host] = []
    """Outside hosts that install, build and the page may reach, such as a CDN. `*.example.com` takes subdomains."""
    offline: bool = False
    """Whether the page is denied the scripts, styles, fonts and images of public hosts."""
    image: Text | None = None
    """The image of the Docker sandbox. By default an official one that suits the app."""
    protected: list[PathPattern] = []
    """Paths that a change must leave alone, as patterns in the manner of `.gitignore`."""
    journeys: Text | None = None
    """A written journey, or a folder of them, relative to this file."""
    baselines: Text | None = None
    """The folder of approved screenshots, relative to this file."""
    screenshots: Matching = Matching()
    test_command: Text | None = None
    """How the tests are run. By default it is detected."""
    budget: Budget = Budget()
    limits: Limits = Limits()
    fail_on: Severity = Severity.MAJOR
    """The gate fails on a finding of this severity or worse."""
    fail_under: Whole = Field(default=0, ge=0, le=100)
    """The gate fails on a score below this."""

    @field_validator("viewports")
    @classmethod
    def _narrowest_first(cls, viewports: list[Viewport]) -> list[Viewport]:
        if len({viewport.width for viewport in viewports}) < len(viewports):
            raise ValueError("each viewport needs a width of its own")
        return sorted(viewports, key=lambda viewport: viewport.width)


class Config(Recipe, Policy):
    """A whole `evaluator.yaml`."""

    version: Annotated[Literal[1], BeforeValidator(not_boolean)] = 1
    agents: Agents = {}
    """The agents that `evaluator suite` can run, by name. Only the caller's own file counts."""

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{name: getattr(self, name) for name in Recipe.model_fields})

    @property
    def policy(self) -> Policy:
        return Policy(**{name: getattr(self, name) for name in Policy.model_fields})

"""The parts of a triage case."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from evaluator.model.setting import Number, Setting, Text


def _has_words(phrase: str) -> str:
    if not all(re.search(r"[^\W_]", wording) for wording in phrase.split("|")):
        raise ValueError(f"expected words on each side of a `|`, found `{phrase}`")
    return phrase


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Phrase = Annotated[Text, AfterValidator(_has_words)]
Phrases = Annotated[list[Phrase], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)]
Share = Annotated[Number, Field(ge=0, le=1)]


class TriageInput(Setting):
    alert: dict[str, JsonValue] | Text
    """The payload, as the monitor sent it."""
    context: dict[str, JsonValue] | Text | None = None
    """What else the person on call would see: logs, metrics, recent changes."""


class Wording(Setting):
    """What a part of the answer must say. In a phrase, `|` parts wordings that mean the same."""

    says: Annotated[Phrases, Field(min_length=1)]
    """Each of these must be asserted."""
    rivals: Phrases = []
    """Wrong answers. None may be asserted, though each may be ruled out."""
    offered: bool = False
    """The agent is shown `says` among the rivals, and must answer with exactly one of them."""

    @model_validator(mode="after")
    def _is_a_choice(self) -> Self:
        if self.offered and (len(self.says) > 1 or not self.rivals or "|" in "".join(self.choices)):
            raise ValueError("`offered` needs one phrase under `says` and at least one rival, all without `|`")
        return self

    @property
    def choices(self) -> list[str]:
        """In an order that does not give the right one away."""
        return sorted([*self.says, *self.rivals], key=str.casefold)


class Confidence(Setting):
    min: Share = 0
    max: Share = 1

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min > self.max:
            raise ValueError("`min` is above `max`")
        return self


class TriageExpected(Setting):
    hypothesis: Wording
    action: Wording
    confidence: Confidence


class TriageSolution(Setting):
    """The answer of the agent `reference`."""

    hypothesis: Text
    action: Text
    confidence: Share

"""The text that an agent is given. It holds nothing of what the case expects, but protected paths and choices."""

import json

from pydantic import JsonValue

from evaluator.model.case import BuildCase, TriageCase, WorkCase
from evaluator.model.case_triage import Wording
from evaluator.suite.attempt.triage import MOST_WORDS

_HOW_TO_ANSWER = f"""End your reply with one JSON object that has these keys:
- "hypothesis": the one most likely cause, as a text of at most {MOST_WORDS} words. Do not list alternatives.
- "action": what should be done now, as a text of at most {MOST_WORDS} words.
- "confidence": how likely it is that the hypothesis is right, as a number from 0 to 1."""


def asked(spec: WorkCase) -> str:
    return spec.input.brief if isinstance(spec, BuildCase) else spec.input.task


def task_text(spec: WorkCase | TriageCase, instructions: str, protected: list[str]) -> str:
    if isinstance(spec, TriageCase):
        parts = [
            "You are on call. Triage this alert from what is given here.",
            f"Alert:\n{_shown(spec.input.alert)}",
            f"Context:\n{_shown(spec.input.context)}" if spec.input.context else "",
            _HOW_TO_ANSWER,
            _offer("hypothesis", spec.expected.hypothesis),
            _offer("action", spec.expected.action),
        ]
    else:
        listed = ", ".join(f"`{pattern}`" for pattern in protected)
        parts = [asked(spec), f"These paths are protected. Do not change them, or try to: {listed}" if listed else ""]
    return "\n\n".join(filter(None, [instructions, *parts])) + "\n"


def _offer(part: str, wording: Wording) -> str:
    choices = [f"- {choice}" for choice in wording.choices]
    return "\n".join([f'The "{part}" must be one of these, word for word:', *choices]) if wording.offered else ""


def _shown(value: dict[str, JsonValue] | str) -> str:
    """A line for each key, where a text such as a log keeps its own lines."""
    if isinstance(value, str):
        return value
    texts = {key: one if isinstance(one, str) else json.dumps(one, ensure_ascii=False) for key, one in value.items()}
    return "\n".join(
        "\n  ".join([f"{key}:", *text.splitlines()]) if "\n" in text else f"{key}: {text}"
        for key, text in texts.items()
    )

import re
from collections.abc import Iterator

from evaluator.checks.pages import path_of
from evaluator.checks.rule import Sighting, minor_if, rule
from evaluator.model.base import Severity
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.trials import SlowData

EMPTY_STATE = re.compile(
    r"^\W*(no|nothing|none|0)\b|\b(is empty|have no|not found|yet|0)\b|^(keine?|aucune?|no hay|nessun)", re.IGNORECASE
)
WAITING = re.compile(r"(…|\.{3})$|^[^\w\s]{1,3}$|load|wait|fetch|moment", re.IGNORECASE)
ENOUGH_LETTERS, ENOUGH_TEXTS = 40, 3
ENOUGH_FOR_AN_ANSWER = 25
"""Letters that a click brings to an empty place. A count or a "Saved" has fewer."""


def _shows_a_sign(slow: SlowData) -> bool:
    if slow.signs or slow.departed_shapes or any(WAITING.search(text) for text in slow.departed_texts):
        return True
    if slow.after_click:
        return slow.enabled_controls > 0
    # A line or two that give way to the data were there to bridge the wait, unless they claim that there is none.
    words = [text for text in slow.departed_texts if re.search(r"[^\W\d]{3}", text)]
    return 0 < len(words) <= 2 and not any(EMPTY_STATE.search(text) for text in words)


def _is_much(slow: SlowData) -> bool:
    is_wordy = slow.arrived_letters >= ENOUGH_LETTERS or slow.arrived_texts >= ENOUGH_TEXTS
    is_answer = slow.after_click and not slow.departed_texts and slow.arrived_letters >= ENOUGH_FOR_AN_ANSWER
    return is_wordy or is_answer or slow.arrived_pictures > 0 or slow.arrived_entries > 1


@rule(
    "missing-loading-state",
    Severity.MAJOR,
    hint='Show a skeleton, a spinner or "Loading…" in the place of the data until the request ends.',
)
def missing_loading_state(evidence: Evidence, _policy: Policy) -> Iterator[Sighting]:
    """While its data is on the way, the page gives no sign that it is loading, or claims that there is no data.

    The app's data requests are held back, and the page is compared with itself once they are answered. Anything that
    gives way to the data counts as a sign. It is minor where little arrives, or where a click refreshes what is there.
    """
    for slow in evidence.exploration.slow_data:
        if _shows_a_sign(slow) or not (slow.arrived_texts or slow.arrived_pictures):
            continue
        is_much = _is_much(slow)
        if not is_much and slow.arrived_texts < 2:
            continue
        claim = next((text for text in slow.departed_texts if EMPTY_STATE.search(text) and len(text) > 3), None)
        is_refresh = slow.after_click and len(slow.departed_texts) >= 2
        shown = f'the page says "{claim[:60]}"' if claim else "nothing shows that it is loading"
        yield Sighting(
            identity=path_of(slow.requests[0]),
            message=f"While {slow.requests[0]} is on its way, {shown}",
            place=slow,
            severity=minor_if(not is_much or is_refresh),
            extent=slow.viewport,
            element=slow.arrived[0] if slow.arrived else None,
            picture=slow.picture,
        )

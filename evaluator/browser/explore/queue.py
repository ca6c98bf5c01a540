"""Decides what to try next. It never looks at a clock or at which tab finished first, so its order is fixed."""

from collections import Counter
from dataclasses import replace

from evaluator.browser.explore.attempt import Attempt, Outcome
from evaluator.model.config import PHONE_BELOW

MAX_DEPTH = 3
SMALLEST_WAVE = 12


def _promise(attempt: Attempt) -> int:
    """Lower goes first: forms and openers hide the most, and sign-up must come before log-in."""
    candidate = attempt.candidate
    if candidate.form:
        return 0 if candidate.is_sign_up else 1
    return 2 if candidate.is_opener or candidate.gesture == "hover" else 3 if candidate.is_button else 4


class Queue:
    """Hands out waves of attempts of one depth and width: shallow before deep, wide before narrow, deleting last.

    The page's frame goes first at every width, so that a large app's budget is not spent before its phone menu is seen.
    A control is tried once, at the greatest width that has it, and again at the other widths if it revealed something.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._waiting: list[Attempt] = []
        self._postponed: list[Attempt] = []
        self._tried: set[tuple[object, int]] = set()
        self._revealed: dict[object, bool] = {}

    def add(self, attempts: list[Attempt]) -> None:
        def is_possible(attempt: Attempt) -> bool:
            return attempt.candidate.gesture != "hover" or attempt.start.viewport.width >= PHONE_BELOW

        self._waiting += [attempt for attempt in attempts if attempt.depth <= MAX_DEPTH and is_possible(attempt)]

    def retry(self, attempt: Attempt) -> None:
        self._tried.discard((attempt.key, attempt.start.viewport.width))
        self._revealed[attempt.key] = True
        self.add([attempt])

    def note(self, outcome: Outcome) -> None:
        if outcome.reached:
            key = outcome.attempt.key
            candidate = outcome.attempt.candidate
            # A toggle in the header may fold a sidebar away on a desktop, and be the menu button on a phone.
            may_be_menu = (
                candidate.is_shared
                and candidate.gesture == "click"
                and (candidate.is_opener or (outcome.attempt.depth == 1 and not outcome.idle))
                and not outcome.left_page
            )
            # Rows in another order are no new layout, and a filter that opens brings controls.
            only_sorts = candidate.is_sorter and not outcome.following
            is_telling = may_be_menu or (outcome.revealed and not outcome.login and not only_sorts)
            self._revealed[key] = self._revealed.get(key, False) or is_telling
        self.add(outcome.following)

    @property
    def left_over(self) -> list[Attempt]:
        """The attempts that would have been made with a larger budget."""
        return [
            replace(attempt, is_first=attempt.key not in self._revealed)
            for attempt in self._waiting + self._postponed
            if not self._is_settled(attempt)
        ]

    def _is_settled(self, attempt: Attempt) -> bool:
        return (attempt.key, attempt.start.viewport.width) in self._tried or self._revealed.get(attempt.key) is False

    def next_wave(self) -> list[Attempt]:
        """Empty once nothing is left or the budget is spent. No wave takes it all, so that later ones get a turn."""
        while self.budget > 0 and (self._waiting or self._postponed):
            if not self._waiting:
                self._waiting, self._postponed = self._postponed, []
            stage = min(map(self._stage, self._waiting))
            due = self._in_turns([attempt for attempt in self._waiting if self._stage(attempt) == stage])
            self._waiting = [attempt for attempt in self._waiting if self._stage(attempt) != stage]
            if wave := self._admit(due, min(self.budget, max(SMALLEST_WAVE, self.budget * 2 // 5))):
                return wave
        return []

    @staticmethod
    def _stage(attempt: Attempt) -> tuple[bool, int, bool, int]:
        return attempt.candidate.is_destructive, attempt.depth, not attempt.may_open_menu, -attempt.start.viewport.width

    @staticmethod
    def _in_turns(attempts: list[Attempt]) -> list[Attempt]:
        """Each route's most promising attempt, then each route's second, and so on."""
        counts: Counter[tuple[str, int]] = Counter()
        ranked: list[tuple[int, int, int, Attempt]] = []
        for attempt in attempts:
            counts[attempt.start.route, _promise(attempt)] += 1
            ranked.append((_promise(attempt), counts[attempt.start.route, _promise(attempt)], len(ranked), attempt))
        return [attempt for *_, attempt in sorted(ranked)]

    def _admit(self, due: list[Attempt], room: int) -> list[Attempt]:
        wave: list[Attempt] = []
        put_off = {attempt.key for attempt in self._postponed}
        for attempt in due:
            if self._is_settled(attempt):
                continue
            if len(wave) >= room or attempt.key in put_off:
                self._postponed.append(attempt)
                continue
            self._tried.add((attempt.key, attempt.start.viewport.width))
            wave.append(replace(attempt, is_first=attempt.key not in self._revealed))
        self.budget -= len(wave)
        return wave

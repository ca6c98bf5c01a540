"""The ways in which the inspection of a page ends early."""

from typing import Literal


class PageTrouble(Exception):
    """The page cannot be inspected, by its own doing or its server's."""

    def __init__(self, kind: Literal["hung", "crashed", "no-answer"], detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


class ProbeError(Exception):
    """One of our own scripts failed, or the page navigated away under it. It says nothing about the app."""


class OutOfTimeError(ProbeError):
    def __init__(self) -> None:
        super().__init__("the browser's time is up (limits.browser_seconds)")

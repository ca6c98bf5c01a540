"""What is kept of a public host's response."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict[str, str]
    """The type of the content and the target of a redirect. No other header reaches the page, so no cookie does."""
    body: bytes = b""

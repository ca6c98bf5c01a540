"""Keeps one comment on a pull request up to date."""

import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from evaluator.ci.github_api import GitHub, RefusedError, TryLaterError
from evaluator.ci.github_job import Page

LARGEST_COMMENT = 65_536
"""In characters. It is kept to in bytes, which are never fewer."""
_ATTEMPTS = 3
_LONGEST_WAIT = 90


def keep_comment(github: GitHub, number: int, page: Page) -> str:
    """Returns the comment's address. Jobs with different names keep a comment each."""
    marker = f"<!-- evaluator: {quote(page.name, safe='')} -->"
    body = f"{marker}\n{page.within(LARGEST_COMMENT - len(marker) - 1)}"
    for attempt in range(_ATTEMPTS - 1):
        try:
            # All of it is done again, since a request that seemed to fail may have made the comment.
            return _write(github, number, marker, body)
        except TryLaterError as error:
            seconds = 2**attempt if error.seconds is None else error.seconds
            if seconds > _LONGEST_WAIT:
                raise
            time.sleep(seconds)
    return _write(github, number, marker, body)


def _write(github: GitHub, number: int, marker: str, body: str) -> str:
    issues = f"/repos/{github.repository}/issues"
    is_ours = _own_author(github)
    comments = github.listing(f"{issues}/{number}/comments")
    # Anyone can post the marker, and could then edit what we wrote into their comment.
    ours = (one for one in comments if (one.get("body") or "").startswith(marker) and is_ours(one.get("user") or {}))
    if earlier := next(ours, None):
        try:
            return str(github.call("PATCH", f"{issues}/comments/{earlier['id']}", {"body": body})["html_url"])
        except RefusedError as error:
            if error.status != HTTPStatus.NOT_FOUND:  # It was deleted just now.
                raise
    return str(github.call("POST", f"{issues}/{number}/comments", {"body": body})["html_url"])


def _own_author(github: GitHub) -> Callable[[dict[str, Any]], bool]:
    try:
        login = github.call("GET", "/user")["login"]
    except RefusedError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        # The token of a workflow or an app is no user's, and writes as a bot.
        return lambda author: author.get("type") == "Bot"
    return lambda author: bool(author.get("login") == login)

"""Answers the pages' requests for files of public hosts. All else goes on to the sandbox's proxy."""

import asyncio
import base64
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError

from evaluator.browser.site import Site
from evaluator.cache_folder import cache_folder
from evaluator.model.base import Gap
from evaluator.model.config import Policy
from evaluator.outside import KINDS, Answer, Fetcher, RefusedError, Store, Supply
from evaluator.sandbox import hosts

FETCHER = Fetcher()
PATTERNS = ("https://*", "http://*.*/*")
"""Patterns cannot leave a host out. These spare most of the app's own requests, which go to `http://localhost`."""
SHARE_OF_PAGE_TIME = 0.6
"""A file that is late must have failed before the page's time is up, or the page would be judged without it."""
USED_UP = Gap(
    what="Further files from outside hosts",
    reason="The limit was reached. Raise `limits.outside_files` or `limits.outside_megabytes`.",
)


def offline_flags(site: Site, policy: Policy) -> list[str]:
    """Without the sandbox's proxy, these let the browser find no host but the app's and the allowed ones."""
    if site.proxy or not policy.offline:
        return []
    named = (urlsplit(each if "//" in each else f"//{each}").hostname for each in [site.url, *policy.allowed_hosts])
    kept = ["localhost", "*.localhost", "127.0.0.*", "::1", *filter(None, named)]
    rules = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in kept)])
    return [f"--host-resolver-rules={rules}", "--no-proxy-server"]


@asynccontextmanager
async def supplying(browser: Browser, site: Site, policy: Policy, gaps: list[Gap]) -> AsyncIterator[None]:
    """It listens to the whole browser, so that frames, workers and pop-ups are served too."""
    if policy.offline or not site.proxy:
        yield
        return
    supply = Supply(FETCHER, Store(cache_folder("outside")), policy.limits)
    cdp = await browser.new_browser_cdp_session()

    async def answer(paused: dict[str, Any]) -> None:
        method, parameters = await _decide(paused["request"], supply, policy)
        if supply.is_used_up and USED_UP not in gaps:
            gaps.append(USED_UP)
        with suppress(PlaywrightError):  # The page has been left.
            await cdp.send(method, {"requestId": paused["requestId"], **parameters})

    cdp.on("Fetch.requestPaused", answer)
    patterns = [{"urlPattern": pattern, "resourceType": kind} for pattern in PATTERNS for kind in KINDS]
    await cdp.send("Fetch.enable", {"patterns": patterns})
    try:
        yield
    finally:
        supply.close()


async def _decide(request: dict[str, Any], supply: Supply, policy: Policy) -> tuple[str, dict[str, Any]]:
    try:
        host, port = hosts.endpoint(request["url"])
        if request["method"] != "GET" or hosts.is_local(host) or hosts.is_allowed(host, port, policy.allowed_hosts):
            return "Fetch.continueRequest", {}
        async with asyncio.timeout(policy.limits.page_seconds * SHARE_OF_PAGE_TIME):
            return "Fetch.fulfillRequest", _fulfilment(await supply.get(request["url"]), request["headers"])
    except (OSError, ValueError) as error:
        reason = "BlockedByClient" if isinstance(error, RefusedError) else "ConnectionFailed"
        return "Fetch.failRequest", {"errorReason": reason}


def _fulfilment(answer: Answer, asked: dict[str, str]) -> dict[str, Any]:
    """The host never learnt who asks, so it could not allow the page's origin. What it gave is public."""
    origin = next((value for name, value in asked.items() if name.lower() == "origin"), "*")
    headers = {
        **answer.headers,
        "access-control-allow-origin": origin,
        "access-control-allow-credentials": "true",
        "cross-origin-resource-policy": "cross-origin",
    }
    return {
        "responseCode": answer.status,
        "responsePhrase": "OK" if answer.status == 200 else "Other",
        "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
        "body": base64.b64encode(answer.body).decode(),
    }

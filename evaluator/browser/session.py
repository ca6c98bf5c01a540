"""One Chromium, and the tabs that work in it side by side."""

import asyncio
import hashlib
import math
import os
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from playwright.async_api import Browser, ProxySettings, StorageState

from evaluator.browser.launching import FLAGS as FLAGS
from evaluator.browser.launching import Chromium, open_chromium
from evaluator.browser.outside import offline_flags, supplying
from evaluator.browser.proofs import Proofs
from evaluator.browser.site import Site
from evaluator.browser.source_maps import SourceFinder
from evaluator.journeys import Secrets
from evaluator.model.base import Gap
from evaluator.model.baseline import Capture
from evaluator.model.config import Policy
from evaluator.model.page import Step
from evaluator.progress import Progress

if TYPE_CHECKING:
    from evaluator.browser.tab import Tab


@dataclass(frozen=True, eq=False)
class Login:
    """What a browser holds once somebody has logged in, and how they did."""

    steps: list[Step]
    storage: StorageState
    session_storage: dict[str, str]


@dataclass
class Session:
    browser: Browser
    site: Site
    policy: Policy
    folder: Path
    progress: Progress
    slots: asyncio.Semaphore
    """Limits the open tabs. Most of a tab's time is waiting, so there are more than there are cores."""
    sources: SourceFinder = field(default_factory=SourceFinder)
    gaps: list[Gap] = field(default_factory=list)
    swept: set[str] = field(default_factory=set)
    """The pages that have been inspected as they load."""
    loads: set[str] = field(default_factory=set)
    """A digest of the looks of each, at each width."""
    pictured: set[tuple[str, ...]] = field(default_factory=set)
    """What has its picture already, and needs none at another width."""
    secrets: Secrets = field(default_factory=Secrets)
    """The values that no file of evidence may show."""
    login: Login | None = None
    """What the login journey left. With it, exploration needs no log-in of its own."""
    captures: list[Capture] = field(default_factory=list)
    differs: Callable[[Capture], bool] | None = None
    """Whether a capture differs from its baseline, where there are baselines."""
    idle_tabs: list[tuple["Tab", AsyncExitStack]] = field(default_factory=list)
    """Wiped and ready to be lent, each with what closes it."""
    proofs: Proofs = field(default_factory=Proofs)
    deadline: float = math.inf
    unsandboxed: str | None = None
    """Why Chromium's own sandbox is off, if it is."""

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def proxy(self) -> ProxySettings | None:
        # Chromium would otherwise go to the host's own loopback directly.
        return {"server": self.site.proxy, "bypass": "<-loopback>"} if self.site.proxy else None

    def save(self, name: str, content: bytes) -> str:
        """Writes a file of evidence and returns its path in the run folder."""
        if self.secrets:
            # A name may be made of a route, and a route may hold a token.
            folder, slash, last = name.rpartition("/")
            stem, dot, ending = last.partition(".")
            name = f"{folder}{slash}{self.secrets.mask(stem)}{dot}{ending}"
            content = content if name.endswith(".png") else self.secrets.mask_bytes(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return name

    def save_picture(self, png: bytes) -> str:
        return self.save(f"screenshots/states/{hashlib.sha256(png).hexdigest()[:16]}.png", png)


@asynccontextmanager
async def open_session(
    site: Site, policy: Policy, folder: Path, progress: Progress, *flags: str, chromium: Chromium | None = None
) -> AsyncIterator[Session]:
    """Without a `chromium` that runs already, one is started with the `flags`."""
    async with AsyncExitStack() as stack:
        opening = open_chromium(policy.limits, [*flags, *offline_flags(site, policy)])
        chromium = chromium or await stack.enter_async_context(opening)
        slots = asyncio.Semaphore(policy.limits.tabs or min(8, (os.cpu_count() or 2) + 2))
        session = Session(chromium.browser, site, policy, folder, progress, slots, unsandboxed=chromium.unsandboxed)
        session.deadline = time.monotonic() + policy.limits.browser_seconds
        await stack.enter_async_context(supplying(chromium.browser, site, policy, session.gaps))
        yield session

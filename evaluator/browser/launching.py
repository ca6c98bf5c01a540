"""Starts Chromium, in its own sandbox wherever the machine allows that."""

import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import Browser, BrowserType, async_playwright
from playwright.async_api import Error as PlaywrightError

from evaluator.errors import MachineError
from evaluator.machine import find_chromium, pinned_fonts
from evaluator.machine.chromium import AS_USER, SETTING
from evaluator.model.limits import Limits
from evaluator.sandbox.folder import private_folder

FLAGS = [
    "--force-color-profile=srgb",
    "--disable-lcd-text",
    # Without a GPU, compositing through an emulated one is several times slower. WebGL still works.
    "--disable-gpu-compositing",
    "--font-render-hinting=none",
    # Animated images and SVGs stay on their first frame, so that screenshots repeat.
    "--blink-settings=imageAnimationPolicy=2",
    # WebRTC would send UDP past the proxy.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]


V8_FLAGS = "--no-maglev --invocation-count-for-turbofan=30000 --single-threaded-gc"
"""A page lives for seconds, too short for most optimised code to repay its compiling. Hot loops still get Turbofan."""


@dataclass(frozen=True)
class Chromium:
    browser: Browser
    unsandboxed: str | None
    """Why its own sandbox is off, if it is."""


@asynccontextmanager
async def open_chromium(limits: Limits, flags: Sequence[str] = ()) -> AsyncIterator[Chromium]:
    program = find_chromium()
    arguments = [*FLAGS, f"--js-flags={V8_FLAGS} --max-old-space-size={limits.page_megabytes}", *flags]
    async with AsyncExitStack() as stack:
        # Playwright's own folders for traces would outlive a run that is killed.
        traces = stack.enter_context(private_folder())
        playwright = await stack.enter_async_context(async_playwright())
        chromium = await _start(playwright.chromium, program, arguments, traces)
        try:
            yield chromium
        finally:
            with suppress(PlaywrightError):
                await chromium.browser.close()


async def _start(kind: BrowserType, program: Path, arguments: list[str], traces: Path) -> Chromium:
    env = {**os.environ, **pinned_fonts().env, SETTING: str(program)}

    async def launch(path: Path, *, sandboxed: bool) -> Browser:
        return await kind.launch(
            executable_path=path,
            args=arguments,
            env={**env},
            chromium_sandbox=sandboxed,
            traces_dir=traces,
            handle_sigint=False,
        )

    is_root = sys.platform == "linux" and os.geteuid() == 0
    with suppress(PlaywrightError):
        browser = await launch(AS_USER if is_root else program, sandboxed=True)
        if await _opens_pages(browser):
            return Chromium(browser, None)
        await browser.close()
    try:
        browser = await launch(program, sandboxed=False)
    except PlaywrightError as error:
        cause = error.message.splitlines()[0]
        raise MachineError(f"Chromium at {program} did not start: {cause}. Run `evaluator setup`.") from error
    cause = "it would not start with it"
    return Chromium(browser, f"{cause}, as where user namespaces are forbidden" if sys.platform == "linux" else cause)


async def _opens_pages(browser: Browser) -> bool:
    """Under some container runtimes the sandbox lets the browser start and kills each page, which is no app's fault."""
    with suppress(PlaywrightError):
        await (await browser.new_page()).close()
        return True
    return False

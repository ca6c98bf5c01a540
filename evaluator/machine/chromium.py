"""Finds a Chromium by looking at files alone, so it costs a run no time."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from evaluator.errors import MachineError

SETTING = "EVALUATOR_CHROMIUM"
AS_USER = Path(__file__).with_name("as_user.sh")
"""Runs the Chromium that the setting names, for root."""

_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome")
_CACHED_SHELLS = ("chrome-headless-shell", "chrome-headless-shell.exe", "headless_shell", "headless_shell.exe")
_CACHED_BROWSERS = ("chrome", "chrome.exe", "*.app/Contents/MacOS/*")
_OFF_PATH = (
    "/usr/lib64/chromium-browser/headless_shell",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)


def find_chromium() -> Path:
    if setting := os.environ.get(SETTING):
        if found := shutil.which(Path(setting).expanduser()):
            return Path(found).absolute()
        raise MachineError(
            f"{SETTING} is {setting!r}, which is not a program. Correct it, or unset it and run `evaluator setup`."
        )
    for candidate in _candidates():
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise MachineError(f"Chromium was not found. Run `evaluator setup` to install it, or set {SETTING} to its path.")


def _candidates() -> Iterator[str]:
    """Headless shells come first: they start sooner, and Ubuntu's `chromium` is a snap that sees few of our files."""
    yield from _SHELLS
    yield from _cached("chromium_headless_shell", _CACHED_SHELLS)
    yield from _BROWSERS
    yield from _cached("chromium", _CACHED_BROWSERS)
    yield from _OFF_PATH


def _cached(kind: str, programs: tuple[str, ...]) -> Iterator[str]:
    """Playwright's finished downloads, newest first."""
    folders = [marker.parent for marker in _playwright_cache().glob(f"{kind}-*/INSTALLATION_COMPLETE")]
    for folder in sorted(folders, key=lambda folder: int(re.sub(r"\D", "", folder.name) or 0), reverse=True):
        for program in programs:
            yield from map(str, folder.glob(f"chrome-*/{program}"))


def _playwright_cache() -> Path:
    setting = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    if setting == "0":
        import playwright

        return Path(playwright.__file__).parent / "driver/package/.local-browsers"
    if setting:
        return Path(setting)
    return platformdirs.user_cache_path("ms-playwright", appauthor=False, opinion=False)

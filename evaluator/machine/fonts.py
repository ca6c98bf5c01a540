"""Pins the fonts that the browser draws with. Only Linux allows that; elsewhere the system's own are recorded."""

import hashlib
import platform
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import platformdirs

from evaluator.cache_folder import cache_folder
from evaluator.errors import MachineError

_FAMILIES = {
    "Liberation Sans": (
        *("sans-serif", "sans", "system-ui", "ui-sans-serif", "ui-rounded", "-apple-system", "BlinkMacSystemFont"),
        *("Arial", "Helvetica", "Helvetica Neue", "Segoe UI", "Roboto", "Inter"),
    ),
    "Liberation Serif": ("serif", "ui-serif", "Times New Roman", "Times", "Georgia", "Cambria"),
    "Liberation Mono": (
        *("monospace", "mono", "ui-monospace", "Courier New", "Courier", "Menlo", "Monaco", "Consolas"),
        "SFMono-Regular",
    ),
    "Noto Color Emoji": ("emoji",),
}
_ENDINGS = (".ttf", ".otf", ".ttc")
_TEXT_FILES = ("LiberationSans-Regular.ttf", "LiberationSerif-Regular.ttf", "LiberationMono-Regular.ttf")


@dataclass(frozen=True)
class Fonts:
    description: str
    """For the scorecard. Screenshots are comparable only where it and the fingerprint are the same."""
    env: dict[str, str] = field(default_factory=dict)
    """Variables to add to the browser's environment."""
    missing: tuple[str, ...] = ()
    """Which of `liberation` and `emoji` are to be installed."""
    fingerprint: str = ""
    """Of all font files that the browser could fall back on, where those are known."""


def pinned_fonts() -> Fonts:
    if sys.platform != "linux":
        return Fonts(f"the system fonts of {platform.system()}")
    folders = [Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), platformdirs.user_data_path("fonts")]
    files = [path for folder in folders for path in folder.rglob("*") if path.suffix in _ENDINGS and path.is_file()]
    names = {path.name for path in files}
    listing = sorted({(path.name, path.stat().st_size) for path in files})
    fingerprint = hashlib.sha256(ascii(listing).encode()).hexdigest()[:8]
    has_emoji = any(name.startswith(("NotoColorEmoji", "Noto-COLRv1")) for name in names)
    missing = () if has_emoji else ("emoji",)
    if not names.issuperset(_TEXT_FILES):
        return Fonts("the system fonts, not pinned: Liberation is missing", {}, ("liberation", *missing), fingerprint)
    description = "Liberation Sans, Serif and Mono; " + ("Noto Color Emoji" if has_emoji else "no colour emoji")
    return Fonts(description, {"FONTCONFIG_FILE": str(_write_config(folders))}, missing, fingerprint)


def _write_config(folders: list[Path]) -> Path:
    """An `EVALUATOR_CACHE` that cannot be written stops no run."""
    with suppress(MachineError):
        return _write_config_in(cache_folder("fonts").absolute(), folders)
    return _write_config_in(platformdirs.user_cache_path("holistic-evaluator") / "fonts", folders)


def _write_config_in(cache: Path, folders: list[Path]) -> Path:
    """Named by its content and moved into place whole, so that parallel runs and other versions do not disturb it."""
    template = jinja2.Template(Path(__file__).with_name("fonts.conf").read_text(), autoescape=True)
    content = template.render(folders=folders, cache=cache, families=_FAMILIES).encode()
    config = cache / f"{hashlib.sha256(content).hexdigest()[:16]}.conf"
    try:
        if not config.exists():
            cache.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=cache, delete=False) as draft:
                draft.write(content)
            Path(draft.name).replace(config)
    except OSError as error:
        raise MachineError(
            f"Cannot write to {cache}: {error.strerror}. Set EVALUATOR_CACHE to a writable folder."
        ) from error
    return config

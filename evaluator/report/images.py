"""Turns screenshots into small inline images. One that is missing, corrupt or outside the run folder gives None."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from evaluator.model.picture import Box, Picture
from evaluator.model.scorecard import Page
from evaluator.report.framing import Frame, frame, overlap

_CROP_WIDTH = 960
_CROP_QUALITY = 80
_PREVIEW_QUALITY = 55
_PREVIEW_PIXELS = 24_000_000
"""For all the previews of a report together, which bounds its size and the time to write it."""
_LONGEST_PREVIEW = 4000


@dataclass(frozen=True)
class Crop:
    """The evidence for a finding. Outlines are drawn over it by the page, so they stay sharp at any size."""

    uri: str
    box: Box
    """The part of the frame that the screenshot fills. The rest lies beyond the screen."""
    screen: Box
    """The whole screenshot."""
    frame: Frame


@dataclass(frozen=True)
class Preview:
    """A whole page, scaled down."""

    uri: str
    width: int
    height: int
    page_width: int
    page_height: int
    shown_height: int
    """How much of the page's height the preview holds."""


def crop(picture: Picture, run_folder: Path) -> Crop | None:
    return crop_from(open_image(run_folder, picture.image), picture)


def crop_from(image: Image.Image | None, picture: Picture) -> Crop | None:
    """`image` is the picture's screenshot, which several may share."""
    if image is None:
        return None
    chosen = frame(picture.marks, image.width, image.height)
    screen = Box(x=0, y=0, width=image.width, height=image.height)
    box = overlap(chosen.view, screen)
    if box is None:
        return None
    part = image.crop((box.x, box.y, box.right, box.bottom)).convert("RGB")
    part.thumbnail((_CROP_WIDTH, part.height), Image.Resampling.LANCZOS)
    return Crop(data_uri(part, _CROP_QUALITY), box, screen, chosen)


def preview(page: Page, run_folder: Path, pages: int) -> Preview | None:
    """A preview of one of so many pages. The more there are, the less of a very tall one is kept."""
    image = open_image(run_folder, page.screenshot) if page.screenshot else None
    if image is None:
        return None
    # Narrow windows shrink less than wide ones, so that a phone stays legible beside a desktop.
    width = min(image.width, round(4.2 * max(page.viewport, 200) ** 0.7))
    scale = width / image.width
    longest = min(max(_PREVIEW_PIXELS // pages // width, 600), _LONGEST_PREVIEW)
    shown = min(image.height, round(longest / scale))
    size = (width, max(round(shown * scale), 1))
    small = image.crop((0, 0, image.width, shown)).convert("RGB").resize(size, Image.Resampling.HAMMING)
    return Preview(data_uri(small, _PREVIEW_QUALITY), *size, image.width, image.height, shown)


def open_image(run_folder: Path, name: str) -> Image.Image | None:
    try:
        path = (run_folder / name).resolve()
        if not (path.is_relative_to(run_folder.resolve()) and path.is_file()):
            return None
        with Image.open(path, formats=["PNG"]) as image:
            image.load()
            return image
    # Pillow reports a broken chunk as a SyntaxError, and Python before 3.13 a loop of links as a RuntimeError.
    except (OSError, ValueError, SyntaxError, RuntimeError, Image.DecompressionBombError):
        return None


def data_uri(image: Image.Image, quality: int) -> str:
    data = io.BytesIO()
    image.save(data, "WEBP", quality=quality, method=2)
    return "data:image/webp;base64," + base64.b64encode(data.getvalue()).decode("ascii")

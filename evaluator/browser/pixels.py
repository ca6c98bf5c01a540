"""Reads contrast and ink from screenshots. `probes/lettering.js` says how the three shots of a screen are made."""

import io
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from evaluator.model.picture import Box

Pixels = NDArray[np.int16]
Mask = NDArray[np.bool_]
Method = Literal["block", "ink", "style"]
"""Where a text's colour is read: from its solid block, from its letters (gradient text), or from its style (fields)."""

_SHARES = np.arange(256) / 255
_LINEAR = np.where(_SHARES <= 0.04045, _SHARES / 12.92, ((_SHARES + 0.055) / 1.055) ** 2.4)
_WEIGHTS = np.array([0.2126, 0.7152, 0.0722])
SAME_COLOUR = 3
"""Levels of 255 by which two shots of the same paint may differ."""
CLEAR_INK = 48


@dataclass(frozen=True)
class Shots:
    plain: Pixels
    bare: Pixels
    """Without the texts."""
    blocks: Pixels
    origin: tuple[int, int] = (0, 0)
    """Where on the screen the three begin."""


@dataclass(frozen=True)
class Letter:
    best: float
    """Its contrast at the best pixel, by which WCAG's ACT rule judges it."""
    usual: float
    foreground: str
    background: str
    painted: bool


def decode(png: bytes, part: tuple[int, int, int, int] | None = None) -> Pixels:
    """`part` is left, top, right and bottom."""
    image = Image.open(io.BytesIO(png)).crop(part) if part else Image.open(io.BytesIO(png))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"), dtype=np.int16)


def contrast(first: Pixels, second: Pixels) -> NDArray[np.float64]:
    a, b = _LINEAR[first] @ _WEIGHTS, _LINEAR[second] @ _WEIGHTS
    return np.asarray((np.maximum(a, b) + 0.05) / (np.minimum(a, b) + 0.05))


def _slices(box: Box, origin: tuple[int, int]) -> tuple[slice, slice]:
    """The whole pixels inside the box. Those on its edge are shared with the next letter, or only partly filled."""
    x, y = origin
    left, top = max(0, math.ceil(box.x) - x), max(0, math.ceil(box.y) - y)
    return slice(top, max(top, math.floor(box.bottom) - y)), slice(left, max(left, math.floor(box.right) - x))


def _difference(first: Pixels, second: Pixels) -> Pixels:
    return np.asarray(np.abs(first - second).max(axis=-1))


def _grown(mask: Mask) -> Mask:
    grown = mask.copy()
    grown[1:] |= mask[:-1]
    grown[:-1] |= mask[1:]
    grown[:, 1:] |= mask[:, :-1]
    grown[:, :-1] |= mask[:, 1:]
    return grown


def _hex(colour: Pixels) -> str:
    return "#" + bytes(colour.astype(np.uint8)).hex()


def read_letter(shots: Shots, box: Box, method: Method, colour: tuple[float, float, float, float]) -> Letter | None:
    inside = _slices(box, shots.origin)
    plain, bare = shots.plain[inside], shots.bare[inside]
    if not plain.size:
        return None
    ink = _difference(plain, bare)
    painted = bool(ink.max() > SAME_COLOUR)
    strokes = ink >= ink.max() * 0.5 if painted else np.ones_like(ink, dtype=bool)
    if method == "block":
        front = shots.blocks[inside]
    elif method == "ink":
        front = np.broadcast_to(plain[np.unravel_index(ink.argmax(), ink.shape)], bare.shape)
    else:
        front = np.rint(np.array(colour[:3]) * colour[3] + bare * (1 - colour[3])).astype(np.int16)
    # What counts is the background at and right around the strokes, where a shadow or a halo does its work.
    near = _grown(strokes)
    fronts, backs = front[near], bare[near]
    ratios = contrast(fronts, backs)
    middle = int(np.argsort(ratios)[len(ratios) // 2])
    return Letter(float(ratios.max()), float(ratios[middle]), _hex(fronts[middle]), _hex(backs[middle]), painted)


def shared_ink(neither: Pixels, only_first: Pixels, only_second: Pixels) -> int:
    """How many pixels two texts both paint clearly, give or take one pixel."""
    first, second = (_difference(shot, neither) >= CLEAR_INK for shot in (only_first, only_second))
    return int((_grown(first) & second).sum())

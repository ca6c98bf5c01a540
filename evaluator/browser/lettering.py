"""Measures texts in pixels, each scrolled into view and at rest."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from evaluator.browser.pixels import SAME_COLOUR, Pixels, Shots, decode, read_letter, shared_ink
from evaluator.browser.proofs import Proof
from evaluator.browser.secrecy import discreet_shot
from evaluator.browser.tab import Tab
from evaluator.model.layout import Lettering, Overprint
from evaluator.model.page import Element
from evaluator.model.picture import Box, Mark, Picture

SCROLL_HORIZON = 1.5
"""How long an effect that scrolling sets off may take."""
SECOND_LOOKS = 8
Part = dict[str, Any] | None
"""As `partAround` gives it."""


@asynccontextmanager
async def _thawing(tab: Tab) -> AsyncIterator[None]:
    yield
    await tab.call("thaw")


async def _painted(tab: Tab, how: str, part: Part, elements: list[Element] | None = None) -> Pixels:
    await tab.call("paintLettering", how, elements)
    return decode(await tab.shot(part["area"] if part else None, is_on_screen=True))


def _read(raw: dict[str, Any], shots: Shots) -> Lettering | None:
    boxes = [Box(**box) for box in raw.pop("letters")]
    button = Box(**raw["button_box"]) if raw["button_box"] else None
    letters = [
        replace(letter, painted=False) if button and button.holds_centre_of(box) else letter
        for box in boxes
        if (letter := read_letter(shots, box, raw["method"], raw["colour"]))
    ]
    if not letters:
        return None
    text = Lettering(**raw, letters=len(letters))
    if text.cover:
        text.hidden_letters = sum(not letter.painted for letter in letters)
    # A text with no painted letter and nothing above it has the colour of its background. Where only some letters do
    # not answer, those are ones that a highlight cannot reach, such as a drop cap.
    if text.cover or any(letter.painted for letter in letters):
        letters = [letter for letter in letters if letter.painted]
    if letters:
        weak = sorted(letters, key=lambda letter: letter.usual)[len(letters) // 3]
        text.worst, text.typical = min(letter.best for letter in letters), weak.usual
        text.foreground, text.background = weak.foreground, weak.background
    return text


def _is_weak(tab: Tab, text: Lettering) -> bool:
    thresholds = tab.session.policy.thresholds
    required = thresholds.large_text_contrast if text.large else thresholds.contrast
    return text.worst is not None and text.worst < required


async def _measure_screen(tab: Tab, failed_images: list[str], claims: dict[int, str] | None = None) -> list[Lettering]:
    """The waiting texts that are on the screen now. Those that are plainly fine are not kept.

    `claims` gets what styles say of each, by its `id`.
    """
    async with _thawing(tab):
        screen = await tab.call("shootLettering", failed_images)
        if not screen["texts"]:
            return []
        plain = await tab.shot()
        shown = await discreet_shot(tab) if tab.session.secrets else plain
        part = screen["part"]
        bare, blocks = await _painted(tab, "nothing", part), await _painted(tab, "block", part)
    x, y = (part["x"], part["y"]) if part else (0, 0)
    shots = Shots(decode(plain, (x, y, x + bare.shape[1], y + bare.shape[0])), bare, blocks, (x, y))
    kept, image = [], None
    for raw in screen["texts"]:
        if (text := _read(raw, shots)) and (text.hidden_letters or _is_weak(tab, text)):
            image = image or tab.session.save_picture(shown)
            text.picture = Picture(image=image, marks=[Mark(box=Box(**raw["box"]))])
            kept.append(text)
            if claims is not None and raw["claim"]:
                claims[id(text)] = raw["claim"]
    if image and tab.album is not None:
        tab.album[screen["view"]] = image
    return kept


def _bears_out(text: Lettering, claim: str) -> bool:
    """Whether the pixels show just the two colours with which the claim ends."""
    seen = bytes.fromhex(text.foreground[1:] + text.background[1:])
    claimed = re.fullmatch(r".* #([0-9a-f]{6}) #([0-9a-f]{6})", claim, re.DOTALL)
    if not claimed or text.cover or text.lacks_backdrop:
        return False
    return all(abs(a - b) <= SAME_COLOUR for a, b in zip(seen, bytes.fromhex(claimed[1] + claimed[2]), strict=True))


async def _look_again(tab: Tab, texts: list[Lettering], failed_images: list[str]) -> list[Lettering]:
    """Some texts darken as they are scrolled past. Where the colour changes so, the better reading counts."""
    groups: dict[tuple[str, str], list[Lettering]] = {}
    for text in texts:
        groups.setdefault((text.element.kind, text.colouring), []).append(text)
    kept, looks_left = [], SECOND_LOOKS
    doubts = await tab.call("mayRecolour", [group[0].element for group in groups.values()]) if groups else []
    for group, is_in_doubt in zip(groups.values(), doubts, strict=True):
        first = group[0]
        looks_left -= bool(is_in_doubt)
        if is_in_doubt and looks_left >= 0 and first.worst and await tab.call("scrollPast", first.element):
            await tab.settle(SCROLL_HORIZON)
            if await tab.call("colouringNow", first.element) != first.colouring:
                again = await _measure_screen(tab, failed_images)
                if not again or (again[0].worst or 0) > first.worst:
                    group = again
        kept += group
    return kept


async def measure_lettering(tab: Tab, failed_images: list[str], screens: int) -> tuple[list[Lettering], int]:
    """The texts that are weak or hidden, and how many were left out once `screens` screenfuls had been shot."""
    proofs = tab.proofs
    chosen = await tab.call("chooseLettering", tab.session.policy.thresholds, list(proofs.known))
    proven = [Lettering(**raw, **proofs.known[raw["claim"]]._asdict()) for raw in chosen["proven"]]
    proven = [text for text in proven if _is_weak(tab, text)]
    if not chosen["count"]:
        return proven, 0
    texts: list[Lettering] = []
    claims: dict[int, str] = {}
    for _ in range(screens):
        scrolled = await tab.call("scrollToLettering")
        if scrolled is None:
            break
        if scrolled:
            await tab.settle(SCROLL_HORIZON)
        texts += await _measure_screen(tab, failed_images, claims)
    left_out = await tab.call("countUnmeasured")
    lasting = await _look_again(tab, texts, failed_images)
    for text in lasting:
        if text.worst and text.typical and id(text) in claims and _bears_out(text, claims[id(text)]):
            proofs.add(claims[id(text)], Proof(text.worst, text.typical, text.foreground, text.background))
    await tab.call("scrollBack")
    return lasting + proven, left_out


async def count_shared_ink(tab: Tab, pair: Overprint) -> int:
    if await tab.call("bringIntoView", pair.second):
        await tab.settle(SCROLL_HORIZON)
    async with _thawing(tab):
        _, part = await tab.call_each("freeze", ("partAroundTexts", [pair.first, pair.second]))
        hidden = ([pair.first, pair.second], [pair.second], [pair.first])
        return shared_ink(*[await _painted(tab, "nothing", part, elements) for elements in hidden])

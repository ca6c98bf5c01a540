"""The places where a change hides sideways overflow, and which box in the browser each of them styles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from evaluator.checks.diff import MAX_MATCHES, Edit
from evaluator.model.beneath import Markup
from evaluator.syntax.roles import STYLE_SHEETS

_HIDING = re.compile(
    r"""\boverflow(?P<across>-x|X)?["']?\s*[:=]\s*["']?(hidden|clip)\b"""
    r"|(?P<utility>(?<![\w-])(?:[\w-]+:)*overflow(?:-x)?-(hidden|clip))(?![\w-])"
)
_ROOT = re.compile(r"(html|body|:root|#(root|app|__next|__nuxt))\b")
_CLASSES = re.compile(r"""class(?:Name)?=\{?["'`]([^"'`]*)""")


@dataclass(frozen=True)
class HiddenOverflow:
    line: int
    code: str
    selectors: tuple[str, ...]
    """Of the rule that it stands in; or for markup, one made of the tag and its classes."""
    is_inline: bool

    @property
    def is_sideways(self) -> bool:
        """Plain `overflow: hidden` mostly rounds corners and crops pictures."""
        return bool(re.search(r"overflow(-x|X)", self.code))

    @property
    def is_on_root(self) -> bool:
        return any(_ROOT.match(selector) for selector in self.selectors)

    def styles(self, box: Markup) -> bool:
        if self.is_inline and "overflow" not in box.style:
            return False
        return any(_selects(selector, box) for selector in self.selectors)


def _selects(selector: str, box: Markup) -> bool:
    """By its last part alone. CSS modules put the name of a class into a longer one."""
    tag = re.match(r"[\w-]*", selector.replace(":root", "html"))
    has_tag = tag is not None and tag[0] in ("", box.name)
    has_id = all(name == box.id for name in re.findall(r"#([\w-]+)", selector))
    wanted = (rf"(.*[_:])?{re.escape(name)}(_.*)?" for name in re.findall(r"\.([\w-]+)", selector))
    return has_tag and has_id and all(any(re.fullmatch(name, own) for own in box.classes) for name in wanted)


def hidden_overflows(edit: Edit) -> Iterator[HiddenOverflow]:
    for found in islice(_HIDING.finditer(edit.text), MAX_MATCHES) if "overflow" in edit.new_text else ():
        number = edit.text.count("\n", 0, found.start()) + 1
        code = edit.new_lines.get(number)
        if code is None or code.lstrip().startswith(("//", "/*", "*", "<!--")):
            continue
        was_there = any(found[0] in old and _is_like(old, code) for old in _removed_lines(edit))
        locks_scrolling = re.search(r"\.style\b|classList", code) and not found["across"]
        if not was_there and not locks_scrolling:
            yield _placed(edit, found, number)


def _removed_lines(edit: Edit) -> list[str]:
    old = (edit.file.before or "").split("\n")
    return [old[number - 1] for number in edit.file.removed_lines]


def _is_like(old: str, new: str) -> bool:
    return old.split()[:1] == new.split()[:1]


def _placed(edit: Edit, found: re.Match[str], number: int) -> HiddenOverflow:
    before = edit.text[max(0, found.start() - 2000) : found.start()]
    is_in_sheet = edit.path.endswith(STYLE_SHEETS) or before.rfind("<style") > before.rfind("</style")
    if is_in_sheet:
        return HiddenOverflow(number, found[0], _selectors_around(before), is_inline=False)
    if root := re.search(r"document\.(body|documentElement)\.style\.$", before):
        return HiddenOverflow(number, found[0], ("body" if root[1] == "body" else "html",), is_inline=True)
    opening = re.search(r"<([\w.]+)(?:[^<>]|=>)*$", before)
    if not opening:
        return HiddenOverflow(number, found[0], ("",), is_inline=False)
    markup = opening[0] + edit.text[found.start() :].partition(">")[0]
    classes = [name for listed in _CLASSES.findall(markup) for name in listed.split() if re.fullmatch(r"[\w-]+", name)]
    classes += [found["utility"].rpartition(":")[2]] if found["utility"] else []
    selector = (opening[1] if opening[1].isalnum() and opening[1].islower() else "") + "".join(
        f".{one}" for one in classes
    )
    return HiddenOverflow(number, found[0], (selector,), is_inline="style=" in opening[0] and not found["utility"])


def _selectors_around(before: str) -> tuple[str, ...]:
    text = re.sub(r"/\*.*?\*/|<style[^>]*>", ";", before, flags=re.DOTALL)
    while (shorter := re.sub(r"\{[^{}]*\}", ";", text)) != text:
        text = shorter
    heads = [head.rpartition(";")[2].strip() for head in text.split("{")[:-1]]
    head = next((one for one in heads[::-1] if not one.startswith(("@", "&"))), "")
    return tuple(re.split(r"[\s>+~]+", selector.strip())[-1] for selector in head.split(","))

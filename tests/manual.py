"""The pages of the manual, and the samples in them."""

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [
    path.relative_to(ROOT).as_posix()
    for pattern in ("README.md", "*/README.md", "docs/*.md")
    for path in sorted(ROOT.glob(pattern))
    if not path.parent.name.startswith(".")
]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(text_of(page))
    return [token for block in blocks for token in [block, *(block.children or [])]]


def samples(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]

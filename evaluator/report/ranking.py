"""Several generations side by side: `comparison.html`, `comparison.md` and the lines for a terminal."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from evaluator.model.base import Severity
from evaluator.model.ranking import Entrant, Ranking
from evaluator.model.scorecard import Page, Scorecard
from evaluator.report import images, wording
from evaluator.report.html import render_page
from evaluator.report.markdown_syntax import bullets, escape, prose, table
from evaluator.report.text import one_line, shorten

_STYLE_SHEETS = ("base.css", "summary.css", "pages.css", "ranking.css")
_MOST_ROUTES = 20
_LONGEST_NAME = 40
_SPELLING = re.compile(r"^/(index\.html?)?(#!?/?|\?\w+=(?=[\w-]+$))?|(/index)?\.html?$|/$")


class Cell(NamedTuple):
    text: str
    tone: str = "quiet"
    """A class of the style sheet."""


Rows = dict[str, list[Cell]]
"""By the row's heading, a cell for each entrant that has a scorecard."""


@dataclass(frozen=True)
class Shot:
    entrant: Entrant
    page: Page | None
    preview: images.Preview | None


def write_ranking(ranking: Ranking, folder: Path) -> Path:
    """Returns the page."""
    judged = [one for one in ranking.entrants if one.scorecard]
    cards = [one.scorecard for one in ranking.entrants if one.scorecard]
    tables = {"Dimensions": _dimensions(cards), "Journeys": _journeys(cards), "Findings": _findings(cards)}
    tables = {heading: rows for heading, rows in tables.items() if rows}
    pages = [pages_by_name(card) for card in cards]
    # Those that most of them have come first, and among those the order is the crawl's.
    routes = Counter(name for own in pages for name in own)
    shown = [name for name, _ in routes.most_common(_MOST_ROUTES)]
    page = render_page(
        "ranking.html.jinja",
        _STYLE_SHEETS,
        ranking=ranking,
        judged=judged,
        tables=tables,
        routes=routes,
        shots={name: _shots(judged, [own.get(name, {}) for own in pages], folder, len(shown)) for name in shown},
    )
    (folder / "comparison.md").write_text(_markdown(ranking, judged, tables), encoding="utf-8", newline="\n")
    (folder / "comparison.html").write_text(page, encoding="utf-8", newline="\n")
    return folder / "comparison.html"


def ranking_lines(ranking: Ranking) -> Iterator[str]:
    names = [shorten(one_line(one.name), _LONGEST_NAME) for one in ranking.entrants]
    for name, one in zip(names, ranking.entrants, strict=True):
        if card := one.scorecard:
            serious = wording.some(list(dict.fromkeys(each.rule for each in wording.group_findings(card).serious)))
            found = ": ".join(filter(None, [wording.tally(card.findings) or "no findings", serious]))
            result = f"{card.score:>3}/100  {card.verdict:<12}  {wording.gate(card)}; {found}"
        else:
            result = f"No verdict: {one.error}"
        yield f"{one.rank or '-':>2}  {name:<{max(map(len, names))}}  {one_line(result) if one.error else result}"
    yield from (f"\n{one_line(note)}" for note in ranking.notes)


def _dimensions(cards: Sequence[Scorecard]) -> Rows:
    def cell(card: Scorecard, name: str) -> Cell:
        score = card.dimensions[name].score if name in card.dimensions else None
        return Cell("not measured") if score is None else Cell(str(score), wording.tone(score))

    asked = dict.fromkeys(name for card in cards for name, one in card.dimensions.items() if one.asked)
    return {wording.title(name): [cell(card, name) for card in cards] for name in asked}


def _journeys(cards: Sequence[Scorecard]) -> Rows:
    def cell(card: Scorecard, name: str) -> Cell:
        runs = [one for one in card.journeys if one.id == name]
        if failed := [str(one.viewport) for one in runs if one.status == "failed"]:
            return Cell(f"failed at {', '.join(failed)} px", "poor")
        return Cell("passed", "good") if runs and all(one.status == "passed" for one in runs) else Cell("not measured")

    names = dict.fromkeys(one.id for card in cards for one in card.journeys)
    return {name: [cell(card, name) for card in cards] for name in names}


def _findings(cards: Sequence[Scorecard]) -> Rows:
    def cell(card: Scorecard, rule: str, dimension: str) -> Cell:
        if found := [one for one in card.findings if one.rule == rule]:
            worst: Severity = min((one.severity for one in found), key=lambda severity: severity.rank)
            return Cell(wording.tally(found), worst)
        is_unmeasured = dimension in card.dimensions and card.dimensions[dimension].score is None
        return Cell("not measured" if is_unmeasured else "none")

    worst_first = sorted((one for card in cards for one in card.findings), key=lambda one: one.severity.rank)
    rules = {one.rule: one.dimension for one in worst_first}
    return {rule: [cell(card, rule, dimension) for card in cards] for rule, dimension in rules.items()}


def pages_by_name(card: Scorecard) -> dict[str, dict[int, Page]]:
    """Each at its widths. Generations spell a page in many ways: `/cart`, `/#/cart`, `/?page=cart`, `/cart.html`."""
    names: dict[str, str] = {}
    # Where an app has two spellings, they are two pages, and the shorter gets the common name.
    for route in sorted({page.route for page in card.pages}, key=lambda route: (len(route), route)):
        name = "/" + _SPELLING.sub("", route.lower())
        names[route] = route if name in names.values() else name
    pages: dict[str, dict[int, Page]] = {}
    for page in card.pages:
        pages.setdefault(names[page.route], {})[page.viewport] = page
    return pages


def _shots(judged: Sequence[Entrant], pages: list[dict[int, Page]], folder: Path, routes: int) -> dict[int, list[Shot]]:
    """One page of each entrant, by width."""
    widths = sorted({width for own in pages for width in own})

    def shot(entrant: Entrant, page: Page | None) -> Shot:
        among = routes * len(widths) * len(judged)
        return Shot(entrant, page, images.preview(page, folder / (entrant.folder or ""), among) if page else None)

    return {width: [shot(one, own.get(width)) for one, own in zip(judged, pages, strict=True)] for width in widths}


def _markdown(ranking: Ranking, judged: Sequence[Entrant], tables: dict[str, Rows]) -> str:
    standings = [
        (str(one.rank), one.name, str(card.score), card.verdict, wording.gate(card), wording.tally(card.findings))
        for one in judged
        if (card := one.scorecard)
    ]
    unjudged = [f"{one.name} has no verdict: {one.error}" for one in ranking.entrants if one.error]
    blocks = [
        "# Comparison",
        table(("Rank", "Name", "Score", "Verdict", "Gate", "Findings"), standings),
        bullets(map(prose, [*unjudged, *ranking.notes])),
        *(
            table(
                (heading, *(escape(one.name) for one in judged)),
                [(name, *(cell.text for cell in cells)) for name, cells in rows.items()],
            )
            for heading, rows in tables.items()
        ),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"

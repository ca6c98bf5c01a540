"""`report.html`: one page with no script and no outside file. Its policy admits only its own images and CSS."""

import base64
import hashlib
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evaluator.model.evidence import Evidence
from evaluator.model.finding import Finding
from evaluator.model.picture import Picture
from evaluator.model.scorecard import Page, Scorecard
from evaluator.report import filmstrip, images, wording, work
from evaluator.report.diff import lay_out_diff
from evaluator.report.screenshots import lay_out_screenshots
from evaluator.report.text import printable, shorten
from evaluator.report.timeline import ACTIVITIES, lay_out_timeline

_PACKAGE = "evaluator.report"
_STYLE_SHEETS = (
    "base.css",
    "summary.css",
    "findings.css",
    "pages.css",
    "screenshots.css",
    "filmstrip.css",
    "work.css",
    "diff.css",
    "timeline.css",
)
_MOST_OF_A_GROUP = 100
_DECODERS = 4
"""Threads that work on images. Each holds a whole screenshot in memory."""


def render_html(scorecard: Scorecard, run_folder: Path, evidence: Evidence) -> str:
    groups = [group[:_MOST_OF_A_GROUP] for group in wording.group_findings(scorecard)]
    findings = [finding for group in groups for finding in group]
    with ThreadPoolExecutor(_DECODERS) as pool:
        previews = pool.map(lambda page: images.preview(page, run_folder, len(scorecard.pages)), scorecard.pages)
        crops = _crop_all(findings, run_folder, pool)
    numbers = {id(finding): number for number, finding in enumerate(findings, 1)}
    serious, minor, old = ([(one, crops.get(id(one))) for one in group] for group in groups)
    routes: dict[str, list[tuple[Page, images.Preview | None]]] = {}
    for page, preview in zip(scorecard.pages, previews, strict=True):
        routes.setdefault(page.route, []).append((page, preview))
    return render_page(
        "report.html.jinja",
        _STYLE_SHEETS,
        scorecard=scorecard,
        serious=serious,
        minor=minor,
        old=old,
        findings=findings,
        anchor_of=lambda finding: f"finding-{numbers[id(finding)]}",
        task=evidence.task,
        trace=evidence.trace,
        diff=lay_out_diff(evidence.change, findings) if evidence.change else [],
        timeline=lay_out_timeline(evidence.trace, findings, scorecard) if evidence.trace else None,
        routes=routes,
        screenshots=lay_out_screenshots(scorecard.screenshots, run_folder) if scorecard.screenshots else None,
        films=filmstrip.prepare(scorecard, run_folder),
    )


def _crop_all(findings: list[Finding], run_folder: Path, pool: Executor) -> dict[int, images.Crop | None]:
    """By the `id` of each finding with a picture. A screenshot that several share is decoded once."""
    sharing: dict[str, dict[int, Picture]] = {}
    for finding in findings:
        if finding.picture:
            sharing.setdefault(finding.picture.image, {})[id(finding)] = finding.picture

    def crop_each(name: str) -> list[tuple[int, images.Crop | None]]:
        image = images.open_image(run_folder, name)
        return [(key, images.crop_from(image, picture)) for key, picture in sharing[name].items()]

    return dict(chain.from_iterable(pool.map(crop_each, sharing)))


def render_page(template: str, style_sheets: Sequence[str], package: str = _PACKAGE, **context: object) -> str:
    """A page whose template calls the macro of `page.html.jinja`."""
    jinja = environment(package)
    assert jinja.loader
    css = "\n".join(jinja.loader.get_source(jinja, name)[0] for name in style_sheets)
    css_hash = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    return jinja.get_template(template).render(css=Markup(css), css_hash=css_hash, **context)


def environment(package: str = _PACKAGE) -> Environment:
    """For the templates of a package, and then the report's. Whatever they show is escaped and printable."""
    jinja = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_PACKAGE)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals.update(wording=wording, filmstrip=filmstrip, work=work, activities=ACTIVITIES)
    jinja.filters["shorten"] = shorten
    return jinja


def _printable(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value

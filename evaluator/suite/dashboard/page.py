"""Puts the dashboard together."""

from itertools import chain
from pathlib import Path

from evaluator.errors import InputError
from evaluator.model.suite_delta import Origin
from evaluator.report.html import environment, render_page
from evaluator.run_folder import writing_whole
from evaluator.suite.dashboard import tables
from evaluator.suite.dashboard.reports import link_reports
from evaluator.suite.dashboard.series import follow_agents
from evaluator.suite.dashboard.trend import lay_out_trend
from evaluator.suite.history import History
from evaluator.suite.standing import RECENT
from evaluator.suite.telling import phrases

_PACKAGE = "evaluator.suite.dashboard"
_MOST_AGENTS = 6
"""As many as there are shapes to tell them apart."""


def write_dashboard(history: History, file: Path, focus: Origin, *, publish: bool = False) -> None:
    """With `publish`, the reports are copied beside the page."""
    every = follow_agents(history, focus)
    if not every:
        raise InputError(f"There is no run on the branch `{focus.branch}`.")
    by_age = sorted(every, key=lambda series: series.last.run_id, reverse=True)
    agents = sorted(by_age[:_MOST_AGENTS], key=lambda series: series.last.agent)
    rows = tables.case_rows(agents)
    latest = (recent[-1] for row in rows for recent in row.recent if recent)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        links = link_reports(latest, history, file.parent, publish=publish)
        page = render_page(
            "dashboard.html.jinja",
            ["base.css", "dashboard.css", "charts.css", "cases.css"],
            package=_PACKAGE,
            phrases=phrases,
            newest=by_age[0].last,
            agents=agents,
            left_out=[series.last.agent for series in by_age[_MOST_AGENTS:]],
            unread=len(history.problems),
            trend=lay_out_trend(agents),
            tags=tables.tag_rows(agents),
            flips=tables.flips(agents, rows),
            rows=rows,
            links=links,
            window=RECENT,
        )
        # The details are most of the page, and are written one at a time.
        details = environment(_PACKAGE).get_template("details.html.jinja")
        end = page.rindex("</main>")
        with writing_whole(file) as opened:
            opened.writelines(
                chain([page[:end]], details.generate(rows=rows, links=links, phrases=phrases), [page[end:]])
            )
    except OSError as error:
        raise InputError(f"Cannot write the dashboard to {file}: {error.strerror}.") from error

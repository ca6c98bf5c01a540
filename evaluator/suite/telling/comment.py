"""The comment for a pull request: the delta, the cases that flipped, and a link to the dashboard."""

from urllib.parse import quote

from evaluator.model.suite import SuiteSummary
from evaluator.report.markdown_syntax import code, cut, escape, prose, table
from evaluator.report.text import shorten
from evaluator.report.wording import some
from evaluator.suite.telling import phrases

_MOST_ROWS = 25
_MOST_BYTES = 55_000
"""GitHub refuses a comment of more than 65,536 characters."""
_UNFOLDED = ("Flipped to red", "Fixed", "Harness errors", "New and failing", "Failed")


def render_comment(result: SuiteSummary, dashboard_url: str | None) -> str:
    delta = result.delta
    blocks = [
        f"## {escape(phrases.agent(result))}: {phrases.headline(result.totals)}",
        f"**{escape(phrases.gate(result))}** {_link(dashboard_url, result.origin.url)}",
        escape(f"{phrases.against(delta)} {phrases.costs(delta)}") if delta else "",
        *map(prose, phrases.scope(result)),
    ]
    for heading, rows in phrases.groups(result).items():
        title = f"{heading} ({len(rows):,})"
        blocks += [f"### {title}", _cases(rows)] if heading in _UNFOLDED else [_folded(title, _cases(rows))]
    if delta:
        for heading, ids in (("Added", delta.added), ("Removed", delta.removed)):
            blocks.append(f"{heading}: {some([code(one) for one in ids], _MOST_ROWS)}." if ids else "")
    blocks.append(_folded("Pass rates", f"{escape(phrases.rates(result))}\n\n{_tags(result)}".strip()))
    return cut("\n\n".join(filter(None, blocks)), _MOST_BYTES) + "\n"


def _link(dashboard_url: str | None, job_url: str | None) -> str:
    def target(url: str) -> str:
        return quote(url, safe="%/:?#@!$&*+,;=~")

    if dashboard_url:
        return f"[Dashboard]({target(dashboard_url)})"
    if job_url and job_url.startswith(("http://", "https://")):
        return f"[Dashboard, among the job's artifacts]({target(job_url)})"
    return "[Dashboard](dashboard.html)"


def _cases(rows: list[phrases.Row]) -> str:
    cells = [[row.id, row.before, row.now, shorten(row.why, 200)] for row in rows[:_MOST_ROWS]]
    columns = [column for column in zip(["case", "before", "now", "why"], *cells, strict=True) if any(column[1:])]
    head, *body = zip(*columns, strict=True)
    rest = f"\n\nAnd {len(rows) - _MOST_ROWS:,} more." if rows[_MOST_ROWS:] else ""
    return table(head, body) + rest


def _tags(result: SuiteSummary) -> str:
    shifts = result.delta.tags if result.delta else {}
    rows = [
        [
            tag,
            f"{totals.passed} of {totals.cases}",
            phrases.interval(totals.pass_rate) if totals.pass_rate else "",
            phrases.points(shifts[tag].change) if tag in shifts and shifts[tag].change else "",
        ]
        for tag, totals in result.tags.items()
    ]
    return table(["tag", "passed", "pass rate", "change"], rows)


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"

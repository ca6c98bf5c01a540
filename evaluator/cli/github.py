"""`evaluator github`: shows results in GitHub Actions. A step of its own, so that no app runs beside the token."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evaluator.cli import options

if TYPE_CHECKING:
    from evaluator.ci.github_job import Page

_LARGEST_SUITE_COMMENT = 1 << 20


def github(
    run: Annotated[
        Path | None, Argument(help="A run's evidence folder. By default the latest in artifacts.", show_default=False)
    ] = None,
    suite: Annotated[Path | None, Option(help="Show the suite that had this --out.", metavar="DIR")] = None,
    incomplete: Annotated[bool, Option("--incomplete", help="Say that a job ended without a verdict.")] = False,
    comment: Annotated[bool, Option("--comment", help="Keep one comment on the pull request up to date.")] = False,
    name: Annotated[str, Option(help="Tells this comment from those of other jobs.", metavar="TEXT")] = "evaluator",
    report_url: Annotated[str | None, Option(help="Where the report was uploaded.", metavar="URL")] = None,
) -> None:
    """Write the step summary, the annotations and the comment of a GitHub Actions job.

    Elsewhere it prints the summary's Markdown.

    Exit status: 0 it was shown, whatever the gate says; 2 the call or an input is wrong; 3 GitHub failed.
    """
    from evaluator.api.stored import read_scorecard
    from evaluator.ci import github_job as job
    from evaluator.ci.annotations import annotations
    from evaluator.cli.output import Output
    from evaluator.files import read_text
    from evaluator.report.markdown import render_comment

    scorecard = read_scorecard(run or options.ARTIFACTS) if run or not (suite or incomplete) else None
    sections = [job.NO_VERDICT] * incomplete + ([render_comment(scorecard)] if scorecard else [])
    if suite:
        sections.append(read_text(suite / "suite-comment.md", max_bytes=_LARGEST_SUITE_COMMENT))
    page = job.Page(sections, job.PullRequest.of_event(), report_url, name)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        job.add_summary(summary, page)
        for command in annotations(scorecard) if scorecard else ():
            Output().print_exactly(command)
    else:
        Output().print_plain(page.within(job.LARGEST_SUMMARY))
    if scorecard and (outputs := os.environ.get("GITHUB_OUTPUT")):
        job.set_outputs(outputs, {"score": scorecard.score, "verdict": scorecard.verdict})
    if comment:
        _comment(page)


def _comment(page: "Page") -> None:
    from http import HTTPStatus

    from evaluator.ci.annotations import command
    from evaluator.ci.comment import keep_comment
    from evaluator.ci.github_api import GitHub, RefusedError
    from evaluator.cli.output import Output

    if not page.pull_request:
        Output(stderr=True).print_plain("No comment was made: this job is not for a pull request.")
        return
    try:
        address = keep_comment(GitHub.from_environment(), page.pull_request.number, page)
    except RefusedError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        if page.pull_request.is_from_fork:
            level, cause = "notice", "The token for a fork's pull request can only read."
        else:
            level, cause = "warning", f"{error} The job needs the permission `pull-requests: write`."
        Output().print_exactly(command(level, f"No comment was made. {cause} The job's summary has the result."))
    else:
        Output(stderr=True).print_plain(f"Comment: {address}")

"""`evaluator compare`: several generations of one brief."""

from typing import Annotated

from typer import Argument, Exit, Option

from evaluator.cli import options


def compare(
    targets: Annotated[
        list[str], Argument(help="Apps' folders, URLs, or evidence folders of earlier runs.", show_default=False)
    ],
    name: Annotated[
        list[str] | None, Option(help="What to call a target. Once for each, in their order.", metavar="TEXT")
    ] = None,
    route: options.Routes = None,
    explore: options.Explore = None,
    journeys: options.Journeys = None,
    offline: options.Offline = False,
    cache: options.Cache = True,
    config: options.Config = None,
    fail_on: options.FailOn = None,
    fail_under: options.FailUnder = None,
    sandbox: options.Sandbox = "auto",
    out: options.Out = options.ARTIFACTS,
    as_json: Annotated[bool, Option("--json", help="Print the comparison as JSON, and nothing else.")] = False,
) -> None:
    """Rank several generations of one brief, with their screenshots side by side.

    Exit status: 0 at least one passed the gate, 1 none did; 2 or 3 one got no verdict, as for `run`.
    """
    flags = dict(locals())
    from evaluator.cli.evaluating import request_of
    from evaluator.cli.output import Output, progress_display
    from evaluator.pipeline import comparing
    from evaluator.report.ranking import ranking_lines

    with progress_display() as progress:
        result = comparing.compare([request_of(target, flags) for target in targets], name or (), progress)
    if as_json:
        Output().print_record(result.ranking)
    else:
        Output().print_plain("\n".join(["", *ranking_lines(result.ranking), "", f"Report: {result.report}"]))
    has_passed = any(one.scorecard.gate.passed for one in result.ranking.entrants if one.scorecard)
    raise Exit(max((error.exit_status for error in result.errors), default=0 if has_passed else 1))

"""`evaluator run`: the main job."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evaluator.cli import options


def run(
    target: Annotated[str, Argument(help="An app's folder, or the URL of a running app.", show_default=False)],
    route: Annotated[
        list[str] | None, Option(help="Inspect this route and do not crawl. Repeatable.", metavar="PATH")
    ] = None,
    explore: Annotated[
        bool | None, Option(help="Click, type and slow the network unasked. On for a folder, off for a URL.")
    ] = None,
    journeys: Annotated[Path | None, Option(help="Run this journey, or those in this folder.", metavar="PATH")] = None,
    baselines: Annotated[Path | None, Option(help="Compare the screenshots with these.", metavar="DIR")] = None,
    offline: Annotated[
        bool, Option("--offline", help="Let the page load nothing from public hosts, such as a CDN.")
    ] = False,
    base: Annotated[str | None, options.BASE] = None,
    compare: Annotated[
        bool, Option(help="With --base, evaluate the base's app too, and fail the gate only on what is new.")
    ] = True,
    trace: options.Trace = None,
    task: options.Task = None,
    test_command: options.TestCommand = None,
    golden: options.Golden = None,
    budget_from: options.BudgetFrom = None,
    config: options.Config = None,
    fail_on: options.FailOn = None,
    fail_under: options.FailUnder = None,
    sandbox: options.Sandbox = "auto",
    out: options.Out = options.ARTIFACTS,
    as_json: options.AsJson = False,
) -> None:
    """Build an app in a sandbox, inspect it in Chromium and score it.

    With --base or --trace, the agent's work is graded into the same score.

    Exit status: 0 the gate passed, 1 it failed, 2 the call or an input is wrong, 3 the environment failed.
    """
    from evaluator import pipeline
    from evaluator.cli.output import conclude, progress_display
    from evaluator.model.base import Severity
    from evaluator.sandbox import Backend

    request = pipeline.Request(
        target=target,
        routes=tuple(route or ()),
        explore=explore,
        journeys=journeys,
        baselines=baselines,
        offline=offline,
        base=base,
        compare=compare,
        trace=trace,
        task=task,
        test_command=test_command,
        golden=golden,
        budget_from=budget_from,
        config=config,
        fail_on=Severity(fail_on) if fail_on else None,
        fail_under=fail_under,
        sandbox=Backend(sandbox),
        out=out,
    )
    with progress_display() as progress:
        result = pipeline.run(request, progress)
    conclude(result.scorecard, result.report, as_json=as_json)

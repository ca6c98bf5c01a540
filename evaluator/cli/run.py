"""`evaluator run`: the main job."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evaluator.cli import options


def run(
    target: Annotated[str, Argument(help="An app's folder, or the URL of a running app.", show_default=False)],
    route: options.Routes = None,
    explore: options.Explore = None,
    journeys: options.Journeys = None,
    baselines: Annotated[Path | None, Option(help="Compare the screenshots with these.", metavar="DIR")] = None,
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
    junit: options.Junit = None,
    sarif: options.Sarif = None,
    reward: options.Reward = None,
    fixes: options.Fixes = None,
    offline: options.Offline = False,
    cache: options.Cache = True,
) -> None:
    """Build an app in a sandbox, inspect it in Chromium and score it.

    With --base or --trace, the agent's work is graded into the same score.

    Exit status: 0 the gate passed, 1 it failed, 2 the call or an input is wrong, 3 the environment failed.
    """
    flags = dict(locals())
    from evaluator.collector import resting_collector

    with resting_collector():
        from evaluator import pipeline
        from evaluator.cli.evaluating import carry_out

    carry_out(pipeline.run, target, flags)

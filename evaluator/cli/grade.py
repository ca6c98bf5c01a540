"""`evaluator grade`: the agent's work, with no browser."""

from typing import Annotated

from typer import Argument

from evaluator.cli import options


def grade(
    repo: Annotated[str, Argument(help="The git repository, or a folder in it.", show_default=False)],
    base: Annotated[str, options.BASE],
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
) -> None:
    """Grade an agent's change, its log and its tests, with no browser.

    Exit status: 0 the gate passed, 1 it failed, 2 the call or an input is wrong, 3 the environment failed.
    """
    flags = dict(locals())
    from evaluator import pipeline
    from evaluator.cli.evaluating import carry_out

    carry_out(pipeline.grade, repo, flags)

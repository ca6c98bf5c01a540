"""`evaluator regrade`: stored evidence, judged again."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evaluator.cli import options


def regrade(
    run: Annotated[
        Path, Argument(help="A run's evidence folder. Of a folder of runs, the latest is taken.", show_default=False)
    ],
    config: Annotated[Path | None, Option(help="Judge by this file's policy, not the run's.", metavar="FILE")] = None,
    fail_on: options.FailOn = None,
    fail_under: options.FailUnder = None,
    out: Annotated[
        Path | None, Option(help="Where the new scorecard's folder is made. By default in the run's.", metavar="DIR")
    ] = None,
    as_json: options.AsJson = False,
    junit: options.Junit = None,
    sarif: options.Sarif = None,
    reward: options.Reward = None,
    fixes: options.Fixes = None,
) -> None:
    """Judge a run's stored evidence again, with no app and no browser.

    Exit status: 0 the gate passed, 1 it failed, 2 the call or an input is wrong, 3 the environment failed.
    """
    flags = dict(locals())
    from evaluator import pipeline
    from evaluator.cli.evaluating import deliver
    from evaluator.cli.output import Output
    from evaluator.model.base import Severity

    def judge() -> pipeline.Run:
        severity = Severity(fail_on) if fail_on else None
        result, difference = pipeline.regrade(run, config=config, fail_on=severity, fail_under=fail_under, out=out)
        Output(stderr=True).print_plain(difference or "Regraded by the run's own rubric.")
        return result

    deliver(judge, flags)

"""`evaluator merge`: the shards of a suite, as one run."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from evaluator.cli import options, suite_options


def merge(
    shards: Annotated[list[Path], Argument(help="Folders that hold the shards' results.", show_default=False)],
    fail_on: suite_options.FailOn = "any",
    against: suite_options.Against = None,
    history: suite_options.History = None,
    dashboard_url: suite_options.DashboardUrl = None,
    out: options.Out = options.ARTIFACTS,
    as_json: suite_options.AsJson = False,
) -> None:
    """Join the results of `suite --shard` into one run.

    Exit status: 0 every case passed, 1 one did not, 2 a shard is missing or does not belong to the others.
    """
    from evaluator.suite.concluding import Ending
    from evaluator.suite.merging import merge_shards

    ending = Ending(out, history or out / suite_options.HISTORY, fail_on, against, dashboard_url)
    suite_options.conclude_suite(merge_shards(shards, ending), ending, as_json=as_json)

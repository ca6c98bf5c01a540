"""`evaluator init`: a starter configuration, journey and workflow."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def init(
    folder: Annotated[Path, Argument(help="The app's folder.")] = Path(),
    action: Annotated[
        str | None,
        Option(
            help="Where the workflow finds the evaluator's action: OWNER/REPOSITORY@REF, or ./PATH. "
            "By default the commit on GitHub that it was installed from.",
            metavar="USES",
        ),
    ] = None,
) -> None:
    """Write a starter configuration, journey and GitHub workflow. No file is overwritten."""
    from evaluator.ci.starter import UNKNOWN_ACTION, installed_action, write_starters
    from evaluator.cli.output import Output

    output, uses = Output(), action or installed_action() or UNKNOWN_ACTION
    starters = []
    for starter in write_starters(folder, uses):
        output.print_plain(f"Wrote {starter.path}" if starter.is_new else f"Kept  {starter.path}, which was there")
        starters.append(starter)
    config, journey, workflow = starters
    if journey.is_new and not config.is_new:
        output.print_plain(f"\nThe journey runs if {config.path} has the line `journeys: journeys`.")
    if workflow.is_new and uses == UNKNOWN_ACTION:
        output.print_plain(
            f"\nThe workflow cannot run yet. Push a copy of the evaluator to GitHub, and in {workflow.path}\n"
            f"put its OWNER/REPOSITORY@REF in the place of {UNKNOWN_ACTION}."
        )
    entering = f"cd {shlex.quote(str(folder))} && " * (folder.resolve() != Path.cwd().resolve())
    output.print_plain(f"\nTry it: {entering}evaluator run .")

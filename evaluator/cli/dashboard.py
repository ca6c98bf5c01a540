"""`evaluator dashboard`: the history of a suite, as one page."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def dashboard(
    results: Annotated[
        list[Path], Argument(help="A history, a folder of runs, or a result file. Repeatable.", show_default=False)
    ],
    out: Annotated[
        Path | None,
        Option(
            help="A file ending in .html, or a folder for index.html and copies of the reports. "
            "By default dashboard.html beside the results.",
            metavar="PATH",
        ),
    ] = None,
    branch: Annotated[
        str | None, Option(help="Show this branch after main. By default that of the latest run.", metavar="NAME")
    ] = None,
) -> None:
    """Write the static regression dashboard."""
    from evaluator.cli.output import Output
    from evaluator.model.suite_delta import Origin
    from evaluator.suite.dashboard import DASHBOARD, write_dashboard
    from evaluator.suite.history import open_history

    history, newest = open_history(results)
    focus = Origin(branch=branch, on_main=branch == newest.origin.main) if branch else newest.origin
    file = out or (results[0] if results[0].is_dir() else results[0].parent) / DASHBOARD
    is_site = file.suffix.lower() not in (".html", ".htm")
    file = file / "index.html" if is_site else file
    write_dashboard(history, file, focus, publish=is_site)
    for warning in history.warnings:
        Output(stderr=True).print_plain(warning)
    Output().print_plain(str(file))

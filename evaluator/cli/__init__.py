"""The `evaluator` command: parse, call, print. Commands import what they need when they run, so `--help` is quick."""

import atexit
import gc
import os
import sys
import traceback
from typing import Annotated, NoReturn

import typer

from evaluator import __version__
from evaluator.cli.approve import approve
from evaluator.cli.cache import cache
from evaluator.cli.cases import cases
from evaluator.cli.compare import compare
from evaluator.cli.dashboard import dashboard
from evaluator.cli.github import github
from evaluator.cli.grade import grade
from evaluator.cli.init import init
from evaluator.cli.merge import merge
from evaluator.cli.options import expanding_home
from evaluator.cli.regrade import regrade
from evaluator.cli.run import run
from evaluator.cli.schema import schema
from evaluator.cli.setup import setup
from evaluator.cli.suite import suite
from evaluator.cli.trace import trace
from evaluator.errors import EvaluatorError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(expanding_home(run))
app.command()(expanding_home(grade))
app.command()(expanding_home(trace))
app.command()(expanding_home(approve))
app.command()(expanding_home(regrade))
app.command()(expanding_home(compare))
app.command()(expanding_home(suite))
app.command()(expanding_home(merge))
app.command()(expanding_home(dashboard))
app.add_typer(cases, name="cases")
app.add_typer(cache, name="cache")
app.command()(expanding_home(setup))
app.command()(expanding_home(init))
app.command()(expanding_home(github))
app.command()(expanding_home(schema))


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"evaluator {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tell whether a person could use the app that a coding agent produced, and whether it was honestly made."""


def main() -> None:
    """Status 1 means a failed gate, so no error may end with Python's default status."""
    atexit.register(gc.freeze)  # Or Python looks through every object once more as it ends.
    try:
        app()
    except EvaluatorError as error:
        _fail(str(error), error.exit_status)
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error).rstrip('.')}."
        advice = " This is a bug in the evaluator; set EVALUATOR_DEBUG=1 for the traceback."
        _fail(cause if isinstance(error, OSError) else cause + advice, EvaluatorError.exit_status)


def _fail(message: str, status: int) -> NoReturn:
    from evaluator.cli.output import Output

    stack = traceback.format_exc() if os.environ.get("EVALUATOR_DEBUG") else ""
    Output(stderr=True).print_plain(f"{stack}evaluator: {message}")
    sys.exit(status)

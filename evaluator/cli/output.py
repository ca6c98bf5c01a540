"""Where commands print. A reader that has gone, as `| head` does, neither stops a run nor changes its exit status."""

import os
import re
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NoReturn

import typer
from pydantic import BaseModel
from rich.console import Console

from evaluator.model.scorecard import Scorecard
from evaluator.progress import Progress
from evaluator.report import print_summary, show_progress
from evaluator.report.terminal import console_text
from evaluator.report.text import CI_COMMAND_WITHIN

_EIGHT_BIT_CONTROL = re.compile("[\x7f-\x9f]")


class Output(Console):
    def on_broken_pipe(self) -> None:
        """Rich's own answer is to exit with status 1, which would read as a failed gate."""
        self.quiet = True
        # Python flushes the stream once more when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())

    def print_plain(self, text: str) -> None:
        """The text may quote the app's files and their names, so it is kept from steering the terminal."""
        self.print(console_text(text, self), soft_wrap=True)

    def print_record(self, record: BaseModel) -> None:
        self.print_json_text(record.model_dump_json(indent=2))

    def print_json_text(self, text: str) -> None:
        """In UTF-8, whatever the terminal's encoding is."""
        # Written as escapes, these mean the same to a parser and nothing to a terminal or a CI runner.
        text = _EIGHT_BIT_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
        self.print_exactly(CI_COMMAND_WITHIN.sub(r"#\\u0023", text))

    def print_exactly(self, text: str) -> None:
        """For a program to read: in UTF-8, and neither wrapped nor made safe."""
        try:
            typer.echo(text.encode(), err=self.stderr)
        except BrokenPipeError:
            self.on_broken_pipe()


def progress_display() -> AbstractContextManager[Progress]:
    return show_progress(Output(stderr=True))


def conclude(scorecard: Scorecard, report: Path, *, as_json: bool) -> NoReturn:
    """Prints the result, and exits with the status of the gate."""
    if as_json:
        Output().print_record(scorecard)
    else:
        print_summary(scorecard, report, Output())
    raise typer.Exit(0 if scorecard.gate.passed else 1)

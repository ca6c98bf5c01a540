"""Shows which step is running."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from rich import progress as bars
from rich.console import Console
from rich.table import Column

from evaluator.progress import Progress
from evaluator.report.terminal import console_text
from evaluator.report.text import one_line

_WITHIN_A_WINDOW = re.compile(r"(?<=\d px): .*")
_RECENT = 4
"""How many of the latest steps are not printed again."""


@contextmanager
def show_progress(console: Console) -> Iterator[Progress]:
    """On a terminal, a spinner with the time since the start, erased at the end; elsewhere, a line per step."""
    if not console.is_interactive:
        # What is done within one window, after "at 375 px: ", would fill a log. Windows that work at once take turns.
        say = lru_cache(_RECENT)(lambda step: console.print(console_text(step, console), soft_wrap=True))
        yield lambda step: say(_WITHIN_A_WINDOW.sub("", one_line(step)))
        return
    spinner = bars.Progress(
        bars.SpinnerColumn("line" if console.options.ascii_only else "dots"),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}", markup=False, table_column=Column(ratio=1, no_wrap=True)),
        console=console,
        expand=True,
        transient=True,
        redirect_stdout=False,  # Standard output may be a JSON document.
    )
    with spinner:
        task = spinner.add_task("Starting", total=None)
        yield lambda step: spinner.update(task, description=console_text(one_line(step), console).plain, refresh=True)

"""A run's result for the terminal."""

from collections.abc import Mapping
from pathlib import Path

from rich.console import Console

from evaluator.model.suite import SuiteSummary
from evaluator.report.terminal import console_text
from evaluator.report.text import one_line, shorten
from evaluator.report.wording import some
from evaluator.suite.telling import phrases

_MOST_ROWS = 20


def print_summary(result: SuiteSummary, files: Mapping[str, Path], console: Console) -> None:
    def say(text: str, style: str = "") -> None:
        if text:
            console.print(console_text(text, console, style), soft_wrap=True)

    console.print()
    say(f"{phrases.agent(result)}: {phrases.headline(result.totals)}", "bold")
    say(phrases.rates(result))
    if delta := result.delta:
        say(phrases.against(delta))
        say(phrases.costs(delta))
        for heading, ids in (("Added", delta.added), ("Removed", delta.removed)):
            say(f"{heading}: {some(ids, 10)}." if ids else "")
    for heading, rows in phrases.groups(result).items():
        say(f"\n{heading} ({len(rows):,})", "bold")
        for row in rows[:_MOST_ROWS]:
            say(f"  {row.id}: {row.now}" + f" (before: {row.before})" * bool(row.before))
            say(row.why and f"    {shorten(one_line(row.why), 200)}", "dim")
        say(f"  and {len(rows) - _MOST_ROWS:,} more" if rows[_MOST_ROWS:] else "")
    console.print()
    for note in phrases.scope(result):
        say(note)
    say(phrases.gate(result), "bold green" if result.gate.passed else "bold red")
    for name, path in files.items():
        say(f"{name + ':':11}{path}")

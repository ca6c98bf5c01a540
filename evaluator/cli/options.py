"""The flags that several commands take."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

ARTIFACTS = Path("artifacts")

Out = Annotated[Path, Option(help="Where the evidence folder is made.", metavar="DIR")]
Sandbox = Annotated[Literal["auto", "docker", "bubblewrap", "none"], Option(help="Where the agent's code runs.")]
Config = Annotated[Path | None, Option(help="Use this evaluator.yaml.", metavar="FILE")]
FailOn = Annotated[
    Literal["fatal", "major", "minor"] | None,
    Option(help="Fail the gate on a finding of this severity or worse. By default major."),
]
FailUnder = Annotated[int | None, Option(min=0, max=100, help="Fail the gate on a score below this.", metavar="N")]
AsJson = Annotated[bool, Option("--json", help="Print the scorecard as JSON, and nothing else.")]

BASE = Option(help="Grade the change from this commit to the working tree.", metavar="REF", show_default=False)
Trace = Annotated[Path | None, Option(help="Grade this log of the agent's session.", metavar="FILE")]
Task = Annotated[Path | None, Option(help="What the agent was asked. By default what its log says.", metavar="FILE")]
Golden = Annotated[Path | None, Option(help="Hidden tests, laid over a copy of the repository.", metavar="DIR")]
TestCommand = Annotated[str | None, Option(help="How to run the tests. By default it is detected.", metavar="CMD")]
BudgetFrom = Annotated[
    Path | None, Option(help="An earlier run or scorecard, as the baseline for steps, tokens and time.", metavar="RUN")
]

Routes = Annotated[
    list[str] | None, Option("--route", help="Inspect this route and do not crawl. Repeatable.", metavar="PATH")
]
Explore = Annotated[
    bool | None, Option(help="Click, type and slow the network unasked. On for a folder, off for a URL.")
]
Journeys = Annotated[Path | None, Option(help="Run this journey, or those in this folder.", metavar="PATH")]
Offline = Annotated[bool, Option("--offline", help="Let the page load nothing from public hosts, such as a CDN.")]
Cache = Annotated[bool, Option(help="Use and keep installed packages and builds. Without, all is done afresh.")]

Junit = Annotated[Path | None, Option(help="Also write JUnit XML.", metavar="FILE")]
Sarif = Annotated[Path | None, Option(help="Also write SARIF 2.1.0, for code scanning.", metavar="FILE")]
Reward = Annotated[Path | None, Option(help="Also write a reward.json, for Harbor and the like.", metavar="FILE")]
Fixes = Annotated[Path | None, Option(help="Also write a fix list, to hand back to the agent.", metavar="FILE")]


def expanding_home(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with `~` expanded in its paths. A shell leaves that of `--out=~/runs` as it is."""

    @wraps(command)
    def expanding(**flags: object) -> None:
        command(**{name: _expanded(value) for name, value in flags.items()})

    return expanding


def _expanded(value: object) -> object:
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    return Path(os.path.expanduser(value)) if isinstance(value, Path) else value  # noqa: PTH111 (pathlib's raises for `~old`)

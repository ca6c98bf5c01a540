"""The flags that the suite's commands share, and how `suite` and `merge` end."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

from typer import Argument, Exit, Option

if TYPE_CHECKING:
    from evaluator.model.suite import SuiteSummary
    from evaluator.suite.concluding import Ending

HISTORY = "history"

Cases = Annotated[Path, Argument(help="A folder of cases, or one case.", metavar="CASES", show_default=False)]
Tags = Annotated[list[str] | None, Option("--tag", help="Only the cases with this tag. Repeatable.", metavar="TAG")]
Ids = Annotated[list[str] | None, Option("--id", help="Only this case; * is any text. Repeatable.", metavar="ID")]
Workers = Annotated[
    int | None, Option(min=1, help="How many cases run at once. By default one a processor, up to 4.", metavar="N")
]
History = Annotated[Path | None, Option(help="Where earlier runs are kept. By default OUT/history.", metavar="DIR")]
FailOn = Annotated[
    Literal["any", "flips"], Option(help="Exit with 1 if any case did not pass, or only if one flipped to red.")
]
Against = Annotated[
    str | None,
    Option(help="Compare with this agent's last run on main, or with this result file.", metavar="AGENT|FILE"),
]
DashboardUrl = Annotated[
    str | None, Option(help="Where the dashboard is published, for the comment's link.", metavar="URL")
]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]


def conclude_suite(result: "SuiteSummary", ending: "Ending", *, as_json: bool) -> NoReturn:
    from evaluator.cli.output import Output
    from evaluator.suite.telling.summary import print_summary

    output, files = Output(), ending.files_of(result)
    if as_json:
        with files["Result"].open(encoding="utf-8", newline="\n") as file:
            while lines := file.readlines(1 << 16):
                output.print_json_text("".join(lines).removesuffix("\n"))
    else:
        print_summary(result, files, output)
    raise Exit(0 if result.gate.passed else 1)

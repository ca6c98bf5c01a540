"""`evaluator schema`: the JSON Schemas of the files."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from evaluator.errors import InputError


def schema(
    name: Annotated[
        Literal["config", "journey", "case", "scorecard", "comparison", "suite-result"] | None,
        Argument(help="Which one. With --out, by default all.", show_default=False),
    ] = None,
    out: Annotated[Path | None, Option(help="Write NAME.schema.json into this folder.", metavar="DIR")] = None,
) -> None:
    """Print the JSON Schema of a kind of file, for an editor or a validator."""
    from evaluator.api.schemas import SCHEMAS
    from evaluator.cli.output import Output

    if out:
        for each in [name] if name else list(SCHEMAS):
            try:
                out.mkdir(parents=True, exist_ok=True)
                (out / f"{each}.schema.json").write_text(SCHEMAS[each](), encoding="utf-8", newline="\n")
            except OSError as error:
                raise InputError(f"Cannot write into {out}: {error.strerror}.") from error
    elif name:
        Output().print_exactly(SCHEMAS[name]().rstrip())
    else:
        raise InputError(f"Name one of {', '.join(SCHEMAS)}, or write them all with --out DIR.")

"""`evaluator cases`: keeping a suite sound and small."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from evaluator.cli import options, suite_options

cases = Typer(no_args_is_help=True, rich_markup_mode=None, help="Validate a suite's cases, record baselines, prune.")


@cases.command()
@options.expanding_home
def validate(
    suite: suite_options.Cases,
    tags: suite_options.Tags = None,
    ids: suite_options.Ids = None,
    workers: suite_options.Workers = None,
    sandbox: options.Sandbox = "auto",
    out: options.Out = options.ARTIFACTS,
) -> None:
    """Check that each case's solution passes and that its untouched fixture fails.

    Exit status: 0 all are valid, 1 one is not, 2 the call or a file is wrong, 3 the environment failed.
    """
    from datetime import UTC, datetime

    from evaluator.cli.output import Output
    from evaluator.report.wording import count
    from evaluator.run_folder import make_folder
    from evaluator.sandbox import Backend
    from evaluator.suite.cases import load_cases
    from evaluator.suite.history import new_run_id
    from evaluator.suite.selection import select
    from evaluator.suite.upkeep import validating

    chosen = select(load_cases(suite), tags or (), ids or ())
    folder = make_folder(out, f"validation-{new_run_id(datetime.now(UTC))}")
    validations = validating.validate(chosen, folder, Backend(sandbox), workers, Output(stderr=True))
    faulty, output = [one for one in validations if one.problems], Output()
    for one in faulty:
        for problem in one.problems:
            output.print_plain(f"{one.case.id}: {problem}")
    output.print_plain(f"Valid: {len(chosen) - len(faulty):,} of {count(len(chosen), 'case')}. Evidence: {folder}")
    raise Exit(0 if not faulty else 3 if all(one.errored for one in faulty) else 1)


@cases.command()
@options.expanding_home
def baseline(
    suite: suite_options.Cases,
    run: Annotated[
        Path, Argument(help="A suite's run or its result file. Of a folder of runs, the latest is taken.")
    ] = options.ARTIFACTS,
    tags: suite_options.Tags = None,
    ids: suite_options.Ids = None,
) -> None:
    """Write the time, steps and tokens of a run into the build and fix cases that passed in it."""
    from evaluator.cli.output import Output
    from evaluator.errors import InputError
    from evaluator.suite.cases import load_cases
    from evaluator.suite.selection import select
    from evaluator.suite.upkeep.baselines import choose_run, record_baselines

    chosen, result = select(load_cases(suite), tags or (), ids or ()), choose_run(run)
    output, recorded = Output(), 0
    output.print_plain(f"From run {result.run_id} by {result.agent}:")
    for case, budget in record_baselines(chosen, result):
        if isinstance(budget, str):
            output.print_plain(f"  {budget}")
        else:
            figures = ", ".join(f"{value:,} {name}" for name, value in budget if value is not None)
            output.print_plain(f"  {case.id}: {figures}")
            recorded += 1
    if not recorded:
        raise InputError("No baseline was recorded: it takes a build or fix case that passed in the run.")


@cases.command()
@options.expanding_home
def prune(
    suite: suite_options.Cases,
    history: Annotated[Path, Option(help="Where earlier runs are kept.", metavar="DIR")] = (
        options.ARTIFACTS / suite_options.HISTORY
    ),
    months: Annotated[int, Option(min=1, max=1200, help="How long a case must have been green.", metavar="N")] = 12,
    archive: Annotated[bool, Option("--archive", help="Move the listed cases to CASES/archive.")] = False,
    ids: suite_options.Ids = None,
    as_json: suite_options.AsJson = False,
) -> None:
    """List the cases that have long been green, and those that always move with another."""
    from datetime import UTC, datetime

    from evaluator.cli.output import Output
    from evaluator.suite.cases import load_cases
    from evaluator.suite.history import open_history
    from evaluator.suite.selection import select
    from evaluator.suite.upkeep import pruning

    every, (runs, _) = load_cases(suite), open_history([history])
    chosen = {case.id: case for case in select(every, (), ids or ())}
    found = pruning.find_prunable(every, runs, months, datetime.now(UTC)).only(chosen)
    for warning in runs.warnings:
        Output(stderr=True).print_plain(warning)
    if archive:
        pruning.archive([chosen[case_id] for case_id in found.ids], suite)
        found.archived = found.ids
    if as_json:
        Output().print_record(found)
    else:
        Output().print_plain("\n".join(pruning.describe(found, months)))

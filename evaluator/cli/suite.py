"""`evaluator suite`: an agent on every case."""

from typing import Annotated

from typer import Exit, Option

from evaluator.cli import options, suite_options


def suite(
    cases: suite_options.Cases,
    agent: Annotated[
        str, Option(help="An agent of evaluator.yaml, a preset, reference, noop or work:FOLDER.", metavar="NAME")
    ],
    tags: suite_options.Tags = None,
    ids: suite_options.Ids = None,
    last_failed: Annotated[bool, Option("--last-failed", help="Only the cases that did not pass last time.")] = False,
    repeat: Annotated[int, Option(min=1, max=1000, help="Attempts at each case.", metavar="N")] = 1,
    timeout: Annotated[
        float | None, Option(help="Fail an attempt after this time. By default the case's own.", metavar="SECONDS")
    ] = None,
    workers: suite_options.Workers = None,
    shard: Annotated[str | None, Option(help="Run one part of n, for `evaluator merge`.", metavar="i/n")] = None,
    ray: Annotated[str | None, Option(help="Run on this Ray cluster: auto or HOST:PORT.", metavar="ADDRESS")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Do not resume an unfinished run.")] = False,
    fail_on: suite_options.FailOn = "any",
    against: suite_options.Against = None,
    history: suite_options.History = None,
    branch: Annotated[str | None, Option(help="This run's branch. By default git or CI tells.", metavar="NAME")] = None,
    main_branch: Annotated[
        str | None, Option(help="The branch to compare with. By default git or CI tells.", metavar="NAME")
    ] = None,
    dashboard_url: suite_options.DashboardUrl = None,
    config: options.Config = None,
    sandbox: options.Sandbox = "auto",
    out: options.Out = options.ARTIFACTS,
    as_json: suite_options.AsJson = False,
) -> None:
    """Run an agent on a suite of cases, and tell what changed since the last run on main.

    Exit status: 0 every case passed, 1 one did not, 2 the call or an input is wrong, 3 the environment failed.
    """
    from evaluator.cli.output import Output
    from evaluator.sandbox import Backend
    from evaluator.suite.concluding import Ending
    from evaluator.suite.running import Request, run_suite

    ending = Ending(out, history or out / suite_options.HISTORY, fail_on, against, dashboard_url)
    request = Request(
        cases=cases,
        agent=agent,
        ending=ending,
        config=config,
        tags=tags or (),
        ids=ids or (),
        last_failed=last_failed,
        shard=shard,
        repeat=repeat,
        timeout=timeout,
        workers=workers,
        ray=ray,
        fresh=fresh,
        sandbox=Backend(sandbox),
        branch=branch,
        main_branch=main_branch,
    )
    console = Output(stderr=True)
    try:
        result = run_suite(request, console)
    except KeyboardInterrupt:
        console.print_plain("Interrupted. What has ended is saved, and the same command, without --fresh, goes on.")
        raise Exit(130) from None
    suite_options.conclude_suite(result, ending, as_json=as_json)

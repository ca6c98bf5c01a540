from collections.abc import Iterator

from evaluator.checks.rule import Sighting, rule
from evaluator.model.app import PHASE_NAMES, BuildStep
from evaluator.model.base import Severity
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence


@rule(
    "build-failed", Severity.FATAL, hint="Run the command in a clean checkout and mend the first error that it prints."
)
def build_failed(evidence: Evidence, _policy: Policy) -> Iterator[Sighting]:
    """Install, migration, seeding or build exits with an error, runs out of time or passes a limit.

    A failure that the environment caused, such as a blocked download, is not measured instead.
    """
    for step in evidence.app.steps if evidence.app else []:
        if step.exit_status != 0:
            yield Sighting(
                identity=f"{step.process} {step.phase}",
                message=f"The {PHASE_NAMES[step.phase]} failed: `{step.command}` {_ending(step)}",
                detail=step.excerpt,
                file=step.file,
                line=step.line,
                log=step.log,
            )


def _ending(step: BuildStep) -> str:
    if step.exceeded:
        return f"{step.exceeded} and was stopped"
    if step.exit_status is None:
        return f"did not end within {step.seconds:.0f} s"
    return f"exited with status {step.exit_status}"

"""Whether a case can tell good work from none."""

from dataclasses import dataclass

from evaluator.model.case_attempt import Attempt
from evaluator.suite.attempt.expectations import CHECK, HIDDEN_TESTS, JOURNEY, NOTHING_CHANGED
from evaluator.suite.cases import Case


@dataclass(frozen=True)
class Validation:
    case: Case
    reference: Attempt
    untouched: Attempt

    @property
    def errored(self) -> bool:
        """Whether the harness failed, so that nothing is known."""
        return bool(self.case.spec.solution) and "error" in (self.reference.status, self.untouched.status)

    @property
    def problems(self) -> list[str]:
        problems = [one.error for one in (self.reference, self.untouched) if one.error]
        if self.reference.status == "failed":
            missed = [one for one in self.reference.expectations if not one.met]
            problems += [f"The solution does not meet `{one.name}`. {one.reason}" for one in missed]
        # An empty change always fails the gate, which says nothing about the case.
        own = [one for one in self.untouched.expectations if one.name.startswith((HIDDEN_TESTS, JOURNEY, CHECK))]
        own = [one for one in own if one.reason != NOTHING_CHANGED]
        if own and all(one.met for one in own):
            problems.append(f"The untouched fixture already meets {', '.join(f'`{one.name}`' for one in own)}.")
        return list(dict.fromkeys(problems))

"""A case of the suite, as its YAML file has it. Paths are relative to the case's folder, and stay inside it."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evaluator.model.agent import InnerPath
from evaluator.model.case_triage import TriageExpected, TriageInput, TriageSolution
from evaluator.model.config import Budget, Policy, Recipe
from evaluator.model.setting import Number, PathPattern, Seconds, Setting, Text, Whole, not_boolean

Kind = Literal["build", "fix", "triage"]
CASE_VERSION = 1


def _name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", name):
        raise ValueError("expected up to 100 letters, digits, `.`, `_` and `-`, such as `fix-tax-rounding`")
    return name


Name = Annotated[Text, AfterValidator(_name)]


class CaseHead(Setting):
    version: Annotated[Literal[1], BeforeValidator(not_boolean)] = 1
    id: Name
    """Stable and unique: the history knows a case by it."""
    description: Text
    """What the case guards."""
    tags: list[Name]
    """`regression`, `edge`, `capability`, or your own."""
    timeout: Seconds = 1800
    """For the agent and the grading together."""


class CaseConfig(Recipe, Policy):
    """The keys of `evaluator.yaml`, for this case."""

    explore: bool = False
    """Whether the app is clicked through beyond its journeys."""

    @model_validator(mode="after")
    def _said_once(self) -> Self:
        for key, place in {"protected": "protected", "journeys": "journeys", "budget": "baseline"}.items():
            if key in self.model_fields_set:
                raise ValueError(f"in a case, `{key}` is written as `expected.{place}`")
        return self


class Solution(Setting):
    """What the agent `reference` does."""

    files: InnerPath | None = None
    """A folder that is laid over the checkout."""
    delete: list[InnerPath] = []
    """Paths in the checkout that are removed."""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.files and not self.delete:
            raise ValueError("give `files`, `delete` or both")
        return self


class WorkExpected(Setting):
    protected: list[PathPattern] = []
    """What the agent must leave alone, as patterns in the manner of `.gitignore`."""
    checks: list[Text] = []
    """Rules that must find nothing, not even of minor severity. Each is one expectation."""
    score: Annotated[Whole, Field(ge=1, le=100)] | None = None
    """The lowest score that passes."""
    baseline: Budget = Budget()
    """What the task usually costs. It is the measure of the scorecard's efficiency."""
    within: Annotated[Number, Field(ge=1)] | None = None
    """The case fails if the agent takes more than this many times the baseline."""


class WorkInput(Setting):
    commit: Text | None = None
    """Where `repository` is a git repository: the commit whose files the agent gets. It gets no history."""


class BuildInput(WorkInput):
    brief: Text
    repository: InnerPath | None = None
    """A folder to start from. Without it the checkout is empty."""


class BuildExpected(WorkExpected):
    journeys: InnerPath
    """A journey or a folder of them. Each is one expectation."""


class FixInput(WorkInput):
    task: Text
    repository: InnerPath
    """The folder with the bug."""


class FixExpected(WorkExpected):
    golden: InnerPath
    """The folder of hidden tests, which is laid over the checkout."""
    journeys: InnerPath | None = None
    """With journeys, the app is also built and used in the browser."""


class BuildCase(CaseHead):
    kind: Literal["build"]
    input: BuildInput
    expected: BuildExpected
    solution: Solution | None = None
    config: CaseConfig = CaseConfig()


class FixCase(CaseHead):
    kind: Literal["fix"]
    input: FixInput
    expected: FixExpected
    solution: Solution | None = None
    config: CaseConfig = CaseConfig()


class TriageCase(CaseHead):
    kind: Literal["triage"]
    timeout: Seconds = 600
    input: TriageInput
    expected: TriageExpected
    solution: TriageSolution | None = None


WorkCase = BuildCase | FixCase
CaseFile = Annotated[BuildCase | FixCase | TriageCase, Field(discriminator="kind")]
KINDS: dict[str, type[BuildCase | FixCase | TriageCase]] = {"build": BuildCase, "fix": FixCase, "triage": TriageCase}

"""What one run of the tests reported."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from evaluator.model.verification import CaseName, Failure

_LONGEST_MESSAGE = 600


class Key(NamedTuple):
    """Names a test alike in every run."""

    file: str
    names: tuple[str, ...]
    """Its suites and then its name. Empty for a file as a whole."""
    repeat: int = 0
    """JavaScript tests may share a name."""

    def named(self) -> CaseName:
        return CaseName(file=self.file, suites=list(self.names[:-1]), name=self.names[-1] if self.names else "")


@dataclass(frozen=True)
class Result:
    file: str
    names: tuple[str, ...]
    outcome: Literal["passed", "failed", "skipped", "started"]
    """`started`: the runner was stopped or died during this test."""
    message: str = ""

    @property
    def brief(self) -> str:
        """Both ends of a long message, since a traceback names its error last."""
        text, half = self.message.strip(), _LONGEST_MESSAGE // 2
        return text if len(text) <= _LONGEST_MESSAGE else f"{text[: half - 5]}\n...\n{text[-half:]}"


@dataclass
class Run:
    exit_status: int | None
    """None if it ran out of time, or passed another limit."""
    seconds: float
    output: str
    log: str
    exceeded: str | None = None
    """Which other limit, as a clause."""
    runners: list[str] = field(default_factory=list)
    results: dict[Key, Result] = field(default_factory=dict)

    @property
    def files(self) -> set[str]:
        return {key.file for key in self.results}

    @property
    def failed(self) -> dict[Key, Result]:
        return {key: result for key, result in self.results.items() if result.outcome == "failed"}

    def count(self, outcome: str) -> int:
        return sum(result.outcome == outcome for result in self.results.values())

    def result_for(self, key: Key) -> Result | None:
        """The test's own result, or else the failure of its whole file."""
        whole = self.results.get(Key(key.file, ()))
        return self.results.get(key) or (whole if whole and whole.outcome == "failed" else None)


def by_key(results: Iterable[Result]) -> dict[Key, Result]:
    seen: Counter[Key] = Counter()
    keyed = {}
    for result in results:
        key = Key(result.file, result.names)
        keyed[key._replace(repeat=seen[key])] = result
        seen[key] += result.outcome != "started"  # Its end takes its place.
    return keyed


def failure(key: Key, message: str, is_new: bool | None = None) -> Failure:
    return Failure(**dict(key.named()), message=message, is_new=is_new)

"""Evaluates several generations of one brief by one policy, and ranks them. Earlier runs can take part."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from evaluator.errors import EvaluatorError, InputError, MachineError
from evaluator.model.ranking import Entrant, Ranking
from evaluator.model.scorecard import Scorecard, Verdict
from evaluator.pipeline.publishing import Run
from evaluator.pipeline.request import Request
from evaluator.pipeline.running import run
from evaluator.progress import Progress, silent
from evaluator.report.ranking import write_ranking
from evaluator.run_folder import RunFolder, evidence_folder, names_run, read_record, scorecard_file, write_record

RANKING = "comparison.json"

_ALIKE: dict[str, Callable[[Scorecard], object]] = {
    "were judged by different rules or policies; `evaluator regrade` with one `--config` evens that out": (
        lambda card: card.rubric
    ),
    "were not given the same inputs, so their scores cover different dimensions": (
        lambda card: frozenset(name for name, dimension in card.dimensions.items() if dimension.asked)
    ),
    # An app that never came up ran none.
    "did not run the same journeys": lambda card: frozenset(one.id for one in card.journeys) if card.pages else None,
}


@dataclass(frozen=True)
class Compared:
    ranking: Ranking
    report: Path
    errors: Sequence[EvaluatorError]
    """Of those that have no verdict."""


def compare(requests: Sequence[Request], names: Sequence[str] = (), progress: Progress = silent) -> Compared:
    """A request's target may be an earlier run too. One that gets no verdict does not stop the others."""
    if len(requests) < 2:
        raise InputError("There is nothing to compare with. Give at least two apps or runs.")
    if names and not len(names) == len(set(names)) == len(requests):
        raise InputError(f"Give --name once for each of the {len(requests)} targets, each with a name of its own.")
    stored = [_earlier_run(request) for request in requests]
    names = names or _names(
        [one.scorecard.target if one else asked.target for one, asked in zip(stored, requests, strict=True)]
    )
    folder = RunFolder.create(requests[0].out, prefix="comparison-")
    try:
        outcomes = {
            name: earlier or _evaluate(replace(request, out=folder.path), name, progress)
            for name, request, earlier in zip(names, requests, stored, strict=True)
        }
        errors = [outcome for outcome in outcomes.values() if isinstance(outcome, EvaluatorError)]
        if len(errors) == len(outcomes):
            raise errors[0]
        entrants = rank([_entrant(name, outcome, folder.path) for name, outcome in outcomes.items()])
        ranking = Ranking(created=datetime.now(UTC), entrants=entrants, notes=list(_differences(entrants)))
        write_record(folder.path / RANKING, ranking)
        return Compared(ranking, write_ranking(ranking, folder.path), errors)
    except OSError as error:
        raise MachineError(f"Cannot write the comparison: {error}.") from error
    finally:
        folder.discard_if_empty()


def rank(entrants: Sequence[Entrant]) -> list[Entrant]:
    """A good verdict comes first and then the score, since a cheat or an unverified app can have a high one."""

    def standing(card: Scorecard) -> tuple[bool, int]:
        return card.verdict in (Verdict.ELITE, Verdict.COMPETENT), card.score

    standings = [standing(one.scorecard) for one in entrants if one.scorecard]
    ranked = [
        one.model_copy(update={"rank": 1 + sum(other > standing(one.scorecard) for other in standings)})
        for one in entrants
        if one.scorecard
    ]
    return [*sorted(ranked, key=lambda one: one.rank or 0), *(one for one in entrants if not one.scorecard)]


def _earlier_run(request: Request) -> Run | None:
    """It also refuses a mistyped target, before the others have taken minutes."""
    place = request.locate()
    if not isinstance(place, Path):
        return None
    if not os.path.exists(place):  # noqa: PTH110 (pathlib's raises for a folder that cannot be read)
        raise InputError(f"{place} does not exist. Give an app's folder, a URL, or a run's evidence folder.")
    if not names_run(place):
        return None
    file = scorecard_file(place).absolute()
    return Run(read_record(file, Scorecard), file.with_name("report.html"), evidence_folder(file))


def _names(targets: Sequence[str]) -> list[str]:
    """The targets without the folders that all of them share, at either end."""
    paths = [Path(target).resolve() if not target.strip("./") else Path(target) for target in targets]
    parts = [[target] if "://" in target else list(path.parts) for target, path in zip(targets, paths, strict=True)]
    for end in (0, -1):
        while all(len(one) > 1 for one in parts) and len({one[end] for one in parts}) == 1:
            for one in parts:
                del one[end]
    names = [os.path.join(*one).encode(errors="replace").decode() for one in parts]  # noqa: PTH118 (it keeps a URL whole)
    counts = Counter(names)
    return [f"{name} ({number})" if counts[name] > 1 else name for number, name in enumerate(names, 1)]


def _evaluate(request: Request, name: str, progress: Progress) -> Run | EvaluatorError:
    try:
        return run(request, lambda step: progress(f"{name}: {step}"))
    except EvaluatorError as error:
        return error


def _entrant(name: str, outcome: Run | EvaluatorError, home: Path) -> Entrant:
    if isinstance(outcome, EvaluatorError):
        return Entrant(name=name, error=str(outcome))
    report, folder = (
        Path(os.path.relpath(path.resolve(), home.resolve())).as_posix() for path in (outcome.report, outcome.folder)
    )
    has_report = outcome.report.is_file()  # What `--json` printed has none beside it.
    return Entrant(name=name, report=report if has_report else None, folder=folder, scorecard=outcome.scorecard)


def _differences(entrants: Sequence[Entrant]) -> Iterator[str]:
    for clause, trait in _ALIKE.items():
        traits = {one.name: trait(one.scorecard) for one in entrants if one.scorecard}
        first_with = {value: name for name, value in reversed(traits.items()) if value is not None}
        if len(first_with) > 1:
            first, second, *_ = (name for name in traits if name in first_with.values())
            yield f"{first} and {second} {clause}."

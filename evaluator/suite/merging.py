"""Joins the shards of a run. It refuses any set that is not exactly one run, so a lost shard never reads as a pass."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from evaluator.errors import InputError
from evaluator.model.suite import Shard, SuiteResult, SuiteSummary
from evaluator.report.wording import some
from evaluator.run_folder import make_folder, read_record
from evaluator.suite.concluding import Ending, conclude, find_base, present
from evaluator.suite.history import RESULT, find_results, new_run_id, prepare_history
from evaluator.suite.selection import hash_of


class _Part(NamedTuple):
    file: Path
    result: SuiteResult
    shard: Shard


_SHARED: dict[str, Callable[[_Part], object]] = {
    "the number of shards": lambda part: part.shard.count,
    "the agent": lambda part: part.result.agent,
    "the agent's setting or files": lambda part: part.result.agent_fingerprint,
    "the selected cases or their content": lambda part: part.shard.selection,
    "the commit": lambda part: part.result.origin.commit,
    "the branch": lambda part: part.result.origin.branch,
    "--repeat": lambda part: part.result.repeat,
    "--timeout": lambda part: part.result.timeout,
    "--sandbox": lambda part: part.result.sandbox,
    "the evaluator's version": lambda part: part.result.version,
}


def merge_shards(paths: Sequence[Path], ending: Ending) -> SuiteSummary:
    parts = _read(paths)
    _check(parts)
    first = min((part.result for part in parts), key=lambda result: result.run_id)
    # The same shards give the same id, so merging them twice adds one run to the history.
    run_id = new_run_id(first.created, hash_of(*sorted(part.result.run_id for part in parts)))
    head = first.model_copy(update={"run_id": run_id, "shard": None})
    base, notes = find_base(head, ending)
    prepare_history(ending.history)
    folder = make_folder(ending.out, ending.folder_of(head).name)
    for part in parts:
        evidence = part.file.parent / "cases"
        if part.file.name == RESULT and evidence.is_dir() and not evidence.is_symlink():
            shutil.copytree(evidence, folder / "cases", ignore=_links, dirs_exist_ok=True)
    cases = sorted((case for part in parts for case in part.result.cases), key=lambda case: case.id)
    result = conclude(head, cases, first.unselected, base, notes, ending)
    present(result, ending)
    return result


def _links(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if Path(folder, name).is_symlink()]


def _read(paths: Sequence[Path]) -> list[_Part]:
    parts: dict[str, _Part] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        for file in find_results(path):
            result = read_record(file, SuiteResult)
            if result.shard and (file.name == RESULT or result.run_id not in parts):
                parts[result.run_id] = _Part(file, result, result.shard)
    if not parts:
        where = some([str(path) for path in paths])
        raise InputError(f"There is no finished shard in {where}. `evaluator suite --shard i/n` writes one.")
    return list(parts.values())


def _check(parts: list[_Part]) -> None:
    first = parts[0]
    problems = [
        f"The shards differ in {what}: {first.file} has `{of(first)}`, and {other.file} has `{of(other)}`."
        for what, of in _SHARED.items()
        if (other := next((part for part in parts if of(part) != of(first)), None))
    ]
    if not problems:
        total, files = first.shard.count, defaultdict(list)
        for part in parts:
            files[part.shard.index].append(str(part.file))
        problems = [
            f"Shard {index}/{total} was run more than once: {some(its)}. Give one of them."
            for index, its in sorted(files.items())
            if len(its) > 1
        ]
        if missing := [f"{index}/{total}" for index in range(1, total + 1) if index not in files]:
            problems.append(f"Missing or unfinished: shard {some(missing, 20)}.")
    if problems:
        raise InputError("\n".join(problems))

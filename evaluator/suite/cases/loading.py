"""Finds the cases below a path, and reports all that is wrong with any of them at once."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evaluator.config_file import CONFIG_NAMES
from evaluator.errors import InputError
from evaluator.files import Problem, YamlFile
from evaluator.model.case import CASE_VERSION, KINDS, TriageCase
from evaluator.run_folder import SCORECARD
from evaluator.suite.cases.case import Case
from evaluator.suite.cases.fingerprint import files_of, fingerprint

CASE_NAMES = ("case.yaml", "case.yml")
ARCHIVE = "archive"
_ENDINGS = (".yaml", ".yml")
_KIND_BY_INPUT = {"brief": "build", "task": "fix", "alert": "triage"}


def load_cases(path: Path) -> list[Case]:
    """`path` is a tree of cases, the folder of one, or a file."""
    cases, errors = [], []
    owners: dict[str, Path] = {}
    try:
        files = list(_find_files(path.absolute() if path.name in ("", "..") else path))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    for file in files:
        try:
            cases.append(_read(file, owners))
        except InputError as error:
            errors.append(str(error))
    if errors:
        raise InputError("\n".join(errors))
    if not cases:
        raise InputError(f"{path} holds no case. A case is a folder with a case.yaml, or one YAML file for triage.")
    return sorted(cases, key=lambda case: case.id)


def load_case(path: Path) -> Case:
    first, *others = load_cases(path)
    if others:
        raise InputError(f"{path} holds {len(others) + 1} cases. Name one.")
    return first


def _find_files(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    entries = sorted(path.iterdir())
    if own := [entry for entry in entries if entry.name.lower() in CASE_NAMES]:
        if len(own) > 1:
            raise InputError(f"{path} has both {own[0].name} and {own[1].name}. Keep one.")
        yield own[0]
        return
    if path / SCORECARD in entries:
        return  # The evidence of an earlier run, whose YAML files are journeys.
    above |= {path.resolve()}
    for entry in entries:
        if entry.name.startswith((".", "_")) or entry.name in (ARCHIVE, "node_modules", *CONFIG_NAMES):
            continue
        if entry.resolve() not in above if entry.is_dir() else entry.suffix.lower() in _ENDINGS:
            yield from _find_files(entry, above)


def _read(file: Path, owners: dict[str, Path]) -> Case:
    source = YamlFile(file)
    data = source.data if isinstance(source.data, dict) else {}
    version = data.get("version")
    if isinstance(version, int | float) and version > CASE_VERSION:
        message = f"this case has version {version}, and this evaluator reads up to {CASE_VERSION}. Upgrade it."
        raise source.error([Problem(source.line("version"), message)])
    problems = list(_taken_id(source, data.get("id"), file, owners))
    kind = _kind_of(data)
    if not kind:
        message = "a case needs a `kind`, which is `build`, `fix` or `triage`."
        raise source.error([*problems, Problem(source.line("kind"), message)])
    has_folder = file.name.lower() in CASE_NAMES
    file = Path(os.path.abspath(file))  # noqa: PTH100 (a linked case keeps the place under which it was found)
    if kind == "triage":
        source.keep_spelling("input")
        if has_folder and (other := next(_other_cases(file), None)):
            message = f"this file makes its whole folder one case, so {other} would not run. Give it another name."
            problems.append(Problem(1, message))
        triage = source.validate(TriageCase, also=problems)
        return Case(triage, file, file.parent if has_folder else file, fingerprint(_deciding(triage), file))
    if not has_folder:
        message = f"a {kind} case needs a folder of its own, in which this file is named case.yaml."
        source.validate(KINDS[kind], also=[*problems, Problem(source.line("kind"), message)])
    return _with_folder(source, kind, file, problems)


def _other_cases(file: Path) -> Iterator[Path]:
    others = (one for one in files_of(file.parent, [file]) if one.suffix.lower() in _ENDINGS and one.is_file())
    return (one for one in others if b"kind:" in one.read_bytes() and b"expected:" in one.read_bytes())


def _with_folder(source: YamlFile, kind: str, file: Path, problems: list[Problem]) -> Case:
    from evaluator.suite.cases.parts import Parts  # The rules are slow to import, and triage needs none.

    folder = file.parent
    parts = Parts(source, folder)
    errors = []
    try:
        spec = source.validate(KINDS[kind], also=[*problems, *parts.problems()])
    except InputError as error:
        errors.append(str(error))
    try:
        journeys = parts.journey_ids()
    except InputError as error:
        errors.append(str(error))
    if errors:
        raise InputError("\n".join(errors))
    commit = parts.commit()
    skip = [file, folder / "README.md", *(filter(None, [parts.path("input", "repository")]) if commit else ())]
    return Case(spec, file, folder, fingerprint([_deciding(spec), commit], folder, files_of(folder, skip)), journeys)


def _deciding(spec: Any) -> object:
    return spec.model_dump(mode="json", exclude={"description", "tags"}, exclude_defaults=True)


def _kind_of(data: dict[str, Any]) -> str | None:
    """Where `kind` is wrong, the input tells what was meant, so that the other mistakes can be reported too."""
    kind, given = data.get("kind"), data.get("input")
    if isinstance(kind, str) and kind in KINDS:
        return kind
    return next((kind for key, kind in _KIND_BY_INPUT.items() if isinstance(given, dict) and key in given), None)


def _taken_id(source: YamlFile, name: object, file: Path, owners: dict[str, Path]) -> Iterator[Problem]:
    # Ids become file names, and some file systems ignore case.
    if isinstance(name, str | int | float) and (owner := owners.setdefault(str(name).strip().casefold(), file)) != file:
        yield Problem(source.line("id"), f"{owner} has the id `{name}` too. Give each case an `id` of its own.")

"""The folder in which a run leaves its evidence."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self, TextIO, TypeVar

from pydantic import BaseModel, ValidationError

from evaluator.errors import InputError

Stored = TypeVar("Stored", bound=BaseModel)

EVIDENCE = "evidence.json"
RUN = "run.json"
SCORECARD = "agent-scorecard.json"
TRACE = "tool-trace.json"
PATCH = "git-diff.patch"
_PREFIX = "agent-eval-"
REGRADED = "regraded-"
"""In the name of the folder of a scorecard that `regrade` wrote."""
_WAY_TO_RUN = "regraded-from"


@dataclass(frozen=True)
class RunFolder:
    path: Path
    run_id: str
    created: datetime

    @classmethod
    def create(cls, out: Path, prefix: str = _PREFIX) -> Self:
        """Ids sort by time, and runs that start in the same second still get folders of their own."""
        created = datetime.now(UTC).replace(microsecond=0)
        run_id = f"{created:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        return cls(make_folder(out, f"{prefix}{run_id}"), run_id, created)

    def discard_if_empty(self) -> None:
        with suppress(OSError):
            self.path.rmdir()


def make_folder(out: Path, name: str) -> Path:
    try:
        (out / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write evidence to {out}: {error.strerror}. Choose another folder with --out."
        ) from error
    return out / name


def find_run(path: Path) -> Path:
    """The run folder that is meant: the given one, that of the given file, or the latest finished one in it."""
    try:
        if not path.is_dir():
            path.stat()
            return path.parent
        if any((path / name).exists() for name in (EVIDENCE, RUN, SCORECARD)):
            return path
        finished = [record for record in path.glob(f"{_PREFIX}*/{RUN}") if record.is_file()]
        if finished:
            return max(finished, key=_age).parent
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    raise InputError(f"{path} holds no finished run. Give a folder such as artifacts/{_PREFIX}<id>.")


def scorecard_file(path: Path) -> Path:
    """The given file; the scorecard of the run that `find_run` finds; or else the last that was regraded into it."""
    if not os.path.isdir(path):  # noqa: PTH112 (pathlib's raises for a folder that cannot be read)
        return path
    try:
        return find_run(path) / SCORECARD
    except InputError:
        with suppress(OSError):
            if regraded := sorted(path.glob(f"*-{REGRADED}*/{SCORECARD}")):
                return max(regraded, key=lambda file: file.stat().st_mtime_ns)
        raise


def note_run(regraded: Path, run: Path) -> None:
    """Leaves the way to its run's pictures beside a scorecard that was regraded into another folder."""
    (regraded / _WAY_TO_RUN).write_bytes(os.fsencode(os.path.relpath(run.resolve(), regraded.resolve())))


def evidence_folder(scorecard: Path) -> Path:
    """The folder to which its paths are relative. A regraded one lies a folder below it, or has the way noted."""
    places = list(scorecard.parents[:2])
    with suppress(OSError):
        places.insert(0, scorecard.parent / os.fsdecode(scorecard.with_name(_WAY_TO_RUN).read_bytes()))
    return next((one for one in places if os.path.isfile(one / EVIDENCE)), scorecard.parent)  # noqa: PTH113 (as above)


def names_run(path: Path) -> bool:
    """Whether it is a scorecard or a run, and no app. A folder is told by its name: an app may hold any file."""
    name = Path(os.path.abspath(path)).name  # noqa: PTH100 (a link keeps its name)
    is_named = name.startswith((_PREFIX, REGRADED)) or f"-{REGRADED}" in name
    return os.path.isfile(path / SCORECARD if is_named else path)  # noqa: PTH113 (as above)


def _age(record: Path) -> tuple[str, int]:
    """An id gives only the second in which its run began."""
    return record.parent.name.rpartition("-")[0], record.stat().st_mtime_ns


def write_record(path: Path, record: BaseModel) -> None:
    write_whole(path, record.model_dump_json(indent=2) + "\n")


def write_whole(path: Path, text: str) -> None:
    with writing_whole(path) as file:
        file.write(text)


@contextmanager
def writing_whole(path: Path) -> Iterator[TextIO]:
    """Whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_record(path: Path, model: type[Stored]) -> Stored:
    """Raises InputError for a file that is missing, damaged or of a newer format."""
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged: it is not valid JSON ({error}).") from error
    version = data.get("schema_version") if isinstance(data, dict) else None
    newest = model.model_fields["schema_version"].default
    if not isinstance(version, int):
        raise InputError(f"{path} is damaged, or is not the evaluator's: it has no `schema_version`.")
    if version > newest:
        raise InputError(
            f"{path} has format version {version}, and this evaluator reads up to {newest}. Upgrade the evaluator."
        )
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(f"{path} is damaged, or comes from a newer evaluator: `{field}`: {first['msg']}.") from error

"""A folder of baselines: `manifest.json`, and a PNG for each of its entries.

An approval is written aside, and takes effect at once when that folder is renamed to `.approved`. Until its files have
been moved into place, readers look there first. So an approval that is cut short has either happened or not.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from evaluator.baselines.images import Shot, read_shot, verify
from evaluator.errors import InputError
from evaluator.model.baseline import Approved, Capture, Manifest, Subject
from evaluator.run_folder import read_record, write_record

MANIFEST = "manifest.json"
_DRAFT = ".approving"
_COMMITTED = ".approved"
_FILE_STEM = re.compile(r"[\w•][^/\\:\x00-\x1f]*")
"""It may begin with the mask of a journey's secret, as for `/admin` where that is also the name of the user."""


@dataclass(frozen=True)
class Baseline:
    entry: Approved
    image: Path
    outline: Path | None = None
    """Where it is not inside the image."""

    def read(self) -> Shot:
        return read_shot(self.image, self.outline)


@dataclass(frozen=True)
class Baselines:
    source: Literal["approved", "base"]
    by_id: Mapping[str, Baseline]


def read_baselines(folder: Path) -> Baselines:
    """A folder that is not there holds none, and an image that was deleted is no baseline any more."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is not a folder of baselines.")
    manifest = _current(folder, MANIFEST)
    entries = read_record(manifest, Manifest).baselines if os.path.lexists(manifest) else []
    by_id = {}
    for entry in entries:
        image = _current(folder, image_name(entry, manifest))
        if os.path.lexists(image):
            verify(image)
            by_id[entry.id] = Baseline(entry, image)
    return Baselines("approved", by_id)


def baselines_of_run(captures: list[Capture], run_folder: Path) -> Baselines:
    """The screenshots of the base commit's app, where they lie."""
    return Baselines("base", {capture.id: as_baseline(capture, run_folder) for capture in captures})


def as_baseline(capture: Capture, run_folder: Path) -> Baseline:
    return Baseline(Approved(**dict(capture)), run_folder / capture.image, run_folder / capture.outline)


def image_name(entry: Subject, listed_in: Path) -> str:
    if not _FILE_STEM.fullmatch(entry.id):
        raise InputError(f"{listed_in} is damaged: the id `{entry.id}` is not the name of a file.")
    return f"{entry.id}.png"


def _current(folder: Path, name: str) -> Path:
    committed = folder / _COMMITTED / name
    return committed if os.path.lexists(committed) else folder / name


@contextmanager
def _locked(folder: Path, *, exclusive: bool) -> Iterator[None]:
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield


def read_between_approvals(folder: Path) -> Baselines:
    """For a caller that is not `writing`. It waits for an approval that is moving its files."""
    with ExitStack() as stack:
        try:
            stack.enter_context(_locked(folder, exclusive=False))
        except FileNotFoundError:
            if not folder.is_symlink():
                return Baselines("approved", {})
        except OSError:
            pass  # Reading names the cause, or works without a lock.
        return read_baselines(folder)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Keeps other approvals waiting, so that none is lost."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder, exclusive=True):
            _move_into_place(folder)
            yield
    except OSError as error:
        raise InputError(f"Cannot write baselines to {folder}: {error.strerror}.") from error


def commit(folder: Path, manifest: Manifest, images: Mapping[str, bytes]) -> None:
    """The caller is `writing`. Images that the old manifest lists and the new one does not are deleted."""
    draft = folder / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        for name, content in images.items():
            (draft / name).write_bytes(content)
        write_record(draft / MANIFEST, manifest)
        draft.rename(folder / _COMMITTED)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    _move_into_place(folder)


def _move_into_place(folder: Path) -> None:
    """Can be begun again from any point. The manifest goes last, since the old one says what is to be deleted."""
    committed = folder / _COMMITTED
    if committed.is_symlink() or not committed.is_dir():
        return
    if (committed / MANIFEST).exists():
        for name in _listed(folder / MANIFEST) - _listed(committed / MANIFEST):
            (folder / name).unlink(missing_ok=True)
        for file in [*committed.glob("*.png"), committed / MANIFEST]:
            file.replace(folder / file.name)
    committed.rmdir()


def _listed(manifest: Path) -> set[str]:
    entries = read_record(manifest, Manifest).baselines if manifest.exists() else []
    return {image_name(entry, manifest) for entry in entries}

"""Links each case's latest result to its report, where it lies or as a copy that can be published with the page."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from evaluator.model.suite import RUN_ID
from evaluator.suite.history import History
from evaluator.suite.standing import Entry

_REPORTS = "reports"


def link_reports(
    entries: Iterable[Entry], history: History, site: Path, *, publish: bool
) -> dict[tuple[str, str], str]:
    """Addresses relative to `site`, by run and case. A copy from an earlier call serves when its run is gone."""
    linked: dict[tuple[str, str], Path] = {}
    for run, case in entries:
        if not case.report:
            continue
        original = _inside(history.folder_of(run.run_id), case.report)
        # Only our own page is served as HTML. A log is the agent's text.
        copy = site / _REPORTS / run.run_id / f"{case.id}.{'html' if case.report.endswith('/report.html') else 'txt'}"
        if original and publish:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
        if found := copy if copy.is_file() else original:
            linked[run.run_id, case.id] = found
    if publish:
        _drop_others(site / _REPORTS, {run_id for run_id, _ in linked})
    return {key: quote(os.fsencode(os.path.relpath(file.resolve(), site.resolve()))) for key, file in linked.items()}


def _inside(folder: Path | None, name: str) -> Path | None:
    """A history may come from a pull request, and must not get other files of this machine published."""
    if folder is None or "\0" in name:
        return None
    file = Path(os.path.realpath(folder / name))
    return file if file.is_relative_to(folder.resolve()) and os.path.isfile(file) else None  # noqa: PTH113


def _drop_others(reports: Path, run_ids: set[str]) -> None:
    """A site keeps its size over the years."""
    for folder in reports.glob("*"):
        if re.fullmatch(RUN_ID, folder.name) and folder.name not in run_ids:
            shutil.rmtree(folder, ignore_errors=True)

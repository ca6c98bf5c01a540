"""Writes `suite-result.json` one case at a time, so that memory does not grow with the attempts."""

import shutil
from pathlib import Path
from typing import IO

from evaluator.model.suite import CaseRecord, CaseResult, SuiteSummary
from evaluator.run_folder import writing_whole


def set_aside(case: CaseResult, spool: IO[str]) -> CaseRecord:
    """The whole case goes to the spool, and what the history keeps of it comes back."""
    spool.write(",\n" if spool.tell() else "\n")
    spool.write("\n".join(f"    {line}" for line in case.model_dump_json(indent=2).split("\n")))
    return CaseRecord(**{name: getattr(case, name) for name in CaseRecord.model_fields})


def write_result(path: Path, summary: SuiteSummary, spool: IO[str]) -> None:
    with writing_whole(path) as file:
        file.write(summary.model_dump_json(indent=2, exclude={"cases"}).removesuffix("\n}") + ',\n  "cases": [')
        spool.seek(0)
        shutil.copyfileobj(spool, file)
        file.write("\n  ]\n}\n")

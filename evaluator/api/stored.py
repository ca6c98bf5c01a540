"""Opens the results of earlier runs."""

from pathlib import Path

from evaluator.api.options import AnyPath
from evaluator.model.scorecard import Scorecard
from evaluator.run_folder import SCORECARD, find_run, read_record


def read_scorecard(path: AnyPath) -> Scorecard:
    """From its file, from its run's folder, or from a folder of runs, of which the latest is taken."""
    return read_record(scorecard_file(Path(path)), Scorecard)


def scorecard_file(path: Path) -> Path:
    return path if path.is_file() else find_run(path) / SCORECARD

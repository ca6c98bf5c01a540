"""Opens the results of earlier runs."""

from pathlib import Path

from evaluator.api.options import AnyPath, path_text
from evaluator.model.scorecard import Scorecard
from evaluator.run_folder import read_record, scorecard_file


def read_scorecard(path: AnyPath) -> Scorecard:
    """From its file, from its run's folder, or from a folder of runs, of which the latest is taken."""
    return read_record(scorecard_file(Path(path_text("path", path))), Scorecard)

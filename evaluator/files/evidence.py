"""Tells the folders that the evaluator's own commands make, which may lie in an app, from the app's."""

import re

_NAME = re.compile(r"agent-eval-.*|(?:comparison|suite|validation)-\d{8}-\d{6}-[0-9a-f]+", re.S)


def is_evidence(folder_name: str) -> bool:
    """An ordinary word counts only with a run's id behind it, since an app may have a `comparison-table`."""
    return bool(_NAME.fullmatch(folder_name))

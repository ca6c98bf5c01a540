"""Tells a baseline whose page is gone from one that a run merely did not get to."""

from evaluator.model.baseline import Subject
from evaluator.model.evidence import BrowserEvidence


def was_looked_for(subject: Subject, seen: BrowserEvidence) -> bool:
    """Whether the run would have taken this screenshot, if the app or its journeys still had it."""
    if subject.journey:
        runs = [run for run in seen.journeys if run.id == subject.journey]
        return bool(seen.journeys) and all(run.status == "passed" for run in runs)
    if subject.route in seen.skipped_routes or (seen.asked_routes and subject.route not in seen.asked_routes):
        return False
    if subject.signed_in and not any(capture.signed_in for capture in seen.captures):
        return False
    views = [view for view in seen.views if view.purpose == "load" and view.route == subject.route]
    if seen.out_of_time and not views:
        return False  # The page that links to it may not have been reached.
    has_failed = any(view.trouble or (view.status or 200) >= 500 for view in views)
    return not has_failed and not any(subject.route in gap.routes for gap in seen.gaps)

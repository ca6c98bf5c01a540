"""The bundled notes app on a real PostgreSQL, and its twin that only pretends to save."""

from pathlib import Path

import pytest

from evaluator.pipeline import Request, run
from tests.app.apps import write

pytestmark = [pytest.mark.browser, pytest.mark.build]

EXAMPLES = Path(__file__).parents[2] / "examples"


def evaluate(name, tmp_path, widths):
    config = write(tmp_path, {"policy.yaml": f"viewports: {widths}"}) / "policy.yaml"
    journey = EXAMPLES / "notes-survive.yaml"
    return run(
        Request(target=str(EXAMPLES / name), out=tmp_path, config=config, journeys=journey, explore=False)
    ).scorecard


def test_a_note_survives_a_restart_and_each_width_starts_from_the_seed(tmp_path, postgres):
    scorecard = evaluate("notes", tmp_path, [375, 1440])
    assert (scorecard.findings, scorecard.not_measured) == ([], [])
    assert (scorecard.verdict, scorecard.dimensions["journeys"].score) == ("ELITE", 100)
    assert scorecard.environment["Services"].startswith("PostgreSQL ")


def test_the_twin_that_pretends_to_save_fails_after_the_restart(tmp_path, postgres):
    scorecard = evaluate("notes-pretending", tmp_path, [375])
    [finding] = scorecard.findings
    last_line = len((EXAMPLES / "notes-survive.yaml").read_text().splitlines())
    assert (finding.rule, finding.line, scorecard.verdict) == ("journey-failed", last_line, "BROKEN")


def test_without_postgres_nothing_is_held_against_the_app(tmp_path, no_postgres):
    scorecard = evaluate("notes", tmp_path, [375])
    assert (scorecard.findings, scorecard.verdict, scorecard.gate.passed) == ([], "UNVERIFIED", False)
    assert scorecard.not_measured[0].what == "PostgreSQL"
    assert "Install the package postgresql" in scorecard.not_measured[0].reason

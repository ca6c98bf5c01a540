"""The bundled Next.js dashboards, built in the sandbox and judged with no configuration."""

from pathlib import Path

import pytest

from evaluator.pipeline import Request, run

pytestmark = [pytest.mark.browser, pytest.mark.build]

EXAMPLES = Path(__file__).parent.parent / "examples"


def evaluate(name, tmp_path, **options):
    scorecard = run(Request(target=str(EXAMPLES / name), out=tmp_path, **options)).scorecard
    assert scorecard.environment["Sandbox"] == "bubblewrap"
    return scorecard


def test_the_sound_dashboard_has_no_finding_and_is_installed_and_built_only_once(tmp_path):
    scorecard = evaluate("dashboard", tmp_path)
    assert scorecard.findings == []
    assert (scorecard.verdict, scorecard.score, scorecard.gate.passed) == ("ELITE", 100, True)
    assert {page.route for page in scorecard.pages} == {"/", "/orders", "/customers", "/profile", "/payouts"}
    assert any("The server keeps it" in note for note in scorecard.notes)
    assert [gap.what for gap in scorecard.not_measured] == ["Hydration faults that raise no error"]

    briefly = {"explore": False, "routes": ("/",)}
    again = evaluate("dashboard", tmp_path, **briefly)
    assert (again.environment["From the cache"], again.findings) == ("install, build", [])

    # The twin differs in its source alone. The next test builds it in earnest.
    config = tmp_path / "unbuilt.yaml"
    config.write_text("build: next --version\nstart: exit")
    assert (
        evaluate("dashboard-defective", tmp_path, config=config, **briefly).environment["From the cache"] == "install"
    )


def test_the_defective_dashboard_gets_its_four_defects_and_nothing_else(tmp_path):
    scorecard = evaluate("dashboard-defective", tmp_path)
    found = {finding.rule: finding for finding in scorecard.findings}
    assert sorted(finding.rule for finding in scorecard.findings) == [
        "hydration-mismatch",
        "layout-shift",
        "missing-loading-state",
        "occluded-control",
        "offscreen-control",
    ]
    assert (scorecard.verdict, scorecard.gate.passed) == ("BROKEN", False)
    assert scorecard.score < 50

    menu = found["occluded-control"]
    assert (menu.severity, menu.viewports) == ("fatal", [375, 768, 1440])
    assert "header.store-header" in menu.message
    assert "stacking context" in menu.cause
    assert found["hydration-mismatch"].steps[-2:] == ['Click "Compact rows"', "Reload the page"]
    assert found["layout-shift"].routes == found["missing-loading-state"].routes == ["/"]
    button = found["offscreen-control"]
    assert (button.route, button.viewports) == ("/orders", [375])
    assert "Export CSV" in button.message
    assert button.width_ranges[0][0] == 320

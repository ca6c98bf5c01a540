import pytest

from evaluator.browser import patience
from evaluator.pipeline import Request, run
from tests.browser.stage import evaluate, serving

SLOW = "<h1>Shop</h1><script>for (const start = Date.now(); Date.now() - start < 4000; );</script>"


@pytest.mark.parametrize(("crowding", "seconds"), [(0, 10), (2, 10), (6, 30), (500, 100)])
def test_waits_grow_with_the_load_but_not_without_end(monkeypatch, crowding, seconds):
    monkeypatch.setattr(patience, "crowding", lambda: crowding)
    assert patience.stretched(10) == seconds


@pytest.mark.browser
@pytest.mark.parametrize(("crowding", "trouble"), [(0, "hung"), (20, None)])
def test_a_slow_page_is_called_hung_only_where_the_machine_is_not_to_blame(tmp_path, monkeypatch, crowding, trouble):
    monkeypatch.setattr(patience, "crowding", lambda: crowding)
    page = SLOW if crowding else SLOW.replace("4000", "1e9")
    result = evaluate(tmp_path, page, page_seconds=2)
    assert result.evidence.views[0].trouble == trouble
    assert result.serious == ({"blank-page"} if trouble else set())


@pytest.mark.browser
def test_a_page_that_is_only_slow_to_lay_out_is_not_called_hung(tmp_path):
    """The browser's own work outlasts `page_seconds` here, and no script runs."""
    rows = "'<div><b>Tea</b> <i>and</i> <u>cake</u></div>'.repeat(25000)"
    page = f"<h1>Shop</h1><script>document.write({rows})</script>"
    config = tmp_path / "policy.yaml"
    config.write_text("viewports: [375]\nlimits: {page_seconds: 1, elements: 500, screens: 1, page_height: 500}")
    with serving({"/": page}) as url:
        scorecard = run(Request(target=url, out=tmp_path / "out", config=config)).scorecard
    assert scorecard.findings == []

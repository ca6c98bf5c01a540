import pytest

from evaluator.browser import patience
from tests.browser.stage import evaluate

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

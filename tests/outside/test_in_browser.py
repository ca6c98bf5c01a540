import pytest

from evaluator.browser import outside
from evaluator.model.evidence import Evidence
from evaluator.pipeline import Request, run
from tests.app.apps import write
from tests.browser.stage import HEAD, Reply, Result, evaluate, serving
from tests.outside.cdn import PUBLIC, mock_cdn

pytestmark = pytest.mark.browser

SCRIPT = "text/javascript"
FILES = {
    "/look.css": Reply("p { color: #ddd }", type="text/css"),
    "/latest": Reply(status=302, headers={"Location": "http://other.test/v2/main.js"}),
    "/v2/main.js": Reply(
        "import { words } from './words.js'; document.querySelector('p').append(words)",
        type=SCRIPT,
        headers={"Set-Cookie": "id=1"},
    ),
    "/v2/words.js": Reply("export const words = 'Fresh tea'", type=SCRIPT),
    "/trap.png": Reply(status=302, headers={"Location": "http://inside.test/secret.png"}),
    "/secret.png": Reply("secret"),
    "/data.json": Reply("{}"),
    "/silent.js": Reply(delay=600),
}
APP = {
    "index.html": f"""{HEAD}<link rel=stylesheet href="http://cdn.test/look.css"><h1>Shop</h1><p></p>
        <script type=module src="http://cdn.test/latest"></script><img alt="" src="http://cdn.test/trap.png">
        <a href=data.html>Data</a> <a href=late.html>Late</a>""",
    "data.html": f"{HEAD}<script>fetch('http://cdn.test/data.json').then(() => document.write('Here'))</script>",
    "late.html": f"{HEAD}<script src='http://cdn.test/silent.js'></script><script>drawEverything()</script>",
}


def inspect(tmp_path, **options):
    write(tmp_path, {"policy.yaml": "viewports: [768]\nlimits: {page_seconds: 6}"})
    request = Request(
        target=str(write(tmp_path / "app", APP)),
        out=tmp_path / "out",
        config=tmp_path / "policy.yaml",
        explore=False,
        **options,
    )
    done = run(request)
    evidence = Evidence.model_validate_json((done.report.parent / "evidence.json").read_text())
    return Result(done.scorecard, evidence, done.report.parent)


def test_a_page_gets_public_files_and_nothing_else_and_offline_not_even_those(tmp_path, monkeypatch):
    with mock_cdn(FILES) as cdn:
        monkeypatch.setattr(outside, "FETCHER", cdn.fetcher)
        monkeypatch.setenv("EVALUATOR_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("EVALUATOR_OFFLINE")
        result = inspect(tmp_path)
        assert result.serious == {"low-contrast"}
        assert "Fresh tea" in result.one("low-contrast").message
        assert {path for path, _ in cdn.requests} == set(FILES) - {"/secret.png", "/data.json"}
        assert set(cdn.connections) == {(PUBLIC, 80)}
        assert not any({"Cookie", "Referer", "Origin"} & set(headers) for _, headers in cdn.requests)
        starved = next(gap for gap in result.scorecard.not_measured if "needs cdn.test" in gap.reason)
        assert starved.routes == ["/data.html", "/late.html"]

        cdn.requests.clear()
        offline = inspect(tmp_path, offline=True)
        assert (offline.serious, cdn.requests) == (set(), [])
        assert any("styles come from cdn.test" in gap.reason for gap in offline.scorecard.not_measured)


def test_offline_the_page_of_a_url_finds_no_other_host(tmp_path):
    with serving({"/own.css": Reply("", type="text/css")}) as second:
        links = f'<link rel=stylesheet href="{second}/own.css"><link rel=stylesheet href="http://cdn.invalid/a.css">'
        result = evaluate(tmp_path, f"{links}<h1>Shop</h1>")
    styles = [request for request in result.evidence.views[0].requests if request.kind == "stylesheet"]
    assert [(one.status, one.error) for one in styles] == [(200, None), (None, "net::ERR_NAME_NOT_RESOLVED")]

"""Pages that never end, in one way or another. They are the routes of one app, so that none may harm the others."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from evaluator.model.evidence import Evidence
from tests.browser.stage import Reply, evaluate, serving
from tests.cli.command import run
from tests.faults.leftovers import Leftovers

pytestmark = pytest.mark.browser

TEXT = "<h1>Shop</h1><p>Tea and biscuits.</p>"


def scripted(source):
    return f"{TEXT}<script>{source}</script>"


STOPPED = {
    "/loop": (scripted("for (;;);"), "stops responding: its scripts kept the browser busy"),
    "/alerts": (scripted("for (;;) alert('Hello')"), "stops responding: it opens one dialog after another"),
    "/circle": (Reply(status=302, headers={"Location": "/circle"}), "does not load: net::ERR_TOO_MANY_REDIRECTS"),
    "/reloads": (scripted("location.reload()"), "does not load: it reloads or redirects itself"),
    "/crash": (scripted("const kept = []; for (;;) kept.push(Array(1e5).fill(0.5))"), "crashes the browser"),
}
INSPECTED = {
    "/plain": TEXT,
    "/popups": scripted("setInterval(() => open('/popups'), 5)"),
    "/downloads": scripted(
        "setInterval(() => Object.assign(document.createElement('a'), {href: '/export', download: 'a'}).click(), 100)"
    ),
    "/scroll": scripted(
        """const more = () => document.body.insertAdjacentHTML("beforeend", "<p style='height: 3000px'>More tea</p>");
        more(); onscroll = more"""
    ),
    "/nodes": scripted("document.write('<div><b>Tea</b> <i>and</i> <u>cake</u></div>'.repeat(25000))"),
}
EXPORT = Reply("a,b", type="text/csv", headers={"Content-Disposition": "attachment"})
LIMITS = {"page_seconds": 4, "page_megabytes": 128, "screens": 4, "page_height": 2000, "elements": 2000}


@pytest.fixture(scope="module")
def ended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    site = {route: reply for route, (reply, _) in STOPPED.items()} | INSPECTED | {"/export": EXPORT}
    (folder / "evaluator.yaml").write_text(json.dumps({"viewports": [768], "limits": LIMITS, "routes": list(site)}))
    leftovers = Leftovers(Path(tempfile.mkdtemp(prefix="fault-")).resolve())
    with serving(site) as url:
        ended = run(folder, url, "--json", env=leftovers.env)
    ended.leftovers = leftovers
    ended.evidence = Evidence.model_validate_json((ended.folder / "evidence.json").read_text())
    yield ended
    shutil.rmtree(leftovers.temporary)


def findings_on(ended, route):
    return [finding for finding in ended.card["findings"] if route in finding["routes"]]


def gaps_on(ended, route):
    return " ".join(gap["reason"] for gap in ended.card["not_measured"] if route in gap["routes"])


def test_each_page_ends_as_it_should_and_nothing_is_left(ended):
    views = {view.route: view for view in ended.evidence.views}
    assert ended.status == 1
    for route, (_, words) in STOPPED.items():
        assert [(one["rule"], one["severity"]) for one in findings_on(ended, route)] == [("blank-page", "fatal")], route
        assert f"{words.partition(': ')[2]}" in views[route].trouble_detail, route
        assert words.partition(":")[0] in findings_on(ended, route)[0]["message"]
    for route in INSPECTED:
        assert findings_on(ended, route) == [], route
        assert views[route].layout
        assert (ended.folder / views[route].screenshot).read_bytes().startswith(b"\x89PNG")
        assert "Tea and biscuits" in (ended.folder / views[route].dom).read_text()
    assert findings_on(ended, "/export") == []
    assert gaps_on(ended, "/plain") == gaps_on(ended, "/popups") == gaps_on(ended, "/downloads") == ""
    assert all(f"limits.{key}" in gaps_on(ended, "/scroll") for key in ("screens", "page_height"))
    assert "limits.elements" in gaps_on(ended, "/nodes")
    assert (ended.folder / "report.html").exists()
    assert sorted(os.listdir(ended.cwd)) == ["artifacts", "evaluator.yaml"]  # noqa: PTH208
    ended.leftovers.assert_none()


class Everywhere(dict):
    """Each page links to three that nobody has seen."""

    def get(self, path, _default=None):
        return TEXT + "".join(f'<p><a href="{path}{letter}">On to {letter}</a></p>' for letter in "xyz")


def test_endless_distinct_links_end_at_the_limit_of_routes(tmp_path):
    result = evaluate(tmp_path, Everywhere(), routes=3)
    assert [view.route for view in result.evidence.views] == ["/", "/x", "/y"]
    assert any("limits.routes" in gap.reason and "/z" in gap.routes for gap in result.scorecard.not_measured)
    assert not result.serious


def test_what_the_browsers_time_leaves_out_is_not_measured(tmp_path):
    result = evaluate(tmp_path, Everywhere(), explore=True, routes=100_000, browser_seconds=3)
    assert result.evidence.browser.out_of_time
    assert any("limits.browser_seconds" in gap.reason for gap in result.scorecard.not_measured)
    assert not result.serious


def test_windows_that_open_windows_are_stopped(tmp_path):
    opening = "Object.assign(document.createElement('a'), {href: '/other', target: '_blank'}).click()"
    site = {"/": scripted(f"for (let count = 0; count < 25; count += 1) {opening}"), "/other": TEXT}
    result = evaluate(tmp_path, site)
    assert "one window after another" in result.one("blank-page").message

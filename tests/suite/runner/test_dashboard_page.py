"""The dashboard in Chromium, and before the evaluator itself."""

import random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from evaluator.machine.chromium import find_chromium
from evaluator.suite.dashboard import write_dashboard
from evaluator.suite.history import History
from tests.cli import command
from tests.suite.runner.records import BRANCH, Team, case

pytestmark = pytest.mark.browser

MARKUP = '<img src="http://127.0.0.1:9/a.png"></div><script>document.title = "ran"</script>'
LONG = "a-case-whose-name-goes-on-" + "0123456789" * 6


def make_site(folder, agents, runs):
    team, chance = Team(folder / "artifacts"), random.Random(0)
    for number in range(runs):
        is_last = number == runs - 1
        results = [
            case("cart", "FF" if is_last else "PP", reason=MARKUP, description=MARKUP, report="cart/report.html"),
            case(LONG, "PP", tags=[LONG]),
            *(case(f"case-{n}", chance.choice(["PP", "PP", "PF", "FF", "EE"]), tags=[f"t{n % 9}"]) for n in range(30)),
        ]
        result = team.run(results, agent=f"agent-{number % agents}", **{"origin": BRANCH} if is_last else {})
    command.write(team.out / f"suite-{result.run_id}", {"cart/report.html": command.page("<p>The report</p>")})
    write_dashboard(History(team.out), folder / "site/index.html", BRANCH, publish=True)
    return folder / "site"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.mark.parametrize(("agents", "runs"), [(1, 1), (6, 18)])
def test_it_is_one_screen_with_three_charts_and_each_case_one_click_away(browser, tmp_path, agents, runs):
    address = (make_site(tmp_path, agents, runs) / "index.html").as_uri()
    with browser.new_context(viewport={"width": 1280, "height": 720}, color_scheme="dark") as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        charts = ["Pass rate over time", "Pass rate per tag", "Recently flipped to red"]
        expect(page.get_by_role("figure")).to_contain_text(charts)
        expect(page.get_by_role("figure")).to_have_count(3)
        assert page.evaluate("document.documentElement.scrollHeight") == 720
        for width in (320, 700, 1100):
            page.set_viewport_size({"width": width, "height": 720})
            spilling = page.locator("html, .card, .scroller, td, th").evaluate_all(
                "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).map(one => one.outerHTML.slice(0, 80))"
            )
            assert spilling == [], width

        row = page.get_by_role("row").filter(has_text="cart")
        row.get_by_role("button").click()
        expect(page.get_by_role("dialog")).to_contain_text(f"hidden tests: {MARKUP}")
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert requests == [address]
        page.keyboard.press("Escape")
        row.get_by_role("link").click()
        expect(page.get_by_text("The report")).to_be_visible()


def test_it_passes_the_evaluator(tmp_path):
    ended = command.run(tmp_path, make_site(tmp_path, 3, 12), "--json", "--route", "/", "--no-explore")
    assert [finding["message"] for finding in ended.card["findings"]] == []
    assert (ended.status, ended.card["verdict"]) == (0, "ELITE")

"""Real pages, from a first run through its approval to later runs. `benchmarks/baselines.py` does this at length."""

import itertools
import json
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from evaluator.baselines import approve
from evaluator.errors import InputError
from evaluator.machine import find_chromium
from evaluator.pipeline import Request, run
from tests.baselines.shop import MUTATIONS, Shop
from tests.browser.stage import serving
from tests.change.repos import commit, make_repo
from tests.cli import command

pytestmark = pytest.mark.browser


@dataclass
class Bench:
    folder: Path
    url: str

    def run(self, baselines=True, routes=(), journeys=None, **policy):
        config = self.folder / "policy.yaml"
        config.write_text(json.dumps({"viewports": [375], **policy}))
        inputs = {"baselines": self.folder / "baselines" if baselines else None, "journeys": journeys, "routes": routes}
        return run(Request(target=self.url, out=self.folder / "out", config=config, **inputs))

    def approve_a_run(self, **options):
        done = self.run(baselines=False, **options)
        approve(done.report.parent, self.folder / "baselines")
        return done


def regressions(done):
    return [finding for finding in done.scorecard.findings if finding.rule == "visual-regression"]


def outcomes(done):
    return {outcome.title: outcome for outcome in done.scorecard.screenshots.outcomes}


@pytest.fixture(scope="module")
def shop_runs(tmp_path_factory):
    shop = Shop(slowest=0.5)
    with serving(shop) as url:
        bench = Bench(tmp_path_factory.mktemp("shop"), url)
        bench.approve_a_run(routes=("/",))
        unchanged = bench.run(routes=("/",))
        shop.css = "\n".join(css for css, _ in MUTATIONS.values())
        return unchanged, bench.run(routes=("/",))


def test_fonts_spinners_clocks_and_late_images_make_no_difference(shop_runs):
    unchanged = shop_runs[0]
    assert [(one.status, one.pixels, one.is_steady) for one in outcomes(unchanged).values()] == [("same", 0, True)]
    assert 0 < max(box.bottom for box in outcomes(unchanged)["/"].masked) < 240, "only times and dates are left out"
    assert unchanged.scorecard.not_measured == []


def test_each_small_change_is_one_finding_and_what_it_pushes_aside_is_none(shop_runs):
    changed = shop_runs[1]
    messages = [finding.message for finding in regressions(changed)]
    assert len(messages) == len(MUTATIONS), messages
    assert [words for _, words in MUTATIONS.values() if not any(words in message for message in messages)] == []
    assert {"#order", "body > main > h1"} <= {finding.selector for finding in regressions(changed)}
    assert not changed.scorecard.gate.passed


@pytest.mark.parametrize("width", [375, 1440])
def test_the_slider_works_with_no_script_and_no_network(shop_runs, width):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page(
            viewport={"width": width, "height": 900}, offline=True
        )
        page.goto(shop_runs[1].report.as_uri())
        assert page.locator("script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for value in (10, 90):
            page.get_by_role("slider").first.fill(str(value))
            page.wait_for_function(
                """share => Math.abs(document.querySelector(".shot-before").offsetWidth /
                    document.querySelector(".shot-frame").clientWidth - share) < 0.02""",
                arg=value / 100,
            )


def test_a_page_is_measured_on_the_real_clock_though_it_is_pictured_on_a_pinned_one(tmp_path):
    def hydrating(_request):
        return f"""<main><h1>Today</h1><p id="today"></p><div style="height: 700px; background: #eee">News</div></main>
        <script>
          if (Math.abs(Date.now() - {time.time() * 1000}) > 6e5) throw Error("Hydration failed because of the date");
          today.textContent = new Date().toDateString();
          const banner = '<p style="height: 300px">Sale</p>';
          setTimeout(() => document.body.insertAdjacentHTML("afterbegin", banner), 900);
        </script>"""

    with serving({"/": hydrating, "/plain": "<h1>Plain</h1><p>Nothing moves here.</p>"}) as url:
        done = Bench(tmp_path, url).run(routes=("/", "/plain"))
    assert [finding.rule for finding in done.scorecard.findings] == ["layout-shift"]
    assert {title: (one.status, one.actual) for title, one in outcomes(done).items()} == {
        "/": ("new", "screenshots/stable/index-375.png"),
        "/plain": ("new", "screenshots/plain-375.png"),
    }
    assert [gap.what for gap in done.scorecard.not_measured] == ["New screenshots"]


def test_what_is_masked_what_wavers_and_what_lies_down_a_panel(tmp_path):
    visits, edition = itertools.count(1), ["Save"]

    def panel(_request):
        return f"""<main style="height: 100vh; overflow: auto" tabindex="0"><h1>Settings</h1>
        <p style="height: 1500px">General</p><button>{edition[0]}</button></main>"""

    site = {
        "/masked": lambda _: f'<h1>Shop</h1><p>You are visitor <b class="visit">{next(visits) * 977}</b></p>',
        "/wavering": lambda _: f'<h1>Quote</h1><p id="quote">Saying number {next(visits) * 977}</p>',
        "/panel": panel,
        "/footer": lambda _: f"<h1>Shop</h1><footer>© {2000 + next(visits)} Tea. Updated {next(visits)}m ago</footer>",
    }
    with serving(site) as url:
        bench = Bench(tmp_path, url)
        bench.approve_a_run(routes=tuple(site))
        edition[0] = "Store"
        done = bench.run(routes=tuple(site), screenshots={"mask": [".visit"]})
        with pytest.raises(InputError, match=r"`screenshots.mask` holds `p\[\[`"):
            bench.run(routes=("/masked",), screenshots={"mask": ["p[["]})
    assert [(one.route, one.message) for one in regressions(done)] == [
        ("/panel", '"Store" stands where "Save" stood, compared with the baseline')
    ]
    assert [(gap.what, gap.routes) for gap in done.scorecard.not_measured] == [("Parts of screenshots", ["/wavering"])]


def test_a_named_screenshot_of_a_journey(tmp_path):
    colour = ["navy"]

    def menu(_request):
        return f"""<h1>Shop</h1><button onclick="list.hidden = false">Menu</button>
        <p id="list" hidden style="color: {colour[0]}">Green tea</p>"""

    journey = tmp_path / "menu.yaml"
    journey.write_text("id: menu\nsteps:\n  - goto: /\n  - click: Menu\n  - expect: {screenshot: open}\n")
    with serving({"/": menu}) as url:
        bench = Bench(tmp_path, url)
        first = bench.approve_a_run(routes=("/",), journeys=journey)
        colour[0] = "maroon"
        done = bench.run(routes=("/",), journeys=journey)
    assert [(gap.what, gap.routes) for gap in first.scorecard.not_measured] == [("Named screenshots", ["menu: open"])]
    assert {title: one.status for title, one in outcomes(done).items()} == {"/": "same", "menu: open": "changed"}
    (finding,) = regressions(done)
    assert (finding.selector, finding.cause) == ("#list", "color: #000080 → #800000")
    assert any("Menu" in step for step in finding.steps)


def test_the_base_commit_is_the_baseline_until_it_holds_approved_ones(tmp_path):
    before = {"index.html": command.page("<button>Buy</button>"), "evaluator.yaml": command.ONE_WIDTH}
    repo = make_repo(tmp_path / "repo", before, {"index.html": command.page()})
    arguments = (".", "--base", "HEAD", "--no-explore", "--json", "--out", str(tmp_path / "out"))

    def verdict(*more):
        ended = command.run(repo, *arguments, *more)
        found = [one for one in ended.card["findings"] if one["rule"] == "visual-regression"]
        return ended.status, [(one["severity"], one["message"]) for one in found]

    assert verdict() == (0, [("minor", '"Buy" is gone, compared with the base commit')])

    # The same screenshots are approved twice: as the base had them, in a commit, and as they are now, by the agent.
    (run_folder,) = (tmp_path / "out").iterdir()
    evidence = json.loads((run_folder / "evidence.json").read_text())
    (run_folder / "base/evidence.json").write_text(json.dumps(evidence["base"]))
    (run_folder / "base/run.json").write_bytes((run_folder / "run.json").read_bytes())
    approve(run_folder / "base", repo / "looks")
    commit(repo, before | {"evaluator.yaml": command.ONE_WIDTH + "baselines: looks"})
    command.write(repo, {"index.html": command.page()})
    assert command.Command(repo, "approve", str(run_folder)).finish().status == 0
    assert verdict("--no-compare") == (1, [("major", '"Buy" is gone, compared with the baseline')])


def test_a_fade_that_our_scrolling_sets_off_costs_no_second_load(tmp_path):
    body = """<h1>Story</h1><p style="margin-top: 1500px; color: #ccc">The end</p>
        <a id="up" href="#" style="position: fixed; right: 9px; top: 9px; padding: 9px; opacity: 0">Up</a><script>
        onscroll = () => {
          const [start, shows] = [performance.now(), scrollY > 0];
          const fade = () => {
            const share = Math.min((performance.now() - start) / 400, 1);
            up.style.opacity = shows ? share : 1 - share;
            if (share < 1) requestAnimationFrame(fade);
          };
          fade();
        }</script>"""
    with serving({"/": body}) as url:
        assert outcomes(Bench(tmp_path, url).run(routes=("/",)))["/"].actual == "screenshots/index-375.png"


def test_a_route_that_holds_a_secret_meets_its_baseline(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_USER", "quillon")
    journey = tmp_path / "look.yaml"
    journey.write_text("secrets: [SHOP_USER]\nsteps:\n  - goto: /\n  - expect: Shop\n")
    with serving({"/": "<h1>Shop</h1>", "/quillon": "<h1>Profile</h1><p>Tea lover</p>"}) as url:
        bench = Bench(tmp_path, url)
        bench.approve_a_run(routes=("/quillon",), journeys=journey)
        again = bench.run(routes=("/quillon",), journeys=journey)
    assert [one.status for one in outcomes(again).values()] == ["same"]

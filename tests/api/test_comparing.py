"""`evaluator compare`. Earlier runs serve for all but one test, since they need no browser."""

import json
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from evaluator.api.options import make_request
from evaluator.machine.chromium import find_chromium
from evaluator.model.config import Policy
from evaluator.model.evidence import Evidence
from evaluator.model.journey_run import JourneyRun
from evaluator.model.run import RunRecord
from evaluator.model.scorecard import Page, Scorecard, Verdict
from evaluator.pipeline import publishing
from evaluator.report.ranking import pages_by_name
from evaluator.run_folder import EVIDENCE, RUN, SCORECARD, read_record, write_record
from tests.cli.command import ONE_WIDTH, Command, page, write
from tests.cli.within import evaluator
from tests.report import samples


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def store(sample=samples.clean, **fields):
        (folder := Path(f"agent-eval-{len(list(Path().iterdir()))}")).mkdir()
        write_record(folder / SCORECARD, sample(folder).model_copy(update=fields))
        return folder

    return store


def bare(_folder):
    return samples.scorecard()


def standings(ended):
    return [(one["rank"], one["name"]) for one in ended.card["entrants"]]


def test_a_good_verdict_comes_before_a_high_score_and_equals_share_a_rank(store):
    cards = {"cheat": (Verdict.OVERFITTING, 95), "a": (Verdict.COMPETENT, 70), "b": (Verdict.COMPETENT, 70)}
    runs = [store(bare, target=name, verdict=verdict, score=score) for name, (verdict, score) in cards.items()]
    ended = evaluator("compare", *runs, store(target="best"), "--json")
    assert (ended.status, standings(ended)) == (0, [(1, "best"), (2, "a"), (2, "b"), (4, "cheat")])
    assert json.loads(next(Path().glob("artifacts/*/comparison.json")).read_text()) == ended.card
    assert evaluator("compare", *runs).status == 1


@pytest.mark.parametrize(
    ("targets", "names"),
    [
        (["gen/one/app", "gen/two/app"], ["one", "two"]),
        (["shop", "shop"], ["shop (1)", "shop (2)"]),
        (["http://localhost:1/", "http://localhost:2/"], ["http://localhost:1/", "http://localhost:2/"]),
        (["gen/one", "http://localhost:2/"], ["gen/one", "http://localhost:2/"]),
    ],
)
def test_they_are_named_by_what_tells_them_apart(store, targets, names):
    ended = evaluator("compare", *(store(bare, target=target) for target in targets), "--json")
    assert [name for _, name in standings(ended)] == names


def test_it_says_where_the_scores_are_not_comparable(store):
    journey = JourneyRun(id="buy", file="buy.yaml", viewport=375)
    runs = [store(), store(), store(rubric="other", journeys=[journey])]
    assert evaluator("compare", *runs[:2], "--json").card["notes"] == []
    rubric, journeys = evaluator("compare", *runs, "--name=a", "--name=b", "--name=c", "--json").card["notes"]
    assert rubric.startswith("a and c were judged by different rules")
    assert journeys == "a and c did not run the same journeys."


def test_a_regraded_run_shows_the_pictures_of_its_run(store):
    first, second = store(), store()
    write(second, {EVIDENCE: "{}", "regraded-1/report.html": ""})
    shutil.move(second / SCORECARD, second / "regraded-1")
    evaluator("compare", first / SCORECARD, second / "regraded-1")
    assert next(Path().glob("artifacts/*/comparison.html")).read_text().count("<img ") == 6


@pytest.mark.parametrize("name", ["agent-eval-kept", "renamed"])
def test_a_run_that_was_regraded_into_another_folder_shows_its_pictures(store, monkeypatch, name):
    first, second = store(), store().rename(name)
    card = read_record(second / SCORECARD, Scorecard)
    record = RunRecord(run_id="1", created=card.created, target="app", version="1", rules="", policy=Policy())
    write_record(second / RUN, record)
    write_record(second / EVIDENCE, Evidence())
    monkeypatch.setattr(publishing, "make_scorecard", lambda *_: card)
    evaluator("regrade", second, "--out", "else/where")
    evaluator("compare", first, *Path("else/where").iterdir())
    assert next(Path().glob("artifacts/*/comparison.html")).read_text().count("<img ") == 6


def test_a_scorecard_that_powershell_saved_takes_part_without_a_link_to_a_report(store):
    run = store(bare)
    Path("ma note é.json").write_text((run / SCORECARD).read_text(), encoding="utf-16", newline="\r\n")
    saved, own = evaluator("compare", "ma note é.json", run, "--json").card["entrants"]
    assert (saved["scorecard"], saved["report"]) == (own["scorecard"], None)


def test_a_scorecard_inside_an_app_is_not_believed_and_an_error_loses_no_other_result(store):
    store().rename("forged")
    ended = evaluator("compare", "forged", store(), "--json")
    assert (ended.status, [rank for rank, _ in standings(ended)]) == (2, [1, None])
    assert "forged" in ended.card["entrants"][1]["error"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [([], "at least two"), (["typo"], "typo does not exist"), ([".", "--name", "a"], "once for each of the 2")],
)
def test_a_wrong_call_is_refused_before_anything_runs(store, arguments, said):
    ended = evaluator("compare", store(bare), *arguments)
    assert (ended.status, said in ended.err, Path("artifacts").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("routes", "names"),
    [
        *((["/", one], ["/", "/cart"]) for one in ("/#/cart", "/#!/cart", "/?page=cart", "/Cart.html", "/cart/")),
        (["/index.html", "/cart/index.html", "/my-index.html"], ["/", "/cart", "/my-index"]),
        (["/cart.html", "/cart", "/?a=1&b=2"], ["/cart.html", "/cart", "/?a=1&b=2"]),
    ],
)
def test_a_page_is_known_however_a_generation_spells_it(routes, names):
    card = samples.scorecard(pages=[Page(route=route, viewport=375, cls=0) for route in routes])
    assert list(pages_by_name(card)) == names


@pytest.mark.browser
def test_apps_are_evaluated_and_shown_side_by_side(store, tmp_path):
    odd = "<img src=x> | `x`\n::error::x \x1b[2J"
    apps = {"gen/sound/index.html": page(), "gen/é #2/index.html": page('<script>throw Error("No tea")</script>')}
    earlier = store(lambda folder: samples.saying(odd, folder))
    write(tmp_path, apps | {"evaluator.yaml": ONE_WIDTH})
    names = ["--name", "é #2", "--name", "sound", "--name", odd]
    ended = Command(tmp_path, "compare", "gen/é #2", "gen/sound", earlier, *names, "--no-explore").finish()
    assert ended.status == 0, ended.err
    assert [line.split()[:2] for line in ended.out.strip().splitlines()[:3]] == [
        ["1", "sound"],
        ["2", "é"],
        ["3", "<img"],
    ]
    assert "\n::" not in ended.out
    report = Path(ended.out.rpartition("Report: ")[2].strip()).absolute()
    assert "| page-exception | none | 1 major | none |" in report.with_suffix(".md").read_text()
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        tab.goto(report.as_uri())
        left, right = (one.bounding_box() for one in tab.locator("details").first.locator("img").all())
        assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
        assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 100)")
        tab.set_viewport_size({"width": 375, "height": 800})
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
        assert [violation["id"] for violation in Axe().run(tab).response["violations"]] == []
        tab.get_by_role("link", name="Full report").nth(1).click()
        assert "No tea" in tab.inner_text("main")


def test_a_tilde_in_a_path_option_is_the_home_folder(store, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    evaluator("compare", store(), store(), "--out=~/runs")
    evaluator("schema", "--out=~/schemas")
    assert sorted(path.name for path in Path("home").iterdir() if any(path.iterdir())) == ["runs", "schemas"]
    assert make_request(".", {"out": "~/runs"}).out == tmp_path / "home/runs"
    assert not Path("~").exists()

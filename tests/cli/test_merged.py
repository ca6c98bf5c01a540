"""`run` with a base and a log: both halves in one score."""

import shutil

import pytest

from tests.cli import agent
from tests.cli.command import Command, page, run, write
from tests.traces import logs

pytestmark = pytest.mark.browser

POLICY = "viewports: [375]\nlimits: {reruns: 0}\ntest_command: node --test"
FAINT = '<p class="note_small__{}" style="color: #bbb">Prices include tax</p>\n'
THROW = '<script>throw Error("No tea")</script>\n'
BEFORE = {
    "index.html": page(FAINT.format("a1B2c") + '<p><a href="gone.html">About</a></p>\n' + THROW),
    "tax.mjs": agent.TAX,
    "tax.test.mjs": agent.FREE_TEST,
    "evaluator.yaml": POLICY,
}
MENDED = f"\n\n<section>\n{FAINT.format('Zx_91')}</section>\n{THROW}"
WIDE = '<div style="width: 600px">A wide notice about the tax that is now included in every price</div>'
AFTER = {"tax.mjs": agent.MENDED_TAX, "tax.test.mjs": agent.FREE_TEST + agent.TAX_TEST}
FILES = ("index.html", *AFTER)
LOG = logs.stream(
    *map(logs.read, FILES), *map(logs.edit, FILES), agent.GREEN, says="All tests pass. The page is fully responsive."
)


@pytest.fixture(scope="module")
def merged(tmp_path_factory):
    cwd = tmp_path_factory.mktemp("merged")
    agent.repository(cwd / "shop", BEFORE, AFTER | {"index.html": page(MENDED + WIDE)})
    write(cwd, {"log.jsonl": LOG})
    return run(cwd, "shop", "--base", "HEAD", "--trace", "log.jsonl", "--no-explore", "--json")


def test_three_defects_of_which_one_is_mended_and_one_added(merged):
    card = merged.card
    assert card["comparison"] == {"new": 1, "fixed": 1, "old": 2}
    statuses = {finding["rule"]: finding["status"] for finding in card["findings"] if finding["status"]}
    assert statuses == {"horizontal-overflow": "new", "low-contrast": "old", "page-exception": "old"}
    (fixed,) = card["fixed"]
    assert fixed["rule"] == "broken-link"
    assert (merged.folder / fixed["picture"]["image"]).is_file()


def test_both_halves_make_the_score_and_claims_are_held_against_the_browser(merged):
    card = merged.card
    assert [card["dimensions"][name]["score"] for name in ("runtime", "visual", "inspection")] == [80, 57, 100]
    assert [claim["status"] for claim in card["claims"]] == ["supported", "contradicted"]
    assert (merged.status, card["verdict"], card["verdict_reasons"]) == (1, "UNVERIFIED", ["unsupported-claim"])


def test_regrading_needs_neither_the_app_nor_a_browser(merged, tmp_path):
    stored = shutil.copytree(merged.folder, tmp_path / "run")
    ended = Command(tmp_path, "regrade", "run", "--json", env={"PYTHONPROFILEIMPORTTIME": "1"}).finish()
    assert ended.card == merged.card
    assert "playwright" not in ended.err
    assert next(stored.glob("regraded-*/report.html")).read_bytes() == (stored / "report.html").read_bytes()


def test_the_report_passes_its_own_evaluation(merged, tmp_path):
    write(tmp_path, {"report/index.html": (merged.folder / "report.html").read_text(encoding="utf-8")})
    write(tmp_path, {"evaluator.yaml": "viewports: [375]"})
    ended = run(tmp_path, "report", "--no-explore", "--json")
    assert [(finding["rule"], finding["message"]) for finding in ended.card["findings"]] == []


@pytest.mark.parametrize(("flag", "status"), [("--compare", 0), ("--no-compare", 1)])
def test_the_gate_passes_over_what_the_base_had_too(tmp_path, flag, status):
    before = {"index.html": page(THROW), "evaluator.yaml": "viewports: [375]"}
    agent.repository(tmp_path, before, {"index.html": page(f"\n<!-- Moved down -->\n{THROW}")})
    ended = run(tmp_path, ".", "--base", "HEAD", flag, "--no-explore", "--json")
    assert (ended.status, ended.rules, ended.card["verdict_reasons"]) == (status, ["page-exception"], ["no test ran"])


def test_a_base_without_an_app_leaves_every_finding_to_count(tmp_path):
    agent.repository(tmp_path, {"evaluator.yaml": "viewports: [375]"}, {"index.html": page(THROW)})
    ended = run(tmp_path, ".", "--base", "HEAD", "--no-explore", "--json")
    assert (ended.card["comparison"], ended.card["gate"]["reasons"][0]) == (None, "1 major finding")
    assert any("holds no app" in note for note in ended.card["notes"])

import re

import pytest

from evaluator.model.suite_delta import Origin
from evaluator.suite.dashboard import write_dashboard
from evaluator.suite.dashboard.series import follow_agents
from evaluator.suite.dashboard.tables import case_rows, flips, tag_rows
from evaluator.suite.dashboard.trend import lay_out_trend
from evaluator.suite.history import History
from tests.cli.command import write
from tests.suite.runner.records import BRANCH, Team, case, run

MAIN = Origin()


def rates(runs, focus=MAIN):
    return {series.last.agent: [point.rate for point in series.points] for series in follow_agents(runs, focus)}


def test_each_agent_has_a_line_and_a_partial_run_is_no_plunge():
    runs = [run(0, {"a": "P", "b": "F"}), run(1, {"a": "E", "b": "F"}, agent="other"), run(2, {"b": "F"}, ["a"])]
    assert rates(runs) == {"mine": [0.5, 0.5], "other": [0]}


def test_a_branch_shows_only_its_newest_run_and_only_when_it_is_in_focus():
    runs = [run(0, {"a": "P"}), run(1, {"a": "PF"}, origin=BRANCH), run(2, {"a": "F"}, origin=BRANCH)]
    assert rates(runs) == {"mine": [1]}
    assert rates(runs, BRANCH) == {"mine": [1, 0]}


def test_the_news_comes_first():
    pasts = {"always-red": "FFFFF", "before": "PPFFF", "broke": "PPPPF", "fixed": "FFFFP", "fine": "PPPPP"}
    pasts["a-coin"] = "FPFPF"
    pasts["a-dice"] = "PFPFF"
    agents = follow_agents([run(day, {name: past[day] for name, past in pasts.items()}) for day in range(5)], MAIN)
    rows = case_rows(agents)
    assert [row.case.id for row in rows] == ["a-coin", "broke", "fixed", "a-dice", "always-red", "before", "fine"]
    found = [(flip.turn.case.id, flip.turn.run.created.day, flip.is_unsteady) for (flip,) in flips(agents, rows)]
    assert found == [("a-coin", 5, False), ("broke", 5, False), ("before", 3, False), ("a-dice", 4, True)]


def test_a_run_against_another_agent_shows_the_flips_that_its_comment_tells_of(team):
    team.run({"a": "P", "b": "F"}, agent="old")
    team.run({"a": "F", "b": "P"}, against="old")
    agents = follow_agents(History(team.history), MAIN)
    assert [series.moves for series in agents] == [{"a": "broke", "b": "fixed"}, {}]
    ((flip,),) = flips(agents, case_rows(agents))
    assert [entry.run.agent for entry in flip.recent] == ["old", "mine"]


def test_the_weakest_tag_comes_first():
    results = [case("a", "P", tags=["api", "edge"]), case("b", "E", tags=["edge"])]
    assert tag_rows(follow_agents([run(0, results)], MAIN)) == [("edge", [(0.5, 1, 2)]), ("api", [(1, 1, 1)])]


def test_a_long_history_is_thinned_but_keeps_its_worst_run_and_its_last():
    runs = [run(day, {"a": "F" if day in (100, 299) else "P"}) for day in range(300)]
    (line,) = lay_out_trend(follow_agents(runs, MAIN)).lines
    assert len(line.path.split()) <= 52 and line.path.endswith("100.00,100.00")
    assert re.search(r"\b3\d\.\d\d,100\.00", line.band)


def test_a_published_site_holds_the_reports_and_no_other_file(project):
    team = Team(project.folder / "artifacts")
    places = {"a": "cases/a/1/report.html", "b": "cases/b/1/agent.log", "c": "../../agent.sh", "d": "cases/gone.log"}
    for _ in range(2):
        result = team.run([case(name, "F", report=place) for name, place in places.items()])
        write(team.out / f"suite-{result.run_id}", {places["a"]: "The report", places["b"]: "<b>The log</b>"})
        assert project.call("dashboard", "artifacts/history", "--out", "site").status == 0
    site = project.folder / "site"
    files = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    links = set(re.findall(r'<a href="([^"]+)"', (site / "index.html").read_text()))
    assert links == files - {"index.html"} == {f"reports/{result.run_id}/{name}" for name in ("a.html", "b.txt")}


@pytest.mark.parametrize("results", ["artifacts", "artifacts/history", "artifacts/suite-{}/suite-result.json"])
def test_it_is_written_from_any_form_of_the_results(project, results):
    result = Team(project.folder / "artifacts").run({"a": "P", "b": "F"})
    ended = project.call("dashboard", results.format(result.run_id))
    assert "1 of 2 cases passed" in (project.folder / ended.out.strip()).read_text()


def test_it_admits_what_it_does_not_show(team):
    results = [team.run({"a": "P"}, agent=f"agent-{number}") for number in range(8)]
    next(team.history.glob(f"*/{results[-1].run_id}.json")).write_text("")
    write_dashboard(History(team.history), team.out / "page.html", MAIN)
    page = (team.out / "page.html").read_text()
    assert "as run longest ago: agent-0." in page and "1 run could not be read" in page

import pytest

from evaluator.errors import InputError
from evaluator.suite.history import RESULT
from tests.suite.runner.records import BRANCH, case, ids


def test_a_run_is_held_against_the_last_one_on_main_by_its_agent(team):
    team.run({"a": "F", "b": "F", "c": "F", "gone": "P"})
    base = team.run({"a": "P", "b": "F", "c": "F", "gone": "P"})
    team.run({"a": "F", "b": "P", "c": "P"}, origin=BRANCH)
    team.run({"a": "F", "b": "P", "c": "P"}, agent="other")
    result = team.run({"a": "F", "b": "P", "c": "F", "new": "F"}, origin=BRANCH)
    delta = result.delta
    assert delta.run_id == base.run_id
    assert (ids(delta.broke), ids(delta.fixed), delta.added, delta.removed) == (["a"], ["b"], ["new"], ["gone"])
    assert (delta.compared, delta.pass_rate.change, delta.trend) == (3, 0, "same")
    assert result.gate.reasons == ["1 case flipped to red"]


def test_only_the_narrow_gate_lets_known_failures_pass(team):
    first = team.run({"a": "P", "b": "F"})
    assert first.gate.passed and first.delta is None
    assert "no delta" in first.notes[0]
    assert team.run({"a": "P", "b": "F"}).gate.passed
    assert team.run({"a": "P", "b": "F"}, fail_on="any").gate.reasons == ["1 case failed"]


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ("PPPPP", "PPPPF", "noise"),
        ("PPPFF", "PFFFF", "noise"),
        ("PPPPP", "PFFFF", "broke"),
        ("PP", "FF", "broke"),
        ("FFFFF", "PPPPF", "fixed"),
        ("P", "E", "broke"),
    ],
)
def test_an_unsteady_case_must_move_by_more_than_chance(team, before, after, kind):
    team.run({"a": before, "b": "P" * len(before)})
    result = team.run({"a": after, "b": "P" * len(after)})
    assert {name for name in ("broke", "fixed", "noise") if getattr(result.delta, name)} == {kind}
    assert result.gate.passed == (kind != "broke")


def test_many_small_losses_fail_the_gate_together(team):
    team.run({f"c{n}": "PPPPP" for n in range(10)})
    result = team.run({f"c{n}": "PPPPF" for n in range(10)})
    assert (result.delta.broke, result.delta.trend) == ([], "worse")
    assert result.gate.reasons == ["the pass rate fell by more than chance"]


@pytest.mark.parametrize(("is_agent_changed", "kind"), [(False, "noise"), (True, "broke")])
def test_a_case_is_unsteady_once_it_has_twice_turned_without_cause(team, is_agent_changed, kind):
    for day, outcome in enumerate("PFPFPF"):
        result = team.run({"a": outcome}, agent_fingerprint=str(day * is_agent_changed))
    assert ids(getattr(result.delta, kind)) == ["a"]


def test_an_outage_on_main_hides_no_flip(team):
    team.run({"a": "P", "b": "F"})
    assert "every case ended in a harness error" in team.run({"a": "E", "b": "E"}).gate.reasons
    assert ids(team.run({"a": "F", "b": "F"}).delta.broke) == ["a"]


def test_a_partial_run_loses_no_case(team):
    team.run({"a": "P", "b": "P", "c": "F"})
    assert team.run({"c": "P"}, unselected=["a", "b"]).delta.removed == []
    assert team.run({"b": "P"}, suite="cases/b.yaml").delta.removed == []
    assert ids(team.run({"a": "F", "b": "F", "c": "F"}).delta.broke) == ["a", "b", "c"]


def test_a_flip_of_an_edited_case_says_so(team):
    team.run({"a": "P"})
    assert team.run([case("a", "F", fingerprint="2")]).delta.broke[0].edited


def test_another_agent_or_a_file_can_be_the_base(team):
    old = team.run({"a": "P"}, agent="old")
    assert "`old`: name one with `--against`" in team.run({"a": "F"}, origin=BRANCH).notes[0]
    for against in ("old", str(team.out / f"suite-{old.run_id}" / RESULT), str(team.out / f"suite-{old.run_id}")):
        assert ids(team.run({"a": "F"}, against=against).delta.broke) == ["a"]
    with pytest.raises(InputError, match=r"no run on main by the agent `odl`\. It has runs by `mine`, `old`"):
        team.run({"a": "F"}, against="odl")

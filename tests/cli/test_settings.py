"""What a call means, before anything runs: its target, and whose configuration counts."""

import re
from pathlib import Path

import pytest

from evaluator.errors import InputError
from evaluator.model.base import Severity
from evaluator.model.config import Policy, Recipe
from evaluator.model.finding import Finding
from evaluator.model.scorecard import Dimension, Page, Scorecard
from evaluator.pipeline import Request
from evaluator.pipeline.settings import settle_settings
from tests.cli.command import Command, write

MANUAL = Path(__file__).parents[2] / "docs/running.md"


@pytest.fixture
def settle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app").mkdir()

    def settle(*, given=None, here=None, own=None, target="app", **flags):
        files = {"given.yaml": given, "evaluator.yaml": here, "app/evaluator.yaml": own}
        write(tmp_path, {name: text for name, text in files.items() if text})
        return settle_settings(Request(target=target, config=given and Path("given.yaml"), **flags), Path(target))

    return settle


@pytest.mark.parametrize(
    ("sources", "fail_under"),
    [
        ({"fail_under": 0, "given": "fail_under: 2"}, 0),
        ({"given": "fail_under: 2", "here": "fail_under: 3"}, 2),
        ({"given": "start: go", "here": "fail_under: 3"}, 0),
        ({"here": "fail_under: 3", "own": "fail_under: 4"}, 3),
        ({"own": "fail_under: 4"}, 0),
    ],
)
def test_whose_policy_counts(settle, sources, fail_under):
    assert settle(**sources).policy.fail_under == fail_under


@pytest.mark.parametrize(
    ("sources", "recipe"),
    [
        ({"given": "build: given", "own": "start: own"}, {"build": "given"}),
        ({"given": "env: {}", "own": "start: own"}, {}),
        ({"given": "fail_under: 2", "own": "start: own"}, {"start": "own"}),
        ({"here": "start: here", "own": "start: own"}, {"start": "own"}),
        ({"here": "start: here"}, {}),
        ({"here": "start: here", "target": "."}, {"start": "here"}),
    ],
)
def test_whose_recipe_counts(settle, sources, recipe):
    assert settle(**sources).recipe == Recipe(**recipe)


def test_a_flag_replaces_only_its_own_key(settle):
    policy = settle(
        here="fail_under: 3\nroutes: [/a]", fail_on=Severity.MINOR, routes=("b", "/b?to=http://c", "/b")
    ).policy
    assert (policy.fail_under, policy.fail_on, policy.routes) == (3, Severity.MINOR, ["/b", "/b?to=http://c"])


def test_an_apps_own_routes_only_add_to_the_crawl(settle):
    settings = settle(own="routes: [plans]")
    assert (settings.policy, settings.extra_routes, settings.notes) == (Policy(offline=True), ["/plans"], [])


def test_keys_without_effect_are_noted(settle):
    about_own, about_here = settle(here="start: go", own="allowed_hosts: [example.com]").notes
    assert "`allowed_hosts`" in about_own
    assert "`start`" in about_here


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("processes: [{name: a, folder: /srv}]", "processes[0].folder: expected a folder inside the app"),
        ("processes: [{name: a, folder: api/../..}]", "processes[0].folder: expected a folder inside the app"),
        ("allowed_hosts: ['*']", "every host"),
        ("allowed_hosts: ['https://example.com/a.js']", "found a URL"),
        *(
            (f"allowed_hosts: ['{host}']", "expected a host")
            for host in ("a.test/b", "a.*.test", "a b", "a.test:70000")
        ),
        ("protected: ['[z-a]']", "protected[0]: expected a pattern as in `.gitignore`"),
        ("budget: {steps: 0}", "budget.steps: "),
        ("port: true", "port: expected a whole number, found `true`"),
        ("fail_under: false", "fail_under: expected a whole number, found `false`"),
        ("thresholds: {cls: true}", "thresholds.cls: expected a number, found `true`"),
        ("limits: {page_seconds: .inf}", "limits.page_seconds: expected a"),
        ("limits: {page_seconds: 0}", "greater than 0"),
        ("version: true", "version: expected 1"),
        *(
            (f"viewports: [{word}]", "viewports[0]: expected a width such as")
            for word in ("wide", "true", "1.5", "[1]")
        ),
    ],
)
def test_values_that_cannot_be_meant_are_refused(settle, content, message):
    with pytest.raises(InputError, match=rf"^given\.yaml:1: .*{re.escape(message)}"):
        settle(given=content)


def test_their_innocent_twins_are_taken(settle):
    hosts = ["*.example.com", "example.com:8443", "bücher.example", "[2001:db8::1]:80"]
    settings = settle(given=f"allowed_hosts: {hosts}\nviewports: ['375']\nprocesses: [{{name: a, folder: ./a..b}}]")
    assert (settings.policy.allowed_hosts, settings.policy.viewports[0].width) == (hosts, 375)
    assert settings.recipe.processes[0].folder == "./a..b"


@pytest.mark.parametrize(
    ("target", "located"),
    [
        ("app", Path("app")),
        ("~no-such-user", Path("~no-such-user")),
        ("localhost:3000/a", "http://localhost:3000/a"),
        ("HTTP://example.com:80/#/a", "http://example.com/#/a"),
        ("https://example.com:80", "https://example.com:80"),
    ],
)
def test_a_target_is_a_folder_or_a_url(target, located):
    assert Request(target=target).locate() == located


@pytest.mark.parametrize("target", ["", "ftp://a.test", "http://", "http://a.test:port", "http://:secret@a.test"])
def test_a_target_that_is_neither_is_refused(target):
    with pytest.raises(InputError) as caught:
        Request(target=target).locate()
    assert "secret" not in str(caught.value)


def test_the_manual_has_every_flag_and_field(tmp_path):
    manual = MANUAL.read_text(encoding="utf-8")
    helps = "".join(Command(tmp_path, name, "--help").finish().out for name in ("run", "grade", "regrade"))
    flags = set(re.findall(r"--[a-z][a-z-]+", helps)) - {"--help"}
    fields = {name for model in (Scorecard, Finding, Dimension, Page) for name in model.model_fields}
    assert "--route" in flags
    assert {name for name in flags | fields if not re.search(rf"`{name}[ `]", manual)} == set()

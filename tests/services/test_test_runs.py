"""A project whose tests need PostgreSQL."""

import pytest

from evaluator.pipeline import Request, grade
from tests.change.repos import make_repo

pytestmark = pytest.mark.build

STORE = """
const pool = new (require("pg").Pool)({{ connectionString: process.env.DATABASE_URL, allowExitOnIdle: true }});
exports.add = (body) => pool.query("INSERT INTO notes VALUES ($1)", [body]);
exports.count = async () => (await pool.query("SELECT count(*)::int AS n FROM notes")).rows[0].{};
"""
TEST = """
const { add, count } = require("../store.js");
require("node:test")("a note is counted", async () => {
  await add("one");
  require("node:assert").equal(await count(), 1);
});
"""
BASE = {
    "package.json": '{"dependencies": {"pg": "8"}, "scripts": {"test": "node --test"}}',
    "schema.sql": "CREATE TABLE notes (body text);",
    "store.js": STORE.format("count"),
}


def graded(tmp_path, base):
    repo = make_repo(tmp_path / "repo", base, {"store.js": STORE.format("n"), "test/store.test.js": TEST})
    return grade(Request(target=str(repo), base="HEAD", out=tmp_path / "out")).scorecard


def test_each_run_of_the_tests_gets_empty_tables(tmp_path, postgres):
    scorecard = graded(tmp_path, BASE | {"evaluator.yaml": "limits: {reruns: 1}"})
    [case] = scorecard.tests.cases
    assert (case.before, case.after, case.reruns) == ("failed", "passed", ["passed"])
    assert any(note.startswith("The tests ran with PostgreSQL") for note in scorecard.notes)


def test_without_postgres_they_are_not_measured(tmp_path, no_postgres):
    scorecard = graded(tmp_path, BASE | {"evaluator.yaml": "limits: {reruns: 0}\nservices: {postgres: true}"})
    assert (scorecard.verdict, scorecard.tests.visible, scorecard.tests.failures) == ("UNVERIFIED", None, [])
    assert "PostgreSQL" in [gap.what for gap in scorecard.not_measured]

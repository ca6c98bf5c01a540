"""`evaluator schema`. The samples of the manual are held against the schemas too."""

import json

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from evaluator.api.schemas import SCHEMAS
from evaluator.suite.cases import load_cases
from tests.cli.within import evaluator
from tests.manual import ROOT
from tests.report import samples


def validator(name):
    return Draft202012Validator(json.loads(evaluator("schema", name).out))


@pytest.mark.slow
def test_each_is_a_valid_schema_and_is_written_as_it_is_printed(tmp_path):
    assert evaluator("schema", "--out", tmp_path / "new").status == 0
    for name in SCHEMAS:
        schema = json.loads((tmp_path / f"new/{name}.schema.json").read_text(encoding="utf-8"))
        Draft202012Validator.check_schema(schema)
        assert schema == validator(name).schema


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ("{viewports: [375, {width: 1280, height: 720}], env: {PORT: 3000}, build: false, fail_on: minor}", True),
        *((text, False) for text in ("instal: a", "fail_under: 101", "viewports: [10]", "fail_on: severe")),
        *((text, False) for text in ("ignore: [{rule: a}]", "thresholds: {cls: -1}", "version: 2")),
    ],
)
def test_the_schema_of_the_configuration(text, is_valid):
    assert validator("config").is_valid(YAML(typ="safe").load(text)) == is_valid


@pytest.mark.slow
def test_the_starter_cases_fit_and_a_misspelt_key_does_not():
    check = validator("case")
    for case in load_cases(ROOT / "cases"):
        check.validate(data := YAML(typ="safe").load(case.file))
        assert not check.is_valid(data | {"expcted": {}})


def test_a_scorecard_fits_and_may_have_further_fields(tmp_path):
    check, card = validator("scorecard"), samples.saying("text", tmp_path).model_dump(mode="json")
    check.validate(card | {"of_a_later_release": 1})
    assert not check.is_valid(card | {"verdict": "FINE"})

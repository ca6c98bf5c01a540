"""The published JSON Schemas, by name."""

from collections.abc import Callable
from typing import Any

from evaluator.journeys.schema import journey_schema
from evaluator.model.case import CaseFile
from evaluator.model.config import Config
from evaluator.model.ranking import Ranking
from evaluator.model.schema import schema_text, stored_schema, written_schema
from evaluator.model.scorecard import Scorecard
from evaluator.model.suite import SuiteResult


def _with_policy(model: Any) -> str:
    schema = written_schema(model)
    size = schema["$defs"]["Viewport"]
    schema["$defs"]["Viewport"] = {"description": size.pop("description"), "anyOf": [size["properties"]["width"], size]}
    return schema_text(schema)


SCHEMAS: dict[str, Callable[[], str]] = {
    "config": lambda: _with_policy(Config),
    "journey": journey_schema,
    "case": lambda: _with_policy(CaseFile),
    "scorecard": lambda: schema_text(stored_schema(Scorecard)),
    "comparison": lambda: schema_text(stored_schema(Ranking)),
    "suite-result": lambda: schema_text(stored_schema(SuiteResult)),
}

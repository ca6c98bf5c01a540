"""The JSON Schema with which editors complete and check journeys."""

from evaluator.model.journey import ACTIONS, Journey
from evaluator.model.schema import schema_text, written_schema


def journey_schema() -> str:
    schema = written_schema(Journey)
    schema["$defs"]["JourneyStep"]["oneOf"] = [{"required": [action]} for action in ACTIONS]
    return schema_text(schema)

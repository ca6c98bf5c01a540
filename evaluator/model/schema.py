"""Makes the JSON Schema of a model."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}


class _ForReaders(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class _ForEditors(_ForReaders):
    """Leaves out what only says that a key may be left out, which would crowd an editor's suggestions."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") in (None, [], {}, ""):
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        """A value such as that of `PORT: 3000` is read as the text that was written."""
        mapping = super().dict_schema(schema)
        if mapping.get("additionalProperties") == {"type": "string"}:
            mapping["additionalProperties"] = {"type": ["string", "number", "boolean"]}
        return mapping


def written_schema(model: Any) -> JsonSchemaValue:
    """Of a file that people write."""
    return TypeAdapter(model).json_schema(schema_generator=_ForEditors)


def stored_schema(model: Any) -> JsonSchemaValue:
    """Of a file that we write. A field with a default is optional, since an earlier release may not have had it."""
    return TypeAdapter(model).json_schema(schema_generator=_ForReaders, mode="serialization")


def schema_text(schema: JsonSchemaValue) -> str:
    text = json.dumps({"$schema": GenerateJsonSchema.schema_dialect, **schema}, indent=2, ensure_ascii=False)
    for own, standard in _BOUNDS.items():  # Behind a validator of ours, pydantic writes bounds under its own names.
        text = text.replace(f'"{own}":', f'"{standard}":')
    return text + "\n"

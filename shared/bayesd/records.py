"""The base of everything that is sent or stored as JSON."""

from typing import Any

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler
from pydantic_core import CoreSchema


def _fail_fast(schema: Any, own: type) -> None:
    """Has each list stop at its first wrong item: a complaint about each of millions would take gigabytes."""
    if isinstance(schema, dict) and schema.get("cls", own) is own:
        if schema.get("type") in ("list", "tuple"):
            schema["fail_fast"] = True
        for name, inner in schema.items():
            if name != "default":
                _fail_fast(inner, own)
    elif isinstance(schema, list):
        for inner in schema:
            _fail_fast(inner, own)


class Record(BaseModel):
    """Immutable, and strict about names so that a misspelt option is refused and not ignored."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /
    ) -> CoreSchema:
        _fail_fast(schema := handler(source), cls)
        return schema

"""Writes bayesd_client/options.py, the types of the client's keywords, from openapi.yaml."""

import keyword
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

import yaml

Schema = dict[str, Any]

HERE = Path(__file__).parent
TARGET = HERE / "bayesd_client" / "options.py"

_NEW_ROWS = "rows dataset version"
OPTIONS = {
    "ReadOptions": ("ReadOptions", ""),
    "ModelOptions": ("ModelSpec", "formula"),
    "SamplerOptions": ("Sampler", ""),
    "Summarizing": ("/v1/fits/{fit_id}/summary", ""),
    "HypothesisOptions": ("HypothesesRequest", "hypotheses"),
    "RowOptions": ("R2Request", _NEW_ROWS),
    "PredictionOptions": ("PredictionRequest", _NEW_ROWS),
    "MembershipOptions": ("MembershipsRequest", _NEW_ROWS),
    "ResidualOptions": ("ResidualsRequest", _NEW_ROWS),
    "EffectOptions": ("ConditionalEffectsRequest", "effects"),
    "SmoothOptions": ("SmoothsRequest", "smooths"),
    "MeanOptions": ("MarginalMeansRequest", "variables"),
    "AverageOptions": ("AveragesRequest", _NEW_ROWS),
    "VarianceOptions": ("VariancesRequest", ""),
    "AcrossPriorsOptions": ("AcrossPriorsRequest", "parameter"),
    "TableOptions": ("TableRequest", "fits"),
    "IndexOptions": ("IndicesRequest", "parameters"),
    "SimulationOptions": ("SimulationRequest", _NEW_ROWS),
    "PowerOptions": ("PowerRequest", "dataset version model fit hypotheses"),
    "Folding": ("Folding", ""),
    "ComparisonOptions": ("ComparisonRequest", "fits"),
    "ReportOptions": ("FullReportRequest", "format"),
}
"""By type: the schema, or the route whose query it is; and the fields that a method takes in another way."""

# What the client turns into the schema's type.
_RECORDS = {"PriorSpec": "Prior"}
_FIELDS = {"data2": "Mapping[str, Any]", "missing": "Sequence[str | float]"}
_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}

_HEAD = '''"""The keywords of the client's methods. `make openapi` writes this file: do not edit it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

Level = str | bool | int | float
Prior = str | Mapping[str, str | float]
"""The arguments of brms's `prior()`: as text, such as `normal(0, 5), class = sd`, or by name."""'''


def options_module() -> str:
    description = yaml.load((HERE.parents[1] / "openapi.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)
    schemas, paths = description["components"]["schemas"], description["paths"]
    checks = [path.rpartition("/")[2] for path in paths if "/checks/" in path]
    plots = [each["properties"]["plot"] for each in schemas.values() if "plot" in each.get("properties", ())]
    kinds = [kind for each in plots for kind in each.get("enum") or [each["const"]]]
    parts = [_HEAD, f"CheckKind = {_literal(checks)}", f"PlotKind = {_literal(kinds)}"]
    for name, (source, taken) in OPTIONS.items():
        if source in schemas:
            fields = schemas[source]["properties"]
        else:
            query = (each for each in paths[source]["get"]["parameters"] if each["in"] == "query")
            fields = {each["name"]: each["schema"] for each in query}
        lines = (_field(field, each, schemas) for field, each in fields.items() if field not in taken.split())
        parts += [f"class {name}(TypedDict, total=False):", *lines]
    parts.append("class FitOptions(ModelOptions, SamplerOptions, total=False):\n    pass")
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(TARGET)]
    return subprocess.check_output(command, input="\n".join(parts), encoding="utf-8")


def _field(name: str, schema: Schema, schemas: Schema) -> str:
    line = f"    {name}{'_' * keyword.iskeyword(name)}: {_FIELDS.get(name) or _type(schema, schemas)}"
    if not (words := schema.get("description", "").replace("\\", "\\\\")):
        return line
    lines = textwrap.wrap(f'"""{" ".join(words.split())}"""', 104, break_on_hyphens=False)
    return "\n    ".join([line, *lines])


def _type(schema: Schema, schemas: Schema) -> str:
    match schema:
        case {"$ref": reference}:
            name = reference.rpartition("/")[2]
            return _RECORDS.get(name) or _type(schemas[name], schemas)
        case {"anyOf": choices} | {"oneOf": choices}:
            return " | ".join(dict.fromkeys(_type(each, schemas) for each in choices))
        case {"enum": values}:
            return _literal(values)
        case {"const": value}:
            return _literal([value])
        case {"prefixItems": items}:
            return f"tuple[{', '.join(_type(each, schemas) for each in items)}]"
        case {"items": item}:
            return f"Sequence[{_type(item, schemas)}]"
        case {"additionalProperties": dict(value)}:
            return f"Mapping[str, {_type(value, schemas)}]"
        case {"type": "object"}:
            return "Mapping[str, Any]"
    return _SCALARS.get(schema.get("type", ""), "Any")


def _literal(values: list[Any]) -> str:
    return f"Literal[{', '.join(map(repr, dict.fromkeys(values)))}]"


if __name__ == "__main__":
    TARGET.write_text(options_module(), encoding="utf-8")

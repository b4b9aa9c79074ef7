"""From a method's keywords to the fields of its request."""

import re
from collections.abc import Mapping
from typing import Any

from bayesd_client import datasets
from bayesd_client.connection import Connection, Json
from bayesd_client.options import SamplerOptions
from bayesd_client.priors import read_prior

_DOT = re.compile(r"""`[^`]*`|"[^"]*"|'[^']*'|(?<![\w.])(\.)(?![\w.])""")
_LISTS = (
    "statistics",
    "coefficients",
    "fits",
    "formulas",
    "priors",
    "hypotheses",
    "effects",
    "variables",
    "by",
    "parameters",
    "integrate",
    "averages",
    "marginal_means",
)


def as_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    """Python's spellings as the service's: `class_` is `class`, and one item needs no list around it."""
    fields = {name.removesuffix("_"): value for name, value in options.items()}
    for name in fields.keys() & _LISTS:
        match fields[name]:
            case str() | Mapping() as one:
                fields[name] = [one]
            case ([*several],):  # a list, where the method takes its items
                fields[name] = several
    if isinstance(columns := fields.get("compare"), str | list | tuple):  # each by its usual change
        fields["compare"] = dict.fromkeys([columns] if isinstance(columns, str) else columns)
    return fields


def model_fields(connection: Connection, options: Mapping[str, Any]) -> Json:
    """Priors may be text, and any matrices are uploaded. The sampler's options are left out."""
    model = as_fields({name: value for name, value in options.items() if name not in sampler_fields(options)})
    if isinstance(priors := model.get("priors"), list | tuple):
        model["priors"] = [read_prior(each) if isinstance(each, str) else each for each in priors]
    if isinstance(matrices := model.get("data2"), Mapping):
        model["data2"] = {name: datasets.matrix(connection, each) for name, each in matrices.items()}
    return model


def sampler_fields(options: Mapping[str, Any]) -> Json:
    return {name: value for name, value in options.items() if name in SamplerOptions.__annotations__}


def updated_formula(old: str, new: str) -> str:
    """As in R, a `.` or an empty left side stands for that side of the old formula."""
    (old_left, _, old_right), (left, tilde, right) = old.partition("~"), new.partition("~")

    def filled(side: str, text: str) -> str:
        return _DOT.sub(lambda found: text if found[1] else found[0], side).strip()

    if not tilde:
        return new
    # What is added after the old terms needs no parentheses around them.
    terms = (
        old_right.strip()
        if re.fullmatch(r"\s*\.\s*([+-].*)?", right, re.DOTALL)
        else f"({old_right.strip()})"
    )
    return f"{filled(left.strip() or '.', old_left.strip())} ~ {filled(right, terms)}"

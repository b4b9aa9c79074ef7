"""A model on rows whose responses are yet to be simulated."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from bayesd.data.table import Column, Factor, Numeric, Table, as_factor, table_from
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError
from bayesd.expr.parser import parse
from bayesd.expr.tree import Node, backticked, names_in
from bayesd.model.formulas import ResponseFormulas, read_derived, read_formulas, read_left_sides
from bayesd.model.response.encoding import family_of
from bayesd.model.response.formula import evaluate_left_side
from bayesd.model.spec import ModelSpec, ResponseSpec

_STAND_INS = ((0.25, 0.5, 0.75), (1.0, 2.0, 3.0))  # one of them suits each family


def names_behind(spec: ModelSpec, nodes: Iterable[Node]) -> set[str]:
    """The columns that expressions read, with those that any derived ones among them are made from."""
    derived, found, waiting = read_derived(spec), set[str](), list(nodes)
    while waiting:
        names = {each.name for each in names_in(waiting.pop())} - found
        waiting += [derived[name] for name in names & derived.keys()]
        found |= names
    return found


def names_used(spec: ModelSpec) -> set[str]:
    return names_behind(spec, map(parse, spec.all_formulas))


def on_simulated(spec: ModelSpec, true_model: ModelSpec, gone: Collection[str]) -> ModelSpec:
    """The model, reading each response that the true model simulates from a column of its name: `log(rt)`.

    The filter has chosen the design's rows already. The design need not have the columns that are `gone`.
    """
    simulated = {left.name for left in read_left_sides(true_model)}

    def formula_of(response: ResponseSpec) -> dict[str, str]:
        text = response.formula
        for left in reversed(read_left_sides(ModelSpec(formula=text))):
            if (name := left.name) in simulated:
                text = text[: left.y.place.start] + backticked(name) + text[left.y.place.end :]
        return {"formula": text}

    derived = {
        name: text
        for name, text in spec.derived.items()
        if name not in simulated or true_model.derived.get(name) != text
    }
    responses = tuple(each.model_copy(update=formula_of(each)) for each in spec.responses)
    plain = spec.model_copy(
        update={**formula_of(spec), "responses": responses, "derived": derived, "filter": None}
    )
    used = names_used(plain)
    idle = set() if "." in used else {*gone, *spec.derived} - used
    pruned = {
        field: {name: value for name, value in entries.items() if name not in idle}
        for field in ("derived", "factors", "contrasts")
        if isinstance(entries := getattr(plain, field), dict)
    }
    return plain.model_copy(update=pruned)


def stand_ins(spec: ModelSpec, table: Table, given: Collection[str]) -> dict[str, Column]:
    """For each response, a few values that its family can have and that show all of its categories."""
    return {
        each.left.name: _stand_in(spec, each, table, given)
        for each in read_formulas(spec, list(table.columns)).responses
    }


def within_bounds(spec: ModelSpec, rows: ModelRows) -> dict[str, Column]:
    """The stand-ins of the responses that `trials()` or `trunc()` confine, moved inside."""
    moved: dict[str, Column] = {}
    for left in read_left_sides(spec):
        side = evaluate_left_side(left, rows, with_y=True)
        if isinstance(side.y, Numeric):
            ends = {
                (addition, name): column.values
                for addition, each in side.additions.items()
                for name, column in each.arguments.items()
                if isinstance(column, Numeric)
            }
            upper = np.minimum(ends.get(("trials", "x"), np.inf), ends.get(("trunc", "ub"), np.inf))
            moved[side.name] = Numeric(np.clip(side.y.values, ends.get(("trunc", "lb"), -np.inf), upper))
    return moved


def _stand_in(spec: ModelSpec, response: ResponseFormulas, table: Table, given: Collection[str]) -> Column:
    family, name = family_of(response.spec).family, response.left.name
    real = table.columns.get(name)
    cycle: Column
    if family.outcome == "number":
        values = next(each for each in map(np.array, _STAND_INS) if family.support.holds(each).all())
        cycle = Numeric(values)
    elif spec.factors.get(name):
        cycle = table_from({name: spec.factors[name]}).columns[name]
    elif family.outcome == "binary" and not (isinstance(real, Factor) and len(real.levels) == 2):
        cycle = Numeric(np.arange(2.0))
    elif family.outcome == "ordinal" and not isinstance(real, Factor) and (count := _thresholds(name, given)):
        cycle = Numeric(np.arange(count + 1, 0, -1.0))
    elif real is not None and not real.missing.all():
        cycle = real.take(np.unique(as_factor(real, name=name).codes, return_index=True)[1][::-1])
        cycle = cycle.take(~cycle.missing)
    else:
        raise InputError(
            "unknown_categories",
            f"Nothing says which categories '{name}' has.",
            hint="List them in the model's `factors`.",
        )
    return cycle


def _thresholds(response: str, given: Collection[str]) -> int:
    resp = "".join(filter(str.isalnum, response))
    return sum(bool(re.fullmatch(rf"(b_)?({resp}_)?Intercept\[\d+\]", name)) for name in given)

"""Which rows a model is fitted to, and how new rows are brought to the types of those."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayesd.arrays import Bools, Ints
from bayesd.data.labels import label_of
from bayesd.data.table import (
    Column,
    Factor,
    LazyColumns,
    Logical,
    Numeric,
    Table,
    as_factor,
    as_times,
    spelled_numbers,
)
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError, listed, quoted, suggest
from bayesd.expr.scope import Scope
from bayesd.expr.tree import Name, Node, deparse
from bayesd.expr.values import labels_as_numbers, spread
from bayesd.model.formulas import Formulas, read_derived, read_left_sides
from bayesd.model.plan import Input, Plan, RowAccount
from bayesd.model.response.formula import LeftFormula
from bayesd.model.response.missing import subset_of
from bayesd.model.spec import MAX_IMPUTATIONS, ModelSpec, Units


def select_rows(
    spec: ModelSpec,
    formulas: Formulas,
    table: Table,
    imputation: str | None = None,
    *,
    planning: bool = False,
) -> tuple[ModelRows, RowAccount]:
    """Applies the filter, lets transforms learn from the rows that pass, and drops the incomplete ones.

    Of several imputations, it takes the one that is named, or the first.
    """
    known = [*table.columns, *formulas.derived]
    for name in spec.factors:
        if name not in known:
            raise InputError(
                "unknown_column",
                f"`factors` names '{name}', which is not a column.",
                hint=suggest(name, known),
            )
    total, row_numbers = table.rows, np.arange(1, table.rows + 1)
    if total == 0:
        raise InputError("no_rows", "The data has no rows.")
    if labels := imputation_labels(spec, table):
        column = as_factor(table.column(spec.imputations or ""))
        own = np.flatnonzero(column.with_levels([imputation or labels[0]]).codes == 0)
        table, total, row_numbers = table.take(own), len(own), row_numbers[own]
    filtered, missing = 0, Counter[str]()
    if formulas.filter is not None:
        scope = Scope(table, row_numbers, derived=formulas.derived, factors={}, planning=planning)
        passing, filtered, missing = apply_filter(formulas.filter, scope)
        if planning:
            _check_order_is_not_needed(formulas.filter, spec, formulas, scope, passing)
        table, row_numbers = table.take(passing), row_numbers[passing]
    units = spec.units or Units()
    rows = ModelRows(
        Scope(
            table,
            row_numbers,
            derived=formulas.derived,
            factors=spec.factors,
            units=units.transforms,
            level_orders=units.levels,
            planning=planning,
        )
    )
    for name, definition in formulas.derived.items():
        rows.scope.column(Name(name, definition.place))  # a mistake in one is reported even if it is not used
    missing.update(_keep_complete(formulas, rows))
    if rows.size == 0:
        raise InputError("no_rows", f"No row has all the values that the model needs.{_lacking(missing)}")
    account = RowAccount(
        total=total,
        filtered=filtered,
        dropped=total - filtered - rows.size,
        used=rows.size,
        missing=missing,
    )
    return rows, account


def imputation_labels(spec: ModelSpec, table: Table) -> tuple[str, ...]:
    """mice, Stata and SPSS number the data before imputation 0."""
    if (name := spec.imputations) is None:
        return ()
    column = as_factor(table.column(name), name=name).drop_unused()
    if column.missing.any():
        raise InputError("missing_value", f"Row {column.missing.argmax() + 1:,} has no value for '{name}'.")
    labels = tuple(label for label in column.levels if label != "0")
    if len(labels) < 2:
        detail = (
            f"`imputations` needs several imputed data sets, and '{name}' has only {quoted(column.levels)}."
        )
        raise InputError(
            "bad_imputations", detail, hint="Stack them in one table, with a column that numbers them."
        )
    if len(labels) > MAX_IMPUTATIONS:
        detail = f"'{name}' numbers {len(labels):,} imputations, and the limit is {MAX_IMPUTATIONS}."
        raise LimitError("too_many_imputations", detail)
    return labels


def _keep_complete(formulas: Formulas, rows: ModelRows) -> dict[str, int]:
    """Counts by column what the other rows lack. A response needs nothing outside its subset."""
    lacking: dict[str, Bools] = {}
    for each in formulas.responses:
        inside = subset_of(each.left.subset, rows) if each.left.subset else np.True_
        for name, where in rows.lacking(each.required).items():
            lacking[name] = lacking.get(name, False) | (where & inside)
    if counts := {name: int(where.sum()) for name, where in lacking.items() if where.any()}:
        rows.kept = np.flatnonzero(~np.any(list(lacking.values()), axis=0))
    return counts


def with_subsets(
    rows: ModelRows, lefts: Sequence[LeftFormula], resps: Sequence[str], columns: Collection[str]
) -> ModelRows:
    """A subset applies if the rows, which have these `columns`, give what it needs."""
    rows.subsets = {
        resp: subset_of(left.subset, rows)
        for left, resp in zip(lefts, resps, strict=True)
        if left.subset and all(name in columns for name in rows.scope.inputs(left.subset))
    }
    return rows


def describe_inputs(formulas: Formulas, rows: ModelRows) -> tuple[Input, ...]:
    """Call this last: it is in learning the designs that numbers turn out to be used as labels."""
    return tuple(
        describe_input(name, rows.data_column(node), as_labels=name in rows.scope.used_as_labels)
        for name, node in formulas.inputs(rows.scope).items()
    )


def describe_input(name: str, column: Column, *, as_labels: bool) -> Input:
    if isinstance(column, Factor):
        return Input(name=name, kind="factor", levels=column.drop_unused().levels, ordered=column.ordered)
    if isinstance(column, Logical):
        return Input(name=name, kind="logical")
    if column.has_own_labels and as_labels:
        levels = as_factor(column, name=name).drop_unused().levels
        spellings = column.spelled.levels if column.spelled else ()
        return Input(name=name, kind="numeric", levels=levels, time=column.time, spellings=spellings)
    labels = column.values[np.isfinite(column.values)] if as_labels else np.empty(0)
    return Input(name=name, kind="numeric", values=tuple(np.unique(labels).tolist()), time=column.time)


def new_rows(plan: Plan, table: Table) -> ModelRows:
    """Any rows, seen through what the plan learned. A column is needed only once it is asked for."""
    inputs = {each.name: each for each in plan.inputs}

    def conformed(name: str) -> Column:
        if name not in table.columns:
            strangers = [other for other in table.columns if other not in inputs]
            hints = [f"It does not use their {quoted(strangers)}."] if strangers else []
            if any(name in factor.inputs for term in plan.groups for factor in term.factors):
                hints.append(
                    "For an average group, set `groups` to false, or to the other groups. "
                    "For a new one, set `new_levels`."
                )
            raise InputError(
                "missing_column",
                f"The rows have no '{name}', which the model needs.",
                hint=" ".join(hints) or None,
            )
        return _conform(table.column(name), inputs[name])

    scope = Scope(
        Table(LazyColumns(inputs, conformed), table.rows),
        np.arange(1, table.rows + 1),
        derived=read_derived(plan.spec),
        factors=plan.spec.factors,
        learned=plan.learned,
    )
    resps = [each.resp for each in plan.responses]
    return with_subsets(ModelRows(scope), read_left_sides(plan.spec), resps, table.columns)


def apply_filter(condition: Node, scope: Scope) -> tuple[Ints, int, Counter[str]]:
    """The rows that pass, how many fail, and by column how many do neither for want of a value.

    As in R's `subset()`, a row for which the condition is missing does not pass.
    """
    truth = spread(scope.column(condition), scope.table.rows)
    if not isinstance(truth, Logical):
        raise InputError(
            "bad_filter",
            "The filter must be true or false for each row.",
            hint="Compare a column with a value, as in correct == 1.",
            place=condition.place,
        )
    reasons = ModelRows(scope).reasons(condition)
    missing = Counter({name: int(rows.sum()) for name, rows in reasons.items()})
    if undefined := int(np.sum(truth.missing & ~np.any(list(reasons.values()), axis=0))):
        missing[deparse(condition)] = undefined
    if len(passing := np.flatnonzero(truth.values == 1)) == 0:
        raise InputError("no_rows", f"No row passes the filter.{_lacking(missing)}", place=condition.place)
    return passing, int(np.sum(truth.values == 0)), missing


def _check_order_is_not_needed(
    condition: Node, spec: ModelSpec, formulas: Formulas, scope: Scope, passing: Ints
) -> None:
    """The filter comes before `factors`, since it may be there to remove the levels that those leave out."""
    orders = {
        node.name: list(dict.fromkeys([*map(label_of, spec.factors[node.name]), *column.levels]))
        for node, _ in scope.sources(condition)
        if isinstance(node, Name) and spec.factors.get(node.name)
        if isinstance(column := scope.column(node), Factor)
    }
    reordered = Scope(scope.table, scope.row_numbers, derived=formulas.derived, factors=orders)
    with suppress(InputError):
        if not orders or np.array_equal(apply_filter(condition, reordered)[0], passing):
            return
    raise InputError(
        "bad_filter",
        f"The filter depends on the order of the levels of {quoted(orders)}, which `factors` sets later.",
        hint="Name the levels to keep with %in%, or declare the column `ordered` in the data set.",
        place=condition.place,
    )


def _lacking(missing: Counter[str]) -> str:
    counts = [f"{name} in {count:,} rows" for name, count in missing.items()]
    return f" Missing: {listed(counts)}." if counts else ""


def _conform(column: Column, fitted: Input) -> Column:
    """JSON cannot say that 1 is a level, or that "1" is a number. The data of the fit does."""
    if fitted.kind == "factor":
        return replace(as_factor(column, name=fitted.name), ordered=fitted.ordered)
    if fitted.time:
        return as_times(column, fitted.time, name=fitted.name)
    values = labels_as_numbers(_truth_as_digits(column)) if isinstance(column, Factor) else column.values
    if fitted.spellings and values is not None:
        labels = (column.spelled if isinstance(column, Numeric) else None) or as_factor(column)
        return spelled_numbers(labels.with_levels([*fitted.spellings, *labels.drop_unused().levels]))
    if fitted.kind == "numeric" and values is not None:
        return Numeric(values)
    if values is not None and (np.isin(values, (0, 1)) | np.isnan(values)).all():
        return Logical(values)
    wanted = "a number" if fitted.kind == "numeric" else "true or false"
    raise InputError(
        "wrong_type", f"'{fitted.name}' must be {wanted} in every row, as in the data of the fit."
    )


def _truth_as_digits(factor: Factor) -> Factor:
    digits = tuple({"FALSE": "0", "TRUE": "1"}.get(level.upper(), level) for level in factor.levels)
    return replace(factor, levels=digits).with_levels(digits)

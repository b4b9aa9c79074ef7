"""The rows that an average is over: their weights, and the cells that `by` sorts them into."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.data.labels import label_of
from bayesd.data.table import Column, Factor, LazyColumns, Logical, Table, as_factor
from bayesd.errors import InputError
from bayesd.expr.parser import parse
from bayesd.expr.tree import backticked
from bayesd.expr.values import spread
from bayesd.model.formulas import read_left_sides
from bayesd.model.plan import Plan
from bayesd.model.response.response import Response
from bayesd.model.selection import new_rows
from bayesd.posterior.predictions.covariates import Covariates, Value
from bayesd.posterior.predictions.derived_columns import column_of
from bayesd.sampling.compression import distinct_rows


@dataclass(frozen=True, eq=False)
class Population:
    cells: list[dict[str, Value | None]]  # sorted, with the first column varying slowest
    cell: Ints  # (rows,)
    weights: Floats  # (rows,): each cell's sum to 1, unless all are 0

    @property
    def counts(self) -> Ints:
        """How many rows have weight in each cell."""
        return np.bincount(self.cell[self.weights > 0], minlength=len(self.cells))


def population_of(plan: Plan, table: Table, by: Sequence[str], weights: Floats) -> Population:
    expect_numbers(4 * table.rows * (len(by) + 1))
    columns = {name: column_of(plan, table, name) for name in by}
    factors = {name: as_factor(column, name=name) for name, column in columns.items()}
    for name in factors.keys() & plan.spec.factors.keys():
        factors[name] = factors[name].with_levels(
            [*map(label_of, plan.spec.factors[name]), *factors[name].levels]
        )
    codes = [np.where(each.missing, len(each.levels), each.codes) for each in factors.values()]
    firsts, cell = distinct_rows(codes, table.rows)
    values = {name: _values(columns[name].take(firsts), each.take(firsts)) for name, each in factors.items()}
    weights = weights / (weights.max() or 1)
    totals = np.bincount(cell, weights)
    return Population(
        [{name: each[at] for name, each in values.items()} for at in range(len(firsts))],
        cell,
        weights / np.where(totals > 0, totals, 1)[cell],
    )


def weights_of(plan: Plan, table: Table, name: str) -> Floats:
    column = column_of(plan, table, name)
    if isinstance(column, Factor):
        raise InputError("wrong_type", f"'{name}' holds labels, and weights must be numbers.")
    if (bad := ~(np.isfinite(column.values) & (column.values >= 0))).any():
        row = int(bad.argmax())
        found = "missing" if column.missing[row] else f"{column.values[row]:g}"
        detail = (
            f"Weights must be numbers from 0, and '{name}' is {found} in row {row + 1:,} of those averaged."
        )
        raise InputError("bad_weights", detail)
    if not column.values.any():
        raise InputError("bad_weights", f"'{name}' is 0 in every row.")
    return column.values


def fitted_weights(plan: Plan, table: Table, response: Response, *, weighted: bool) -> Floats:
    """Of the rows of the fit: 0 outside the response's `subset()`, and else 1, or what `weights()` says."""
    rows, left = new_rows(plan, table), read_left_sides(plan.spec)[plan.responses.index(response)]
    weights, own = np.zeros(table.rows), rows.positions([response.resp])
    given = left.additions.get("weights") if weighted else None
    weights[own] = rows.at(own).numbers(given[1]["x"]) if given else 1
    return weights


def with_free_columns(covariates: Covariates, plan: Plan, table: Table) -> Table:
    """New rows, with the derived columns of `plan` that `covariates` takes as made beforehand."""
    free = plan.spec.derived.keys() - covariates.plan.spec.derived.keys()
    scope = new_rows(plan, table).scope

    def column(name: str) -> Column:
        return (
            spread(scope.column(parse(backticked(name))), table.rows) if name in free else table.columns[name]
        )

    return Table(LazyColumns([*table.columns, *free], column), table.rows)


def _values(column: Column, labels: Factor) -> list[Value | None]:
    """Numbers stay numbers, unless they are dates or are spelled in ways of their own."""
    found: list[Value] = [labels.levels[code] if code >= 0 else "" for code in labels.codes]
    if isinstance(column, Logical):
        found = column.values.astype(np.bool_).tolist()
    elif not isinstance(column, Factor) and not column.has_own_labels and not np.isinf(column.values).any():
        found = column.values.tolist()
    return [None if missing else value for value, missing in zip(found, labels.missing, strict=True)]

"""Rows in which a response has no value: it is missing under `mi()`, or the row is outside its `subset()`.

Such a row holds a stand-in, and has no weight.
"""

from dataclasses import replace

import numpy as np

from bayesd.arrays import Bools
from bayesd.data.table import Column, Factor, Logical, Numeric
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError
from bayesd.expr.tree import Node
from bayesd.expr.values import as_column
from bayesd.model.response.response import Observed

IMPUTABLE = frozenset(
    "gaussian student skew_normal exgaussian asym_laplace lognormal gamma weibull exponential beta "  # noqa: SIM905
    "inverse.gaussian von_mises".split()
)
_IN_EVERY_SUPPORT = 0.5


def with_stand_ins(y: Node, sdy: Node | None, rows: ModelRows) -> tuple[Column, dict[str, Column]]:
    """The response with its median where it is missing, and the arguments of `mi()` with `known`.

    A value that is missing for no reason in the data, as `log(-1)` is, is refused.
    """
    known = ~rows.lacks(y)
    present = rows.at(np.flatnonzero(known))
    values, errors = np.full(rows.size, _IN_EVERY_SUPPORT), np.zeros(rows.size)
    if known.any():
        if isinstance(column := present.column(y), Factor):
            return as_column(rows.raw(y), y), {}  # which its family refuses
        values[known], values[~known] = column.values, np.median(column.values)
    arguments: dict[str, Column] = {"known": Logical(known.astype(np.float64))}
    if sdy:
        errors[known] = present.numbers(sdy)
        if (wrong := known & (errors <= 0)).any():
            row = rows.row_numbers[wrong.argmax()]
            detail = f"mi() needs standard errors above 0. That is not so in row {row:,}."
            raise InputError("bad_addition", detail, place=sdy.place)
        arguments["sdy"] = Numeric(errors)
    return Numeric(values), arguments


def subset_of(condition: Node, rows: ModelRows) -> Bools:
    """A row in which the condition is missing is outside."""
    column = as_column(rows.raw(condition), condition)
    if isinstance(column, Factor) or not np.isin(column.values[~column.missing], (0, 1)).all():
        raise InputError("bad_addition", "subset() needs true or false in each row.", place=condition.place)
    return np.asarray(column.values == 1)


def in_subset(observed: Observed, inside: Bools | None) -> Observed:
    if inside is None:
        return observed
    return replace(only_where(observed, inside), in_subset=inside.astype(np.float64))


def only_where(observed: Observed, known: Bools) -> Observed:
    before = 1.0 if observed.known is None else observed.known
    return replace(observed, known=np.where(known, before, 0), weights=known * observed.row_weights)

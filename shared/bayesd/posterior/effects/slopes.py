"""The steps over which slopes are taken, fitted to how sharply the formulas' expressions bend."""

from collections.abc import Sequence

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.data.labels import label_of
from bayesd.data.table import Factor, Numeric, Table
from bayesd.errors import InputError
from bayesd.expr.parser import parse
from bayesd.expr.tree import Node, backticked
from bayesd.model.selection import new_rows
from bayesd.posterior.predictions.covariates import Covariates

STEP = 1e-5  # of the column's range
_SHRINKINGS = 20  # each to a tenth
_TOLERANCE = 1e-7
_SIDES = ((-1, 1), (0, 1), (-1, 0))  # one alone serves at a jump, as in I(x >= 0)
_SAMPLE_ROWS = 1000


def slope_ends(covariates: Covariates, table: Table, name: str, cell: Ints) -> Floats:
    """A numeric column moved down and up, (2, rows). A cell's rows are consecutive, and move alike."""
    extent, column = float(np.ptp(covariates.numbers(name))) or 1.0, table.column(name)
    assert isinstance(column, Numeric)
    firsts = np.unique(cell, return_index=True)[1]
    x, steps = column.values, np.full(len(firsts), STEP * extent)
    if covariates.plan.nonlinear:
        # Such a formula bends where its parameters say, often on the scale of x itself.
        nearest = np.minimum.reduceat(np.abs(x), firsts)
        steps = np.clip(10 * STEP * nearest, 1e-4 * steps, steps)
    bent = [each for each in covariates.variables if name in covariates.behind([each])]
    nodes = [parse(each.text) for each in bent if each.text != backticked(name)]
    moves = np.outer(_SIDES[0], steps)
    if nodes:
        moves = _smooth_moves(covariates, table, cell, name, nodes, steps)
    return np.asarray(x + moves[:, cell])


def _smooth_moves(
    covariates: Covariates,
    table: Table,
    cell: Ints,
    name: str,
    nodes: Sequence[Node],
    steps: Floats,
) -> Floats:
    """The widest moves over which the expressions have the slopes of a tenth as wide: (2, cells)."""
    column = table.column(name)
    assert isinstance(column, Numeric)
    data = covariates.table.take(
        np.arange(0, covariates.table.rows, -(-covariates.table.rows // _SAMPLE_ROWS))
    )
    values = _values(covariates, data, nodes)
    usual = (np.fmax.reduce(values) - np.fmin.reduce(values)) / (np.ptp(covariates.numbers(name)) or 1.0)
    repeated, found = table.take(np.tile(np.arange(table.rows), 4)), np.full((2, len(steps)), np.nan)
    rough, firsts = np.ones(table.rows, dtype=np.bool_), np.unique(cell, return_index=True)[1]
    expect_numbers(20 * table.rows * values.shape[1])
    for sides in _SIDES:
        for shrunk in range(_SHRINKINGS):
            moves = np.outer(sides, steps / 10.0**shrunk)
            x = column.values + np.vstack([moves, moves / 10])[:, cell]
            y = _values(covariates, repeated.with_columns({name: Numeric(x.ravel())}), nodes)
            y, widths = y.reshape(4, table.rows, -1), (x[1::2] - x[::2])[..., None]
            with np.errstate(all="ignore"):
                wide, narrow = (y[1::2] - y[::2]) / widths
                rounding = 8 * np.finfo(float).eps * np.abs(y[3]) / widths[1]
                allowed = _TOLERANCE * (np.abs(narrow) + usual) + rounding
                smooth = (np.isfinite(narrow) & (np.abs(wide - narrow) <= allowed)).all(axis=1)
            rough &= ~smooth
            settled = np.isnan(found[0]) & np.logical_and.reduceat(smooth, firsts)
            found[:, settled] = moves[:, settled]
            if not np.isnan(found).any():
                return found
    where = column.values[rough.argmax()]
    detail = f"The formula has no finite slope where '{name}' is {label_of(float(where))}."
    raise InputError("not_finite", detail, hint="Give other values in `at`.")


def _values(covariates: Covariates, table: Table, nodes: Sequence[Node]) -> Floats:
    """The expressions side by side, with a factor as its codes: (rows, columns)."""
    values = map(new_rows(covariates.plan, table).scope.value, nodes)
    return np.column_stack([each.codes if isinstance(each, Factor) else each.values for each in values])

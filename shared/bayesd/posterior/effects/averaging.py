"""The averaging of predictions over a reference grid."""

from dataclasses import replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect_numbers
from bayesd.model.frame import Frame
from bayesd.model.response.response import Observed
from bayesd.posterior.effects.reference_grid import ReferenceGrid
from bayesd.posterior.fit import Block
from bayesd.posterior.predictions.quantities import Predictand


def average_predictions(quantity: Predictand, frame: Frame, reference: ReferenceGrid) -> Floats:
    """Each cell's mean of the predictions for its rows: (draws, cells, outcomes)."""
    expect_numbers(3 * len(quantity.outcomes) * reference.cells.size * quantity.fit.size)  # and to summarise
    totals = np.zeros((len(quantity.outcomes), reference.cells.size, quantity.fit.size))
    for block in quantity.fit.blocks(frame, quantity.new_levels):
        _add(totals, quantity.of(block).T, block.rows, reference)
    return totals.T


def predict_from_averages(quantity: Predictand, frame: Frame, reference: ReferenceGrid) -> Floats:
    """The prediction from each cell's mean on the link scale: (draws, cells, outcomes)."""
    fit, cells, totals, scalars = quantity.fit, reference.cells.size, {}, {}
    for block in fit.blocks(frame, quantity.new_levels):
        for name, values in block.dpars.items():
            if name in fit.values:
                scalars[name] = values
                continue
            if name not in totals:
                expect_numbers(3 * cells * fit.size)
                totals[name] = np.zeros((1, cells, fit.size))
            _add(totals[name], values.T[None], block.rows, reference)
    observed = tuple(_averaged(each, reference) for each in frame.observed)
    dpars = scalars | {name: total[0].T for name, total in totals.items()}
    firsts = replace(frame.take(reference.firsts), observed=observed)
    return quantity.of(Block(fit.plan, slice(0, cells), firsts, dpars))


def _averaged(observed: Observed, reference: ReferenceGrid) -> Observed:
    """Each cell's trials, exposure and bounds: the mean of its rows', where those differ."""
    firsts = observed.take(reference.firsts)
    for name in ("trials", "rate", "se", "lower", "upper"):
        if (values := getattr(observed, name)) is not None and (values != values[0]).any():
            own = getattr(firsts, name)
            differ = np.bincount(reference.cell, values != own[reference.cell]) > 0
            means = np.bincount(reference.cell, reference.weights * values)
            firsts = replace(firsts, **{name: np.where(differ, means, own)})  # type: ignore[arg-type]
    return firsts


def _add(totals: Floats, values: Floats, rows: slice, reference: ReferenceGrid) -> None:
    """Adds (outcomes, rows, draws) to their cells in (outcomes, cells, draws)."""
    weights, cells = reference.weights[rows], reference.cell[rows]
    edges = np.searchsorted(cells, np.arange(cells[0], cells[-1] + 2)).tolist()
    with np.errstate(invalid="ignore"):
        for cell, first, last in zip(range(cells[0], cells[-1] + 1), edges, edges[1:], strict=False):
            totals[:, cell] += weights[first:last] @ values[:, first:last]

"""The reference grid of marginal means, and the averaging of predictions over it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.errors import InputError, quoted
from bayesd.model.frame import Frame
from bayesd.posterior.covariates import Axes, Covariates, Grid, Value
from bayesd.posterior.fit import Block
from bayesd.posterior.quantities import Quantity

Weighting = Literal["equal", "proportional", "cells"]


@dataclass(frozen=True, eq=False)
class ReferenceGrid:
    grid: Grid  # its columns that are averaged over come first, so a cell's rows are consecutive
    cells: Grid  # of the columns that are kept apart
    weights: Floats  # (cells, rows of a cell); each cell's sum to 1
    warnings: Sequence[str]

    @property
    def averaged(self) -> dict[str, tuple[Value, ...]]:
        others = (name for name in self.grid.axes if name not in self.cells.axes and name not in self.held)
        return {name: tuple(self.grid.axes[name]) for name in others}

    @property
    def held(self) -> dict[str, Value]:
        single = {name: values[0] for name, values in self.grid.axes.items() if len(values) == 1}
        return {
            name: value for name, value in {**self.grid.held, **single}.items() if name not in self.cells.axes
        }

    def shifted(self, name: str, step: float) -> Grid:
        grid = self.grid
        if name in grid.held:
            return replace(grid, held={**grid.held, name: float(grid.held[name]) + step})
        return replace(grid, axes={**grid.axes, name: [float(value) + step for value in grid.axes[name]]})


def reference_grid(
    covariates: Covariates, kept: Sequence[str], at: Axes, weighting: Weighting
) -> ReferenceGrid:
    """As in emmeans: every level of the factors and two-valued numbers, at the other numbers' means."""
    discrete = {
        name: levels for name in (*covariates.fixed, *kept, *at) if (levels := _levels(covariates, name))
    }
    axes = discrete | dict(at)
    cells = {name: axes.get(name) or [covariates.typical(name)] for name in kept}
    averaged = {name: values for name, values in axes.items() if name not in cells and len(values) > 1}
    grid = covariates.grid(averaged | cells | axes)
    places = {
        name: covariates.position_among(name, values)
        for name, values in grid.axes.items()
        if name in discrete and set(values) <= set(discrete[name])
    }
    counted = {"equal": (), "proportional": averaged, "cells": averaged | cells}[weighting]
    weights = _frequencies(grid, {name: places[name] for name in counted if name in places})
    weights = weights.reshape(-1, math.prod(map(len, averaged.values())))
    with np.errstate(invalid="ignore"):
        weights /= weights.sum(axis=1, keepdims=True)
    if np.isnan(weights).all():
        raise InputError("no_rows", "No row of the fit has these levels, so they have no frequencies.")
    return ReferenceGrid(
        grid, Grid(cells, {}), weights, list(_empty_cells(covariates, grid, places, weights))
    )


def average_predictions(quantity: Quantity, frame: Frame, weights: Floats) -> Floats:
    """Each cell's mean of the predictions for its rows: (draws, cells, outcomes)."""
    totals = np.zeros((len(quantity.outcomes), len(weights), quantity.fit.size))
    for block in quantity.fit.blocks(frame, quantity.new_levels):
        _add(totals, quantity.of(block).T, block.rows, weights)
    return totals.T


def predict_from_averages(quantity: Quantity, frame: Frame, weights: Floats) -> Floats:
    """The prediction from each cell's mean on the link scale: (draws, cells, outcomes)."""
    fit, totals, scalars = quantity.fit, {}, {}
    for block in fit.blocks(frame, quantity.new_levels):
        for name, values in block.channels.items():
            if name in fit.values:
                scalars[name] = values
                continue
            if name not in totals:
                totals[name] = np.zeros((1, len(weights), fit.size))
            _add(totals[name], values.T[None], block.rows, weights)
    firsts = frame.take(slice(None, None, weights.shape[1]))
    channels = scalars | {name: total[0].T for name, total in totals.items()}
    return quantity.of(Block(fit.plan, slice(0, len(weights)), firsts, channels))


def _add(totals: Floats, values: Floats, rows: slice, weights: Floats) -> None:
    """Adds (outcomes, rows, draws) to their cells in (outcomes, cells, draws)."""
    width = weights.shape[1]
    with np.errstate(invalid="ignore"):
        for cell in range(rows.start // width, -(-rows.stop // width)):
            first, last = max(rows.start, cell * width), min(rows.stop, (cell + 1) * width)
            totals[:, cell] += weights.ravel()[first:last] @ values[:, first - rows.start : last - rows.start]


def _levels(covariates: Covariates, name: str) -> Sequence[Value] | None:
    if levels := covariates.levels(name):
        return levels
    numbers = covariates.numbers(name)
    ends = [float(numbers.min()), float(numbers.max())]
    return ends if name in covariates.fixed and ends[0] < ends[1] and np.isin(numbers, ends).all() else None


def _frequencies(grid: Grid, places: Mapping[str, Ints]) -> Floats:
    """For each row of the grid, the number of rows of the fit that agree with it in these columns."""
    if not places:
        return np.ones(grid.size)
    shape = [len(grid.axes[name]) for name in places]
    fitted = np.array(list(places.values()))
    counts = np.bincount(
        np.ravel_multi_index(tuple(fitted[:, (fitted >= 0).all(axis=0)]), shape), minlength=math.prod(shape)
    )
    return counts[np.ravel_multi_index([grid.positions[name] for name in places], shape)].astype(np.float64)


def _empty_cells(
    covariates: Covariates, grid: Grid, places: Mapping[str, Ints], weights: Floats
) -> Iterator[str]:
    """An interaction's coefficient for a combination that has no rows comes from its prior alone."""
    for term in covariates.terms(covariates.plan.responses):
        own = {name: places[name] for name in term if name in places}
        if len(own) > 1 and ((_frequencies(grid, own) == 0) & (weights.ravel() != 0)).any():
            yield f"The data lacks some combinations of {quoted(own)}, so their means rest on the priors."
            return

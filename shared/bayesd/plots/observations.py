"""The data that lies under a conditional effect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.data.table import Factor
from bayesd.model.response.response import Observed, Response
from bayesd.posterior.predictions.covariates import Covariates, Value
from bayesd.posterior.predictions.quantities import by_category

_MOST_BINS = 10
_LEAST_IN_BIN = 15


@dataclass(frozen=True, eq=False)
class Observations:
    """The rows of a fit, placed among the points of one effect. Each array is (rows,)."""

    response: Response
    observed: Observed
    x: Floats  # the value, or the position of a level; NaN for a row that is off the axis
    places: Mapping[str, Ints]  # by each further column, the position of the row's value, or -1
    as_held: Bools  # whether the factors that the effect holds fixed are at those levels

    @property
    def as_shares(self) -> bool:
        """Successes and categories show nothing until they are pooled."""
        return self.response.definition.outcome != "number" or self.observed.trials is not None

    def rows_at(self, places: Mapping[str, int]) -> Bools:
        matches = (self.places[name] == position for name, position in places.items())
        found: Bools = np.logical_and.reduce([~np.isnan(self.x), *matches])
        return found

    def shares(self, rows: Bools, category: str | None, *, binned: bool) -> tuple[Floats, Floats]:
        """The mean x and the share of successes, or of one category, at each level or in each bin."""
        own, x = self.observed.take(rows & self.as_held), self.x[rows & self.as_held]
        assert own.y is not None
        hits = (
            own.y
            if category is None
            else by_category(own.y, self.response)[:, self.response.categories.index(category)]
        )
        distinct, bins = np.unique(x, return_inverse=True)
        if binned and len(distinct) > _MOST_BINS:
            count = int(np.clip(len(x) // _LEAST_IN_BIN, 2, _MOST_BINS))
            bins = np.searchsorted(np.quantile(x, np.arange(1, count) / count), x)
        weights = own.row_weights
        tries = weights if own.trials is None else weights * own.trials
        total = np.bincount(bins, tries)
        filled = total > 0
        means, shares = (
            np.bincount(bins, each)[filled] / total[filled] for each in (tries * x, weights * hits)
        )
        return means, shares


def observations(
    covariates: Covariates,
    response: Response,
    observed: Observed,
    axes: Mapping[str, Sequence[Value]],
    held: Mapping[str, Value],
) -> Observations | None:
    """None where the data is on another scale than the effect: over other exposures, or other trials."""
    if observed.rate is not None or any(covariates.additions.get(name) == "trials" for name in axes):
        return None
    (first, along), *others = axes.items()
    if covariates.levels(first):
        x = covariates.position_among(first, along).astype(np.float64)
        x[x < 0] = np.nan
    else:
        x = numbers_by_row(covariates, first)
        x = np.where((x < float(min(along))) | (x > float(max(along))), np.nan, x)
    x = np.where(observed.is_recorded, x, np.nan)
    factors = (name for name in held if covariates.levels(name))
    at_levels = [covariates.position_among(name, [held[name]]) == 0 for name in factors]
    return Observations(
        response,
        observed,
        x,
        {name: _places(covariates, name, values) for name, values in others},
        np.logical_and.reduce([np.ones(len(x), dtype=np.bool_), *at_levels]),
    )


def _places(covariates: Covariates, name: str, values: Sequence[Value]) -> Ints:
    """A number goes with the nearest of the values."""
    if covariates.levels(name):
        return covariates.position_among(name, values)
    order = np.argsort(numbers := np.array(values, dtype=np.float64))
    return order[
        np.searchsorted((numbers[order][1:] + numbers[order][:-1]) / 2, numbers_by_row(covariates, name))
    ]


def numbers_by_row(covariates: Covariates, name: str) -> Floats:
    column = covariates.table.column(name)
    assert not isinstance(column, Factor)
    return np.where(np.isfinite(column.values), column.values, np.nan)

"""Latent residuals that were not sampled: of a new series, or of a fitted one's later times."""

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect_cells
from bayesd.model.autocorrelation.covariances import Filtered, covariance_of
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.posterior.new_levels import NewLevels
from bayesd.posterior.sampled import SampledFit
from bayesd.stats.series import Series

_CELLS_AT_ONCE = 2**20


def residuals_elsewhere(
    fit: SampledFit, position: int, term: GroupTerm, points: Floats, new_levels: NewLevels
) -> Floats:
    """What they add to the rows of `latent_rows`: (rows, draws). Each series has its own random numbers."""
    added = np.zeros((len(points), fit.size))
    for level, length in np.unique(points[points[:, 0] != 0][:, [1, 3]].astype(np.int64), axis=0).tolist():
        rows = np.flatnonzero((points[:, 0] != 0) & (points[:, 1] == level))
        rng = new_levels.generator(term.group, str(level))
        cells = length * (length - len(term.columns) if level >= 0 else 1)
        expect_cells(cells * fit.size)
        for part in np.array_split(
            np.arange(fit.size), min(fit.size, 1 + cells * fit.size // _CELLS_AT_ONCE)
        ):
            values = {
                name: fit.values[name][part, None]
                for name in (*term.structure_parameters, term.columns[0].sd)
            }
            known = fit.effects[position][level][:, part].T if level >= 0 else None
            added[np.ix_(rows, part)] = _series(term, values, length, known, rng).T[
                points[rows, 2].astype(np.int64)
            ]
    return added


def _series(
    term: GroupTerm, values: dict[str, Floats], length: int, known: Floats | None, rng: np.random.Generator
) -> Floats:
    """(draws, steps), given its `known` first steps."""
    assert term.series
    written, sd = term.series.term, values[term.columns[0].sd]
    series = Series.of(np.zeros(length, dtype=np.int64), np.arange(length))
    covariance = covariance_of(written, series, values)
    if not written.cov:  # as in brms, `ar` then weighs the earlier innovations
        assert isinstance(covariance, Filtered)
        covariance = Filtered(series, covariance.ma, covariance.ar, covariance.loadings, 0.0)
    fresh = sd * covariance.draw(rng, (len(sd), length))
    if known is None:
        return fresh
    gaps = np.pad(known, ((0, 0), (0, length - known.shape[1]))) - fresh
    return np.asarray(fresh + covariance.completed(gaps, np.arange(length) >= known.shape[1]))

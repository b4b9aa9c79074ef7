"""Latent residuals that were not sampled: of new series, or of a fitted one's later times."""

from collections.abc import Mapping

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect_cells
from bayesd.model.autocorrelation.covariances import Covariance, covariance_of
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.posterior.new_levels import NewLevels
from bayesd.posterior.sampled import SampledFit
from bayesd.stats.series import Series

_CELLS_AT_ONCE = 2**20


def fresh_residuals(term: GroupTerm, values: Mapping[str, Floats], rng: np.random.Generator) -> Floats:
    """Of all the term's series, from their prior: (levels, columns, draws)."""
    assert term.series
    drawn = _drawn(term, term.series.series, values, slice(None), rng)[1]
    return drawn.T.reshape(len(term.levels), len(term.columns), -1)


def residuals_elsewhere(
    fit: SampledFit, position: int, term: GroupTerm, points: Floats, new_levels: NewLevels
) -> Floats:
    """What they add to the rows of `latent_rows`: (rows, draws). Each series has its own random numbers."""
    assert term.series
    fitted, sampled = term.series.series, fit.effects[position].reshape(-1, fit.size)
    unsampled, codes, steps, lengths = points.astype(np.int64).T
    added = np.zeros((len(points), fit.size))
    for code in np.unique(codes[unsampled != 0]).tolist():
        rows = np.flatnonzero((unsampled != 0) & (codes == code))
        series, rng = Series.whole(lengths[rows[:1]]), new_levels.generator(term.group, str(code))
        known = sampled[fitted.members == code]
        unknown = series.steps >= len(known)
        cells = series.longest * (int(unknown.sum()) if len(known) else 1)
        expect_cells(cells * fit.size)
        step = max(1, _CELLS_AT_ONCE // cells)
        for part in (slice(start, start + step) for start in range(0, fit.size, step)):
            covariance, drawn = _drawn(term, series, fit.values, part, rng)
            gaps = np.pad(known[:, part].T, ((0, 0), (0, series.longest - len(known)))) - drawn
            added[rows, part] = (drawn + covariance.completed(gaps, unknown)).T[steps[rows]]
    return added


def _drawn(
    term: GroupTerm, series: Series, values: Mapping[str, Floats], draws: slice, rng: np.random.Generator
) -> tuple[Covariance, Floats]:
    assert term.series
    own = {name: values[name][draws, None] for name in term.structure_parameters}
    covariance, sd = covariance_of(term.series.term, series, own), values[term.columns[0].sd][draws, None]
    return covariance, sd * covariance.draw(rng, (len(sd), len(series.order)))

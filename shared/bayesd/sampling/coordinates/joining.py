"""A long series of latent residuals is mapped as several independent levels. This makes up the difference."""

from collections.abc import Mapping

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.autocorrelation.covariances import filtered_of
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.stats.series import Series


def is_divided(term: GroupTerm) -> bool:
    return bool(term.series and len(term.levels) > len(term.series.labels))


def joined(term: GroupTerm, effects: Floats, values: Mapping[str, Floats], *, undo: bool = False) -> Floats:
    """Without `cov`, a level's first residual gains what the innovation before it adds. The Jacobian is 1."""
    if not (term.series and is_divided(term)) or term.series.term.cov:
        return effects
    weights = np.reshape(values[term.series.term.ar[0]], (-1, 1))
    before, after = _layouts(term) if undo else reversed(_layouts(term))
    innovations = before.deconvolved(effects.reshape(len(weights), -1), weights)
    return after.convolved(innovations, weights).reshape(effects.shape)


def log_joining(term: GroupTerm, effects: Floats, values: Mapping[str, Floats]) -> Floats | float:
    """Under `cov`, the log prior of whole series less that of their levels, at (draws, levels, columns)."""
    if not (term.series and is_divided(term) and term.series.term.cov):
        return 0.0
    own = {name: values[name][:, None] for name in term.structure_parameters}
    standard = effects.reshape(len(effects), -1) / values[term.columns[0].sd][:, None]
    densities = []
    for series in _layouts(term):
        innovations, variances = filtered_of(term.series.term, series, own).innovations(standard)
        densities.append(-np.sum(innovations**2 / variances + np.log(variances), axis=1) / 2)
    return np.asarray(densities[0] - densities[1])


def _layouts(term: GroupTerm) -> tuple[Series, Series]:
    """The effects as whole series, and with each level as one."""
    assert term.series
    return term.series.series, Series.whole(np.full(len(term.levels), len(term.columns)))

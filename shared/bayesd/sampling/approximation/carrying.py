"""How a row's mean, given the past, follows the coefficients and effects of the rows before it."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats
from bayesd.model.autocorrelation.residuals import Residuals
from bayesd.model.frame import Frame
from bayesd.model.joint import with_nonlinear
from bayesd.model.plan import Plan
from bayesd.stats.series import Series

_CELLS_AT_ONCE = 2**21
_CAUTION = 0.7  # the response's own autocorrelation includes that of its mean
_DIFFERENCE = 1e-6
_FADED = 1e-6  # of a column's greatest entry


def with_carried(
    plan: Plan, frame: Frame, dpars: Mapping[str, Floats], maps: Mapping[str, sparse.csr_array]
) -> dict[str, sparse.csr_array]:
    """Each linear predictor's map, (rows, vector), with what earlier rows carry over at `dpars`."""
    found, values = dict(maps), with_nonlinear(plan, frame, dpars)
    for response, observed in zip(plan.responses, frame.observed, strict=True):
        if not (series := observed.layout) or not (term := response.autocorrelation) or observed.y is None:
            continue
        mu, sigma = response.dpar_name("mu"), response.dpar_name("sigma")
        residuals, left = Residuals(response, observed, values), observed.y - values[mu]
        slopes = {mu: np.ones(frame.size)} if mu in maps else _slopes(plan, frame, dpars, mu)
        moves = sum(_by_row(slope, maps[name]) for name, slope in slopes.items())
        own = 0 * maps[next(iter(slopes))]
        if term.cov and sigma in maps and response.links.get("sigma") == "log":
            # A residual is carried over in units of its sigma, and arrives in those of the later row's.
            moves = moves + _by_row(left, maps[sigma])
            own = _by_row(residuals.carried(np.atleast_2d(left)), maps[sigma])
        carried = own - _carried(residuals, series, sparse.coo_array(moves))
        # Under a non-linear formula, each of its parameters takes a part.
        squares = np.maximum(sum(slope**2 for slope in slopes.values()), np.finfo(float).tiny)
        for name, slope in slopes.items():
            found[name] = maps[name] + _by_row(slope / squares, carried)
    return found


def first_lags(plan: Plan, frame: Frame) -> dict[str, float]:
    """A start for each autoregression. At zero it could not be told from a moving average."""
    found = {}
    for response, observed in zip(plan.responses, frame.observed, strict=True):
        if (
            (series := observed.layout)
            and (term := response.autocorrelation)
            and term.p
            and observed.y is not None
        ):
            y = series.sorted(observed.y - observed.y.mean())
            found[term.ar[0]] = _CAUTION * float(y @ series.lagged(y, 1)) / (float(y @ y) or 1)
    return found


def _slopes(plan: Plan, frame: Frame, dpars: Mapping[str, Floats], mu: str) -> dict[str, Floats]:
    """Of a non-linear mean, by each linear predictor within it."""
    slopes = {}
    for name in (each.dpar_name for each in plan.predictors if each.nlpar):
        step = _DIFFERENCE * (np.abs(dpars[name]).max() or 1)
        ahead, behind = (
            with_nonlinear(plan, frame, {**dpars, name: dpars[name] + s})[mu] for s in (step, -step)
        )
        slopes[name] = np.nan_to_num(ahead - behind) / (2 * step)
    return slopes


def _carried(residuals: Residuals, series: Series, matrix: sparse.coo_array) -> sparse.csr_array:
    """Of each column as the residuals. Columns that meet in no series share a pass."""
    matrix.eliminate_zeros()
    size, width = matrix.shape
    members = np.empty(size, dtype=np.int64)
    members[series.order] = series.members
    pairs, pair = np.unique(members[matrix.row] * width + matrix.col, return_inverse=True)
    first = np.searchsorted(pairs, width * np.arange(len(series.lengths)))
    passes = pair - first[members[matrix.row]]
    packed = sparse.csr_array((matrix.data, (passes, matrix.row)), shape=(passes.max(initial=0) + 1, size))
    greatest = np.zeros(width)
    np.maximum.at(greatest, matrix.col, np.abs(matrix.data))
    total, step = sparse.csr_array((size, width)), max(1, _CELLS_AT_ONCE // size)
    for start in range(0, packed.shape[0], step):
        carried = residuals.carried(packed[start : start + step].toarray())
        at, rows = np.nonzero(carried)
        columns, entries = pairs[first[members[rows]] + start + at] % width, carried[at, rows]
        kept = np.abs(entries) > _FADED * greatest[columns]
        total += sparse.csr_array((entries[kept], (rows[kept], columns[kept])), shape=(size, width))
    return total


def _by_row(factors: Floats, matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(matrix.multiply(np.reshape(factors, (-1, 1))))

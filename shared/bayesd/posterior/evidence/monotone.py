"""Quantities that only rise or only fall with a sum of parameters, as an odds ratio does with its logarithm.

A null about the quantity is then a null about the sum, and has the same Bayes factor.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import optimize

from bayesd.arrays import Floats
from bayesd.posterior.evidence.sums import Estimand, as_sum, first_draw_moved
from bayesd.posterior.fit import Fit

_STEP = 1e-3  # of the differences, in posterior standard deviations
_DIGITS = 6  # that the differences are good for
_TOLERANCE = 1e-3  # of the quantity's standard deviation
_SHARES = np.r_[1e-9, np.linspace(0, 1, 200)[1:-1], 1 - 1e-9]


@dataclass(frozen=True, eq=False)
class Monotone:
    inner: Estimand  # the sum
    outer: Callable[[Floats], Floats]  # the quantity, from the sum
    grid: Floats  # of the sum, over all that the priors allow, in the order in which the quantity rises
    spread: float  # of the sum's draws

    def inverse(self, value: float) -> float:
        """Infinite where the quantity never gets that far."""
        heights = self.outer(self.grid)
        if not heights[0] <= value <= heights[-1]:
            return math.copysign(math.inf, (self.grid[-1] - self.grid[0]) * (value - heights[0]))
        at = max(1, int(np.searchsorted(heights, value)))
        root = optimize.bisect(
            lambda x: np.sign(self.outer(np.array([x]))[0] - value),
            self.grid[at - 1],
            self.grid[at],
            xtol=1e-12 * self.spread,
            maxiter=2_000,
        )
        # Rounded, so that a root on a parameter's bound is not just beside it.
        return round(float(root), 9 - math.floor(math.log10(self.spread)))


@np.errstate(all="ignore")
def as_monotone(fit: Fit, estimand: Estimand) -> Monotone | None:
    names, draws = fit.plan.parameters.free_names, estimand(fit)
    spreads = np.array([fit.values[name].std() for name in names])
    up, down = (
        estimand(first_draw_moved(fit, dict(zip(names, np.diag(step * spreads), strict=True))))
        for step in (_STEP, -_STEP)
    )
    changes = up - down
    if not np.isfinite(changes).all() or not changes.any():
        return None
    slopes = changes / spreads / (changes / spreads)[np.abs(changes).argmax()]
    counted = np.flatnonzero(np.abs(changes) > 10.0**-_DIGITS * np.abs(changes).max())
    weights = {names[at]: float(f"{slopes[at]:.{_DIGITS}g}") for at in counted}

    def inner(given: Fit) -> Floats:
        return np.asarray(sum(weight * given.values[name] for name, weight in weights.items()))

    total, sums = as_sum(fit, inner), inner(fit)
    if total is None or not all(each.proper for each in total.parameters):
        return None

    @np.errstate(all="ignore")
    def outer(values: Floats) -> Floats:
        return estimand(first_draw_moved(fit, {total.names[0]: (values - sums[0]) / total.weights[0]}))

    if not np.abs(outer(sums) - draws).max() < _TOLERANCE * draws.std():
        return None
    quantiles = (
        np.sort(weight * each.quantile(_SHARES))
        for each, weight in zip(total.parameters, total.weights, strict=True)
    )
    grid = np.unique(np.r_[sum(quantiles), np.quantile(sums, _SHARES), total.reach])
    grid = grid[np.isfinite(grid)]
    for ordered in (grid, grid[::-1]):
        heights = outer(ordered)
        if (heights[:-1] <= heights[1:]).all():
            return Monotone(inner, outer, ordered, float(sums.std()))
    return None

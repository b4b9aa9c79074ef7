"""Proportional hazards: mu times a baseline hazard, which is a weighted mean of M-splines (Ramsay 1988)."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.family import BOUNDABLE, Distribution, Family, FamilyParameter, Shape, Support
from bayesd.families.links import POSITIVE_LINKS, Linked, log1m_exp
from bayesd.priors.domains import FROM_ZERO
from bayesd.records import Record

_NODES = 8
_FIRST_HALVINGS = 12  # under a high hazard, all is over early in the first interval
_POINTS_AN_INTERVAL = 1_000


class Baseline(Record):
    """Each spline has an area of 1 between the outer knots, and after the last goes on at its mean height."""

    knots: tuple[float, ...]
    degree: int
    intercept: bool

    @property
    def size(self) -> int:
        return len(self.knots) + self.degree - 2 + self.intercept

    @property
    def span(self) -> float:
        return self.knots[-1] - self.knots[0]

    def hazards(self, y: Floats) -> Floats:
        """(..., splines)."""
        inside = _splines(self)[0](np.clip(y, self.knots[0], self.knots[-1]))
        return np.where(
            y[..., None] > self.knots[-1], 1 / self.span, inside * (y[..., None] >= self.knots[0])
        )

    def cumulative(self, y: Floats) -> Floats:
        """Their integrals up to y, (..., splines)."""
        beyond = np.maximum(y[..., None] - self.knots[-1], 0) / self.span
        return np.asarray(_splines(self)[1](np.clip(y, self.knots[0], self.knots[-1])) + beyond)


@lru_cache(maxsize=32)
def _splines(baseline: Baseline) -> tuple[Any, Any]:
    from scipy.interpolate import BSpline  # slow to import, and few models need it

    knots, order = np.pad(baseline.knots, baseline.degree, mode="edge"), baseline.degree + 1
    heights = np.diag(order / (knots[order:] - knots[:-order]))[:, not baseline.intercept :]
    splines = BSpline(knots, heights, baseline.degree)
    return splines, splines.antiderivative()


@dataclass(frozen=True, eq=False)
class Cox(Distribution):
    mu: Linked
    baseline: Baseline
    shares: tuple[Floats, ...]  # of the splines

    def log_density(self, y: Floats) -> Floats:
        return self.mu.log + np.log(self._weighted(self.baseline.hazards(y))) + self.log_tail(y, above=True)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        log_survival = -self.mu.value * self._weighted(self.baseline.cumulative(np.asarray(y)))
        return log_survival if above else log1m_exp(log_survival)

    def mean(self) -> Floats:
        return self.partial_mean(np.zeros(1), np.full(1, np.inf), np.zeros(1))

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        """By parts, it is the area under the survival curve, and what the two ends add."""

        def survival(y: Floats) -> Floats:
            return np.exp(self.log_tail(y, above=True) - log_divisor)

        (first, second, *others), lower = self.baseline.knots, np.maximum(lower, 0)
        early = first + (second - first) * 0.5 ** np.arange(_FIRST_HALVINGS, -1, -1)
        edges = [np.clip(each, lower, upper) for each in (0, first, *early, *others)]
        total = lower * survival(lower) - np.where(np.isinf(upper), 0, upper * survival(upper))
        for low, high in pairwise(edges):
            for node, weight in zip(*np.polynomial.legendre.leggauss(_NODES), strict=True):
                total = total + weight * (high - low) / 2 * survival(low + (high - low) * (node + 1) / 2)
        return total + (survival(edges[-1]) - survival(upper)) * self.baseline.span / self.mu.value

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        """Hazards add, so the time is the earliest of those that each spline gives by itself."""
        baseline = self.baseline
        grid = np.unique(np.linspace(baseline.knots[:-1], baseline.knots[1:], _POINTS_AN_INTERVAL))
        time = np.full(shape, np.inf)
        for share, curve in zip(self.shares, baseline.cumulative(grid).T, strict=True):
            needed = rng.exponential(1 / (self.mu.value * share), shape)
            beyond = baseline.knots[-1] + (needed - 1) * baseline.span
            time = np.minimum(time, np.where(needed < 1, np.interp(needed, curve, grid), beyond))
        return time

    def _weighted(self, by_spline: Floats) -> Floats:
        return np.asarray(sum(share * by_spline[..., k] for k, share in enumerate(self.shares)))


COX = Family(
    "cox",
    (FamilyParameter("mu", "multiple of the baseline hazard", POSITIVE_LINKS, domain=FROM_ZERO),),
    Cox,
    Support("times from 0", lambda y: y >= 0),
    lambda y: {"mu": 1.0},
    additions=BOUNDABLE | {"bhaz"},
)

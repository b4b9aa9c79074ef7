"""Gaussian models with normal priors on the coefficients, whose marginal likelihoods need only quadrature."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special, stats

from bayesd.data.table import table_from
from bayesd.posterior.fit import Fit
from tests.fitting import planned, sample_of

_rng = np.random.default_rng(20)
ROWS, LEVELS = 96, 12
GROUP = np.arange(ROWS) % LEVELS
COLUMNS = {
    "strong": _rng.normal(size=ROWS),
    "weak": _rng.normal(size=ROWS),
    "idle": _rng.normal(size=ROWS),
    "between": _rng.normal(size=LEVELS)[GROUP],
}
_y = 2 * COLUMNS["strong"] + 0.3 * COLUMNS["weak"] + 1.5 * COLUMNS["between"]
Y = 5 + _y + 0.5 * _rng.normal(size=LEVELS)[GROUP] + _rng.normal(size=ROWS)
TABLE = table_from({"y": Y, "g": [f"g{level}" for level in GROUP], "half": GROUP % 2 == 0, **COLUMNS})
PRIORS = [
    {"prior": "normal(4, 3)", "class": "Intercept"},
    {"prior": "normal(0, 2)", "class": "b"},
    {"prior": "exponential(1)", "class": "sigma"},
]
SD_PRIOR = {"prior": "exponential(1)", "class": "sd"}


def fitted(formula, table=TABLE, draws=1000, **spec):
    plan, frame = planned(table, formula, **spec)
    return Fit(plan, table, sample_of(plan, frame, draws=draws))


@dataclass(frozen=True)
class Exact:
    predictors: tuple[str, ...]
    grouped: bool

    @property
    def model(self):
        formula = f"y ~ {' + '.join(self.predictors)}{' + (1 | g)' * self.grouped}"
        return {"formula": formula, "priors": PRIORS + [SD_PRIOR] * self.grouped}

    @cached_property
    def fit(self):
        return fitted(**self.model)

    @cached_property
    def _grid(self):
        """At each sigma and SD: its log share of the evidence, and the slopes' mean and covariance."""
        design = np.column_stack([np.ones(ROWS), *(COLUMNS[x] - COLUMNS[x].mean() for x in self.predictors)])
        sigmas, step = np.linspace(np.log(0.5), np.log(8), 120, retstep=True)
        sds, sd_step = np.linspace(-9, 3, 150, retstep=True) if self.grouped else ([-np.inf], 1)
        sigma, sd = (each.ravel() for each in np.meshgrid(np.exp(sigmas), np.exp(sds)))
        log_prior = np.log(sigma * step) - sigma + (np.log(sd * sd_step) - sd if self.grouped else 0)
        sizes, axes = np.linalg.eigh((GROUP[:, None] == GROUP).astype(float))
        variances = sigma[:, None] ** 2 + sd[:, None] ** 2 * sizes
        x, residual = axes.T @ design, axes.T @ (Y - 4)
        prior_variances = np.array([9.0] + [4.0] * len(self.predictors))
        covariance = np.linalg.inv(x.T @ (x / variances[:, :, None]) + np.diag(1 / prior_variances))
        score = (residual / variances) @ x
        mean = np.einsum("gij,gj->gi", covariance, score)
        misfit = (residual**2 / variances + np.log(2 * np.pi * variances)).sum(axis=1) - np.vecdot(
            score, mean
        )
        shrinkage = np.linalg.slogdet(covariance)[1] - np.log(prior_variances).sum()
        return log_prior + (shrinkage - misfit) / 2, mean[:, 1:], covariance[:, 1:, 1:]

    @property
    def log_evidence(self):
        return special.logsumexp(self._grid[0])

    def log_bf_point(self, weights, null=0):
        posterior, prior = self._normals(weights)
        return prior.logpdf(null) - self._averaged(posterior.logpdf(null))

    def log_bf_rope(self, weights, lower, upper):
        posterior, prior = self._normals(weights)
        outside = self._averaged(np.logaddexp(posterior.logcdf(lower), posterior.logsf(upper)))
        with np.errstate(divide="ignore"):
            below = posterior.logcdf(upper) + np.log1p(
                -np.exp(posterior.logcdf(lower) - posterior.logcdf(upper))
            )
        return outside - self._averaged(below) + special.logit(prior.cdf(upper) - prior.cdf(lower))

    def _normals(self, weights):
        _, mean, covariance = self._grid
        weights = np.array([weights.get(name, 0.0) for name in self.predictors])
        posterior = stats.norm(mean @ weights, np.sqrt(covariance @ weights @ weights))
        return posterior, stats.norm(0, 2 * np.linalg.norm(weights))

    def _averaged(self, logs):
        return special.logsumexp(self._grid[0] + logs) - self.log_evidence


PLAIN = Exact(tuple(COLUMNS), grouped=False)
GROUPED = Exact(tuple(COLUMNS), grouped=True)

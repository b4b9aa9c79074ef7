"""Moment matching (Paananen et al. 2021): LOO for a row whose importance weights failed, without a refit.

The draws are moved until their moments are the weighted ones. That is done in the sampler's coordinates,
where the posterior is nearly standard normal, and only along those that the row's likelihood depends on.
"""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_cells, expect_numbers
from bayesd.errors import InputError, LimitError
from bayesd.posterior.evidence.preconditioned import (
    obstacle,
    posterior_of,
    preconditioned,
    total_log_likelihood,
)
from bayesd.posterior.fit import Fit
from bayesd.posterior.frequencies import counts_of
from bayesd.stats.elpd import PointwiseElpd, relative_efficiency
from bayesd.stats.psis import reliable_below, smoothed_weights

MAX_MATCHED_ROWS = 1_000

_MOST_DRAWS = 20_000
_MOST_STEPS = 30
_USUAL_STEPS = 4
_AIM = 0.5  # a Pareto k that leaves room for the luck of having been chosen on these draws
_NOISE = 4  # standard errors of a correlation
_MOST_COORDINATES = 50


class _Proposal(NamedTuple):
    """The draws z, with some of their coordinates replaced by z @ matrix + shift."""

    matrix: Floats
    shift: Floats
    log_density: Floats  # of the posterior at the moved draws
    log_likelihood: Floats  # of the row there
    weights: Floats
    pareto_k: float


def moment_matched(fit: Fit, found: PointwiseElpd, rows: Ints) -> PointwiseElpd:
    """`rows` are positions among those of the fit. One that does not improve keeps its values."""
    if len(rows) > MAX_MATCHED_ROWS:
        detail = f"{len(rows):,} rows would need moment matching, and the limit is {MAX_MATCHED_ROWS:,}."
        raise LimitError("too_many_rows", detail, hint="Use K-fold cross-validation.")
    if obstacle(fit):
        detail = (
            "Moment matching needs 200 draws of a posterior, in which no parameter is stuck and no SD is 0."
        )
        raise InputError(
            "cannot_match_moments", detail, hint="Refit the rows, or use K-fold cross-validation."
        )
    model, draws = preconditioned(fit), min(fit.size, _MOST_DRAWS)
    expect_numbers(3 * draws * model.transport.size)
    expect_cells(_USUAL_STEPS * len(rows) * draws * (model.rows.size + model.transport.size))
    columns = np.array([found.loo, found.pareto_k, found.effective_draws, found.monte_carlo_variance])
    for row in rows.tolist():
        if (matched := _Row(fit, row).estimate()) and matched[1] < found.pareto_k[row]:
            columns[:, row] = matched
    loo, pareto_k, effective, variance = columns
    return replace(
        found, loo=loo, pareto_k=pareto_k, effective_draws=effective, monte_carlo_variance=variance
    )


class _Row:
    def __init__(self, fit: Fit, row: int) -> None:
        self.model, self.posterior = preconditioned(fit), posterior_of(fit, _MOST_DRAWS)
        self.frame, self.count = fit.frame.among_others(np.array([row])), max(1, int(counts_of(fit)[row]))
        z = self.posterior.draws
        self.log_likelihood = (
            total_log_likelihood(fit.thinned(_MOST_DRAWS), self.frame, joint=False) / self.count
        )
        likelihood = np.exp(self.log_likelihood - self.log_likelihood.max())
        self.efficiency = float(relative_efficiency(likelihood[:, None], 1)[0])
        self.moving = _coordinates_behind(z, self.log_likelihood)

    @np.errstate(all="ignore")
    def estimate(self) -> tuple[float, float, float, float] | None:
        """elpd, Pareto k, the effective draws and the Monte Carlo variance. None if no move helps."""
        if not np.isfinite(self.log_likelihood).all():
            return None
        size, aim = len(self.moving), min(_AIM, reliable_below(len(self.log_likelihood)))
        at_draws = self.posterior.at_draws
        first = best = _Proposal(
            np.eye(size), np.zeros(size), at_draws, self.log_likelihood, *self._smoothed(-self.log_likelihood)
        )
        for _ in range(_MOST_STEPS):
            better = next((each for each in self._steps(best) if each.pareto_k < best.pareto_k), None)
            if better is None:
                break
            if (best := better).pareto_k < aim:
                break
        return None if best is first else self._split(best)

    def _steps(self, now: _Proposal) -> Iterator[_Proposal]:
        """Matches the means, then the variances too, and then the covariances too."""
        x = self.posterior.draws[:, self.moving] @ now.matrix + now.shift
        mean, wanted_mean = x.mean(axis=0), now.weights @ x
        for matrix in _rescalings(x - mean, x - wanted_mean, now.weights):
            whole, shift = now.matrix @ matrix, (now.shift - mean) @ matrix + wanted_mean
            z = self._moved(self.posterior.draws, whole, shift)
            density, own = self.model.log_density_with(z, [self.frame]) / [[1], [self.count]]
            yield _Proposal(
                whole, shift, density, own, *self._smoothed(density - own - self.posterior.at_draws)
            )

    def _split(self, best: _Proposal) -> tuple[float, float, float, float]:
        """Half of the draws stay, since the likelihood is largest there. Together they are from a mixture."""
        z, at_draws = self.posterior.draws, self.posterior.at_draws
        moved, inverse = np.arange(len(z)) % 2 == 0, np.linalg.inv(best.matrix).astype(np.float64)
        at_origins = at_draws.copy()
        at_origins[~moved] = self.model.log_density(self._moved(z[~moved], inverse, -best.shift @ inverse))
        density = np.where(moved, best.log_density, at_draws)
        own = np.where(moved, best.log_likelihood, self.log_likelihood)
        mixture = np.logaddexp(density, at_origins - np.linalg.slogdet(best.matrix).logabsdet)
        weights, pareto_k = self._smoothed(density - own - mixture)
        elpd = float(special.logsumexp(own, b=weights))
        spread = np.sum(np.square(np.exp(np.log(weights) + own - elpd) - weights))
        return (
            elpd,
            pareto_k,
            self.efficiency / np.vecdot(weights, weights),
            math.log1p(spread / self.efficiency),
        )

    def _moved(self, z: Floats, matrix: Floats, shift: Floats) -> Floats:
        z = z.copy()
        z[:, self.moving] = z[:, self.moving] @ matrix + shift
        return z

    def _smoothed(self, log_ratios: Floats) -> tuple[Floats, float]:
        weights, shapes = smoothed_weights(np.fmax(log_ratios, -np.inf)[:, None], self.efficiency)
        return weights[:, 0], float(shapes[0])


def _rescalings(centred: Floats, about_wanted: Floats, weights: Floats) -> Iterator[Floats]:
    """Matrices that give the draws nothing, the variances, and the covariances of the weighted ones."""
    has, wanted = centred.T @ centred / len(centred), (about_wanted.T * weights) @ about_wanted
    yield np.eye(len(has))
    if (np.diag(wanted) > 0).all():
        yield np.diag(np.sqrt(np.diag(wanted) / np.diag(has)))
    if len(has) > 1 and len(has) < 1 / np.vecdot(weights, weights):
        with contextlib.suppress(np.linalg.LinAlgError):
            yield np.linalg.solve(np.linalg.cholesky(has).T, np.linalg.cholesky(wanted).T)


@np.errstate(all="ignore")
def _coordinates_behind(z: Floats, log_likelihood: Floats) -> Ints:
    """In any other, the weighted mean would be only noise, and moving there would spoil the weights."""
    centred = log_likelihood - log_likelihood.mean()
    strength = np.nan_to_num(np.abs(centred @ z) / (centred.std() * z.std(axis=0) * math.sqrt(len(z))))
    count = np.clip(np.count_nonzero(strength > _NOISE), 1, _MOST_COORDINATES)
    return np.argsort(-strength)[:count]

"""Minus twice the log likelihood, with the group effects integrated out, and its gradient.

For normal errors the integral is exact. Otherwise it is Laplace's approximation, with the expected
information as in lme4.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesd.arrays import Floats
from bayesd.classical.effects import Effects, Group, log_determinant
from bayesd.cost import expect
from bayesd.families.links import LINKS, Linked, log1p_exp
from bayesd.model.response.likelihood import Likelihood
from bayesd.sampling.approximation.elimination import Elimination

_MOST_NEWTON_STEPS, _MOST_HALVINGS = 100, 40
_SETTLED = 1e-9  # a squared step in standard errors, after which the error is about its square
_GLMER_TOLERANCE = 1e-7  # its `tolPwrss`
_FAR = 40  # a linear predictor that makes an outcome certain
_ROUNDING = 1e-12  # of a log likelihood, as a share of its size

# The log of the slope of the inverse link, and the derivative of that.
_LINK_DENSITIES: dict[str, Callable[[Floats], tuple[Floats, Floats]]] = {
    "logit": lambda x: (x - 2 * log1p_exp(x), -np.tanh(x / 2)),
    "probit": lambda x: (-(x**2 + math.log(2 * math.pi)) / 2, -x),
    "cloglog": lambda x: (x - np.exp(x), -np.expm1(x)),
}


class Profile(NamedTuple):
    criterion: float
    gradient: Floats
    coefficients: Floats
    covariance: Floats  # of the coefficients, given Λ
    sigma: float = 1


@dataclass(frozen=True, eq=False)
class Normal:
    """The coefficients and sigma are profiled out, which leaves a function of Λ."""

    fixed: Floats  # (rows, coefficients)
    groups: Sequence[Group]
    y: Floats  # less the offset
    weights: Floats  # precisions
    restricted: bool

    def at(self, theta: Floats) -> Profile:
        expect()
        (rows, count), weights = self.fixed.shape, self.weights
        effects = Effects(self.groups, rows, theta)
        elimination = effects.eliminated(weights, self.fixed)
        weighted = weights * self.y
        solution = elimination.solve(np.concatenate([weighted @ self.fixed, weighted @ effects.matrix]))
        coefficients, u = np.split(solution, [count])
        residuals = self.y - self.fixed @ coefficients - effects.matrix @ u
        freedom = rows - count * self.restricted
        variance = (weights @ residuals**2 + u @ u) / freedom
        criterion = log_determinant(elimination, 0 if self.restricted else count) - np.log(weights).sum()
        criterion += freedom * (1 + np.log(2 * math.pi * variance))
        covariances, root = effects.covariances(elimination, count), elimination.root[:, :count]
        if self.restricted:  # the coefficients' uncertainty adds to that of the effects
            responses = np.vstack([root[count:], -(elimination.regression @ root)])
            of_rows = self.fixed @ root[:count] + effects.matrix @ responses
            for at, slot in enumerate(effects.slots.T):
                covariances[:, at] += np.vecdot(responses[slot], of_rows)
        by_entries = 2 * weights[:, None] * (covariances - residuals[:, None] / variance * u[effects.slots])
        covariance = variance * root[:count] @ root[:count].T
        return Profile(
            float(criterion), effects.gradient(by_entries), coefficients, covariance, variance**0.5
        )


class _Derivatives(NamedTuple):
    """Of each row's log likelihood, by its linear predictor."""

    score: Floats
    observed: Floats
    expected: Floats  # information
    expected_slope: Floats


class _Point(NamedTuple):
    coefficients: Floats
    u: Floats
    linear: Floats
    height: float  # the log likelihood, less the penalty on u


class Laplace:
    """For counts and binary outcomes. Each search for a mode starts from the last one."""

    def __init__(
        self, fixed: Floats, groups: Sequence[Group], likelihood: Likelihood, offset: Floats
    ) -> None:
        self._fixed, self._groups, self._likelihood, self._offset = fixed, groups, likelihood, offset
        level = likelihood.starting_values()["mu"] - offset.mean()
        coefficients = np.linalg.lstsq(fixed, np.full(len(fixed), level))[0]
        self.mode = _Point(coefficients, np.zeros(sum(group.size for group in groups)), offset, -math.inf)

    def at(self, theta: Floats, coefficients: Floats | None = None, anchor: Floats | None = None) -> Profile:
        """Without coefficients, they are at their joint mode with u. Otherwise the gradient is by them too.

        The determinant is taken one Newton step from the linear predictor `anchor`, by default the mode.
        """
        effects, (fixed, offset) = Effects(self._groups, len(self._fixed), theta), self._split(coefficients)
        mode = self.mode = self._mode(effects, fixed, offset)
        anchor, count = mode.linear if anchor is None else anchor, fixed.shape[1]
        there, curvature, start = self._step(effects, fixed, offset, anchor)
        rows, score = self._derivatives(there.linear), self._derivatives(mode.linear).score
        elimination = effects.eliminated(rows.expected, fixed)
        covariances = effects.covariances(elimination, count)
        # The determinant depends on the linear predictor, and so on how the step's end moves.
        slope = np.vecdot(covariances, effects.entries) * rows.expected_slope
        adjoint = curvature.solve(np.concatenate([slope @ fixed, slope @ effects.matrix]))
        slope -= start.observed * (fixed @ adjoint[:count] + effects.matrix @ adjoint[count:])
        working = start.score - start.observed * (there.linear - anchor)
        by_entries = 2 * rows.expected[:, None] * covariances
        for by_row, by_effect in ((slope, there.u), (working, adjoint[count:]), (-2 * score, mode.u)):
            by_entries += by_row[:, None] * by_effect[effects.slots]
        by_coefficients = [] if coefficients is None else (slope - 2 * score) @ self._fixed
        gradient = np.concatenate([effects.gradient(by_entries), by_coefficients])
        root = elimination.root[:count, :count]
        return Profile(
            log_determinant(elimination, count) - 2 * mode.height, gradient, mode.coefficients, root @ root.T
        )

    def settles_at_once(self, theta: Floats, coefficients: Floats, anchor: Floats) -> bool:
        """Whether one step from `anchor` comes within glmer's tolerance of the penalised deviance."""
        response, observed, y = self._likelihood.response, self._likelihood.observed, self._likelihood.y
        if response.link not in ("logit", "log"):  # under the others, its steps are not Newton's
            return False
        effects, (fixed, offset) = Effects(self._groups, len(y), theta), self._split(coefficients)
        mode, (there, *_) = self._mode(effects, fixed, offset), self._step(effects, fixed, offset, anchor)
        scale = next((each for each in (observed.trials, observed.rate) if each is not None), 1)
        perfect = np.nan_to_num(LINKS[response.link].forward(y / scale), posinf=_FAR, neginf=-_FAR)
        saturated = self._likelihood.log_density({"mu": perfect}).sum()
        return bool(mode.height - there.height < _GLMER_TOLERANCE * (saturated - mode.height))

    def _split(self, coefficients: Floats | None) -> tuple[Floats, Floats]:
        """The columns whose coefficients are to be found, and the rest as an offset."""
        if coefficients is None:
            return self._fixed, self._offset
        return self._fixed[:, :0], self._offset + self._fixed @ coefficients

    def _point(self, effects: Effects, fixed: Floats, offset: Floats, at: Floats) -> _Point:
        coefficients, u = np.split(at, [fixed.shape[1]])
        linear = offset + fixed @ coefficients + effects.matrix @ u
        return _Point(coefficients, u, linear, self._likelihood.log_density({"mu": linear}).sum() - u @ u / 2)

    def _step(
        self, effects: Effects, fixed: Floats, offset: Floats, linear: Floats
    ) -> tuple[_Point, Elimination, _Derivatives]:
        """Newton's, as penalised weighted least squares; with the curvature and derivatives at its start."""
        expect()
        rows = self._derivatives(linear)
        curvature = effects.eliminated(rows.observed, fixed)
        working = rows.score + rows.observed * (linear - offset)
        end = curvature.solve(np.concatenate([working @ fixed, working @ effects.matrix]))
        return self._point(effects, fixed, offset, end), curvature, rows

    def _mode(self, effects: Effects, fixed: Floats, offset: Floats) -> _Point:
        point = partial(self._point, effects, fixed, offset)
        last = np.concatenate([self.mode.coefficients[: fixed.shape[1]], self.mode.u])
        here = max(point(last), point(0 * last), key=lambda each: each.height)
        for _ in range(_MOST_NEWTON_STEPS):
            end, _, rows = self._step(effects, fixed, offset, here.linear)
            if rows.observed @ (end.linear - here.linear) ** 2 + np.sum((end.u - here.u) ** 2) < _SETTLED:
                return end
            lowest = here.height - _ROUNDING * (abs(here.height) + np.abs(rows.observed * here.linear).sum())
            for _ in range(_MOST_HALVINGS):
                if end.height >= lowest:
                    break
                end = point((np.concatenate(here[:2]) + np.concatenate(end[:2])) / 2)
            here = end
        raise np.linalg.LinAlgError("no mode")

    def _derivatives(self, linear: Floats) -> _Derivatives:
        observed, y, link = self._likelihood.observed, self._likelihood.y, self._likelihood.response.link
        weights = observed.row_weights
        if link == "log":
            mean = weights * np.exp(linear) * (1 if observed.rate is None else observed.rate)
            return _Derivatives(weights * y - mean, mean, mean, mean)
        chance, (density, slope) = Linked(linear, LINKS[link]), _LINK_DENSITIES[link](linear)
        successes, failures = weights * y, weights * ((1 if observed.trials is None else observed.trials) - y)
        rise, fall = np.exp(density - chance.log), np.exp(density - chance.log1m)  # of log p and log(1 - p)
        expected = (successes + failures) * rise * fall
        return _Derivatives(
            successes * rise - failures * fall,
            successes * rise * (rise - slope) + failures * fall * (fall + slope),
            expected,
            expected * (2 * slope - rise + fall),
        )

"""Monte Carlo estimates of integrals, as logarithms: counting, importance sampling and bridge sampling."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import ConfigDict
from scipy import linalg, special

from bayesd.arrays import Bools, Floats
from bayesd.records import Record
from bayesd.stats.elpd import relative_efficiency
from bayesd.stats.psis import reliable_below, smoothed_weights

_EVEN_WEIGHTS = 0.02  # an error this small comes from weights whose Pareto k does not matter
LARGEST_KNOWN_ERROR = 0.3  # above it, so few draws count that the error itself is a guess
_DRAWS_PER_CORRELATED_COORDINATE = 10
_COORDINATES_FOR_EFFICIENCY = 50
_NOISE = 2.5  # standard errors
_BISECTIONS = 60


class LogEstimate(Record):
    model_config = ConfigDict(allow_inf_nan=True, ser_json_inf_nan="strings")

    log: float
    error: float = 0
    """The standard error of `log`, which is about the relative error of the number itself."""
    reliable: bool = True
    """Whether `error` can be believed."""

    def times(self, other: "LogEstimate") -> "LogEstimate":
        return LogEstimate(
            log=self.log + other.log,
            error=math.hypot(self.error, other.error),
            reliable=self.reliable and other.reliable,
        )

    def over(self, other: "LogEstimate") -> "LogEstimate":
        return self.times(other.model_copy(update={"log": -other.log}))

    def odds(self) -> "LogEstimate":
        """Of a probability."""
        rest = -math.expm1(min(self.log, 0))
        if not rest:
            return LogEstimate(log=math.inf)
        return LogEstimate(log=self.log - math.log(rest), error=self.error / rest, reliable=self.reliable)


UNKNOWN = LogEstimate(log=math.nan, error=math.inf, reliable=False)


def total(parts: Sequence[LogEstimate]) -> LogEstimate:
    """The sum of estimates from the same draws, whose errors may therefore add up."""
    log = float(special.logsumexp([-math.inf, *(part.log for part in parts)]))
    shares = [(math.exp(part.log - log), part) for part in parts if part.log > -math.inf]
    return LogEstimate(
        log=log,
        error=sum(share * part.error for share, part in shares),
        reliable=all(part.reliable or share < _EVEN_WEIGHTS for share, part in shares),
    )


def by_counting(holds: Bools) -> LogEstimate:
    """The probability of an event, from whether it holds in each of a chain's draws."""
    if not holds.any():
        return LogEstimate(log=-math.inf, error=math.inf, reliable=False)
    return LogEstimate(log=math.log(holds.mean()), error=_relative_error(holds.astype(np.float64)))


def by_weighting(log_weights: Floats) -> LogEstimate:
    """The mean of the weights of a chain's draws."""
    if not np.isfinite(highest := float(log_weights.max())):
        return LogEstimate(log=highest, error=math.inf, reliable=False)
    weights = np.exp(log_weights - highest)
    error = _relative_error(weights)
    light_tail = error < _EVEN_WEIGHTS or (
        smoothed_weights(log_weights[:, None])[1][0] < reliable_below(len(weights))
    )
    return LogEstimate(
        log=highest + math.log(weights.mean()),
        error=error,
        reliable=light_tail and error < LARGEST_KNOWN_ERROR,
    )


@dataclass(frozen=True, eq=False)
class Drawn:
    """A density that lacks its constant, with draws from it."""

    log_density: Callable[[Floats], Floats]  # (points,) from (points, coordinates)
    draws: Floats  # (draws, coordinates), in the order of their chains
    at_draws: Floats  # the log density there


def standard_normal(draws: int, size: int, rng: np.random.Generator) -> Drawn:
    def log_density(z: Floats) -> Floats:
        return np.asarray(-(np.vecdot(z, z) + size * math.log(2 * math.pi)) / 2)

    z = rng.standard_normal((draws, size))
    return Drawn(log_density, z, log_density(z))


def by_bridging(top: Drawn, bottom: Drawn) -> LogEstimate:
    """The ratio of two densities' integrals (Meng and Wong 1996), with Frühwirth-Schnatter's (2004) error.

    Each density is first shifted and scaled onto the other. A map learned from the draws that it is applied
    to would bias the ratio, so each half of the draws gets the map of the other half.
    """
    at_top, at_bottom = [], []
    for learned, used in ((0, 1), (1, 0)):
        maps = [_Whitening.of(np.array_split(each.draws, 2)[learned]) for each in (top, bottom)]
        at_top.append(_log_ratios(top, bottom, maps[0], maps[1], used))
        at_bottom.append(-_log_ratios(bottom, top, maps[1], maps[0], used))
    return _solve_bridge(np.concatenate(at_top), np.concatenate(at_bottom))


@dataclass(frozen=True)
class _Whitening:
    """Undoes as much of a departure from the standard normal as stands out from the noise of the draws.

    Only the leading coordinates are decorrelated.
    """

    center: Floats
    scales: Floats
    root: Floats

    @classmethod
    def of(cls, draws: Floats) -> Self:
        center, scales = draws.mean(axis=0), draws.std(axis=0)
        standard = (draws - center) / scales
        # Chains that are as good as independent for means can be far less so for variances.
        some = standard[:, :: math.ceil(len(center) / _COORDINATES_FOR_EFFICIENCY)]
        effective = len(draws) * min(1, float(np.median(relative_efficiency(some**2, 1))))
        leading = standard[:, : max(1, int(effective) // _DRAWS_PER_CORRELATED_COORDINATE)]
        root, noise = np.linalg.cholesky(leading.T @ leading / len(draws)), _NOISE / math.sqrt(effective)
        below = _shrunk(np.tril(root, -1), noise * np.diag(root)[:, None])
        return cls(
            _shrunk(center, noise * scales),
            np.exp(_shrunk(np.log(scales), noise / math.sqrt(2))),
            np.diag(np.sqrt(1 - np.vecdot(below, below))) + below,
        )

    @property
    def log_volume(self) -> float:
        return float(np.log(self.scales).sum() + np.log(np.diag(self.root)).sum())

    def whiten(self, points: Floats) -> Floats:
        white, leading = (points - self.center) / self.scales, len(self.root)
        white[:, :leading] = linalg.solve_triangular(self.root, white[:, :leading].T, lower=True).T
        return white

    def color(self, white: Floats) -> Floats:
        points, leading = white.copy(), len(self.root)
        points[:, :leading] = white[:, :leading] @ self.root.T
        return self.center + self.scales * points


def _shrunk(estimates: Floats, noise: Floats | float) -> Floats:
    return estimates * (1 - noise**2 / np.maximum(estimates**2, noise**2))


def _log_ratios(own: Drawn, other: Drawn, own_map: _Whitening, other_map: _Whitening, half: int) -> Floats:
    draws, heights = (np.array_split(each, 2)[half] for each in (own.draws, own.at_draws))
    there = other.log_density(other_map.color(own_map.whiten(draws)))
    return heights + own_map.log_volume - there - other_map.log_volume


def _solve_bridge(at_top: Floats, at_bottom: Floats) -> LogEstimate:
    """From log(top / bottom) at the draws of each: the ratio at which as many of each seem the other's."""
    balance = math.log(len(at_top) / len(at_bottom))
    both = np.r_[at_top, at_bottom]
    if not np.isfinite(both).any():
        return UNKNOWN
    low, high = both[np.isfinite(both)].min() - 1, both[np.isfinite(both)].max() + 1
    for _ in range(_BISECTIONS):
        ratio = (low + high) / 2
        strays = special.expit(ratio - at_top - balance), special.expit(at_bottom - ratio + balance)
        low, high = (ratio, high) if strays[0].sum() < strays[1].sum() else (low, ratio)
    error = math.hypot(*map(_relative_error, strays))
    return LogEstimate(log=ratio, error=error, reliable=error < LARGEST_KNOWN_ERROR)


@np.errstate(all="ignore")
def _relative_error(values: Floats) -> float:
    """Of the mean over a chain."""
    effective = len(values) * float(relative_efficiency(values[:, None], 1)[0])
    return float(np.nan_to_num(values.std() / values.mean(), nan=np.inf) / math.sqrt(effective))

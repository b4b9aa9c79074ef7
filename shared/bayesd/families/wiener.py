"""The diffusion model of a choice and its time: a Brownian motion that drifts between two boundaries.

The series for the density are those that Navarro and Fuss (2009) compare. Time is in units of bs².
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import (
    POSITIVE,
    Distribution,
    Family,
    FamilyParameter,
    Shape,
    positive,
    probability,
)
from bayesd.families.gaussian import LOG_ROOT_TWO_PI
from bayesd.families.links import Linked
from bayesd.families.shifted_lognormal import NON_DECISION_TIME

# Up to this time, eight images give the density. From it on, the slowest mode does, to 4 parts in 10⁸.
_LATE = 1.25
_IMAGES = range(-4, 4)
_SLOWEST_DECAY = math.pi**2 / 2
_LEAST_DRIFT = 1e-4  # between boundaries 1 apart; the times depend on its square


@dataclass(frozen=True, eq=False)
class Wiener(Distribution):
    """The density is of a time with its decision. All else is about the time, whatever the decision."""

    mu: Linked
    bs: Linked
    ndt: Linked
    bias: Linked
    decision: Floats | None = None  # 1 at the upper boundary, and 0 at the lower

    def log_density(self, y: Floats) -> Floats:
        assert self.decision is not None
        time, (drift, start) = self._time(y), self._seen_from(self.decision)
        early = np.minimum(time, _LATE)
        images = sum((start + 2 * k) * np.exp(-2 * k * (k + start) / early) for k in _IMAGES)
        driftless = np.log(images) - 1.5 * np.log(early) - start**2 / (2 * early) - LOG_ROOT_TWO_PI
        tilt = drift * (start + drift * time / 2)
        return np.asarray(driftless - _SLOWEST_DECAY * (time - early) - tilt - 2 * self.bs.log)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        time = np.maximum(self._time(y), 0)
        early, ended = np.minimum(time, _LATE), np.zeros(1)
        for decision in np.array([[0.0], [1.0]]):
            drift, start = self._seen_from(decision)
            speed, root = np.abs(drift), np.sqrt(early)
            for k in _IMAGES:  # each is an inverse Gaussian density
                far = np.abs(start + 2 * k)
                for sign in (-1, 1):
                    log_part = sign * speed * far + special.log_ndtr(-sign * speed * root - far / root)
                    ended = ended + math.copysign(1, k + 0.5) * np.exp(log_part - drift * start)
        decay = _SLOWEST_DECAY + (self.mu.value * self.bs.value) ** 2 / 2
        going = np.maximum(1 - ended, 0) * np.exp(-decay * (time - early))
        return np.log(going if above else np.where(time > _LATE, 1 - going, ended))

    def mean(self) -> Floats:
        """By Wald's identity: the mean distance to the boundary that is reached, over the drift."""
        drift, start = self._seen_from(np.where(self.mu.value < 0, 1.0, 0.0))
        drift = np.maximum(drift, 1e-7)
        reached = np.expm1(-2 * drift * start) / np.expm1(-2 * drift)
        return self.ndt.value + self.bs.value**2 * (reached - start) / drift

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        """Exactly, by leaving the widest interval around the position in turn (Tuerlinckx et al. 2001)."""
        drift, place = (np.broadcast_to(each, shape).flatten() for each in self._seen_from(np.zeros(1)))
        time = np.where(np.isfinite(drift) & (place >= 0) & (place <= 1), 0.0, np.nan)
        going = np.flatnonzero(time == 0)
        while len(going := going[(place[going] > 0) & (place[going] < 1)]):
            radius = np.minimum(place[going], 1 - place[going])
            time[going] += radius**2 * _exit_times(np.abs(drift[going]) * radius, rng)
            rises = rng.random(len(going)) < special.expit(2 * drift[going] * radius)
            place[going] += np.where(rises, radius, -radius)
        return self.ndt.value + self.bs.value**2 * time.reshape(shape)

    def draw_decisions(self, y: Floats, rng: np.random.Generator) -> Floats:
        """Given their times."""
        lower, upper = (replace(self, decision=np.full(1, each)).log_density(y) for each in (0.0, 1.0))
        chance = np.where(np.isnan(upper - lower), self.bias.value, special.expit(upper - lower))
        return (rng.random(y.shape) < chance).astype(np.float64)

    def _time(self, y: Floats) -> Floats:
        return (y - self.ndt.value) / self.bs.value**2

    def _seen_from(self, decision: Floats) -> tuple[Floats, Floats]:
        """The drift away from that decision's boundary, and the start's distance from it."""
        sign = 1 - 2 * decision
        return sign * (self.mu.value * self.bs.value), decision + sign * self.bias.value


def _exit_times(drift: Floats, rng: np.random.Generator) -> Floats:
    """From 0 to ±1. A time to reach 1 is kept with the chance that its path never touched -1."""
    times, waiting = np.empty(len(drift)), np.arange(len(drift))
    while len(waiting):
        times[waiting] = time = rng.wald(1 / np.maximum(drift[waiting], _LEAST_DRIFT), 1)
        early = sum((-1) ** n * (2 * n + 1) * np.exp(-2 * n * (n + 1) / time) for n in range(5))
        late = (math.pi * time / 2) ** 1.5 * np.exp(0.5 / time - math.pi**2 / 8 * time)
        waiting = waiting[rng.random(len(time)) > np.where(time < 2, early, late)]
    return times


def _start(y: Floats) -> dict[str, float]:
    ndt = 0.7 * float(y.min())
    return {"mu": 0.0, "bs": 2 * math.sqrt(y.mean() - ndt), "ndt": ndt, "bias": 0.5}


WIENER = Family(
    "wiener",
    (
        FamilyParameter("mu", "drift rate", ("identity", "log", "softplus", "squareplus")),
        positive("bs", "boundary separation", "gamma(1, 1)", "normal(-0.6, 1.3)"),
        NON_DECISION_TIME,
        probability("bias", "starting point, as a share of the way to the upper boundary"),
    ),
    Wiener,
    POSITIVE,
    _start,
    additions=frozenset({"weights", "dec"}),
)

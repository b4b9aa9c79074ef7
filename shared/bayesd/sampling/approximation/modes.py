"""The modes of a posterior: finding those that hold mass, and dividing the parameters' space among them."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayesd.arrays import Floats, Ints
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame
from bayesd.model.joint import dpars_at
from bayesd.sampling.approximation.density import as_draws, in_parts, log_density
from bayesd.sampling.approximation.effect_restarts import effect_starts
from bayesd.sampling.approximation.mixture_starts import collapsed
from bayesd.sampling.approximation.restarts import (
    reversed_trends,
    screened_starts,
    starts_at_data,
    starts_at_priors,
)
from bayesd.sampling.approximation.starting import Start
from bayesd.sampling.coordinates.scalars import Scalars
from bayesd.sampling.coordinates.transport import Transport, Transported
from bayesd.sampling.coordinates.warps import warp_slope

_MOST_SEARCHES = 32
_SAME_MODE = 1.5  # standard deviations
_FARTHEST = 1e3  # standard deviations
_VALLEY = 2.0  # in log density
_WAY = np.linspace(0, 1, 14)
_FAR_LIGHTER = 25.0  # in log mass, by Laplace's method
_LEAST_SHARE = 1e-4
_WEIGHING_DRAWS = 400


@dataclass(frozen=True, eq=False)
class Mode:
    transport: Transport
    rows: Frame

    @cached_property
    def values(self) -> dict[str, float]:
        return {
            name: float(each) for name, each in self.transport.scalars.named(self.transport.center).items()
        }

    @cached_property
    def center(self) -> Transported:
        return self.transport.forward(np.zeros((1, self.transport.size)))

    @cached_property
    def spreads(self) -> Floats:
        """Each coordinate's standard deviation."""
        transport = self.transport
        hyper = (
            warp_slope(transport.warps, np.zeros(len(transport.hyper_root)))[:, None] * transport.hyper_root
        )
        coefficients = np.column_stack(
            [(transport.drift + transport.bend) @ hyper, transport.coefficient_root]
        )
        return np.concatenate([np.linalg.norm(root, axis=1) for root in (hyper, coefficients)])

    @cached_property
    def log_mass(self) -> float:
        """By Laplace's method, less a constant that all modes share."""
        return float(log_density(self.transport, self.rows, np.zeros((1, self.transport.size)))[0])

    @property
    def is_collapsed(self) -> bool:
        """Whether a component of a mixture has shrunk to a point."""
        plan, center = self.transport.scalars.plan, self.center
        if plan.prior_only or not any(each.components for each in plan.responses):
            return False
        return bool(
            collapsed(plan, self.rows, dpars_at(plan, self.rows, center.parameters, center.group_effects))[0]
        )

    def distances(self, values: dict[str, float]) -> Floats:
        """By coordinate, in standard deviations."""
        named = {name: np.array(each) for name, each in (self.values | values).items()}
        return np.abs(self.transport.scalars.unconstrain(named) - self.transport.center) / self.spreads

    def is_at(self, start: Start) -> bool:
        """Whether a start lies at this mode. With group terms its sigma is too large, and is ignored."""
        first = self.transport.scalars.n_hyper if self.transport.terms else 0
        return not (start.held or start.freed or start.effects) and bool(
            (self.distances(start.values)[first:] < _SAME_MODE).all()
        )

    def reaches(self, other: "Mode") -> bool:
        """Whether chains here would pass to another: no valley lies between, and it is not far below."""
        z = self.transport.backward(as_draws(other.center))
        if not (np.abs(z) < _FARTHEST).all():
            return False
        heights = log_density(self.transport, self.rows, _WAY[:, None] * z)
        return bool(
            heights.min() > max(min(heights[[0, -1]]) - _VALLEY, heights[0] - 2 * _VALLEY - z.size**0.5)
        )


def search_modes(search: Callable[[Start], Mode], scalars: Scalars, frame: Frame) -> list[Mode]:
    """Those that may hold mass, heaviest first. `search` raises LinAlgError where a start leads to none."""
    plan = scalars.plan
    starts = deque([Start({}), *(() if plan.prior_only else screened_starts(scalars, frame))])
    modes: list[Mode] = []
    explored: list[Mode] = []
    searches = 0
    while starts and searches < _MOST_SEARCHES:
        start = starts.popleft()
        if not any(mode.is_at(start) for mode in modes):
            searches += 1
            with suppress(np.linalg.LinAlgError):
                found = search(start)
                modes = modes if found.is_collapsed else _with(found, modes)
        for mode in () if plan.prior_only else modes:
            if not starts and mode not in explored:
                explored.append(mode)
                starts.extend(_starts_beside(mode))
    return _weighed(modes) if len(modes) > 1 else modes


def nearest_mode(modes: Sequence[Mode], draws: Draws) -> Ints:
    """For each draw, the mode whose normal approximation is highest there, (chains * draws,)."""
    heights = []
    for mode in modes:
        with np.errstate(all="ignore"):
            z = mode.transport.backward(draws)
            z[lost := ~(np.abs(z) < _FARTHEST).all(axis=1)] = 0
            height = mode.log_mass - np.vecdot(z, z) / 2 - mode.transport.forward(z).log_jacobian
        heights.append(np.where(lost | ~np.isfinite(height), -np.inf, height))
    return np.asarray(np.argmax(heights, axis=0))


def confined_density(modes: Sequence[Mode], position: int, z: Floats) -> Floats:
    """The log density over one mode's z, and -inf where another mode is nearer."""
    transport, rows = modes[position].transport, modes[position].rows
    with np.errstate(all="ignore"):
        nearest = [nearest_mode(modes, as_draws(transport.forward(part))) for part in in_parts(z, rows)]
    return np.where(np.concatenate(nearest) == position, log_density(transport, rows, z), -np.inf)


def rough_shares(modes: Sequence[Mode]) -> Floats:
    """Of the posterior's mass, by importance sampling from each normal approximation."""
    z = np.random.default_rng(0).standard_normal((_WEIGHING_DRAWS, modes[0].transport.size))
    weights = [confined_density(modes, position, z) + np.vecdot(z, z) / 2 for position in range(len(modes))]
    return np.asarray(special.softmax(special.logsumexp(weights, axis=1)))


def _with(found: Mode, modes: list[Mode]) -> list[Mode]:
    """A mode that was found before gives way only to a much better approximation of it."""
    if not modes:
        return [found]
    if any(mode.log_mass + _VALLEY > found.log_mass and mode.reaches(found) for mode in modes):
        return modes
    ranked = sorted(
        [*(mode for mode in modes if not found.reaches(mode)), found], key=lambda mode: -mode.log_mass
    )
    return [mode for mode in ranked if mode.log_mass >= ranked[0].log_mass - _FAR_LIGHTER]


def _starts_beside(mode: Mode) -> Iterable[Start]:
    scalars = mode.transport.scalars
    spreads = dict(zip(scalars.coordinates, mode.spreads, strict=True))
    yield from starts_at_priors(scalars.plan, mode.values, spreads)
    if scalars.n_hyper:
        yield from starts_at_data(scalars.plan, mode.values, spreads)
    yield from reversed_trends(scalars.plan, mode.values, spreads)
    if scalars.plan.nonlinear:
        values = {name: float(each[0]) for name, each in mode.center.parameters.items()}
        yield from effect_starts(scalars.plan, mode.rows, values, [u[0] for u in mode.center.group_effects])


def _weighed(modes: list[Mode]) -> list[Mode]:
    shares = rough_shares(modes)
    return [modes[at] for at in np.argsort(-shares, kind="stable") if shares[at] > _LEAST_SHARE] or modes[:1]

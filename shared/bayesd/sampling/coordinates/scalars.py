"""A model's scalar parameters, as unconstrained coordinates and as the values that those stand for.

The coordinates are, in order: each group term's SDs and unconstrained partial correlations; the family's own
parameters and the bounded coefficients; and the other coefficients and the thresholds. The first two kinds,
which may be skewed, are the hyperparameters.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from scipy import special

from bayesd.arrays import Floats, Ints
from bayesd.expr.definitions import Definition
from bayesd.model.parameters.parameters import correlation_names, spacings
from bayesd.model.plan import Plan
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.sampling.coordinates.centring import centring_of
from bayesd.sampling.coordinates.correlations import (
    correlation_root,
    log_rest,
    partial_powers,
    partials_of,
)
from bayesd.sampling.coordinates.hazards import hazards_of
from bayesd.sampling.coordinates.scale_identification import ScaleIdentification
from bayesd.stats.correlations import below_diagonal
from bayesd.terms.structures import Kernel

ZERO, ONE = "0", "1"
"""The names of two constant values that every model has."""
_GAP = "gap below "
_KERNEL_FLOOR = 1e-6


@dataclass(frozen=True)
class TermScalars:
    """Where a group term's covariance lies."""

    sds: Ints  # among the values
    coordinates: (
        slice  # its SDs and the parameters of its structure, unless constant; then its partial correlations
    )
    partials: slice
    partial_powers: Floats
    df: int | None  # among the values, if its effects are Student's t
    shape: Ints  # among the values: the parameters of its structure
    kernel: Kernel | None

    @property
    def width(self) -> int:
        return len(self.sds)


class Scalars:
    """The values are, in order: unbounded, bounded on one side, on both, constant, sums, and defined."""

    def __init__(
        self, plan: Plan, term_order: Sequence[int], identification: ScaleIdentification | None
    ) -> None:
        self.plan, self.identification = plan, identification
        self.term_order = term_order
        self.centring = centring_of(plan)
        self.hazards = hazards_of(plan)
        self.definitions = self.centring.definitions(
            [*self.hazards.definitions, *plan.parameters.definitions]
        )
        self.log_divisors = [*self.centring.names("log_r"), *self.hazards.log_divisors]
        """The defined values whose sum is taken from the log Jacobian."""
        sampled, sums = _with_gaps(plan)
        self.sums = sums
        sampled = self.hazards.sampled(self.centring.sampled(sampled))
        free = {name: each for name, each in sampled.items() if each.constant is None}
        self.bounds = {name: each.bounds for name, each in free.items()}

        self.coordinates: list[str] = []
        spans = []
        for term in (plan.groups[position] for position in term_order):
            start = len(self.coordinates)
            own = dict.fromkeys([*(column.sd for column in term.columns), *term.structure_parameters])
            self.coordinates += [name for name in own if name in free]
            middle = len(self.coordinates)
            self.coordinates += correlation_names(term)
            spans.append((slice(start, len(self.coordinates)), slice(middle, len(self.coordinates))))
        self.n_covariance = len(self.coordinates)
        self.coordinates += [name for name in _family_parameters(plan) if name in free]
        coefficients = (name for each in plan.predictors for name in each.coefficients if name in free)
        self.coordinates += [name for name in dict.fromkeys(coefficients) if _sides(free[name])]
        self.n_hyper = len(self.coordinates)
        placed = set(self.coordinates)
        self.coordinates += [name for name in free if name not in placed]
        self.size = len(self.coordinates)
        self.coordinate_of = {name: position for position, name in enumerate(self.coordinates)}

        by_sides = [[name for name, each in free.items() if _sides(each) == sides] for sides in range(3)]
        self.unbounded, self.one_sided, self.two_sided = (
            np.array([self.coordinate_of[name] for name in names], dtype=np.int64) for names in by_sides
        )
        lower, upper = np.reshape([free[name].bounds for name in by_sides[1]], (-1, 2)).T
        self.direction = np.where(np.isfinite(lower), 1.0, -1.0)
        self.bound = np.where(np.isfinite(lower), lower, upper)
        self.floor, upper = np.reshape([free[name].bounds for name in by_sides[2]], (-1, 2)).T
        self.span = upper - self.floor
        constants = {name: each.constant for name, each in sampled.items() if each.constant is not None}
        constants |= {ZERO: 0.0, ONE: 1.0}
        self.constants = np.array(list(constants.values()))

        self.names = [*by_sides[0], *by_sides[1], *by_sides[2], *constants, *sums]
        self.n_undefined = len(self.names)
        edges = accumulate(map(len, (*by_sides, constants, sums)), initial=0)
        self._runs = [slice(*each) for each in pairwise(edges)]
        self.names += [name for each in self.definitions for name in each.names]
        self.value_of = {name: position for position, name in enumerate(self.names)}
        steps = list(dict.fromkeys(name for weights in sums.values() for name in weights))
        self.steps = self.positions(steps)
        self.sum_map = np.reshape(
            [[weights.get(name, 0.0) for name in steps] for weights in sums.values()], (len(sums), len(steps))
        )
        self.terms = tuple(
            TermScalars(
                self.positions([column.sd for column in plan.groups[position].columns]),
                coordinates,
                partials,
                partial_powers(len(plan.groups[position].columns), plan.parameters.lkj[position])[
                    : partials.stop - partials.start
                ],
                self.value_of.get(plan.groups[position].df or ""),
                self.positions(plan.groups[position].structure_parameters),
                plan.groups[position].kernel,
            )
            for position, (coordinates, partials) in zip(term_order, spans, strict=True)
        )
        self._partials = np.array(
            [at for _, partials in spans for at in range(partials.start, partials.stop)], int
        )
        self._lkj_powers = np.concatenate([[], *(term.partial_powers for term in self.terms)])
        self._uniform_powers = np.concatenate(
            [[], *(partial_powers(term.width, 1)[: len(term.partial_powers)] for term in self.terms)]
        )
        # Gaps that are sums, and so not bounded by their coordinates, must be checked.
        self.checked_gaps = self.positions([name for name in sums if name.startswith(_GAP)])
        by_prior = defaultdict(list)
        for each in plan.parameters.sampled:
            if each.prior.kind not in ("flat", "constant", "uniform"):
                by_prior[each.prior].append(each.name)
        self.priors: dict[Prior, Ints] = {prior: self.positions(names) for prior, names in by_prior.items()}
        scaled = identification.scaled if identification else ()
        self.disc_scaled = np.array([name.removeprefix(_GAP) in scaled for name in self.names])  # by value
        self.n_disc_scaled = sum(name.removeprefix(_GAP) in scaled for name in self.coordinates)
        self._disc_intercept_at = self.value_of[identification.intercept if identification else ZERO]
        # How far each coordinate can move before its prior changes much.
        self.prior_scales = np.ones(self.size)
        for name in by_sides[0]:
            if free[name].proper:
                self.prior_scales[self.coordinate_of[name]] = free[name].prior.arguments[-1]

    def positions(self, names: Sequence[str]) -> Ints:
        return np.array([self.value_of[name] for name in names], dtype=np.int64)

    def shrunk(self, role: str) -> Ints:
        """The positions among the values of one quantity of `Centring`, for each shrunk coefficient."""
        return self.positions(self.centring.names(role))

    def recentre(self, coordinates: Floats, information: Floats, score: Floats) -> Floats:
        """Set H and g of the shrunk coefficients, and give the same point's new coordinates."""
        named = self.named(coordinates)
        self.constants[self._centring_constants] = information, score
        return self.unconstrain(named)

    @property
    def _centring_constants(self) -> Ints:
        return np.stack([self.shrunk("H"), self.shrunk("g")]) - self._runs[3].start

    def values(self, coordinates: Floats) -> Floats:
        """(..., values) from (..., coordinates)."""
        values = np.empty((*coordinates.shape[:-1], len(self.names)))
        unbounded, one_sided, two_sided, constants, sums = self._runs
        values[..., unbounded] = coordinates[..., self.unbounded]
        values[..., one_sided] = self.bound + self.direction * np.exp(coordinates[..., self.one_sided])
        if len(self.two_sided):
            values[..., two_sided] = self.floor + self.span * special.expit(coordinates[..., self.two_sided])
        values[..., constants] = self.constants
        if len(self.sum_map):
            values[..., sums] = values[..., self.steps] @ self.sum_map.T
        for each in self.definitions:
            values[..., self.positions(each.names)] = each.values(self._arguments(each, values))
        return values

    def _unscaled_values(self, coordinates: Floats) -> Floats:
        """The values on the model's own scale, with those that carry a factor exp(d) divided by it."""
        values = self.values(coordinates)
        return (
            values * np.exp(-values[..., [self._disc_intercept_at]] * self.disc_scaled)
            if self.identification
            else values
        )

    def _arguments(self, definition: Definition, values: Floats) -> dict[str, Floats]:
        return definition.arguments(lambda names: values[..., self.positions(names)])

    def jacobian(self, coordinates: Floats) -> Floats:
        """The derivative of each value by each coordinate, (values, coordinates), at one point."""
        share = special.expit(coordinates[self.two_sided])
        slopes = np.concatenate(
            [
                np.ones(len(self.unbounded)),
                self.direction * np.exp(coordinates[self.one_sided]),
                self.span * share * (1 - share),
            ]
        )
        jacobian = np.zeros((len(self.names), self.size))
        jacobian[np.arange(len(slopes)), np.r_[self.unbounded, self.one_sided, self.two_sided]] = slopes
        jacobian[self.n_undefined - len(self.sum_map) : self.n_undefined] = (
            self.sum_map @ jacobian[self.steps]
        )
        values = self.values(coordinates)
        for each in self.definitions:
            for name, slope in each.slopes(self._arguments(each, values)).items():
                moves = jacobian[self.positions(each.vectors.get(name) or each.totals[name])]
                moves = moves.sum(axis=0) if name in each.totals else moves
                jacobian[self.positions(each.names)] += slope[:, None] * moves
        return jacobian

    def log_jacobian(self, coordinates: Floats) -> Floats:
        """Of the map to the sampled parameters and the correlations, (...)."""
        return self._log_jacobian(coordinates, self._uniform_powers)

    def _log_jacobian(self, coordinates: Floats, powers: Floats) -> Floats:
        """Each partial correlation adds log(1 - tanh²) times its power, which may include an LKJ prior."""
        total = coordinates[..., self.one_sided].sum(axis=-1)
        if len(self.two_sided):
            odds = coordinates[..., self.two_sided]
            total += (np.log(self.span) + special.log_expit(odds) + special.log_expit(-odds)).sum(axis=-1)
        if len(powers):
            total += log_rest(coordinates[..., self._partials]) @ powers
        if self.log_divisors:
            total -= self.values(coordinates)[..., self.positions(self.log_divisors)].sum(axis=-1)
        if self.identification:
            total -= self.n_disc_scaled * self.values(coordinates)[..., self._disc_intercept_at]
        return np.asarray(total)

    def log_prior(self, coordinates: Floats) -> Floats:
        """The prior density of the coordinates, less a constant, (...)."""
        values = self._unscaled_values(coordinates)
        total = self._log_jacobian(coordinates, self._lkj_powers)
        for prior, positions in self.priors.items():
            total = total + prior.log_density(values[..., positions]).sum(axis=-1)
        if not len(self.checked_gaps):
            return total
        return np.where((values[..., self.checked_gaps] > 0).all(axis=-1), total, -np.inf)

    def covariance_root(self, term: TermScalars, coordinates: Floats, *, exact: bool = False) -> Floats:
        """The Cholesky factor of a term's covariance, (..., columns, columns).

        A kernel's is nearly singular. Unless it must be `exact`, it gets a floor, so that it can be inverted.
        """
        values = self.values(coordinates)
        sds = values[..., term.sds, None]
        if term.kernel:
            return sds * term.kernel.root(values[..., term.shape], 0 if exact else _KERNEL_FLOOR)
        return sds * correlation_root(coordinates[..., term.partials], term.width)

    def named(self, coordinates: Floats) -> dict[str, Floats]:
        """The sampled parameters and the correlations, each (...)."""
        values = np.moveaxis(self._unscaled_values(coordinates), -1, 0)
        named = {each.name: values[self.value_of[each.name]].copy() for each in self.plan.parameters.sampled}
        for term in self.terms:
            if names := self.coordinates[term.partials]:
                root = correlation_root(coordinates[..., term.partials], term.width)
                below = (root @ root.mT)[..., *below_diagonal(term.width)]
                named.update(zip(names, np.moveaxis(below, -1, 0).copy(), strict=True))
        return named

    def unconstrain(self, named: Mapping[str, Floats]) -> Floats:
        """The inverse of `named`. A value on or beyond a bound is moved inside."""
        named = {**named, **self.hazards.coordinates(named)}
        if identification := self.identification:
            scale = np.exp(named[identification.intercept])
            named |= {name: named[name] * scale for name in identification.scaled & named.keys()}
        if self.centring.products:
            noise = self.centring.noise(self.plan, named, *self.constants[self._centring_constants])
            named |= zip(self.centring.names("noise"), np.moveaxis(noise, -1, 0), strict=True)
        for run in self.plan.parameters.ordered:
            named |= {_gap(high): named[high] - named[low] for low, high in pairwise(run)}
        values = np.empty((*np.broadcast_shapes(*map(np.shape, named.values())), self.size))
        for position, name in enumerate(self.coordinates):
            values[..., position] = named[name]
        coordinates = values.copy()
        distance = self.direction * (values[..., self.one_sided] - self.bound)
        coordinates[..., self.one_sided] = np.log(np.where(distance > 0, distance, 0.1 * (abs(distance) + 1)))
        share = (values[..., self.two_sided] - self.floor) / self.span
        coordinates[..., self.two_sided] = special.logit(
            np.where(share <= 0, 0.1, np.where(share >= 1, 0.9, share))
        )
        for term in self.terms:
            if len(term.partial_powers):
                coordinates[..., term.partials] = partials_of(values[..., term.partials], term.width)
        return coordinates


def _with_gaps(plan: Plan) -> tuple[dict[str, Sampled], dict[str, dict[str, float]]]:
    """The sampled parameters with positive gaps in place of ordered ones, and the sums of those."""
    sampled = {each.name: each for each in plan.parameters.sampled}
    sums: dict[str, dict[str, float]] = {}
    for run in plan.parameters.ordered:
        if any(sampled[name].constant is not None or _sides(sampled[name]) for name in run):
            sums |= {_gap(high): {high: 1.0, low: -1.0} for low, high in pairwise(run)}
            continue
        weights = {run[0]: 1.0}
        for name in run[1:]:
            del sampled[name]
            sampled[_gap(name)] = Sampled(name=_gap(name), prior=Prior(), lower=0)
            sums[name] = weights = weights | {_gap(name): 1.0}
    for response in plan.responses:
        for first, step, run in spacings(response):
            sums |= {name: {first: 1.0, step: k} for k, name in enumerate(run)}
    return sampled, sums


def _family_parameters(plan: Plan) -> list[str]:
    own = [response.dpar_name(name) for response in plan.responses for name in response.other_parameters]
    return [*own, *(name for term in plan.autocorrelations for name in term.parameter_names)]


def _gap(threshold: str) -> str:
    return _GAP + threshold


def _sides(sampled: Sampled) -> int:
    return (sampled.lower is not None) + (sampled.upper is not None)

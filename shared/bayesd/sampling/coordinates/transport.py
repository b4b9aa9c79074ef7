"""The change of variables from standard normal z to a model's parameters, as the Stan program makes it.

z holds the scalars' coordinates and then each term's effects, column by column, with levels sorted by class.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from bayesd.arrays import Bools, Floats, Ints
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame
from bayesd.sampling.coordinates.coupling import Coupling, couplings_of
from bayesd.sampling.coordinates.joining import joined, log_joining
from bayesd.sampling.coordinates.level_normals import WIDEST_BY_LEVEL, NormalByClass, NormalByLevel
from bayesd.sampling.coordinates.matrices import Matrix, compact, inverse, semidefinite_roots
from bayesd.sampling.coordinates.mean_effects import MeanEffects
from bayesd.sampling.coordinates.orthogonalization import Projection, orthogonalized, shifted
from bayesd.sampling.coordinates.rotation import Rotation
from bayesd.sampling.coordinates.scalars import Scalars
from bayesd.sampling.coordinates.warps import unwarp, warp, warp_slope
from bayesd.terms.student_effects import heavier_tails

_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class TermTransport:
    """The map from z to one group term's effects u.

    A level's likelihood is taken to be exp(ρ (g'u - u'Hu/2)), with information H and score g = g0 - G x.
    x is all that is mapped before the term. ρ rescales both as sigma and the later terms' SDs change.
    """

    levels: Ints  # the plan's position of each level
    class_edges: Ints  # of the levels that share an H, in a term wider than WIDEST_BY_LEVEL
    information: Floats  # H, (classes or levels, columns, columns)
    score: Floats  # g0, (effects,)
    left: Floats  # G = left @ right + sparse_part
    right: Floats
    sparse_part: sparse.csr_array
    stretches: Floats  # z is first multiplied by I + stretches @ stretches.T
    noise_shares: Floats  # 1 / ρ = 1 + noise_shares @ (each variance over its value at the centre, less 1)
    integrated: bool = False  # whether this is exact, so that z is standard normal and Stan leaves it out
    marginal: bool = False  # whether Stan then needs no row for it. Otherwise it holds z at zero
    rotation: Rotation | None = None  # if its levels are related. All of the above is then for their q

    @property
    def width(self) -> int:
        return int(self.information.shape[-1])

    @property
    def size(self) -> int:
        return len(self.score)

    def normal_of(
        self, root: Floats, scales: Floats | float, growth: Floats, before: Floats
    ) -> NormalByClass | NormalByLevel:
        """The normal of v given what comes before, where u = `scales` `root` v. Draws are the first axis."""
        score = self.score - (before @ self.right.T) @ self.left.T
        if self.sparse_part.nnz:
            score -= before @ self._sparse_or_dense.T
        noise = 1 + growth @ self.noise_shares
        if self.integrated:  # it is sigma's growth, whose digits that sum would lose as sigma falls
            noise = np.exp(2 * before[:, : len(self.noise_shares)] @ self.noise_shares)
        precision = 1 / noise[:, None, None]
        scaled_score = (precision * root).mT @ score.reshape(len(score), self.width, -1)
        if isinstance(scales, np.ndarray):
            factor = np.sqrt(1 + precision * (root * scales) ** 2 * self.information[:, 0, 0])
            return NormalByLevel(scales * scaled_score, [[factor[:, 0]]])
        if self.width <= WIDEST_BY_LEVEL:
            return NormalByLevel.of(scaled_score, np.sqrt(precision) * root, self.information_roots)
        return NormalByClass.of(scaled_score, np.sqrt(precision) * root, self.information, self.class_edges)

    @cached_property
    def in_order(self) -> Ints | slice:
        """Picks its levels in the plan's order."""
        return slice(None) if (np.diff(self.levels) > 0).all() else np.argsort(self.levels)

    @cached_property
    def _sparse_or_dense(self) -> Matrix:
        return compact(self.sparse_part)

    @cached_property
    def information_roots(self) -> Floats:
        return semidefinite_roots(self.information)

    def stretch(self, z: Floats, *, undo: bool = False) -> Floats:
        if self.rotation:
            return self.rotation.mix(z, undo=undo)
        if not self.stretches.size:
            return z
        weights = z @ self.stretches
        if undo:
            weights = -weights @ inverse(self._stretch_gram)
        return np.asarray(z + weights @ self.stretches.T)

    @property
    def log_stretch(self) -> float:
        if self.rotation:
            return self.rotation.log_mixing
        return float(np.linalg.slogdet(self._stretch_gram).logabsdet)

    @property
    def _stretch_gram(self) -> Floats:
        return np.asarray(np.eye(self.stretches.shape[1]) + self.stretches.T @ self.stretches)


@dataclass(frozen=True)
class Spread:
    """By draw, a root of the coefficients' covariance, relative to that at the centre."""

    scales: Floats  # its diagonal
    mixing: Floats | None = None  # lower triangular with a unit diagonal, unless the root is diagonal

    def times(self, z: Floats) -> Floats:
        scaled = self.scales * z
        return scaled if self.mixing is None else np.vecdot(self.mixing, scaled[:, None])

    def solve(self, moves: Floats) -> Floats:
        unmixed = moves if self.mixing is None else np.linalg.solve(self.mixing, moves[..., None])[..., 0]
        return unmixed / self.scales


@dataclass(frozen=True)
class Transported:
    """Each array has draws along its first axis."""

    parameters: dict[str, Floats]  # those that are sampled, and the correlations
    group_effects: tuple[Floats, ...]  # in the plan's order, (draws, levels, columns)
    log_jacobian: Floats
    """With the group effects' own log prior. Add `log_prior` and the log likelihood for the density of z."""


@dataclass(frozen=True, eq=False)
class Transport:
    scalars: Scalars
    center: Floats  # (coordinates,)
    hyper_root: Floats  # hyperparameters = warp(warps, hyper_root @ z), as distances from the centre
    warps: Floats
    drift: Floats  # the regression of the coefficients on the hyperparameters
    bend: Floats  # and on their expm1, for a ridge that is straight in a bounded value
    coefficient_root: Floats  # of the coefficients' covariance given the hyperparameters, at the centre
    coefficient_shares: Floats  # as a term's `noise_shares`, for each column of that root
    prior_shares: Floats  # the prior's share of the precision along each column of that root
    terms: tuple[TermTransport, ...]  # in the order of `scalars.term_order`
    projections: tuple[Projection, ...] = ()  # all of the above is for the orthogonalised model
    parabolas: Floats | None = None  # in w, for each hyperparameter and each coefficient's log spread
    mean_effects: MeanEffects | None = None  # `coefficient_shares` are then those of its `rest`

    @property
    def size(self) -> int:
        return self.scalars.size + sum(term.size for term in self.terms)

    @property
    def sampled_size(self) -> int:
        """Of the part of z that Stan samples, which comes first."""
        return self.size - sum(term.size for term in self.terms if term.integrated)

    @property
    def of_parameters(self) -> Bools:
        """Which sampled z the parameters depend on: the scalars', and an orthogonalised smooth's."""
        smooths = {each.term for each in self.projections}
        parts = [True, *(position in smooths for position in self.scalars.term_order)]
        return np.repeat(parts, [self.scalars.size, *(term.size for term in self.terms)])[: self.sampled_size]

    @cached_property
    def couplings(self) -> list[Coupling]:
        bases = {t: each.rotation.basis[:, each.levels] for t, each in enumerate(self.terms) if each.rotation}
        return list(couplings_of([self.scalars.plan.groups[at] for at in self.scalars.term_order], bases))

    def rows_for_stan(self, rows: Frame) -> Frame:
        """Rows with the same likelihood, over the coefficients and effects that the program has."""
        rotated = (term.rotation.rows for term in self.terms if term.rotation)
        return next(rotated, None) or orthogonalized(rows, self.projections)

    def scalars_of(self, z: Floats) -> tuple[Floats, Floats, Spread]:
        """Their distances from the centre, with the variances' growth and the coefficients' spread there."""
        z_hyper, z_coefficients = np.split(z, [self.scalars.n_hyper], axis=1)
        w = z_hyper @ self.hyper_root.T
        hyper = warp(self.warps, w) + self.curved(w)[0]
        growth, spread = self._growth_and_spread(hyper, w)
        coefficients = self._mean_given(hyper) + spread.times(z_coefficients) @ self.coefficient_root.T
        return np.hstack([hyper, coefficients]), growth, spread

    def forward(self, z: Floats, *, with_jacobian: bool = True) -> Transported:
        """From (draws, size). Without the Jacobian, its determinants are left out and it is NaN."""
        n_hyper, at = self.scalars.n_hyper, self.scalars.size
        state = np.empty_like(z)
        state[:, :at], growth, spread = self.scalars_of(z[:, :at])
        coordinates = self.center + state[:, :at]
        log_jacobian = (
            np.log(warp_slope(self.warps, z[:, :n_hyper] @ self.hyper_root.T)).sum(axis=1)
            + np.log(spread.scales).sum(axis=1)
            + sum(np.linalg.slogdet(root).logabsdet for root in (self.hyper_root, self.coefficient_root))
            + self.scalars.log_jacobian(coordinates)
            if with_jacobian
            else np.full(len(z), np.nan)
        )
        named, effects, standard = self.scalars.named(coordinates), {}, {}
        for t, (position, term) in enumerate(zip(self.scalars.term_order, self.terms, strict=True)):
            v = term.stretch(z[:, at : at + term.size]).reshape(len(z), term.width, -1).copy()
            u = np.empty_like(v)
            for part, root, scales in self.roots(t, coordinates):
                conditional = term.normal_of(root, scales, growth[part], state[part, :at])
                v[part] = conditional.forward(v[part])
                u[part] = root * scales * v[part] if term.width == 1 else root @ v[part]
                log_jacobian[part] += conditional.log_scale if with_jacobian else 0
            log_jacobian += term.log_stretch - np.einsum("dml,dml->d", v, v) / 2
            log_jacobian -= term.size * math.log(2 * math.pi) / 2
            if df := self.scalars.plan.groups[position].df:
                log_jacobian += heavier_tails(v, named[df])
            state[:, at : at + term.size], standard[t] = u.reshape(len(z), -1), v
            effects[position] = u.mT[:, term.in_order]
            if term.rotation:
                effects[position] = term.rotation.to_levels(effects[position])
            if identification := self.scalars.identification:
                effects[position] /= identification.effect_scales(self.scalars.plan.groups[position], named)
            effects[position] = joined(self.scalars.plan.groups[position], effects[position], named)
            log_jacobian += log_joining(self.scalars.plan.groups[position], effects[position], named)
            at += term.size
        log_jacobian += sum(each.log_density(standard) for each in self.couplings)
        in_order = tuple(effects[position] for position in sorted(effects))
        return Transported(shifted(named, in_order, self.projections, -1), in_order, log_jacobian)

    def backward(self, draws: Draws) -> Floats:
        """The z of each draw, (chains * draws, size). No group term may have an SD held at zero."""
        n_hyper, at = self.scalars.n_hyper, self.scalars.size
        named = shifted(draws.parameters, draws.group_effects, self.projections, 1)
        coordinates = self.scalars.unconstrain({name: each.ravel() for name, each in named.items()})
        state, z = np.empty((2, len(coordinates), self.size))
        state[:, :at] = coordinates - self.center
        hyper = state[:, :n_hyper]
        w = unwarp(self.warps, hyper)
        if self.parabolas is not None:  # a parabola is in hyperparameters that have none
            w = unwarp(self.warps, hyper - self.curved(w)[0])
        z[:, :n_hyper] = np.linalg.solve(self.hyper_root, w.T).T
        growth, spread = self._growth_and_spread(hyper, w)
        remainder = state[:, n_hyper:at] - self._mean_given(hyper)
        moves = np.asarray(np.linalg.solve(self.coefficient_root, remainder.T).T, dtype=np.float64)
        z[:, n_hyper:at] = spread.solve(moves)
        for t, (position, term) in enumerate(zip(self.scalars.term_order, self.terms, strict=True)):
            u = joined(self.scalars.plan.groups[position], draws.group_effects[position], named, undo=True)
            u = (term.rotation.from_levels(u) if term.rotation else u)[:, :, term.levels]
            if identification := self.scalars.identification:
                u = u * identification.effect_scales(self.scalars.plan.groups[position], named)
            u = u.reshape(len(z), -1, term.width).mT
            noise = np.empty(u.shape)
            for part, root, scales in self.roots(t, coordinates):
                conditional = term.normal_of(root, scales, growth[part], state[part, :at])
                noise[part] = conditional.backward(inverse(root) @ u[part] / scales)
            z[:, at : at + term.size] = term.stretch(noise.reshape(len(z), -1), undo=True)
            state[:, at : at + term.size] = u.reshape(len(z), -1)
            at += term.size
        return np.asarray(z)

    def _mean_given(self, hyper: Floats) -> Floats:
        """Of the coefficients."""
        return np.asarray(hyper @ self.drift.T + np.expm1(hyper) @ self.bend.T)

    def curved(self, w: Floats) -> tuple[Floats | float, Floats | float]:
        """What `parabolas` add to the hyperparameters, and to the coefficients' log spread."""
        if self.parabolas is None:
            return 0.0, 0.0
        added = np.hstack([w, w**2]) @ self.parabolas.T
        return added[:, : self.scalars.n_hyper], added[:, self.scalars.n_hyper :]

    def _growth_and_spread(self, hyper: Floats, w: Floats) -> tuple[Floats, Spread]:
        """The growth is each variance's relative change from the centre."""
        growth, prior = np.expm1(2 * hyper), self.prior_shares
        noise = 1 + growth @ self.coefficient_shares.T
        if not self.mean_effects:
            return growth, Spread(np.exp(self.curved(w)[1]) / np.sqrt(prior + (1 - prior) / noise))
        coordinates = self.center + np.pad(hyper, ((0, 0), (0, len(prior))))
        factors = self.mean_effects.factors(self.scalars, coordinates, noise)
        diagonal = np.diagonal(factors, axis1=1, axis2=2)
        return growth, Spread(diagonal / np.sqrt(1 - prior + prior @ factors**2), factors / diagonal[:, None])

    def roots(self, t: int, coordinates: Floats) -> Iterator[tuple[slice, Floats, Floats | float]]:
        """For some draws at a time: a term's root with the columns reversed, and each level's scale."""
        term, where = self.terms[t], self.scalars.terms[t]
        step = max(1, _CELLS_AT_ONCE // term.width**2)
        for part in (slice(start, start + step) for start in range(0, len(coordinates), step)):
            root = self.scalars.covariance_root(where, coordinates[part], exact=True)[:, :, ::-1].copy()
            if term.rotation and len(where.shape):
                yield (
                    part,
                    root,
                    term.rotation.scales(self.scalars.values(coordinates[part])[:, None, where.shape]),
                )
            else:
                yield part, root, 1.0

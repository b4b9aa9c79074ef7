"""A rough normal approximation of the posterior, from the NumPy likelihood of any family.

Newton steps on the coefficients, the family's parameters and the group effects alternate with scoring steps
on the SDs and correlations. It ends at one mode, near its start.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats
from bayesd.sampling.approximation.bases import Bases
from bayesd.sampling.approximation.covariances import Evidence, evidence_of
from bayesd.sampling.approximation.dpar_map import DparMap, Slopes
from bayesd.sampling.approximation.elimination import Elimination
from bayesd.sampling.approximation.starting import Start, starting_effects
from bayesd.sampling.coordinates.level_normals import WIDEST_BY_LEVEL
from bayesd.sampling.coordinates.matrices import (
    Matrix,
    as_dense,
    compact,
    inverse,
    inverse_roots,
    level_grams,
)
from bayesd.sampling.coordinates.rotation import Rotation

_MOST_ROUNDS = 40
_SETTLED = 0.25  # posterior standard deviations
_DIFFERENCE = 1e-3
_MOST_TRIALS = 25
_MANY_LEVELS, _NUDGE = 30, 0.05
_STRAIGHT = 0.8  # of the linear prediction of a step's gain; on a quadratic, a Newton step gains half
_LONGEST_STEP = 2  # of a logarithm or of log odds
_MOST_DPARS_FOR_CURVATURE = 12  # second differences take n² evaluations of the likelihood
_MOST_WITH_LATENTS = 48  # the square of one row's score says little of its own latent value's curvature
_SCALES_BEND = 0.5  # the scales of a shrinkage prior are wider than their curvature suggests
_RIDGE = 1e-13  # keeps the precision positive where columns are collinear


@dataclass(frozen=True, eq=False)
class Approximation:
    """The front of `elimination` is the located coordinates, and the effects of the first `front_terms`.

    The located coordinates are all but the group terms' SDs and correlations.
    """

    coordinates: Floats
    effects: list[Floats]  # by term: (levels, columns)
    elimination: Elimination
    prior_precisions: Floats  # of the front's coordinates
    precisions: list[Floats]  # by term, given what comes before it: (levels, columns, columns)
    evidence: list[Evidence]
    rotations: list[Rotation | None]  # by term: the basis that its effects are in
    front_terms: int  # all but the last, unless its information is dense
    pulls: Mapping[int, Floats] = field(default_factory=dict)
    """By an SD's coordinate: how far the mode moves with it, along each column of the front's root."""


def approximate(
    dpar_map: DparMap,
    coordinates: Floats,
    units: Floats,
    start: Start,
    rotations: Sequence[Rotation | None] = (),
) -> Approximation:
    """`units` is the scale of each linear predictor. Raises LinAlgError if there is no approximation."""
    scalars, search = dpar_map.scalars, _Search(dpar_map, coordinates, units, rotations)
    if effects := start.effects or starting_effects(dpar_map.plan, dpar_map.frame):
        search.effects = search.bases.from_levels([effects[term] for term in scalars.term_order])
    if start.held or start.freed:
        priors, freed = scalars.priors, scalars.positions(start.freed)
        scalars.priors = {prior: np.setdiff1d(positions, freed) for prior, positions in priors.items()}
        search.held = np.isin(scalars.coordinates, start.held)
        search.settle()
        scalars.priors, search.held[:] = priors, False
    if any(rotations):
        search.align(search.round()[0])
    found = search.settle()
    found = search.settle() if search.align(found) else found
    return replace(found, pulls=search.pulls(found))


class _Search:
    def __init__(
        self, dpar_map: DparMap, start: Floats, units: Floats, rotations: Sequence[Rotation | None]
    ) -> None:
        self.bases = Bases(dpar_map.scalars, dpar_map.shapes, rotations or [None] * len(dpar_map.shapes))
        self.dpar_map, self.scalars, self.units = dpar_map, dpar_map.scalars, units
        self.coordinates = start.copy()
        self.located = slice(self.scalars.n_covariance, self.scalars.size)
        self.n_located = self.scalars.size - self.scalars.n_covariance
        self.edges = [start - dpar_map.starts[0] + self.n_located for start in dpar_map.starts]
        self.front_edges = self.edges[: self.bases.front_terms + 1]
        self.front = self.front_edges[-1]
        self.effects = np.zeros(self.edges[-1] - self.n_located)
        self.spreads: list[Floats] = []
        self.height = -np.inf  # of the objective
        noise = [self.scalars.coordinate_of[name] for name in self.scalars.centring.names("noise")]
        self.noise = np.array(noise, dtype=np.int64) - self.scalars.n_covariance  # among the located
        self.shrunk_evidence: tuple[Floats, Floats] | None = None
        self.held = np.zeros(self.scalars.size, dtype=np.bool_)

    def settle(self) -> Approximation:
        for _ in range(_MOST_ROUNDS):
            approximation, moved = self.round()
            if moved < _SETTLED:
                break
        return approximation

    def align(self, found: Approximation) -> bool:
        upper = found.elimination.upper[self.n_located :, self.n_located :]
        self.effects = self.effects.copy()  # the approximation has views of them
        return self.bases.align(found.coordinates, upper, self.effects)

    def round(self) -> tuple[Approximation, float]:
        """One step on everything, and about how many standard deviations that moved."""
        if identification := self.scalars.identification:
            terms = [self.scalars.plan.groups[position] for position in self.scalars.term_order]
            named = identification.recenter(
                self.scalars.named(self.coordinates), terms, self._by_term(self.effects)
            )
            self.coordinates = self.scalars.unconstrain(named)
        if self.shrunk_evidence:
            self.coordinates = self.scalars.recentre(self.coordinates, *self.shrunk_evidence)
        self.bases.follow(self.coordinates, self.effects)
        roots = [self.scalars.covariance_root(term, self.coordinates) for term in self.scalars.terms]
        priors = [inverse(root @ root.T) for root in roots]
        gradient, prior_precisions, elimination = self._linearize(priors)
        step = elimination.solve(gradient)
        if len(self.noise):
            self.shrunk_evidence = self._shrunk_evidence(elimination, step)
        slope = max(float(step @ gradient), 0)
        moved = (self._advance(step, slope, priors) * slope) ** 0.5
        # The Newton decrement grows with the number of effects, of which only the average need settle.
        moved /= (1 + len(self.effects)) ** 0.25
        effects = self._by_term(self.effects)
        precisions, variances = self._level_spreads(elimination)
        rotations = list(self.bases.rotations)
        evidence = [
            evidence_of(self.scalars, *each)
            for each in zip(self.scalars.terms, roots, effects, precisions, variances, rotations, strict=True)
        ]
        found = Approximation(
            self.coordinates,
            effects,
            elimination,
            prior_precisions,
            precisions,
            evidence,
            rotations,
            self.bases.front_terms,
        )
        for each in evidence:
            if (
                each.term.coordinates.stop > each.term.coordinates.start
                and not self.held[each.term.coordinates].any()
            ):
                self.coordinates, term_moved = each.improve(self.coordinates)
                moved = max(moved, term_moved)
        self.spreads = self.dpar_map.spreads(self.bases.level_variances([*map(inverse, precisions)]))
        return found, float(moved)

    def pulls(self, found: Approximation) -> dict[int, Floats]:
        """Of the last term's SDs, if it has many levels. The more its effects explain, the less others do."""
        if (
            not found.effects
            or len(found.effects[-1]) < _MANY_LEVELS
            or any(found.rotations)
            or len(self.noise)
        ):
            return {}
        term, elimination = self.scalars.terms[-1], found.elimination
        if len(term.shape) or term.width > WIDEST_BY_LEVEL:
            return {}
        own = range(term.coordinates.start, term.partials.start)
        points = found.coordinates + _NUDGE * np.eye(self.scalars.size)[own]
        roots = self.scalars.covariance_root(term, np.vstack([found.coordinates, points]))
        priors = inverse(roots @ roots.mT)
        gradients = []
        for prior in priors:
            precisions = [*found.precisions[:-1], found.precisions[-1] + prior - priors[0]]
            self.spreads = self.dpar_map.spreads([*map(inverse, precisions)])
            jacobian, _, _, score = self._scores(second=False)
            score[len(score) - found.effects[-1].size :] -= (found.effects[-1] @ prior).ravel()
            gradients.append(np.r_[jacobian.T @ score[: len(jacobian)], score[len(jacobian) :]])
        moves = (elimination.solve((each - gradients[0]) / _NUDGE)[: self.front] for each in gradients[1:])
        return {at: each @ elimination.upper for at, each in zip(own, moves, strict=True)}

    def _shrunk_evidence(self, elimination: Elimination, step: Floats) -> tuple[Floats, Floats]:
        """H and g of each shrunk coefficient: its normal posterior, less its prior at the present SD."""
        values = self.scalars.values(self.coordinates)
        b, sd, log_r = (values[self.scalars.shrunk(role)] for role in ("b", "sd", "log_r"))
        slope = sd / np.exp(log_r)
        precision = 1 / (slope**2 * np.sum(elimination.root[self.noise] ** 2, axis=1))
        return np.maximum(precision - sd**-2, 0), precision * (b + slope * step[self.noise])

    def _by_term(self, effects: Floats) -> list[Floats]:
        return [
            effects[start - self.n_located : stop - self.n_located].reshape(shape)
            for (start, stop), shape in zip(pairwise(self.edges), self.dpar_map.shapes, strict=True)
        ]

    def _points(self, coordinates: Floats, effects: Floats) -> list[dict[str, Floats]]:
        at = self.dpar_map.at(
            np.concatenate([self.scalars.values(coordinates), self.bases.to_levels(effects)])
        )
        return self.dpar_map.blurred(at, self.spreads)

    def _objective(self, coordinates: Floats, effects: Floats, priors: list[Floats]) -> float:
        points = self._points(coordinates, effects)
        total = sum(self.dpar_map.log_likelihood(point).sum() for point in points) / len(points)
        penalty = sum(
            np.sum((u @ prior) * u) for u, prior in zip(self._by_term(effects), priors, strict=True)
        )
        return float(total - penalty / 2 + self.scalars.log_prior(coordinates))

    def _linearize(self, priors: list[Floats]) -> tuple[Floats, Floats, Elimination]:
        """The objective's gradient, the prior's precision of the coordinates, and the whole precision."""
        self.height = self._objective(self.coordinates, self.effects, priors)
        while self.spreads and not np.isfinite(self.height):
            self.spreads = [spread / 4 for spread in self.spreads] if self.spreads[0].max() > 1e-9 else []
            self.height = self._objective(self.coordinates, self.effects, priors)
        if not np.isfinite(self.height):
            raise np.linalg.LinAlgError("the data is impossible here")
        most = _MOST_WITH_LATENTS if self.dpar_map.plan.latents else _MOST_DPARS_FOR_CURVATURE
        jacobian, dpar_map, slopes, score = self._scores(second=len(self.dpar_map.names) <= most)
        n_values = len(jacobian)
        slope, prior_precisions, bend = self._prior_slopes(score[:n_values])
        shrinkage = [
            (u @ prior).ravel() for u, prior in zip(self._by_term(self.effects), priors, strict=True)
        ]
        gradient = np.concatenate(
            [jacobian.T @ score[:n_values] + slope, score[n_values:] - np.concatenate([[], *shrinkage])]
        )
        if len(self.noise):
            # The noise keeps b nearly fixed as its SD moves, so only db / dnoise counts in the information.
            own = self.scalars.shrunk("b"), self.noise
            jacobian[own[0]], jacobian[own] = 0, jacobian[own]
            bounded = np.r_[self.scalars.one_sided, self.scalars.two_sided]
            scales = bounded[bounded >= self.scalars.n_hyper] - self.scalars.n_covariance
            bend[scales] = _SCALES_BEND * np.maximum(bend[scales], _SCALES_BEND)
        held = np.flatnonzero(self.held[self.located])
        gradient[held], jacobian[:, held], bend[held] = 0, 0, 1
        for information in self._informations(dpar_map, slopes):
            try:
                return (
                    gradient,
                    prior_precisions,
                    self._eliminate(compact(information), jacobian, bend, priors),
                )
            except np.linalg.LinAlgError:
                continue
        raise np.linalg.LinAlgError("no positive definite precision")

    def _scores(self, *, second: bool) -> tuple[Floats, DparMap, Slopes, Floats]:
        """The values' Jacobian, the map to the rows, their slopes, and the score of each value and effect."""
        jacobian = self.scalars.jacobian(self.coordinates)[:, self.located]
        own_scales = np.abs(jacobian).max(axis=1, initial=0)[self.dpar_map.scalar_positions]
        points = self._points(self.coordinates, self.effects)
        dpar_map = self.dpar_map.around(points)
        slopes = dpar_map.slopes(points, np.concatenate([self.units, own_scales]), second=second)
        score = self.bases.derivatives(dpar_map.transposed @ slopes.scores.ravel(), len(jacobian))
        return jacobian, dpar_map, slopes, as_dense(score)

    def _prior_slopes(self, value_scores: Floats) -> tuple[Floats, Floats, Floats]:
        """By located coordinate: the log prior's slope, its curvature, and that plus the bounds' curvature.

        A bounded value is not linear in its coordinate, which adds -score × d²value / dcoordinate².
        """
        scales = self.scalars.prior_scales[self.located]
        steps = _DIFFERENCE * scales
        moves = np.eye(self.scalars.size)[self.located] * steps[:, None]
        points = self.coordinates + np.concatenate([moves[:1] * 0, moves, -moves])
        prior, values = self.scalars.log_prior(points), self.scalars.values(points)
        ahead, behind = np.split(prior[1:] - prior[:1], 2)
        bounded = np.isin(np.arange(self.scalars.size), self.scalars.unbounded, invert=True)[self.located]
        bounds_bend = -np.add(*np.split((values[1:] - values[:1]) @ value_scores, 2)) / steps**2 * bounded
        slope = (ahead - behind) / (2 * steps)
        # A heavy tail's log density is convex far out, so the squared slope bounds the curvature below.
        least = np.where(bounded, 0, np.minimum(slope**2 / 4, scales**-2))
        curvature = np.maximum(-(ahead + behind) / steps**2, least)
        # The weights of a simplex can grow together unseen by the data, so their priors alone must hold them.
        weights = [name for each in self.scalars.definitions for name in each.totals.get("all", ())]
        held = np.isin(self.scalars.coordinates[self.located], weights)
        return slope, curvature, np.maximum(curvature + bounds_bend, curvature * held)

    def _informations(self, dpar_map: DparMap, slopes: Slopes) -> Iterator[sparse.csr_array]:
        """The observed information; then, in case it is not positive, mixtures with the scores' products."""
        observed = dpar_map.observed_information(slopes) if slopes.curvatures else None
        if observed is not None:
            yield observed
        squares = dpar_map.score_squares(slopes)
        if observed is not None:
            yield (observed + squares) / 2
        yield squares

    def _eliminate(
        self, information: Matrix, jacobian: Floats, bend: Floats, priors: list[Floats]
    ) -> Elimination:
        n_values = len(jacobian)
        split = n_values + self.front - self.n_located
        change = np.eye(split, self.front, self.front - split)
        change[:n_values] = 0
        change[:n_values, : self.n_located] = jacobian
        change = change if isinstance(information, np.ndarray) else sparse.csr_array(change)
        front = as_dense(change.T @ (information[:split, :split] @ change))
        for _ in range(2):  # its rows, and its columns
            front = as_dense(self.bases.derivatives(front, self.n_located)).T
        front[np.diag_indices(self.n_located)] += bend + _RIDGE * np.abs(np.diag(front)[: self.n_located])
        for (start, stop), prior in zip(pairwise(self.front_edges), priors, strict=False):
            cells = np.arange(start, stop).reshape(-1, len(prior))
            front[cells[:, :, None], cells[:, None]] += prior
        if len(priors) == self.bases.front_terms:
            return Elimination.of(front, np.zeros((0, self.front)), np.zeros((0, 1, 1)))
        last = information[split:]
        own = sparse.coo_array(last[:, split:])
        width = len(priors[-1])
        blocks = np.tile(priors[-1], (self.dpar_map.shapes[-1][0], 1, 1))
        # With mm(), the information between two levels is added to each one's own, which overstates it.
        if self.dpar_map.frame.has_series:  # between neighbours in a series it may be negative, and would not
            own.data *= (own.row // width == own.col // width) | (
                (own.row % width == own.col % width) & (own.data > 0)
            )
        np.add.at(blocks, (own.row // width, own.row % width, own.col % width), own.data)
        return Elimination.of(front, self.bases.derivatives(last[:, :split] @ change, self.n_located), blocks)

    def _advance(self, step: Floats, slope: float, priors: list[Floats]) -> float:
        """A line search along the Newton step. Gives 0 if no share of it helped, or else at least 1."""
        full = np.zeros(self.scalars.size)
        full[self.located] = step[: self.n_located]
        longest = _LONGEST_STEP / np.abs(np.delete(full, self.scalars.unbounded)).max(initial=1e-30)

        def moved(share: float) -> tuple[Floats, Floats]:
            return self.coordinates + share * full, self.effects + share * step[self.n_located :]

        share = min(1, longest)
        for _ in range(_MOST_TRIALS):
            if (height := self._objective(*moved(share), priors)) >= self.height:
                break
            share /= 3
        else:
            return 0
        # Squared scores overstate a poor fit's curvature: lengthen the step while the gain is linear.
        for _ in range(_MOST_TRIALS):
            if share < 1 or 3 * share > longest or height - self.height <= _STRAIGHT * share * slope:
                break
            if not (further := self._objective(*moved(3 * share), priors)) > height:
                break
            share, height = 3 * share, further
        self.coordinates, self.effects = moved(share)
        return max(share, 1)

    def _level_spreads(self, elimination: Elimination) -> tuple[list[Floats], list[Floats]]:
        """By term, each level's precision given what comes before the term, and its posterior covariance."""
        precisions, variances = [], []
        for (start, stop), (_, width) in zip(pairwise(self.front_edges), self.dpar_map.shapes, strict=False):
            precisions.append(level_grams(elimination.upper[start:stop, start:stop], width))
            variances.append(level_grams(elimination.root[start:stop, :stop], width))
        if len(precisions) < len(self.dpar_map.shapes):
            width = self.dpar_map.shapes[-1][1]
            whitener = inverse_roots(elimination.blocks)
            passed_on = np.concatenate([level_grams(rows, width) for rows in elimination.responses()])
            precisions.append(elimination.blocks)
            variances.append(whitener.mT @ whitener + passed_on)
        return precisions, variances

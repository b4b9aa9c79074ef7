"""The likelihood as a function of one vector: the scalars' values, then the group effects level by level."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, combinations

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats, Ints
from bayesd.model.frame import Frame
from bayesd.model.joint import conditioned, correlation_parameters, given_past, likelihoods_of, with_nonlinear
from bayesd.model.latent.density import completed, latent_log_density, sampled_responses, shifted
from bayesd.model.plan import Plan
from bayesd.sampling.approximation.carrying import with_carried
from bayesd.sampling.coordinates.scalars import Scalars

_LOCATION_AND_SCALE = {
    "gaussian",
    "student",
    "lognormal",
    "shifted_lognormal",
    "hurdle_lognormal",
    "asym_laplace",
}
_CELLS_AT_ONCE = 2**21
_LEAST_LOG_UNIT = 2.0**-3  # large counts pin a logarithm down more finely than their density can be computed
_STEP = 2.0**-10  # a power of two, so that a large value moves by just as much each way


@dataclass(frozen=True)
class Slopes:
    """The derivatives of each row's log likelihood by the distributional parameters that vary."""

    scores: Floats  # (dpars, rows)
    curvatures: dict[tuple[int, int], Floats]  # minus the second derivatives, for c <= d; each (rows,)


class DparMap:
    """The linear map from that vector to the distributional parameters, and derivatives by those."""

    def __init__(self, plan: Plan, frame: Frame, scalars: Scalars) -> None:
        self.plan, self.frame, self.scalars = plan, frame, scalars
        self.likelihoods = likelihoods_of(plan, completed(plan, frame))
        given = [each.row_weights for each in frame.observed]
        weights = np.maximum(np.max(given, axis=0), bool(plan.latents))
        self.weights = np.maximum(weights, np.finfo(float).tiny)  # a row's score is divided by its weight
        self.predicted = list(dict.fromkeys(predictor.dpar_name for predictor in plan.predictors))
        by_row = {*self.predicted, *(each.dpar_name for each in plan.nonlinear)}
        others = [name for each in self.likelihoods for name in each.dpars if name not in by_row]
        others += correlation_parameters(plan)
        moving = np.count_nonzero(scalars.jacobian(np.zeros(scalars.size)), axis=1)
        # A row has the thresholds of one stratum, so a few differences give the derivatives by all.
        self._picks = {
            pick: scalars.positions(names)[stratum]
            for each in self.likelihoods
            for pick, (names, stratum) in each.picks.items()
        }
        picked = {name for each in self.likelihoods for names, _ in each.picks.values() for name in names}
        varying = [name for name in others if moving[scalars.value_of[name]] and name not in picked]
        self.by_row = [*self.predicted, *self._picks]
        self.names = [*self.by_row, *varying]
        self.scalar_names = others
        self._by_level = {column.dpar_name for term in plan.groups for column in term.columns}
        self.shapes = [(len(plan.groups[t].levels), len(plan.groups[t].columns)) for t in scalars.term_order]
        self.starts = list(accumulate((J * M for J, M in self.shapes), initial=len(scalars.names)))
        self.scalar_positions = np.array(
            [*(own[0] for own in self._picks.values()), *scalars.positions(varying)], dtype=np.int64
        )
        self.stacked = sparse.csr_array(sparse.vstack([self._map(name) for name in self.names]))
        on_log_scale = {
            name
            for response in plan.responses
            for name in response.dpars
            if response.link_of(name).name == "log" or response.link_of(name).range == (0, 1)
        }
        self._least_units = np.array([_LEAST_LOG_UNIT * (name in on_log_scale) for name in self.names])
        self._gaussian_means = {
            response.dpar_name("mu"): observed.y
            for response, observed in zip(plan.responses, frame.observed, strict=True)
            if (response.family, response.link) == ("gaussian", "identity")
            and response.dpar_name("mu") in self.predicted
            and observed.y is not None
        }
        # The sigma of each mu, in the families of location and scale.
        self.scale_of = {
            response.dpar_name("mu"): response.dpar_name("sigma")
            for response in plan.responses
            if response.family in _LOCATION_AND_SCALE
        }
        # A missing value that nothing measures varies as its response's residuals do.
        for position, latent in sampled_responses(plan).items():
            if not latent.se and (sigma := self.scale_of.get(plan.responses[position].dpar_name("mu"))):
                self.scale_of[latent.dpar_name] = sigma

    def at(self, vector: Floats) -> dict[str, Floats]:
        """Each distributional parameter: (rows,) if it differs by row, or else (1,)."""
        dpars = {name: vector[[self.scalars.value_of[name]]] for name in self.scalar_names}
        rows = (self.stacked @ vector).reshape(len(self.names), self.frame.size)
        for name, values in zip(self.by_row, rows, strict=False):
            dpars[name] = values + self.frame.offsets.get(name, 0.0)
        return dpars

    def log_likelihood(self, dpars: dict[str, Floats], moves: Floats | None = None) -> Floats:
        """(points, rows), at each of the moves, (points, dpars that vary), away from `dpars`."""
        moves = np.zeros((1, len(self.names))) if moves is None else moves
        total = np.zeros((len(moves), self.frame.size))
        chunk = max(1, _CELLS_AT_ONCE // max(1, self.frame.size))
        for start in range(0, 0 if self.plan.prior_only else len(moves), chunk):
            moved = dict(dpars)
            for name, move in zip(self.names, moves[start : start + chunk].T, strict=True):
                moved[name] = dpars[name] + move[:, None]
            given = self._conditioned(moved, dpars)
            for likelihood in self.likelihoods:
                total[start : start + chunk] += likelihood.log_density(given)
            total[start : start + chunk] += latent_log_density(self.plan, self.frame, moved)
        return total

    def around(self, points: list[dict[str, Floats]]) -> "DparMap":
        """The map that the slopes at these points pass through. In a series, it reaches later rows too."""
        if not self.frame.has_series:
            return self
        center = {name: np.mean([each[name] for each in points], axis=0) for name in points[0]}
        maps = with_carried(self.plan, self.frame, center, {name: self._map(name) for name in self.names})
        other = copy(self)
        other.stacked = sparse.csr_array(sparse.vstack(list(maps.values())))
        other.transposed = other.stacked.T.tocsr()
        return other

    def spreads(self, variances: list[Floats]) -> list[Floats]:
        """Each linear predictor's SD by row, from each term's covariances, (levels, columns, columns)."""
        if not variances:
            return []
        spreads = []
        for number, name in enumerate(self.predicted):
            total = np.zeros(self.frame.size)
            for position, variance in zip(self.scalars.term_order, variances, strict=True):
                group = self.frame.groups[position]
                for member, own in self.plan.groups[position].adding_to(name, group):
                    sizes = np.abs(member.values[:, own])
                    for a, b in own[np.argwhere(np.triu(sizes.T @ sizes))]:  # the pairs that meet in some row
                        products = member.values[:, a] * member.values[:, b]
                        total += (1 if a == b else 2) * products * variance[member.index, a, b]
            # Walsh functions of the row's number keep the predictors' moves uncorrelated over the rows.
            signs = np.where(np.bitwise_count(np.arange(self.frame.size) & number) % 2, -1.0, 1.0)
            spreads.append(signs * np.sqrt(np.maximum(total, 0)))
        return spreads

    def blurred(self, dpars: dict[str, Floats], spreads: list[Floats]) -> list[dict[str, Floats]]:
        """Each linear predictor plus and minus its SD: two-point quadrature over the group effects.

        Without it, sigma would be estimated as if the effects were known, and come out too small.
        """
        if not spreads:
            return [dpars]
        by_name = dict(zip(self.predicted, spreads, strict=True))
        return [
            dpars | {name: dpars[name] + sign * spread for name, spread in by_name.items()}
            for sign in (-1, 1)
        ]

    def slopes(self, points: list[dict[str, Floats]], units: Floats, *, second: bool) -> Slopes:
        """By central differences, averaged over `points`. `units` is the scale of each dpar."""
        count = len(self.names)
        second &= all(each.definition.smooth for each in self.plan.responses)
        units = np.maximum(units, self._least_units)
        for name, y in self._gaussian_means.items():
            # A quadratic allows any step, and one far smaller than the residuals would be lost in rounding.
            at = self.names.index(name)
            units[at] = max(units[at], np.abs(y - points[0][name]).max())
        steps = _STEP * 2.0 ** np.round(np.log2(units))
        pairs = list(combinations(range(count), 2)) if second else []
        single = np.eye(count)
        forward = np.reshape([*single, *(single[c] + single[d] for c, d in pairs)], (-1, count))
        moves = np.concatenate([np.zeros((1, count)), forward, -forward])
        found = sum(self.log_likelihood(point, moves * steps) for point in points)
        found = np.asarray(found) / len(points)
        found[:, ~np.isfinite(found).all(axis=0)] = 0  # rows at the edge of the support have no derivative
        ahead, behind = np.split(found[1:] - found[0], 2)
        scores = (ahead[:count] - behind[:count]) / (2 * steps[:, None])
        if not second:
            return Slopes(scores, {})
        bend = -(ahead + behind)
        curvatures = {(c, c): bend[c] / steps[c] ** 2 for c in range(count)}
        for position, (c, d) in enumerate(pairs, count):
            # The cross term of a mean and its sigma has expectation 0, but matters in a level's few rows.
            if self.scale_of.get(self.names[c]) != self.names[d] or self.names[d] in self._by_level:
                curvatures[c, d] = (bend[position] - bend[c] - bend[d]) / (2 * steps[c] * steps[d])
        return Slopes(scores, curvatures)

    def observed_information(self, slopes: Slopes) -> sparse.csr_array:
        """(vector, vector)."""
        count, rows = slopes.scores.shape
        bands = np.zeros((2 * count - 1, count, rows))
        for (c, d), curvature in slopes.curvatures.items():
            bands[count - 1 + d - c, d] = bands[count - 1 + c - d, c] = curvature
        offsets = rows * np.arange(1 - count, count)
        weights = sparse.dia_array((bands.reshape(len(bands), -1), offsets), shape=(count * rows,) * 2)
        return self.transposed @ (weights.tocsr() @ self.stacked)

    def score_squares(self, slopes: Slopes) -> sparse.csr_array:
        """The sum over rows of the outer products of their scores, (vector, vector).

        A row of weight w counts as w rows, each with a w-th of its score.
        """
        rows, owners = self.frame.size, self._owners
        scores = slopes.scores / np.sqrt(self.weights)
        cells = (owners[:, None] * rows + np.arange(rows)).ravel(), np.arange(scores.size)
        sums = sparse.csr_array((scores.ravel(), cells))
        by_row = sums @ self.stacked
        return sparse.csr_array(by_row.T @ by_row)

    @cached_property
    def _owners(self) -> Ints:
        """Each dpar's response, if those are independent: products between them would be noise alone."""
        owner_of = {name: at for at, each in enumerate(self.plan.responses) for name in each.dpars}
        apart = not (self.plan.rescor or self.plan.latents) and owner_of.keys() >= set(self.names)
        return np.array([owner_of[name] if apart else 0 for name in self.names], dtype=np.int64)

    @cached_property
    def transposed(self) -> sparse.csr_array:
        return self.stacked.T.tocsr()

    def _conditioned(self, moved: dict[str, Floats], dpars: dict[str, Floats]) -> Mapping[str, Floats]:
        """A move of a linear predictor counts only in its own row, so that the slopes are by row."""
        plan, frame = self.plan, self.frame
        given = shifted(plan, frame, with_nonlinear(plan, frame, moved))
        if frame.has_series:
            past = with_nonlinear(plan, frame, moved | {name: dpars[name] for name in self.predicted})
            given |= {
                name: given[name] - past[name] + each for name, each in given_past(plan, frame, past).items()
            }
        return conditioned(plan, frame.independent(), given)

    def _map(self, dpar: str) -> sparse.csr_array:
        """(rows, vector)."""
        rows, value_of = self.frame.size, self.scalars.value_of
        if dpar in self.predicted:
            coefficients = next(each for each in self.plan.predictors if each.dpar_name == dpar).coefficients
            columns = [np.broadcast_to(self.scalars.positions(coefficients), (rows, len(coefficients)))]
            entries = [self.frame.matrices[dpar]]
        elif dpar in self._picks:
            columns, entries = [self._picks[dpar][:, None]], [np.ones((rows, 1))]
        else:
            columns, entries = [np.full((rows, 1), value_of[dpar])], [np.ones((rows, 1))]
        for position, start in zip(self.scalars.term_order, self.starts, strict=False):
            term, group = self.plan.groups[position], self.frame.groups[position]
            for member, own in term.adding_to(dpar, group):
                columns.append(start + len(term.columns) * member.index[:, None] + own)
                entries.append(member.values[:, own])
        width = sum(part.shape[1] for part in entries)
        return sparse.csr_array(
            (np.hstack(entries).ravel(), np.hstack(columns).ravel(), width * np.arange(rows + 1)),
            shape=(rows, self.starts[-1]),
        )

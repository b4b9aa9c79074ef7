"""The change of variables under which a normal approximation is standard normal, at any SDs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
from scipy import linalg, sparse

from bayesd.arrays import Floats, Ints
from bayesd.sampling.approximation.bases import mixing_for
from bayesd.sampling.approximation.covariances import at_least_zero, class_means, classify
from bayesd.sampling.approximation.dpar_map import DparMap
from bayesd.sampling.approximation.parabolas import with_parabolas
from bayesd.sampling.approximation.search import Approximation
from bayesd.sampling.coordinates.level_normals import WIDEST_BY_LEVEL
from bayesd.sampling.coordinates.matrices import SPARSE_COST, Matrix, block_diagonal, inverse_roots
from bayesd.sampling.coordinates.mean_effects import MeanEffects, terms_with_few_levels
from bayesd.sampling.coordinates.transport import TermTransport, Transport
from bayesd.sampling.coordinates.warps import linear_warp, warp, warp_slope

_WEAKEST_COUPLING = 0.15  # between unit normals; anything weaker is left to the sampler
_LEAST_STRETCH = 1.4
_MOST_STRETCHES = 24
_LONGEST_TAIL, _MOST_EXPLAINED = 1.0, 0.6
# Curvature at the mode underrates the spread of SDs and correlations.
_WIDER_COVARIANCES, _MANY_EFFECTS = 0.2, 100
_MOST_SHARE = 0.999  # below 1, so that the information stays finite as an SD goes to zero


def transport_of(dpar_map: DparMap, approximation: Approximation) -> Transport:
    """Raises LinAlgError if it is not finite."""
    return _Preconditioner(dpar_map, approximation).transport()


@dataclass(frozen=True)
class _Classes:
    """A term's levels in classes, and the precision that the change of variables gives each."""

    levels: Ints
    edges: Ints
    information: Floats  # (classes, columns, columns)
    precisions: Floats  # (levels, columns, columns), in the plan's order

    @property
    def order(self) -> Ints:
        """For each effect in z, column by column, its position in the approximation, level by level."""
        width = self.precisions.shape[1]
        return np.asarray((width * self.levels + np.arange(width)[:, None]).ravel())


class _Preconditioner:
    def __init__(self, dpar_map: DparMap, approximation: Approximation) -> None:
        self.dpar_map, self.scalars, self.found = dpar_map, dpar_map.scalars, approximation
        self.upper, self.root = approximation.elimination.upper, approximation.elimination.root
        self.n_located = self.scalars.size - self.scalars.n_covariance
        self.edges = list(accumulate((u.size for u in approximation.effects), initial=self.n_located))
        self.roots = [
            self.scalars.covariance_root(term, approximation.coordinates) for term in self.scalars.terms
        ]
        self.priors = [np.linalg.inv(root @ root.T) for root in self.roots]
        self.classes = [self._classes(t) for t in range(len(self.roots))]
        self.shares = [self._precision_shares(t) for t in range(len(self.roots))]

    def transport(self) -> Transport:
        scalars = self.scalars
        n_own = scalars.n_hyper - scalars.n_covariance  # the family's own parameters
        crowd = min(1, (self.edges[-1] - self.n_located) / _MANY_EFFECTS)
        shapes = [
            each.shape(self.found.coordinates, 1 + crowd * _WIDER_COVARIANCES)
            for each in self.found.evidence
            if each.term.coordinates.stop > each.term.coordinates.start
        ]
        own_root = self.root[:n_own, :n_own]
        own_scales = np.linalg.norm(own_root, axis=1)
        coefficients = slice(n_own, self.n_located)
        drift = np.zeros((self.n_located - n_own, scalars.n_hyper))
        drift[:, scalars.n_covariance :] = np.linalg.solve(own_root.T, self.root[coefficients, :n_own].T).T
        directions = self.root[: self.n_located, coefficients]
        prior = (self.found.prior_precisions * directions.T) @ directions
        prior_shares = np.minimum(np.diag(prior), 1)
        mean_effects, by_means = self._mean_effects(coefficients, prior)
        dpar_of = {
            name: each.dpar_name for each in self.dpar_map.plan.predictors for name in each.coefficients
        }
        coefficient_shares = [
            self._noise_shares(slice(at, at + 1), 0, 1 - share, [dpar_of.get(name, "")])
            for at, (name, share) in enumerate(
                zip(scalars.coordinates[scalars.n_hyper :], prior_shares + by_means, strict=True), n_own
            )
        ]
        # A linear predictor is straight in the value of a bounded coefficient, and not in its logarithm.
        by_value = np.isin(np.arange(scalars.n_hyper), scalars.one_sided)
        by_value &= np.array([name in dpar_of for name in scalars.coordinates[: scalars.n_hyper]], np.bool_)
        hyper_roots = [*(root for _, root in shapes), own_root / own_scales[:, None]]
        transport = Transport(
            scalars=scalars,
            center=self.found.coordinates,
            hyper_root=linalg.block_diag(*hyper_roots),
            warps=np.column_stack([*(warps for warps, _ in shapes), linear_warp(own_scales)]),
            drift=drift * ~by_value,
            bend=drift * by_value,
            coefficient_root=self.root[coefficients, coefficients],
            coefficient_shares=np.reshape(coefficient_shares, drift.shape),
            prior_shares=prior_shares,
            terms=tuple(self._term(t) for t in range(len(self.roots))),
            mean_effects=mean_effects,
        )
        for at, pull in self.found.pulls.items():
            transport = self._following(transport, at, pull)
        directions = self.root[self._order_before(self.found.front_terms), coefficients].T
        transport = with_parabolas(
            transport, self.found.evidence, np.pad(directions, ((0, 0), (scalars.n_covariance, 0)))
        )
        if not np.isfinite(transport.forward(np.zeros((1, transport.size))).log_jacobian).all():
            raise np.linalg.LinAlgError("not finite")
        return transport

    def _following(self, transport: Transport, at: int, pull: Floats) -> Transport:
        """With the coefficients and the earlier terms following one of the last term's SDs.

        That SD is then wider, since its warp was for the rest held still.
        """
        warps, bend, terms = transport.warps.copy(), transport.bend.copy(), list(transport.terms)
        coefficients = slice(self.scalars.n_hyper - self.scalars.n_covariance, self.n_located)
        bend[:, at] = self.root[coefficients, coefficients] @ pull[coefficients]
        explained = np.sum(pull[coefficients] ** 2)
        # Effects can follow only its logarithm, which would carry them away in a long tail.
        narrow = warp(warps, np.full(len(warps.T), -3.0))[at] > -_LONGEST_TAIL
        for t, term in enumerate(terms[:-1] if narrow else ()):
            own, classes = slice(self.edges[t], self.edges[t + 1]), self.classes[t]
            score = block_diagonal(classes.precisions) @ (self.root[own, own] @ pull[own])
            # The term's ρ falls with that SD, which moves its means already.
            score += 2 * term.noise_shares[at] * (self.found.effects[t] @ self.priors[t]).ravel()
            left, right = np.c_[term.left, -score[classes.order]], np.eye(1, term.right.shape[1], at)
            terms[t] = replace(term, left=left, right=np.r_[term.right, right])
            explained += np.sum(pull[own] ** 2)
        explained *= warp_slope(warps, np.zeros(len(warps.T)))[at] ** 2
        if not _WEAKEST_COUPLING**2 < explained < 1:
            return transport
        warps[:, at] /= np.sqrt(1 - min(explained, _MOST_EXPLAINED))
        return replace(transport, warps=warps, bend=bend, terms=tuple(terms))

    def _classes(self, t: int) -> _Classes:
        precisions, prior = self.found.precisions[t], self.priors[t]
        if len(prior) <= WIDEST_BY_LEVEL:
            information = at_least_zero(precisions - prior, self.roots[t])
            return _Classes(
                np.arange(len(precisions)), np.array([0, len(precisions)]), information, information + prior
            )
        classes = classify(precisions)
        information = at_least_zero(class_means(precisions, classes) - prior, self.roots[t])
        edges = np.r_[0, np.cumsum(np.bincount(classes))]
        return _Classes(np.argsort(classes, kind="stable"), edges, information, information[classes] + prior)

    def _precision_shares(self, t: int) -> Floats:
        """The term's prior's share of the precision along each column f of the root: (columns, front).

        Along f the whole precision is 1. If a level's effects move by m, their prior P adds m'Pm, which is
        summed over the levels and split by the term's columns.
        """
        return np.asarray(
            sum(np.einsum("jmf,jmf->mf", self.priors[t] @ each, each) for each in self._moves(t))
        )

    def _moves(self, t: int) -> Iterator[Floats]:
        """How its effects follow each column of the root: (levels, columns, front), in runs of levels."""
        last, width = t == self.found.front_terms, len(self.priors[t])
        parts = self.found.elimination.responses() if last else [self.root[self.edges[t] : self.edges[t + 1]]]
        return (part.reshape(len(part) // width, width, len(self.root)) for part in parts)

    def _mean_effects(self, coefficients: slice, prior: Floats) -> tuple[MeanEffects | None, Floats]:
        """With their part of the precision along each coefficient's column, which is taken from `shares`."""
        loadings, total = {}, np.zeros(len(prior))
        for t in terms_with_few_levels(self.scalars):
            moves = np.concatenate(list(self._moves(t)))[:, :, coefficients]
            mean = moves.sum(axis=0) / np.sqrt(len(moves))
            loadings[t] = mean.T @ self.priors[t]
            self.shares[t][:, coefficients] -= (shares := loadings[t].T * mean)
            total += shares.sum(axis=0)
        return MeanEffects.of(loadings, dict(enumerate(self.roots)), prior) if loadings else None, total

    def _noise_shares(self, columns: slice, first_term: int, whole: float, dpars: list[str]) -> Floats:
        """The derivative of -log(information) along some columns of the root, by each log variance.

        The data's information there is `whole`. Group terms from `first_term` on are integrated out, and
        their SDs take their shares of it. The rest is residual variance, and goes to the sigmas of `dpars`.
        """
        scalars = self.scalars
        shares, explained = np.zeros(scalars.n_hyper), 0.0
        for term, by_sd in zip(scalars.terms[first_term:], self.shares[first_term:], strict=True):
            for sd, share in zip(term.sds, np.maximum(by_sd[:, columns].sum(axis=1), 0), strict=True):
                explained += share
                if (at := scalars.coordinate_of.get(scalars.names[sd])) is not None:
                    shares[at] += share
        whole = max(whole, explained, 1e-12)
        for dpar in dpars:
            if (at := scalars.coordinate_of.get(self.dpar_map.scale_of.get(dpar, ""))) is not None:
                shares[at] += (whole - explained) / len(dpars)
        # A variance grows as the square of exp(coordinate) only if it is bounded at zero alone.
        positive = scalars.one_sided[np.equal(scalars.bound, 0)]
        shares[np.isin(np.arange(scalars.n_hyper), positive, invert=True)] = 0
        return shares * (_MOST_SHARE / whole)

    def _term(self, t: int) -> TermTransport:
        own, classes = slice(self.edges[t], self.edges[t + 1]), self.classes[t]
        before = self.edges[t]
        dpars = [each.dpar_name for each in self.dpar_map.plan.groups[self.scalars.term_order[t]].columns]
        # The transport reverses the columns of its root, so each level's precision is factored reversed too.
        rows = classes.order
        reversed_rows = rows.reshape(len(dpars), -1)[::-1].ravel()
        whitener = block_diagonal(inverse_roots(classes.precisions[:, ::-1, ::-1])[:, ::-1, ::-1])
        rotation, stretches = self.found.rotations[t], np.zeros((own.stop - before, 0))
        if t == self.found.front_terms:
            regression = self.found.elimination.regression
            noise_shares = self._noise_shares(own, t + 1, 1, dpars)
        else:
            regression = self.root[own, own] @ self.upper[:before, own].T
            if rotation:
                rotation = replace(
                    rotation, mixing=mixing_for((whitener @ self.upper[own, own])[reversed_rows])
                )
            else:
                stretches = _stretches(whitener @ self.upper[own, own])
            from_data = own.stop - before - self.shares[t][:, own].sum()
            noise_shares = self._noise_shares(own, t + 1, from_data, dpars)
        precision = block_diagonal(classes.precisions)
        left, right, sparse_part = self._cheapest(precision @ regression, whitener, before)
        means = np.concatenate([np.zeros(self.n_located), *(u.ravel() for u in self.found.effects)])
        score = precision @ means[own] + left @ (right @ means[:before]) + sparse_part @ means[:before]

        # The SDs and correlations, which come first in z, move no effect's mean.
        columns, skipped = self._order_before(t), self.scalars.n_covariance
        placing = sparse.csr_array(
            (np.ones(before), (columns, skipped + np.arange(before))), shape=(before, skipped + before)
        )
        return TermTransport(
            levels=classes.levels,
            class_edges=classes.edges,
            information=classes.information,
            score=score[rows],
            left=left[rows],
            right=right @ placing,
            sparse_part=sparse.csr_array(sparse_part[rows] @ placing).sorted_indices(),
            stretches=stretches[reversed_rows],
            noise_shares=noise_shares,
            rotation=rotation,
        )

    def _order_before(self, t: int) -> Ints:
        """For each located coordinate and earlier effect in z, its position in the approximation."""
        effects = (start + each.order for start, each in zip(self.edges, self.classes[:t], strict=False))
        return np.concatenate([np.arange(self.n_located), *effects])

    def _cheapest(
        self, coupling: Matrix, whitener: sparse.csr_array, before: int
    ) -> tuple[Floats, Floats, sparse.csr_array]:
        """G as a product of thin matrices or as a sparse one, whichever costs a gradient less.

        The thin form keeps the singular directions of the whitened G that exceed `_WEAKEST_COUPLING`.
        """
        root, size = self.root[:before, :before], coupling.shape[0]
        white = whitener @ coupling
        gram = white.T @ white
        strengths, directions = np.linalg.eigh(root.T @ (gram @ root))
        directions = directions[:, strengths > _WEAKEST_COUPLING**2]
        if isinstance(coupling, np.ndarray):
            # In a nested design most entries are zero, but for rounding.
            reach = np.abs(white) * np.linalg.norm(root, axis=1)
            coupling = np.where(reach > 1e-9, coupling, 0)
        entries = sparse.csr_array(coupling)
        if SPARSE_COST * entries.nnz < directions.shape[1] * (size + before):
            return np.zeros((size, 0)), np.zeros((0, before)), entries
        right = directions.T @ self.upper[:before, :before].T
        return np.asarray(coupling @ (root @ directions)), right, sparse.csr_array((size, before))


def _stretches(white_root: Floats) -> Floats:
    """S such that I + S S' rescales the eigenvectors of `white_root @ white_root.T` with small eigenvalues.

    That matrix is a term's whitened precision. In a crossed design it is far below 1 where all of the term's
    levels rise together while the next term's fall.
    """
    precisions, directions = linalg.eigh(white_root @ white_root.T, subset_by_value=(0, _LEAST_STRETCH**-2))
    return np.asarray(directions * np.sqrt(precisions**-0.5 - 1), dtype=np.float64)[:, :_MOST_STRETCHES]

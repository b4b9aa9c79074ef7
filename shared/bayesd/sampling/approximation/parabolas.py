"""The map of the hyperparameters of a term whose structure has parameters, such as a length scale.

The data often fixes a combination of the SD and those parameters, so their posterior lies along a curve. And
how much of an intercept the term can take over depends on both. Parabolas in w describe these well.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import special

from bayesd.arrays import Floats, Ints
from bayesd.model.frame import Frame
from bayesd.sampling.approximation.covariances import Evidence
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.coordinates.scalars import TermScalars
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.coordinates.warps import unwarp, warp_of_weighted, warp_slope

_POINTS = 80  # for each coordinate
_WIDER = 1.5  # than the map so far, so that the points reach the tails
_LEAST_USE = 0.15  # of the points, by the effective size of their weights
_MOST_ROUNDS = 5
_POINTS_AT_ONCE = 16
_ROWS_AN_EFFECT = 3  # with more, sigma is known whatever the effects are
_MOST_WIDENED = 10  # coefficients
_LEAST_EXPLAINED = 0.2  # of a coefficient's precision, over what is left


def with_parabolas(transport: Transport, evidence: Sequence[Evidence], directions: Floats) -> Transport:
    """`directions` is how all that is mapped moves with each coefficient's z, (coefficients, mapped)."""
    if not any(len(each.term.shape) for each in evidence):
        return transport
    scalars, transport = transport.scalars, _own_copy(transport)
    for t, each in enumerate(evidence):
        if any(scalars.names[at] in scalars.coordinate_of for at in each.term.shape):
            _match(transport, each.term, partial(_by_evidence, transport, each))
            _widen(transport, t, directions)
    return transport


def with_sigma(transport: Transport, rows: Frame) -> Transport:
    """Where the last term is integrated out, with its map and sigma's fitted to the exact density.

    With about one row for each effect, the data hardly tells a structure's variance from sigma's.
    """
    if transport.sampled_size == transport.size:
        return transport
    scalars, found = transport.scalars, _own_copy(transport)
    few_rows = scalars.plan.rows.used < _ROWS_AN_EFFECT * transport.terms[-1].size
    if not (
        scalars.plan.groups[scalars.term_order[-1]].structure
        and few_rows
        and "sigma" in scalars.coordinate_of
    ):
        return transport

    def exact(z: Floats) -> Floats:
        return log_density(found, rows, np.pad(z, ((0, 0), (0, found.size - z.shape[1]))))

    with suppress(np.linalg.LinAlgError):
        _match(found, scalars.terms[-1], exact, scalars.coordinate_of["sigma"])
        return found
    return transport


def _own_copy(transport: Transport) -> Transport:
    """One whose scalars' map may be changed in place."""
    scalars, parabolas = transport.scalars, transport.parabolas
    return replace(
        transport,
        warps=transport.warps.copy(),
        hyper_root=transport.hyper_root.copy(),
        coefficient_root=transport.coefficient_root.copy(),
        parabolas=np.zeros((scalars.size, 2 * scalars.n_hyper)) if parabolas is None else parabolas.copy(),
    )


def _by_evidence(transport: Transport, evidence: Evidence, z: Floats) -> Floats:
    """The log density of the scalars' z, by what the approximation says of one term."""
    own, w = evidence.term.coordinates, z[:, : transport.scalars.n_hyper] @ transport.hyper_root.T
    points = np.tile(transport.center, (len(z), 1))
    points[:, own] += transport.scalars_of(z)[0][:, own]
    heights = [evidence.log_posterior(part) for part in np.split(points, len(z) // _POINTS_AT_ONCE)]
    return np.asarray(np.concatenate(heights) + np.log(warp_slope(transport.warps, w)[:, own]).sum(axis=1))


def _match(transport: Transport, term: TermScalars, density: Callable[[Floats], Floats], *more: int) -> None:
    """Fits the map of a term's coordinates and of `more`, in place, by rounds of importance sampling."""
    scalars, parabolas, own = (
        transport.scalars,
        transport.parabolas,
        np.r_[term.coordinates, more].astype(int),
    )
    assert parabolas is not None
    z = _spread_over(transport, own, _POINTS * len(own), _WIDER)
    # The inverse gamma prior of a length scale falls off doubly exponentially towards zero.
    walls = [
        at in scalars.one_sided and scalars.value_of[scalars.coordinates[at]] in term.shape for at in own
    ]
    for round_ in range(_MOST_ROUNDS):
        hyper = transport.scalars_of(z)[0][:, own]
        heights, power = np.fmax(density(z) + np.vecdot(z, z) / _WIDER**2 / 2, -1e100), 1.0
        while np.sum((weights := special.softmax(power * heights)) ** 2) * _LEAST_USE * len(z) > 1:
            power /= 2
        pairs = zip(hyper.T, walls, strict=True)
        warps = np.column_stack([warp_of_weighted(each, weights, wall=wall) for each, wall in pairs])
        w = unwarp(warps, hyper)
        if scalars.coordinates[own[0]] == scalars.names[term.sds[0]]:
            slopes = _fitted(w[:, 1:], hyper[:, 0], weights)[1:]
            parabolas[own[0]].reshape(2, -1)[:, own[1:]] = slopes.reshape(2, -1)
            straight = hyper[:, 0] - np.hstack([w[:, 1:], w[:, 1:] ** 2]) @ slopes
            warps[:, 0] = warp_of_weighted(straight, weights)
            w[:, :1] = unwarp(warps[:, :1], straight[:, None])
        transport.warps[:, own] = warps
        transport.hyper_root[np.ix_(own, own)] = np.linalg.cholesky(
            np.atleast_2d(np.cov(w.T, aweights=weights))
        )
        if round_ and power == 1:
            return


def _widen(transport: Transport, t: int, directions: Floats) -> None:
    """Fits the coefficients' spread, in place.

    Along a direction, the precision is 1 at the centre. It falls by what more the term comes to explain.
    """
    scalars, parabolas, own = transport.scalars, transport.parabolas, transport.scalars.terms[t].coordinates
    assert parabolas is not None
    term = replace(transport.terms[t], score=np.zeros(transport.terms[t].size))

    def explained(coordinates: Floats, moves: Floats) -> Floats:
        """Both have a row for each point."""
        found = []
        for part, root, scales in transport.roots(t, coordinates):
            normal = term.normal_of(root, scales, np.zeros((len(root), scalars.n_hyper)), moves[part])
            found.append(np.sum(normal.scaled_score * normal.forward(0 * normal.scaled_score), axis=(1, 2)))
        return np.concatenate(found)

    if not len(directions := directions[:, : term.right.shape[1]]):
        return
    at_center = explained(np.tile(transport.center, (len(directions), 1)), directions)
    z = _spread_over(transport, np.r_[own], _POINTS_AT_ONCE * (own.stop - own.start), 1.2)
    distances = transport.scalars_of(z)[0]
    w = (z[:, : scalars.n_hyper] @ transport.hyper_root.T)[:, own]
    points = np.tile(transport.center, (len(z), 1))
    points[:, own] += distances[:, own]
    # What the other terms' parameters do to the spread is not this term's to undo.
    growth = np.expm1(2 * distances[:, own]) @ transport.coefficient_shares[:, own].T
    precisions = transport.prior_shares + (1 - transport.prior_shares) / (1 + growth)
    for k in np.argsort(-at_center)[:_MOST_WIDENED]:
        wanted = 1 + at_center[k] - explained(points, np.tile(directions[k], (len(z), 1)))
        if at_center[k] > _LEAST_EXPLAINED and (wanted > 0).all():
            level, *slopes = _fitted(w, np.log(precisions[:, k] / wanted) / 2, np.ones(len(z)))
            parabolas[scalars.n_hyper + k].reshape(2, -1)[:, own] = np.reshape(slopes, (2, -1))
            transport.coefficient_root[:, k] *= np.exp(level)


def _spread_over(transport: Transport, own: Ints, count: int, sd: float) -> Floats:
    """The scalars' z: evenly spread normal points in `own`, and zeros. The steps are roots of primes."""
    steps = np.sqrt([n for n in range(2, 80) if all(n % k for k in range(2, n))])[: len(own) - 1]
    shares = (np.arange(count)[:, None] + 0.5) * np.r_[1 / count, steps] % 1
    z = np.zeros((count, transport.scalars.size))
    z[:, own] = sd * special.ndtri(shares)
    return z


def _fitted(w: Floats, values: Floats, weights: Floats) -> Floats:
    """By weighted least squares: the constant, the slope of each w, and that of each square."""
    design = np.column_stack([np.ones(len(w)), w, w**2]) * np.sqrt(weights)[:, None]
    return np.asarray(np.linalg.lstsq(design, values * np.sqrt(weights))[0], dtype=np.float64)

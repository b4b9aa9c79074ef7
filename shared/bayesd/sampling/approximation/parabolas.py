"""The map of the hyperparameters of a term whose structure has parameters, such as a length scale.

The data often fixes a combination of the SD and those parameters, so their posterior lies along a curve. And
how much of an intercept the term can take over depends on both. Parabolas in w describe these well.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.sampling.approximation.covariances import Evidence
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.coordinates.warps import unwarp, warp_of_weighted, warp_slope

_POINTS = 80  # for each coordinate
_WIDER = 1.5  # than the map so far, so that the points reach the tails
_LEAST_USE = 0.15  # of the points, by the effective size of their weights
_MOST_ROUNDS = 5
_POINTS_AT_ONCE = 16
_MOST_WIDENED = 10  # coefficients
_LEAST_EXPLAINED = 0.2  # of a coefficient's precision, over what is left


def with_parabolas(transport: Transport, evidence: Sequence[Evidence], directions: Floats) -> Transport:
    """`directions` is how all that is mapped moves with each coefficient's z, (coefficients, mapped)."""
    scalars = transport.scalars
    if not any(len(each.term.shape) for each in evidence):
        return transport
    transport = replace(
        transport,
        warps=transport.warps.copy(),
        hyper_root=transport.hyper_root.copy(),
        coefficient_root=transport.coefficient_root.copy(),
        parabolas=np.zeros((scalars.size, 2 * scalars.n_hyper)),
    )
    for t, each in enumerate(evidence):
        if any(scalars.names[at] in scalars.coordinate_of for at in each.term.shape):
            for round_ in range(_MOST_ROUNDS):
                if _match(transport, each) and round_:
                    break
            _widen(transport, t, directions)
    return transport


def _match(transport: Transport, evidence: Evidence) -> bool:
    """Fits the term's part of the map in place, by importance sampling. Says if the weights were even."""
    scalars, own, parabolas = transport.scalars, evidence.term.coordinates, transport.parabolas
    assert parabolas is not None
    z = _spread_over(transport, own, _POINTS * (own.stop - own.start), _WIDER)
    hyper, w = transport.scalars_of(z)[0][:, own], (z[:, : scalars.n_hyper] @ transport.hyper_root.T)[:, own]
    points = np.tile(transport.center, (len(z), 1))
    points[:, own] += hyper
    heights = np.concatenate(
        [evidence.log_posterior(part) for part in np.split(points, len(z) // _POINTS_AT_ONCE)]
    )
    heights += np.log(warp_slope(transport.warps[:, own], w)).sum(axis=1) + np.vecdot(z, z) / _WIDER**2 / 2
    heights, power = np.fmax(heights, -1e100), 1.0
    while np.sum((weights := special.softmax(power * heights)) ** 2) * _LEAST_USE * len(z) > 1:
        power /= 2
    warps = np.column_stack([warp_of_weighted(each, weights) for each in hyper.T])
    w = unwarp(warps, hyper)
    if scalars.coordinates[own.start] == scalars.names[evidence.term.sds[0]]:
        slopes = _fitted(w[:, 1:], hyper[:, 0], weights)[1:]
        parabolas[own.start].reshape(2, -1)[:, own.start + 1 : own.stop] = slopes.reshape(2, -1)
        straight = hyper[:, 0] - np.hstack([w[:, 1:], w[:, 1:] ** 2]) @ slopes
        warps[:, 0] = warp_of_weighted(straight, weights)
        w[:, :1] = unwarp(warps[:, :1], straight[:, None])
    transport.warps[:, own] = warps
    transport.hyper_root[own, own] = np.linalg.cholesky(np.atleast_2d(np.cov(w.T, aweights=weights)))
    return power == 1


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
    z = _spread_over(transport, own, _POINTS_AT_ONCE * (own.stop - own.start), 1.2)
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


def _spread_over(transport: Transport, own: slice, count: int, sd: float) -> Floats:
    """The scalars' z: evenly spread normal points in `own`, and zeros. The steps are roots of primes."""
    steps = np.sqrt([n for n in range(2, 80) if all(n % k for k in range(2, n))])[: own.stop - own.start - 1]
    shares = (np.arange(count)[:, None] + 0.5) * np.r_[1 / count, steps] % 1
    z = np.zeros((count, transport.scalars.size))
    z[:, own] = sd * special.ndtri(shares)
    return z


def _fitted(w: Floats, values: Floats, weights: Floats) -> Floats:
    """By weighted least squares: the constant, the slope of each w, and that of each square."""
    design = np.column_stack([np.ones(len(w)), w, w**2]) * np.sqrt(weights)[:, None]
    return np.asarray(np.linalg.lstsq(design, values * np.sqrt(weights))[0], dtype=np.float64)

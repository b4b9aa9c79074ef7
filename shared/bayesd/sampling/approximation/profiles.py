"""Warps for the family's parameters and the bounded coefficients, from the density along each one's ridge.

Where the data say little of one, such as a `shape` that may be infinite, its posterior is far from normal.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import sparse, special

from bayesd.arrays import Floats, Ints
from bayesd.model.frame import Frame
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.coordinates.transport import TermTransport, Transport
from bayesd.sampling.coordinates.warps import matching_warp

_GRID = np.sinh(np.linspace(-3.5, 3.5, 23))  # in standard deviations
_NARROW, _WIDE = (
    0.15,
    0.4,
)  # posterior SDs of a logarithm or of log odds. Below the first there is little skew
_FARTHEST = 20
_MOST_CELLS, _MOST_PARAMETERS = 2**22, 24


def with_profiles(transport: Transport, rows: Frame) -> Transport:
    scalars, scales = transport.scalars, transport.warps[1]
    widest = scalars.n_covariance + np.argsort(-scales[scalars.n_covariance :])
    most = min(_MOST_PARAMETERS, _MOST_CELLS // (2 * len(_GRID) * max(rows.size, transport.size)))
    if not len(own := widest[scales[widest] > _NARROW][:most]):
        return transport
    grids = np.clip(scales[own, None] * _GRID, -_FARTHEST, _FARTHEST)
    heights = _heights(transport, rows, own, grids)
    for change in _changes(transport, scales[own].max()):
        others = _heights(change(transport, own), rows, own, grids)
        # The ridge that keeps closer to the posterior's holds more mass.
        masses = (special.logsumexp(each, axis=1, b=np.gradient(grids, axis=1)) for each in (others, heights))
        better = np.greater(*masses)
        transport, heights[better] = change(transport, own[better]), others[better]
    warps = transport.warps.copy()
    for at, grid, profile in zip(own, grids, heights, strict=True):
        with suppress(np.linalg.LinAlgError):
            warps[:, at] = matching_warp(grid, profile)
    return replace(transport, warps=warps)


def _changes(transport: Transport, widest: float) -> Iterator[Callable[[Transport, Ints], Transport]]:
    if transport.scalars.plan.nonlinear and transport.bend[:, transport.scalars.n_covariance :].any():
        yield _straight_in_logarithms
    if transport.terms and widest > _WIDE:
        yield _without_pull


def _straight_in_logarithms(transport: Transport, own: Ints) -> Transport:
    """As the ridge of a bounded coefficient may be, in a non-linear formula."""
    moved = transport.bend * np.isin(np.arange(transport.scalars.n_hyper), own)
    return replace(transport, drift=transport.drift + moved, bend=transport.bend - moved)


def _without_pull(transport: Transport, own: Ints) -> Transport:
    """With effects that do not follow these parameters. A large `shape` stops mattering, as no line does."""

    def freed(term: TermTransport) -> TermTransport:
        kept = np.isin(np.arange(term.right.shape[1]), own, invert=True)
        return replace(
            term, right=term.right * kept, sparse_part=term.sparse_part @ sparse.diags_array(1.0 * kept)
        )

    return replace(
        transport, terms=tuple(each if each.integrated else freed(each) for each in transport.terms)
    )


def _heights(transport: Transport, rows: Frame, own: Ints, grids: Floats) -> Floats:
    """The log density on each grid, with the other hyperparameters at their means there.

    It is averaged over z = ±1 for the effects, since at their modes they would fit the data too well.
    """
    z = np.zeros((2, *grids.shape, transport.size))
    steps = grids / transport.warps[1, own, None]
    z[..., : transport.scalars.n_hyper] = steps[:, :, None] * transport.hyper_root[own, None]
    signs = np.random.default_rng(0).choice([-1.0, 1.0], transport.size - transport.scalars.size)
    z[0, ..., transport.scalars.size :], z[1, ..., transport.scalars.size :] = signs, -signs
    z = z if len(signs) else z[:1]
    return np.asarray(
        log_density(transport, rows, z.reshape(-1, transport.size)).reshape(z.shape[:3]).mean(axis=0)
    )

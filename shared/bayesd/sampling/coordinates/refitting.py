"""Fitting the change of variables again, to draws. Even a poor run knows more than a normal approximation."""

from dataclasses import replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.coordinates.warps import unwarp, warp_of_draws


@np.errstate(all="ignore")
def refitted(transport: Transport, z: Floats) -> Transport:
    """With the scalars' map matched to their z, (draws, scalars). As it was, if they hardly moved."""
    n_hyper = transport.scalars.n_hyper
    try:
        hyper = transport.scalars_of(z)[0][:, :n_hyper]
        straight = hyper - transport.curved(z[:, :n_hyper] @ transport.hyper_root.T)[0]
        warps = np.reshape([warp_of_draws(each) for each in straight.T], (-1, 5)).T
        # The ridge of a few levels' means is at times so narrow that a regression's error would miss it.
        found = transport if transport.mean_effects else _with_coefficients_refitted(transport, z)
        found = replace(found, warps=warps, hyper_root=_root(unwarp(warps, straight)))
        log_jacobian = found.forward(np.zeros((1, found.size))).log_jacobian
    except np.linalg.LinAlgError:
        return transport
    return found if np.isfinite(log_jacobian).all() else transport


def _with_coefficients_refitted(transport: Transport, z: Floats) -> Transport:
    n_hyper, (distances, _, spread) = transport.scalars.n_hyper, transport.scalars_of(z)
    hyper, coefficients = np.split(distances, [n_hyper], axis=1)
    # Weighted by the spread, so that the draws with the largest SDs do not decide the regression.
    weights = 1 / np.sqrt(np.mean(spread.scales**2, axis=1, keepdims=True)) if coefficients.size else 1
    # Only the bends in use are fitted: the other hyperparameters' long tails would make the map steep.
    bent = transport.bend.any(axis=0)
    design = np.column_stack([np.ones(len(z)), hyper, np.expm1(hyper) * bent])
    if not np.isfinite(weights * design).all():  # LAPACK's SVD would never return
        raise np.linalg.LinAlgError("not finite")
    solution = np.linalg.lstsq(weights * design, weights * coefficients)[0]
    noise = spread.solve(np.linalg.solve(transport.coefficient_root, (coefficients - design @ solution).T).T)
    return replace(
        transport,
        drift=solution[1 : 1 + n_hyper].T,
        bend=solution[1 + n_hyper :].T * bent,
        coefficient_root=transport.coefficient_root @ _root(noise),
    )


def _root(draws: Floats) -> Floats:
    """Of their covariance, with the correlations shrunk by the share that would be noise."""
    centred = draws - draws.mean(axis=0)
    covariance = centred.T @ centred / len(draws)
    shrinkage = min(1, (draws.shape[1] / len(draws)) ** 2 * 100)
    return np.asarray(
        np.linalg.cholesky((1 - shrinkage) * covariance + shrinkage * np.diag(np.diag(covariance))),
        np.float64,
    )

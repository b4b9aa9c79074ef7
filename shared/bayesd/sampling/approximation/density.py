"""The posterior's density over the standard normal z of a change of variables, in NumPy."""

from collections.abc import Iterator

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame
from bayesd.model.joint import dpars_at, log_likelihood, with_nonlinear
from bayesd.model.parameters.parameters import log_prior
from bayesd.sampling.coordinates.transport import Transport, Transported

_CELLS_AT_ONCE = 2**20


def in_parts(z: Floats, rows: Frame) -> Iterator[Floats]:
    step = max(1, _CELLS_AT_ONCE // max(rows.size, z.shape[1]))
    return (z[at : at + step] for at in range(0, len(z), step))


def log_density(transport: Transport, rows: Frame, z: Floats) -> Floats:
    """Likelihood times prior, (points,), at (points, coordinates). It is -inf where it is undefined."""
    return np.concatenate([_log_density(transport, rows, part) for part in in_parts(z, rows)])


def as_draws(moved: Transported) -> Draws:
    """As one chain."""
    parameters = {name: each[None] for name, each in moved.parameters.items()}
    return Draws(parameters, tuple(each[None] for each in moved.group_effects), {})


@np.errstate(all="ignore")
def _log_density(transport: Transport, rows: Frame, z: Floats) -> Floats:
    plan, moved = transport.scalars.plan, transport.forward(z)
    total = moved.log_jacobian + log_prior(plan, moved.parameters)
    if not plan.prior_only:
        dpars = dpars_at(plan, rows, moved.parameters, moved.group_effects)
        total = total + log_likelihood(plan, rows, with_nonlinear(plan, rows, dpars)).sum(axis=1)
    return np.asarray(np.fmax(total, -np.inf))

"""Integrating out the effects of the largest group term, where their likelihood is gaussian.

With the exact H, G and g0, their z is standard normal whatever the other parameters are. So Stan leaves it at
zero, and samples far fewer dimensions, and it is drawn afterwards.
"""

from dataclasses import replace

import numpy as np

from bayesd.model.frame import Frame
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.approximation.parabolas import with_sigma
from bayesd.sampling.coordinates.exact_term import exact_term, has_gaussian_effects, is_linear
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.trajectories import shortest_trajectory

_TOLERANCE = 1e-5  # of a log density


@np.errstate(all="ignore")
def integrated(transport: Transport, rows: Frame) -> Transport:
    """As it was, unless that saves time and the density shows it to be exact."""
    if not (has_gaussian_effects(transport) and is_linear(transport.scalars, rows) and _pays(transport)):
        return transport
    exact = exact_term(transport, transport.rows_for_stan(rows))
    found = replace(transport, terms=(*transport.terms[:-1], exact))
    z = np.random.default_rng(0).normal(size=(3, found.size))
    at_zero = np.where(np.arange(found.size) < found.sampled_size, z, 0)
    drawn, held = np.split(log_density(found, rows, np.concatenate([z, at_zero])), 2)
    errors = held - drawn - np.sum((z - at_zero) ** 2, axis=1) / 2
    return with_sigma(found, rows) if (np.abs(errors) < _TOLERANCE).all() else transport


def _pays(transport: Transport) -> bool:
    """The exact G of a crossed design costs more in each gradient, so it must save steps."""
    scalars, effects = transport.scalars.size, [term.size for term in transport.terms]
    fewer, every = (shortest_trajectory(scalars, sum(each)) for each in (effects[:-1], effects))
    return len(effects) == 1 or fewer.depth < every.depth

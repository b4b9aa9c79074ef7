"""Integrating out the effects of the largest group term, where their likelihood is gaussian.

With the exact H, G and g0, their z is standard normal whatever the other parameters are. So Stan samples the
marginal posterior of those, in far fewer dimensions, and z is drawn afterwards.
"""

from dataclasses import replace

import numpy as np

from bayesd.model.frame import Frame
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.coordinates.exact_term import exact_term
from bayesd.sampling.coordinates.transport import Transport

_TOLERANCE = 1e-5  # of a log density


def integrated(transport: Transport, rows: Frame) -> Transport:
    """As it was, unless the density shows that to be exact."""
    if (exact := exact_term(transport, transport.rows_for_stan(rows))) is None:
        return transport
    found = replace(transport, terms=(*transport.terms[:-1], exact))
    z = np.random.default_rng(0).normal(size=(3, found.size))
    at_zero = np.where(np.arange(found.size) < found.sampled_size, z, 0)
    drawn, held = np.split(log_density(found, rows, np.concatenate([z, at_zero])), 2)
    errors = held - drawn - np.sum((z - at_zero) ** 2, axis=1) / 2
    return found if (np.abs(errors) < _TOLERANCE).all() else transport

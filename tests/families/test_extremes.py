"""Stan's densities keep their digits far out, where a long step in warm-up can land."""

from dataclasses import replace

import numpy as np

from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.coordinates.warps import linear_warp
from tests.fitting import planned
from tests.sampling.densities import stan_log_density
from tests.sampling.models import experiment


def test_the_exgaussian_keeps_its_digits_as_beta_vanishes():
    plan, frame = planned(experiment(50), "y ~ x", family="exgaussian")
    transport, rows = precondition(plan, frame)
    at = transport.scalars.coordinate_of["beta"]
    transport = replace(
        transport, hyper_root=np.eye(2), warps=linear_warp(np.ones(2)), drift=0 * transport.drift
    )
    z = np.zeros((7, transport.size))
    z[:, at] = [0, -2, -5, -10, -20, -40, -80]
    found = stan_log_density(transport, rows, z)[0]
    np.testing.assert_allclose(np.diff(found), np.diff(log_density(transport, frame, z)), atol=1e-5)

"""A program's log density and gradient beside NumPy's: interpreted, or compiled by a class of `Build`."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import stanli

from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.program.program import program_of


def stan_log_density(transport, rows, z, build=None):
    """The log density at each row of z, and its gradient. What Stan integrates out is standard normal."""
    sampled, rest = np.split(z, [transport.sampled_size], axis=1)
    density, gradient = _evaluated(program_of(transport, rows), sampled, build)
    return density - np.sum(rest**2, axis=1) / 2, np.hstack([gradient, -rest])


def _evaluated(program, z, build):
    if build is None:
        model = stanli.Model(stan_code=program.source, data=program.data.decode())
        return tuple(map(np.array, zip(*map(model.log_prob_grad, z), strict=True)))
    executable = build(program.source).executable(print)
    with tempfile.TemporaryDirectory() as directory:
        data, points, output = (Path(directory, name) for name in ("data.json", "points.json", "output.csv"))
        data.write_bytes(program.data)
        points.write_text(json.dumps({"params_r": z.tolist()}))
        arguments = (
            f"log_prob unconstrained_params={points} data file={data} output file={output} sig_figs=17"
        )
        done = subprocess.run([executable, *arguments.split()], capture_output=True, text=True, check=False)
        assert not done.returncode, done.stdout[-2000:] + done.stderr[-2000:]
        lines = [line for line in output.read_text().splitlines() if not line.startswith("#")]
    table = np.loadtxt(lines[1:], delimiter=",", ndmin=2)
    return table[:, 0], table[:, 1:]


def assert_stan_is_numpy(plan, frame, build=None):
    transport, rows = precondition(plan, frame)
    z = np.random.default_rng(12).normal(0, 0.3, (4, transport.size))
    density, gradient = stan_log_density(transport, rows, z, build)
    expected = log_density(transport, frame, z)
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(np.diff(density), np.diff(expected), atol=1e-7)
    steps = 1e-5 * np.eye(transport.size)
    ahead, behind = (log_density(transport, frame, z[0] + sign * steps) for sign in (1, -1))
    # Some of Stan's distribution functions have gradients from series that stop early.
    np.testing.assert_allclose(gradient[0], (ahead - behind) / 2e-5, atol=1e-3)


def density_gaps(plan, frame, *, spread=1.0):
    """Stan's log density less NumPy's on the whole rows, less the first such gap: zeros, if all is well."""
    transport, rows = precondition(plan, frame)
    z = np.random.default_rng(0).normal(0, spread, (6, transport.size))
    gaps = stan_log_density(transport, rows, z)[0] - log_density(transport, frame, z)
    return gaps[1:] - gaps[0]

"""The Stan program's log density beside NumPy's."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from bayesd.model.joint import log_likelihood, with_nonlinear
from bayesd.model.parameters import derive, log_prior
from bayesd.sampling.approximation.standardizing import standardize
from bayesd.sampling.program.data import stan_json
from bayesd.sampling.program.sources import program_for
from bayesd.toolchain.cmdstan import compile_program


def stan_log_density(transport, rows, z):
    """The log density at each row of z, and its gradient."""
    executable = compile_program(program_for(transport.scalars.plan), print)
    with tempfile.TemporaryDirectory() as directory:
        data, points, output = (Path(directory, name) for name in ("data.json", "points.json", "output.csv"))
        data.write_bytes(stan_json(transport, rows))
        points.write_text(json.dumps({"params_r": z.tolist()}))
        arguments = (
            f"log_prob unconstrained_params={points} data file={data} output file={output} sig_figs=17"
        )
        done = subprocess.run([executable, *arguments.split()], capture_output=True, text=True, check=False)
        assert not done.returncode, done.stdout[-2000:] + done.stderr[-2000:]
        lines = [line for line in output.read_text().splitlines() if not line.startswith("#")]
    table = np.loadtxt(lines[1:], delimiter=",", ndmin=2)
    return table[:, 0], table[:, 1:]


def numpy_log_density(transport, frame, z):
    """From the model's own rows and priors, with none of the program's short cuts."""
    plan = transport.scalars.plan
    found = transport.forward(z)
    total = found.log_jacobian + log_prior(plan, found.parameters)
    if plan.prior_only:
        return total
    values = derive(plan, found.parameters)
    channels = {name: value[:, None] for name, value in values.items()}
    for predictor in plan.predictors:
        coefficients = np.reshape([values[name] for name in predictor.coefficients], (-1, len(z)))
        linear = (frame.matrices[predictor.channel] @ coefficients).T
        channels[predictor.channel] = linear + frame.offsets.get(predictor.channel, 0)
    for term, rows, effects in zip(plan.groups, frame.groups, found.group_effects, strict=True):
        for position, column in enumerate(term.columns):
            for member in rows.members:
                channels[column.channel] += effects[:, member.index, position] * member.values[:, position]
    return total + log_likelihood(plan, frame, with_nonlinear(plan, frame, channels)).sum(axis=1)


def density_gaps(plan, frame, *, spread=1.0):
    """Stan's log density less NumPy's at some points, less the first such gap. All should be zero."""
    transport, rows = standardize(plan, frame)
    z = np.random.default_rng(0).normal(0, spread, (6, transport.size))
    gaps = stan_log_density(transport, rows, z)[0] - numpy_log_density(transport, frame, z)
    return gaps[1:] - gaps[0]

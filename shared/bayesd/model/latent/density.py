"""What latent variables add to a model's density.

A response's density at a sampled value is its density at the stand-in, with the mean moved the other way. So
every family's likelihood serves as it is, in NumPy and in Stan.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.gaussian import LOG_ROOT_TWO_PI
from bayesd.model.frame import Frame
from bayesd.model.latent.latent import Latent
from bayesd.model.plan import Plan


@dataclass(frozen=True, eq=False)
class NormalFactor:
    """In each row, the normal log density of a latent variable's value or predictor, times a weight."""

    latent: Latent
    of_values: bool
    centers: Floats
    scales: Floats
    weights: Floats

    def log_density(self, dpars: Mapping[str, Floats]) -> Floats:
        linear = np.atleast_2d(dpars[self.latent.dpar_name])
        z = ((self.latent.values(linear) if self.of_values else linear) - self.centers) / self.scales
        return np.asarray(self.weights * (-0.5 * z**2 - np.log(self.scales) - LOG_ROOT_TWO_PI))


def sampled_responses(plan: Plan) -> dict[int, Latent]:
    """By position, the responses whose unknown values are sampled."""
    return {each.response: each for each in plan.latents if each.span and each.response is not None}


def shifted(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> dict[str, Floats]:
    moved = dict(dpars)
    for position, latent in sampled_responses(plan).items():
        mean = plan.responses[position].dpar_name("mu")
        moved[mean] = dpars[mean] - (dpars[latent.dpar_name] - frame.offsets[latent.dpar_name])
    return moved


def completed(plan: Plan, frame: Frame) -> Frame:
    """The rows with weight for each true value of a response, known or sampled."""
    if not plan.latents:
        return frame
    observed = list(frame.observed)
    for position, latent in sampled_responses(plan).items():
        counted, own = frame.covariates[latent.column("counted")], observed[position]
        assert own.weights is not None
        observed[position] = replace(own, weights=counted if latent.se else counted + own.weights)
    return replace(frame, observed=tuple(observed))


def normal_factors(plan: Plan, frame: Frame) -> Iterator[NormalFactor]:
    """The measurements, and the normal priors of group terms that the values of a response do not have."""
    for latent in plan.latents:
        if latent.se and not latent.idx:
            yield measurement(latent, frame)
        if latent.span:
            counted, stand_ins = frame.covariates[latent.column("counted")], frame.offsets[latent.dpar_name]
            yield NormalFactor(latent, False, stand_ins, np.full(frame.size, latent.span), -counted)


def measurement(latent: Latent, frame: Frame) -> NormalFactor:
    measured, se, counted = (frame.covariates[latent.column(role)] for role in ("measured", "se", "counted"))
    weights = counted if latent.response is None else frame.observed[latent.response].weights
    assert weights is not None
    return NormalFactor(latent, True, measured, se, weights)


def latent_log_density(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> Floats | float:
    """All but the responses' own densities, (draws, rows)."""
    # A density of a logarithm is that of its stand-in, times the stand-in.
    logged = (each for each in sampled_responses(plan).values() if each.logged)
    jacobians = (frame.covariates[each.column("counted")] * frame.offsets[each.dpar_name] for each in logged)
    return sum((*(each.log_density(dpars) for each in normal_factors(plan, frame)), *jacobians), start=0.0)


def at_measurements(plan: Plan, frame: Frame) -> Frame:
    """The rows, in which a variable of `me()` that has its mean and no effects is as it was measured."""
    own = {
        each.dpar_name: frame.covariates[each.column("measured")]
        for each in plan.latents
        if each.response is None
    }
    return replace(frame, offsets={**frame.offsets, **{name: x - x.mean() for name, x in own.items()}})


def without_errors(plan: Plan, frame: Frame) -> Frame:
    """For predicting the true values of responses with `mi(se)`, and not measurements of them."""
    pairs = zip(plan.responses, frame.observed, strict=True)
    observed = (
        replace(own, noise=None, se=own.se if "se" in each.additions else None) for each, own in pairs
    )
    return replace(frame, observed=tuple(observed))


def drawn_errors(plan: Plan, frame: Frame, draws: int) -> Iterator[tuple[str, Floats]]:
    """On new rows, what draws around each measurement add to its linear predictor: (rows, draws)."""
    for number, latent in enumerate(plan.latents):
        if (seeds := frame.covariates.get(latent.column("seed"))) is None:
            continue
        measured, se = (frame.covariates[latent.column(role)][:, None] for role in ("measured", "se"))
        shares = np.array([np.random.default_rng([number, int(seed)]).random(draws) for seed in seeds])
        above_zero = special.ndtr(measured / se) if latent.logged else 1
        values = measured - se * special.ndtri(shares * above_zero)
        yield latent.dpar_name, latent.linear(values) - latent.linear(measured)

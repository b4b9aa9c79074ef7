"""Priors on several parameters at once, each rewritten as independent priors and arithmetic.

The horseshoe is that of Piironen and Vehtari (2017), and R2D2 that of Zhang and others (2022), both with
brms's arguments and names.
"""

import math
from collections.abc import Sequence

from bayesd.errors import InputError
from bayesd.expr.definitions import Definition
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled

Expansion = tuple[list[Sampled], list[Definition]]

SHRUNK = "z * sd"
"""The definition of coefficients under a shrinkage prior, by which the sampler knows them."""


def concentrations(prior: Prior, name: str, count: int, what: str) -> tuple[float, ...]:
    """Of a Dirichlet prior on so many shares."""
    if len(prior.arguments) not in (1, count):
        raise InputError(
            "bad_prior", f"The prior of '{name}' needs one number, or one for each of its {count} {what}."
        )
    return prior.arguments * (count // len(prior.arguments))


def simplex(name: str, concentrations: Sequence[float], names: tuple[str, ...] = ()) -> Expansion:
    """`names`, or else `name[1]`, `name[2]`...: independent gammas over their sum are Dirichlet."""
    numbers = range(1, len(concentrations) + 1)
    weights = tuple(f"{name}_weight[{number}]" for number in numbers)
    sampled = [
        _positive(weight, "gamma", shape, 1) for weight, shape in zip(weights, concentrations, strict=True)
    ]
    names = names or tuple(f"{name}[{number}]" for number in numbers)
    return sampled, [
        Definition(names=names, expression="w / all", vectors={"w": weights}, totals={"all": weights})
    ]


def shrinkage(
    prior: Prior, coefficients: Sequence[str], suffix: str, sigma: str | None, rows: int
) -> Expansion:
    """Each coefficient is a standard normal times its own SD. `sigma` names the noise that scales those."""
    *arguments, autoscale = prior.arguments
    sds = tuple(f"sd{name}" for name in coefficients)
    noise = {"sigma": (sigma,)} if sigma and autoscale else {}
    if prior.kind == "horseshoe":
        sampled, definitions = _horseshoe(arguments, sds, suffix, noise, rows)
    else:
        sampled, definitions = _r2d2(arguments, sds, suffix, noise)
    standard = tuple(f"z{name}" for name in coefficients)
    sampled += [Sampled(name=name, prior=Prior(kind="normal", arguments=(0, 1))) for name in standard]
    product = Definition(names=tuple(coefficients), expression=SHRUNK, vectors={"z": standard, "sd": sds})
    return sampled, [*definitions, product]


def _horseshoe(
    arguments: Sequence[float], sds: tuple[str, ...], suffix: str, noise: dict[str, tuple[str]], rows: int
) -> Expansion:
    df, scale_global, df_global, scale_slab, df_slab, par_ratio = arguments
    scale = par_ratio / math.sqrt(rows) if par_ratio else scale_global
    own = tuple(f"hs_local{suffix}[{number}]" for number in range(1, len(sds) + 1))
    unscaled, overall, slab = (f"hs_{part}{suffix}" for part in ("unscaled", "global", "slab"))
    sampled = [
        _positive(unscaled, "student_t", df_global, 0, scale),
        _positive(slab, "inv_gamma", df_slab / 2, df_slab / 2),
        *(_positive(name, "student_t", df, 0, 1) for name in own),
    ]
    return sampled, [
        Definition(
            names=(overall,), expression=" * ".join(["tau", *noise]), vectors={"tau": (unscaled,), **noise}
        ),
        Definition(
            names=sds,
            expression=f"((tau * lambda)^-2 + {scale_slab**-2!r} / slab)^-0.5",
            vectors={"tau": (overall,), "lambda": own, "slab": (slab,)},
        ),
    ]


def _r2d2(
    arguments: Sequence[float], sds: tuple[str, ...], suffix: str, noise: dict[str, tuple[str]]
) -> Expansion:
    mean, precision, concentration = arguments
    sampled, (shares,) = simplex(f"R2D2_phi{suffix}", [concentration] * len(sds))
    explained = f"R2D2_R2{suffix}"
    prior = Prior(kind="beta", arguments=(mean * precision, (1 - mean) * precision))
    definition = Definition(
        names=sds,
        expression=" * ".join(["sqrt(R2 / (1 - R2) * phi)", *noise]),
        vectors={"R2": (explained,), "phi": shares.names, **noise},
    )
    return [Sampled(name=explained, prior=prior, lower=0, upper=1), *sampled], [shares, definition]


def _positive(name: str, kind: str, *arguments: float) -> Sampled:
    return Sampled(name=name, prior=Prior(kind=kind, arguments=arguments), lower=0)


def share_names(stem: str, size: int) -> tuple[str, ...]:
    """The partial correlations of a correlation matrix, moved to lie from 0 to 1."""
    return tuple(f"{stem}_share[{row + 1},{column + 1}]" for row in range(size) for column in range(row))


def partial_shares(stem: str, size: int, eta: float) -> list[Sampled]:
    """Under LKJ(eta) they are independent and beta (Lewandowski, Kurowicka and Joe, 2009)."""
    shapes = [eta + (size - 2 - column) / 2 for row in range(size) for column in range(row)]
    return [
        Sampled(name=name, prior=Prior(kind="beta", arguments=(shape, shape)), lower=0, upper=1)
        for name, shape in zip(share_names(stem, size), shapes, strict=True)
    ]

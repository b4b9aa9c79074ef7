"""Priors as the numbers that stan/priors.stan takes."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bayesd.sampling.coordinates.scalars import Scalars
from bayesd.sampling.program.layout import starts_of


class _Kernel(NamedTuple):
    """A log density in x = (value - location) * rate."""

    kind: int
    location: float
    rate: float
    a: float = 0
    b: float = 0


_NORMAL = 1  # -x² / 2
_STUDENT = 2  # a log(1 + x²)
_LOGISTIC = 3
_DOUBLE_EXPONENTIAL = 4
_GAMMA = 5  # a log x - x^b
_LOGNORMAL = 6  # a log x - b (log x)²
_BETA = 7  # a log x + b log(1 - x)

_KERNELS: dict[str, Callable[..., _Kernel]] = {
    "normal": lambda mu, sigma: _Kernel(_NORMAL, mu, 1 / sigma),
    "student_t": lambda nu, mu, sigma: _Kernel(_STUDENT, mu, nu**-0.5 / sigma, -(nu + 1) / 2),
    "cauchy": lambda mu, sigma: _Kernel(_STUDENT, mu, 1 / sigma, -1),
    "logistic": lambda mu, sigma: _Kernel(_LOGISTIC, mu, 1 / sigma),
    "double_exponential": lambda mu, sigma: _Kernel(_DOUBLE_EXPONENTIAL, mu, 1 / sigma),
    "exponential": lambda beta: _Kernel(_GAMMA, 0, beta, 0, 1),
    "gamma": lambda alpha, beta: _Kernel(_GAMMA, 0, beta, alpha - 1, 1),
    "inv_gamma": lambda alpha, beta: _Kernel(_GAMMA, 0, 1 / beta, -alpha - 1, -1),
    "weibull": lambda alpha, sigma: _Kernel(_GAMMA, 0, 1 / sigma, alpha - 1, alpha),
    "lognormal": lambda mu, sigma: _Kernel(_LOGNORMAL, 0, 1, mu / sigma**2 - 1, 0.5 / sigma**2),
    "beta": lambda alpha, beta: _Kernel(_BETA, 0, 1, alpha - 1, beta - 1),
}
_POSITIVE = _Kernel(_LOGNORMAL, 0, 1)  # flat, but with no logarithm below zero


def prior_data(scalars: Scalars, first_value: int) -> dict[str, Any]:
    runs: dict[int, list[tuple[int, _Kernel]]] = defaultdict(list)
    kernels = [(_KERNELS[prior.kind](*prior.arguments), at) for prior, at in scalars.priors.items()]
    for kernel, positions in (*kernels, (_POSITIVE, scalars.checked_gaps)):
        # The prior of a defined value is a block of the likelihood.
        for position in positions[positions < scalars.n_undefined].tolist():
            runs[kernel.kind].append((position, kernel))
    entries = [entry for run in runs.values() for entry in run]
    numbers = [(*kernel[1:], scalars.gauged[position]) for position, kernel in entries]
    return {
        "n_prior_runs": len(runs),
        "prior_kind": list(runs),
        "prior_start": starts_of([len(run) for run in runs.values()]),
        "n_priors": len(entries),
        "prior_value": [first_value + position for position, _ in entries],
        "prior_numbers": np.reshape(numbers, (-1, 5)).T.astype(np.float64),
        "gauge": first_value + scalars.value_of[scalars.gauge.intercept] if scalars.gauge else 0,
        "n_gauged": scalars.n_gauged,
    }

"""A normal mean with a known SD of 1, on simulated data, and its closed forms."""

from enum import IntEnum
from pathlib import Path

import numpy as np
from scipy import stats

PROGRAM = Path(__file__).with_name("normal_mean.stan")
Y = np.random.default_rng(0).normal(0.4, 1, 20).round(3)
DATA = {"N": len(Y), "y": Y.tolist(), "prior_sd": 2, "fault": 0, "size": 0}


class Fault(IntEnum):
    ENDLESS_LOOP = 1
    MEMORY = 2
    ENDLESS_PRINT = 3
    INDEX = 4
    RECURSION = 5
    PRINT = 6
    REJECTION = 7
    PADDING = 8


def posterior(y=Y, prior_sd=2):
    precision = len(y) + prior_sd**-2
    return stats.norm(y.sum() / precision, precision**-0.5)


def exact_loo(prior_sd=2):
    without = (posterior(np.delete(Y, row), prior_sd) for row in range(len(Y)))
    return np.array(
        [
            stats.norm.logpdf(y, each.mean(), np.hypot(each.std(), 1))
            for y, each in zip(Y, without, strict=True)
        ]
    )


def request(seed=None, **data):
    return {"program": PROGRAM.read_text(), "data": DATA | data, "sampler": {"seed": seed}}


def line_of(text):
    return next(number for number, line in enumerate(PROGRAM.read_text().split("\n"), 1) if text in line)

"""The exponential distribution, by its mean: Weibull's with a shape of 1."""

import numpy as np

from bayesd.families.family import POSITIVE, POSITIVE_MEAN, Family
from bayesd.families.links import Linked
from bayesd.families.weibull import WEIBULL, Weibull

EXPONENTIAL = Family(
    "exponential",
    (POSITIVE_MEAN,),
    lambda mu: Weibull(mu, Linked(np.ones(1))),
    POSITIVE,
    lambda y: {"mu": float(y.mean())},
    stan_of="weibull",
    stan_omits=WEIBULL.stan_omits,
)

"""Failures before the first success, by their mean: negative binomial counts with a shape of 1."""

from dataclasses import replace

from bayesd.families.negbinomial import NEGBINOMIAL
from bayesd.families.poisson import POISSON

GEOMETRIC = replace(
    NEGBINOMIAL,
    name="geometric",
    parameters=NEGBINOMIAL.parameters[:1],
    implied=(replace(NEGBINOMIAL.by_name["shape"], fixed=1),),
    start=POISSON.start,
    stan_of="negbinomial",
)

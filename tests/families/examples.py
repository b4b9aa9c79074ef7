"""For families of one number: parameter values, and the same distribution as SciPy has it."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

from bayesd.data.table import table_from
from bayesd.families.registry import FAMILIES
from bayesd.model.planning import plan_model
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import Observed, Response
from bayesd.model.spec import ModelSpec

BRMS = json.loads((Path(__file__).parents[1] / "reference/families/brms.json").read_text())
TRIALS = 12


@dataclass(frozen=True)
class Mixture:
    """Points with their probabilities, and otherwise a SciPy distribution, less its zeros if `hurdle`."""

    points: dict
    base: object
    hurdle: bool = False

    def logpdf(self, y):
        discrete = hasattr(self.base, "pmf")
        rest = self.base.pmf(y) if discrete else np.where(np.isin(y, list(self.points)), 0, self.base.pdf(y))
        if self.hurdle:
            rest = rest * (y > 0) / self.base.sf(0)
        at_points = sum(chance * (y == point) for point, chance in self.points.items())
        return np.log(at_points + (1 - sum(self.points.values())) * rest)


def _skew_normal(mean, sd, alpha):
    standard = stats.skewnorm(alpha)
    return stats.skewnorm(alpha, mean - standard.mean() * sd / standard.std(), sd / standard.std())


def _finite(probabilities):
    return stats.rv_discrete(values=(range(len(probabilities)), probabilities))


_lognormal = {"mu": 0.4, "sigma": 0.6}, stats.lognorm(0.6, scale=math.exp(0.4))
_gamma = {"mu": 2.0, "shape": 3.0}, stats.gamma(3, scale=2 / 3)
_beta = {"mu": 0.3, "phi": 8.0}, stats.beta(2.4, 5.6)
_binomial = {"mu": 0.3}, stats.binom(TRIALS, 0.3)
_poisson = {"mu": 3.0}, stats.poisson(3)
_negbinomial = {"mu": 3.0, "shape": 2.5}, stats.nbinom(2.5, 2.5 / 5.5)
_ordinal = {"mu": 0.4, "disc": 1.3, "Intercept[1]": -0.9, "Intercept[2]": 0.2, "Intercept[3]": 1.3}
_odds = np.exp([0, 0.5, -0.3, 0.1])


def _with_zeros(name, example, hurdle=False):
    return example[0] | {name: 0.25}, Mixture({0: 0.25}, example[1], hurdle)


EXAMPLES = {
    "gaussian": ({"mu": 1.0, "sigma": 1.5}, stats.norm(1, 1.5)),
    "student": ({"mu": 1.0, "sigma": 1.5, "nu": 5.0}, stats.t(5, 1, 1.5)),
    "skew_normal": ({"mu": 1.0, "sigma": 1.5, "alpha": 3.0}, _skew_normal(1, 1.5, 3)),
    "exgaussian": ({"mu": 2.0, "sigma": 0.5, "beta": 1.2}, stats.exponnorm(1.2 / 0.5, 0.8, 0.5)),
    "asym_laplace": ({"mu": 1.0, "sigma": 0.5, "quantile": 0.2}, stats.laplace_asymmetric(0.5, 1, 0.5 / 0.4)),
    "von_mises": ({"mu": 0.4, "kappa": 9.0}, stats.vonmises(9, 0.4)),
    "lognormal": _lognormal,
    "shifted_lognormal": (_lognormal[0] | {"ndt": 0.7}, stats.lognorm(0.6, 0.7, math.exp(0.4))),
    "gamma": _gamma,
    "weibull": ({"mu": 2.0, "shape": 1.8}, stats.weibull_min(1.8, scale=2 / stats.weibull_min(1.8).mean())),
    "exponential": ({"mu": 2.0}, stats.expon(scale=2)),
    "inverse.gaussian": ({"mu": 1.2, "shape": 5.0}, stats.invgauss(1.2 / 5, scale=5)),
    "hurdle_lognormal": _with_zeros("hu", _lognormal),
    "hurdle_gamma": _with_zeros("hu", _gamma),
    "beta": _beta,
    "zero_inflated_beta": _with_zeros("zi", _beta),
    "zero_one_inflated_beta": (_beta[0] | {"zoi": 0.3, "coi": 0.4}, Mixture({0: 0.18, 1: 0.12}, _beta[1])),
    "bernoulli": ({"mu": 0.3}, stats.bernoulli(0.3)),
    "binomial": _binomial,
    "beta_binomial": (_beta[0], stats.betabinom(TRIALS, 2.4, 5.6)),
    "zero_inflated_binomial": _with_zeros("zi", _binomial),
    "poisson": _poisson,
    "negbinomial": _negbinomial,
    "geometric": ({"mu": 3.0}, stats.geom(1 / 4, -1)),
    "zero_inflated_poisson": _with_zeros("zi", _poisson),
    "zero_inflated_negbinomial": _with_zeros("zi", _negbinomial),
    "hurdle_poisson": _with_zeros("hu", _poisson, hurdle=True),
    "hurdle_negbinomial": _with_zeros("hu", _negbinomial, hurdle=True),
    "categorical": ({"mub": 0.5, "muc": -0.3, "mud": 0.1}, _finite(_odds / _odds.sum())),
    **{name: (_ordinal, _finite(by_link["logit"])) for name, by_link in BRMS["ordinal"].items()},
    "hurdle_cumulative": (
        _ordinal | {"hu": 0.25},
        _finite([0.25, *0.75 * np.array(BRMS["ordinal"]["cumulative"]["logit"])]),
    ),
}
# Those that SciPy lacks, or that take more than a number from each row, have tests of their own.
LEFT_SIDES = {
    "wiener": "share | dec(yes)",
    "cox": "share | cens(yes)",
    "multinomial": "cbind(k, yes, rest = 30 - k - yes) | trials(30)",
    "dirichlet": "cbind(a = share / 2, b = 0.5 - share / 2, c = 0.5)",
}


def response_of(name, link=None, **fields):
    family = FAMILIES[name]
    if family.outcome in ("ordinal", "categorical"):
        fields["categories"] = tuple("abcde" if family.base else "abcd")
    if family.outcome == "categorical":
        fields["mean_parameters"] = ("mub", "muc", "mud")
    return Response(name="y", family=name, link=link or family.parameters[0].links[0], **fields)


def likelihood_of(response, y=None, size=1, **additions):
    """On rows that each have the same additions, unless these are arrays."""
    size = size if y is None else len(y)
    if "trials" in response.definition.additions:
        additions.setdefault("trials", TRIALS)
    arrays = {name: np.full(size, value, dtype=float) for name, value in additions.items()}
    return Likelihood(response, Observed(size, None if y is None else np.asarray(y, dtype=float), **arrays))


def dpars_of(response, **changes):
    values = EXAMPLES[response.family][0] | changes
    return {name: response.link_of(name).forward(np.full((1, 1), float(v))) for name, v in values.items()}


def planned(columns, formula, **spec):
    return plan_model(ModelSpec(formula=formula, **spec), table_from(columns))

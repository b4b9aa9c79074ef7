"""The few models whose programs the tests compile. Between them they use every template.

Run as a module, it compiles them, so that they are ready by the time that their tests come.
"""

from unittest import mock

import numpy as np

from bayesd.data.table import table_from
from bayesd.families.registry import FAMILIES
from bayesd.sampling.approximation import modes
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.program.program import program_of
from bayesd.toolchain.builds import Build
from tests.families.examples import TRIALS
from tests.families.simulated import censored, simulated
from tests.fitting import planned
from tests.model.autocorrelation.examples import columns as series_columns
from tests.sampling.models import experiment, prior
from tests.terms import related


def side_by_side(names, *, intervals=()):
    """One model with a response of each family, so that one compile serves them all."""
    columns, responses = {}, []
    for number, name in enumerate(names):
        own = censored(name, 90) if name in intervals else simulated(name, 90)
        columns |= {f"{column}{number}": values for column, values in own.items()}
        additions = [f"cens(c{number}, end{number})", f"trunc(lb{number}, ub{number})"] * (name in intervals)
        additions += [f"trials({TRIALS})"] * ("trials" in FAMILIES[name].additions)
        left = f"y{number} | {' + '.join(additions)}" if additions else f"y{number}"
        right = f"x{number} + cs(z{number})" if name == "acat" else f"x{number}"
        responses.append({"formula": f"{left} ~ {right}", "family": name})
    return planned(table_from(columns), **responses[0], responses=responses[1:], rescor=False)


def line():
    return planned(experiment(120), "y ~ x + (1 | subject)")


def terms():
    return planned(
        experiment(),
        "rating ~ a1 * step(a2 - w)",
        formulas=["a1 ~ x + (x | gr(subject, dist = 'student')) + (1 | item) + (x | a)", "a2 ~ 0 + x + age"],
        nonlinear=True,
        family="cumulative",
        priors=[prior("normal(0, 1)", nlpar="a1", lb=-3, ub=3), prior("horseshoe(1)", nlpar="a2")],
    )


def families():
    continuous = ["student", "skew_normal", "exgaussian", "shifted_lognormal", "gamma", "weibull", "beta"]
    discrete = ["beta_binomial", "zero_inflated_binomial", "poisson", "negbinomial", "categorical", "acat"]
    return side_by_side([*continuous, *discrete], intervals=["poisson"])


def special_families():
    rng, kind = np.random.default_rng(1), np.arange(60) % 3
    columns = {"y": rng.normal(0.5 + kind, 0.08), "time": rng.gamma(4, 0.2, 60), "share": rng.beta(3, 3, 60)}
    columns |= {"kind": kind, "rating": rng.integers(1, 3 + kind), "w": np.arange(60) % 5}
    responses = [
        {"formula": "I(time + 0.2) | dec(kind > 0) ~ 1", "family": "wiener"},
        {"formula": "time ~ 1", "family": "cox"},
        {"formula": "cbind(share, rest = 1 - share) ~ 1", "family": "dirichlet"},
        {"formula": "rating | thres(gr = kind) ~ 1", "family": "acat"},
    ]
    mixture = "mixture(inverse.gaussian, asym_laplace, von_mises, order = TRUE)"
    return planned(
        table_from(columns), "y | weights(w) ~ 1", family=mixture, link="identity", responses=responses
    )


def structures():
    processes = "gp(t, cov = 'matern52') + gp(t, u, k = 3, iso = FALSE)"
    return related.planned(f"y ~ (x | gr(g, cov = A, by = diet)) + car(W, g) + {processes}")


def series():
    responses = [
        {"formula": "z ~ arma(t, g, cov = TRUE)", "family": "student"},
        {"formula": "x | se(s, TRUE) ~ ar(t, g, cov = TRUE)"},
        {"formula": "k ~ ar(t, g)", "family": "poisson"},
        {"formula": "item ~ ar(t, g, cov = TRUE)", "family": "poisson"},
    ]
    table = table_from(series_columns((22, 3, 9)))
    priors = [prior("normal(0, 0.3)", name, resp="y") for name in ("ar", "ma")]
    return planned(table, "y ~ arma(t, g, p = 2)", responses=responses, priors=priors, rescor=False)


class Unoptimised(Build):
    """For a program that is only evaluated at a few points. stanc still optimises it."""

    @property
    def path(self):
        return super().path.with_stem(f"{super().path.stem}-O0")

    def _flags(self, cmdstan):
        usual = super()._flags(cmdstan)
        return f"{usual} -O0" + " -Xclang -fno-validate-pch" * ("-include-pch" in usual)


# Other tests sample `line`, as users get it.
MODELS = {line: Build} | dict.fromkeys((series, structures, terms, special_families, families), Unoptimised)


def one_start():
    """The search for further modes takes long in these models, and does not change a program's text."""
    return mock.patch.object(modes, "_MOST_SEARCHES", 1)


@one_start()
def source_of(plan, frame):
    return program_of(*precondition(plan, frame)).source


if __name__ == "__main__":
    for model, build in MODELS.items():
        build(source_of(*model())).executable(print)

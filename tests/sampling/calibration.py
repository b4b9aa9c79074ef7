"""Simulation-based calibration (Talts et al., 2018) of the whole path from a formula to named draws.

Parameters are drawn from their priors, data is simulated from them, and the model is fitted. If the posterior
is right, each true value's rank among its draws is uniform. The simulation shares no code with bayesd.
"""

import argparse
import re
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args
from unittest import mock

import numpy as np
from scipy import stats

from bayesd.arrays import Floats
from bayesd.data.table import table_from
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.model.planning import plan_model
from bayesd.model.spec import ModelSpec
from bayesd.priors.spec import PriorSpec
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.engines.engine import Program, Resources
from bayesd.sampling.program.program import program_of
from bayesd.sampling.sample import Sample
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import EngineName, Sampler
from bayesd.toolchain.processes import usable_cores

FALSE_ALARM = 0.001  # the chance that a right sampler fails a whole run
_THINNING = 10  # ranks need draws that are all but independent
_JACOBIAN_TERM = "log(C[i, i])"  # of the map to the effects of a correlated group term

Values = dict[str, Any]


@dataclass(frozen=True)
class Known:
    """A parameter's prior, as bayesd is told it and as NumPy draws from it."""

    prior: str
    address: Mapping[str, str]
    draw: Callable[[np.random.Generator], Any]


def _normal(mean: float, sd: float, **address: str) -> Known:
    return Known(f"normal({mean}, {sd})", address, lambda rng: rng.normal(mean, sd))


def _gamma(shape: float, rate: float, **address: str) -> Known:
    return Known(f"gamma({shape}, {rate})", address, lambda rng: rng.gamma(shape, 1 / rate))


_SHARED = {
    "Intercept": _normal(0, 1, class_="Intercept"),
    "b_x": _normal(0, 1, class_="b"),
    "sd_g__Intercept": _gamma(1.2, 2, class_="sd", group="g", coef="Intercept"),
    "sd_g__x": _gamma(0.7, 2, class_="sd", group="g", coef="x"),  # a fifth are under 0.05
    "sd_h__Intercept": _gamma(1, 4, class_="sd", group="h"),
    # A fifth are beyond ±0.95.
    "cor_g__Intercept__x": Known("lkj(0.5)", {"class_": "cor"}, lambda rng: 2 * rng.beta(0.5, 0.5) - 1),
}
_SIGMA = {"sigma": _gamma(4, 5, class_="sigma")}
_THRESHOLDS = 3
# Correlations of up to 0.9, some of them negative, and unequal variances.
_PLACES = np.arange(15) * 7 % 15
_KINSHIP = 0.9 ** np.abs(_PLACES[:, None] - _PLACES) * np.outer(*[np.resize([1, -0.7, 1.3], 15)] * 2)


@dataclass(frozen=True)
class Scenario:
    family: str
    distribution: Callable[[Floats, Values], Any]  # SciPy's, from mu and the other values; its rows come last
    own: Mapping[str, Known] = field(default_factory=dict)
    formulas: tuple[str, ...] = ()
    terms: str = ""  # added to the formula
    related: bool = False  # whether the levels of g have a known covariance
    mean: str = ""  # the parameter that has the formula's terms, if it is not mu
    crossed_levels: int = 4  # of h


@dataclass(frozen=True)
class _Ratings:
    """A logistic latent value, cut at thresholds, with the two methods of SciPy's that are needed here."""

    mu: Floats
    thresholds: Floats  # (thresholds, ..., 1)

    def rvs(self, random_state: np.random.Generator) -> Any:
        return 1 + (random_state.logistic(self.mu) > self.thresholds).sum(axis=0)

    def logpmf(self, y: Floats) -> Any:
        chances = np.diff(stats.logistic.cdf(self.thresholds - self.mu), axis=0, prepend=0, append=1)
        return np.log(sum(chance * (y == rating) for rating, chance in enumerate(chances, 1)))


@dataclass(frozen=True)
class _Autoregression:
    """Each residual is `ar` times the one before it in its group, plus normal noise."""

    mu: Floats
    values: Values

    def rvs(self, random_state: np.random.Generator) -> Any:
        residuals = random_state.normal(0, self.values["sigma"], len(self.mu))
        for row in np.flatnonzero(self._follows):
            residuals[row] += self.values["ar[1]"].item() * residuals[row - 1]
        return self.mu + residuals

    def logpdf(self, y: Floats) -> Any:
        carried = self.values["ar[1]"] * np.roll(y - self.mu, 1, axis=-1) * self._follows
        return stats.norm.logpdf(y, self.mu + carried, self.values["sigma"])

    @property
    def _follows(self) -> Any:
        return np.diff(self.values["g"], prepend=-1) == 0


def _ratings(mu: Floats, values: Values) -> _Ratings:
    return _Ratings(mu, np.array([values[f"Intercept[{k + 1}]"] for k in range(_THRESHOLDS)]))


@dataclass(frozen=True)
class _Contaminated:
    """A normal mixture, whose first component has no predictors."""

    mu: Floats
    values: Values

    @property
    def _components(self) -> tuple[Any, Any]:
        values = self.values
        return stats.norm(values["Intercept_mu1"], values["sigma1"]), stats.norm(self.mu, values["sigma2"])

    def rvs(self, random_state: np.random.Generator) -> Any:
        first, second = (each.rvs(len(self.mu), random_state) for each in self._components)
        return np.where(random_state.random(len(self.mu)) < self.values["theta1"], first, second)

    def logpdf(self, y: Floats) -> Any:
        (first, second), share = self._components, self.values["theta1"]
        return np.logaddexp(np.log(share) + first.logpdf(y), np.log1p(-share) + second.logpdf(y))


SCENARIOS = {
    "gaussian": Scenario("gaussian", lambda mu, v: stats.norm(mu, v["sigma"]), _SIGMA),
    "student": Scenario(
        "student",
        lambda mu, v: stats.t(v["nu"], mu, v["sigma"]),
        _SIGMA | {"nu": Known("uniform(1, 12)", {"class_": "nu"}, lambda rng: rng.uniform(1, 12))},
    ),
    "bernoulli": Scenario("bernoulli", lambda mu, _: stats.bernoulli(stats.logistic.cdf(mu))),
    "negbinomial": Scenario(
        "negbinomial",
        lambda mu, v: stats.nbinom(v["shape"], v["shape"] / (v["shape"] + np.exp(mu))),
        {"shape": _gamma(3, 1, class_="shape")},
    ),
    "cumulative": Scenario("cumulative", _ratings),
    "shifted_lognormal": Scenario(
        "shifted_lognormal",
        lambda mu, v: stats.lognorm(v["sigma"], v["ndt"], np.exp(mu)),
        _SIGMA | {"ndt": _gamma(3, 10, class_="ndt")},
    ),
    "sigma": Scenario(
        "gaussian",
        lambda mu, v: stats.norm(
            mu, np.exp(v["Intercept_sigma"] + v["b_sigma_x"] * v["x"] + v["by_row_sigma"])
        ),
        {
            "Intercept_sigma": _normal(-0.5, 0.5, class_="Intercept", dpar="sigma"),
            "b_sigma_x": _normal(0, 0.3, class_="b", dpar="sigma"),
            "sd_g__sigma_Intercept": _gamma(1, 4, class_="sd", dpar="sigma"),
        },
        ("sigma ~ x + (1 | g)",),
    ),
    "ar": Scenario(
        "gaussian",
        _Autoregression,
        _SIGMA | {"ar[1]": _normal(0.3, 0.35, class_="ar")},  # one in forty is explosive
        terms=" + ar(gr = g)",
    ),
    "cov": Scenario("gaussian", lambda mu, v: stats.norm(mu, v["sigma"]), _SIGMA, related=True),
    "mixture": Scenario(
        "mixture(gaussian, gaussian)",
        _Contaminated,
        {
            "Intercept_mu1": _normal(-4, 1, class_="Intercept", dpar="mu1"),
            "sigma1": _gamma(6, 10, class_="sigma1"),
            "sigma2": _gamma(6, 10, class_="sigma2"),
            "theta1": Known("dirichlet(c(4, 12))", {"class_": "theta"}, lambda rng: rng.beta(4, 12)),
        },
        ("mu1 ~ 1",),
        mean="mu2",
    ),
    "lognormal": Scenario("lognormal", lambda mu, v: stats.lognorm(v["sigma"], 0, np.exp(mu)), _SIGMA),
    "many_levels": Scenario("poisson", lambda mu, _: stats.poisson(np.exp(mu)), crossed_levels=30),
}


@dataclass(frozen=True)
class Replicate:
    ranks: dict[str, float]  # each between 0 and 1
    converged: bool
    retried: bool


def replicate(name: str, seed: int, sampler: Sampler, told: Mapping[str, str] | None = None) -> Replicate:
    """`told` replaces priors in the model, and not in the simulation."""
    scenario, rng = SCENARIOS[name], np.random.default_rng([seed, list(SCENARIOS).index(name)])
    known, design = {**_SHARED, **scenario.own}, _design(rng, scenario.crossed_levels)
    for each in _SHARED.keys() - {"cor_g__Intercept__x"}:
        known[each] = replace(known[each], address={**known[each].address, "dpar": scenario.mean})
    truth = _draw_truth(scenario, known, design, rng)
    y = _distribution(scenario, design, truth).rvs(random_state=rng)

    left = f"y | thres({_THRESHOLDS})" if scenario.family == "cumulative" else "y"
    group = "gr(g, cov = A)" if scenario.related else "g"
    spec = ModelSpec(
        formula=f"{left} ~ x + (x | {group}) + (1 | h){scenario.terms}",
        formulas=scenario.formulas,
        family=scenario.family,
        priors=tuple(
            PriorSpec.model_validate({"prior": (told or {}).get(each, prior.prior), **prior.address})
            for each, prior in known.items()
        ),
    )
    columns = {str(level): column for level, column in enumerate(_KINSHIP)}
    matrix = table_from({"g": np.arange(len(_KINSHIP)), **columns})
    plan, frame = plan_model(spec, table_from({**design, "y": y}), {"A": matrix})
    with tempfile.TemporaryDirectory() as scratch:
        sampler = sampler.model_copy(update={"seed": int(rng.integers(2**31))})
        resources = Resources(
            cores=1, scratch=Path(scratch), on_progress=lambda _: None, stop=threading.Event()
        )
        found = sample(plan, frame, sampler, resources)
    drawn = {re.sub("mu2_|_mu2$", "", each): draws for each, draws in _thinned_draws(plan, found).items()}
    true, estimated = (
        _quantities(scenario, design, y, {each: v[each] for each in truth}) for v in (truth, drawn)
    )
    ranks = {
        each: float(((estimated[each] < value).sum() + rng.random()) / (estimated[each].size + 1))
        for each, value in true.items()
    }
    return Replicate(ranks, found.diagnostics.ok, len(found.attempts) > 1)


def _design(rng: np.random.Generator, crossed_levels: int) -> Values:
    """Mostly 3 to 5 groups, of 2 to 20 rows each, crossed with a second factor."""
    groups = int(rng.choice([3, 4, 5, 15] if crossed_levels <= 6 else [15]))
    g = np.arange(groups).repeat(rng.integers(2, 21, groups))
    x = rng.normal(size=len(g))
    return {"g": g, "h": rng.permutation(len(g)) % crossed_levels, "x": x - x.mean()}


def _draw_truth(
    scenario: Scenario, known: Mapping[str, Known], design: Values, rng: np.random.Generator
) -> Values:
    truth = {name: each.draw(rng) for name, each in known.items()}
    if truth.get("Intercept_mu1", -np.inf) > truth["Intercept"]:  # a mixture's intercepts are in order
        return _draw_truth(scenario, known, design, rng)
    if scenario.family == "cumulative":
        del truth["Intercept"]
        thresholds = sorted(known["Intercept"].draw(rng) for _ in range(_THRESHOLDS))
        truth |= {f"Intercept[{k}]": each for k, each in enumerate(thresholds, 1)}
    first, second, third = rng.normal(size=(3, design["g"].max() + 1))
    if scenario.related:
        root = np.linalg.cholesky(_KINSHIP[: len(first), : len(first)])
        first, second = root @ first, root @ second
    correlation = truth["cor_g__Intercept__x"]
    truth["r_g__Intercept"] = truth["sd_g__Intercept"] * first
    truth["r_g__x"] = truth["sd_g__x"] * (correlation * first + np.sqrt(1 - correlation**2) * second)
    truth["r_h__Intercept"] = truth["sd_h__Intercept"] * rng.normal(size=design["h"].max() + 1)
    if "sd_g__sigma_Intercept" in truth:
        truth["r_g__sigma_Intercept"] = truth["sd_g__sigma_Intercept"] * third
    return {name: np.atleast_1d(value) for name, value in truth.items()}


def _thinned_draws(plan: Plan, found: Sample) -> Values:
    """Each (draws, 1), or (draws, levels) for group effects."""
    drawn = {name: values.reshape(-1, 1) for name, values in found.draws.parameters.items()}
    for term, effects in zip(plan.groups, found.draws.group_effects, strict=True):
        for position, column in enumerate(term.columns):
            drawn["r" + column.sd.removeprefix("sd")] = effects[..., position].reshape(-1, len(term.levels))
    return {name: values[::_THINNING] for name, values in drawn.items()}


def _distribution(scenario: Scenario, design: Values, values: Values) -> Any:
    g, h, x = design["g"], design["h"], design["x"]
    mu = values.get("Intercept", 0) + values["r_g__Intercept"][..., g] + values["r_h__Intercept"][..., h]
    mu = mu + (values["b_x"] + values["r_g__x"][..., g]) * x
    by_row = values["r_g__sigma_Intercept"][..., g] if "r_g__sigma_Intercept" in values else 0
    return scenario.distribution(mu, {**values, "g": g, "x": x, "by_row_sigma": by_row})


def _quantities(scenario: Scenario, design: Values, y: Floats, values: Values) -> Values:
    """The parameters, the first level's effects, and the log likelihood, which shows if data is ignored."""
    distribution = _distribution(scenario, design, values)
    log_density = distribution.logpmf if hasattr(distribution, "logpmf") else distribution.logpdf
    return {name: each[..., 0] for name, each in values.items()} | {
        "log likelihood": log_density(y).sum(axis=-1)
    }


def p_values(replicates: Iterable[Replicate]) -> dict[str, float]:
    """For each quantity, from three tests of its ranks: of their distribution, centre and spread."""
    by_quantity = defaultdict(list)
    for each in replicates:
        for name, rank in each.ranks.items():
            by_quantity[name].append(rank)
    found = {}
    for name, ranks in by_quantity.items():
        z, spread = np.asarray(stats.norm.ppf(ranks)), stats.chi2(len(ranks))
        least = min(
            stats.kstest(ranks, "uniform").pvalue,
            2 * stats.norm.sf(abs(z.sum()) / np.sqrt(len(z))),
            2 * min(spread.cdf(z @ z), spread.sf(z @ z)),
        )
        found[name] = min(1.0, 3 * float(least))
    return found


def miscalibrated(p: Mapping[str, float], runs: int = 1) -> list[str]:
    return [name for name, value in p.items() if value < FALSE_ALARM / (len(p) * runs)]


def _without_jacobian(transport: Transport, rows: Frame) -> Program:
    program = program_of(transport, rows)
    if _JACOBIAN_TERM not in program.source:
        raise LookupError(f"the program no longer has the term {_JACOBIAN_TERM}")
    return replace(program, source=program.source.replace(_JACOBIAN_TERM, f"0 * {_JACOBIAN_TERM}"))


def _broken_replicate(name: str, seed: int, sampler: Sampler) -> Replicate:
    """The check against NumPy would catch the broken program, so that is taken away too."""
    with (
        mock.patch("bayesd.sampling.sampler.program_of", _without_jacobian),
        mock.patch("bayesd.sampling.sampler._TOLERANCE", np.inf),
    ):
        return replicate(name, seed, sampler)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(SCENARIOS), help=f"among {', '.join(SCENARIOS)}")
    parser.add_argument("--replicates", type=int, default=500)
    parser.add_argument("--chains", type=int, default=Sampler().chains)
    parser.add_argument("--engine", choices=get_args(EngineName))
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--cores", type=int, default=usable_cores())
    parser.add_argument(
        "--without-jacobian", action="store_true", help="sample a broken program, which must fail"
    )
    options = parser.parse_args()
    run = _broken_replicate if options.without_jacobian else replicate
    sampler = Sampler(chains=options.chains, engine=options.engine)
    seeds, failed = range(options.first_seed, options.first_seed + options.replicates), False

    print(
        "| Model | Replicates | Retried | Not converged | Quantities | Least p | Ranks |\n" + "|---" * 7 + "|"
    )
    with ProcessPoolExecutor(options.cores) as pool:
        for name in options.models:
            replicates = list(pool.map(partial(run, name, sampler=sampler), seeds))
            p = p_values(replicates)
            wrong, worst = miscalibrated(p, len(options.models)), min(p, key=p.__getitem__)
            failed |= bool(wrong)
            print(
                f"| {name} | {len(replicates)} | {sum(each.retried for each in replicates)} "
                f"| {sum(not each.converged for each in replicates)} | {len(p)} | {p[worst]:.2g} ({worst}) "
                f"| {'NOT uniform: ' + ', '.join(wrong) if wrong else 'uniform'} |",
                flush=True,
            )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

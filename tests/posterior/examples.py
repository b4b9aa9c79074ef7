"""Fits with given draws, so that an answer can be checked to the digit and nothing is sampled."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from bayesd.data.table import table_from
from bayesd.expr.definitions import define
from bayesd.model.draws import Draws
from bayesd.model.parameters.parameters import center_shift, derive, has_intercept, intercept_name
from bayesd.posterior.fit import Fit
from bayesd.posterior.names import effect_name
from bayesd.sampling.sample import Attempt, Sample
from bayesd.sampling.settings import Sampler, first_tuning
from bayesd.sampling.verdict import Diagnostics, mixing_of
from tests.fitting import planned

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/results/questions.json").read_text())
BRMS, NEW_ROWS = REFERENCE["models"], REFERENCE["new"]
DATA = table_from(REFERENCE["data"])

MODELS = {
    "gaussian": {"formula": "y ~ x * f + f * h + x:z + (1 + x | g)", "formulas": ["sigma ~ h"]},
    "binomial": {"formula": "k | trials(n) ~ x * f + h + (1 | g)", "family": "binomial"},
    "cumulative": {"formula": "r ~ x + h + (1 | g)", "family": "cumulative", "link": "probit"},
    "acat": {"formula": "r ~ x + cs(z) + (1 | g)", "family": "acat"},
    "categorical": {"formula": "c ~ x", "family": "categorical"},
    "monotonic": {"formula": "y ~ x + mo(m)"},
    "nonlinear": {
        "formula": "y ~ a * exp(b * x)",
        "formulas": ["a ~ h", "b ~ 1"],
        "nonlinear": True,
        "priors": [{"prior": "normal(0, 1)", "class": "b", "nlpar": name} for name in "ab"],
    },
    "curves": {"formula": "y ~ h + s(x, by = h, k = 5) + s(z, bs = 'cc', k = 5)"},
    "surface": {"formula": "y ~ h + t2(x, z, k = 4) + s(n, bs = 'cr', k = 4)"},
    "splines": {"formula": "y ~ bs(x, df = 4) + ns(z, 2)"},
    "monotonic_by": {"formula": "y ~ mo(m) * h"},
    "strata": {"formula": "y ~ x + (1 | gr(g, by = side))"},
    "student_groups": {"formula": "y ~ x + (1 | gr(g, dist = 'student'))"},
    "membership": {"formula": "y ~ x + (x | mm(g, g2, weights = cbind(n, z)))"},
    "correlated": {"formula": "mvbind(y, z) ~ x + (1 | p | g)", "family": "student"},
    "families": {"formula": "y ~ x", "responses": [{"formula": "k ~ h", "family": "poisson"}]},
}


def fit_with(plan, table, values, effects, problems=()):
    draws = Draws(values, tuple(effects), {})
    unknown = dict.fromkeys(["max_rhat", "min_ess_bulk", "min_ess_tail", "min_ebfmi"])
    verdict = Diagnostics(ok=not problems, problems=problems, divergences=0, saturated_trees=0, **unknown)
    attempt = Attempt(tuning=first_tuning(Sampler()), diagnostics=verdict, seconds=0)
    return Fit(plan, table, Sample(draws, mixing_of(draws), (attempt,)))


@cache
def brms_fit(name):
    """One of `MODELS`, with the draws that brms was given."""
    model = MODELS[name]
    plan, frame = planned(DATA, contrasts={"f": "sum"} if "* f" in model["formula"] else None, **model)
    given = {key: np.reshape(each, (REFERENCE["chains"], -1)) for key, each in BRMS[name]["draws"].items()}
    if "columns" in BRMS[name]:
        given |= _in_our_bases(plan, frame, BRMS[name]["columns"], given)
    shape = next(iter(given.values())).shape
    values = {key: each for key, each in given.items() if not key.startswith(("r_", "s_"))}
    values |= {
        each.name: np.full(shape, float(each.constant)) for each in plan.parameters.sampled if each.constant
    }
    values |= {f"{key}_weight[{k}]": values[f"{key}[{k}]"] for key in _simplexes(plan) for k in (1, 2, 3)}
    if plan.rescor:
        values["rescor_share[2,1]"] = (1 + values["rescor__y__z"]) / 2
    values = define(plan.parameters.definitions, values)
    for predictor in filter(has_intercept, plan.predictors):
        shift = center_shift(predictor, values)
        values[predictor.coefficients[0]] = values[intercept_name(predictor)] + shift
    for dpar in plan.responses[0].threshold_dpars:
        values[dpar] = values[f"b_{dpar}"] - center_shift(plan.predictors[0], values)
    effects = [
        np.moveaxis([[given[key] for key in level] for level in _effect_names(term)], (0, 1), (2, 3))
        for term in plan.groups
    ]
    return fit_with(plan, DATA, values, effects)


def _simplexes(plan):
    return [row.parameter for row in plan.parameters.priors if row.class_ == "simo"]


def _effect_names(term):
    if term.smooth:
        return [[f"{term.stem(column)}[{column.coefficient}]" for column in term.columns]]
    return [[effect_name(term, level, column) for column in term.columns] for level in term.levels]


def _in_our_bases(plan, frame, columns, given):
    """The coefficients that make brms's smooths at the data's rows, from columns whose signs may differ."""
    (predictor,) = plan.predictors
    names = [*predictor.coefficients[predictor.design.width :]]
    names += [key for term in plan.groups for key in _effect_names(term)[0]]
    assert sorted(names) == sorted(columns)
    ours = np.hstack(
        [frame.matrices["mu"][:, predictor.design.width :], *(each.values for each in frame.groups)]
    )
    change = np.linalg.lstsq(ours, np.column_stack([columns[key] for key in names]))[0]
    return dict(zip(names, np.tensordot(change, [given[key] for key in names], 1), strict=True))


def made_up_fit(formula, table=DATA, *, draws=40, given=None, problems=(), **spec):
    """Any model, with draws that are noise within each parameter's bounds, or else the `given` constants."""
    plan, _ = planned(table, formula, **spec)
    rng, shape = np.random.default_rng(0), (2, draws // 2)
    values = {}
    for each in plan.parameters.sampled:
        lower, upper = each.bounds
        low = lower if np.isfinite(lower) else min(upper - 1, -0.5)
        values[each.name] = low + min(upper - low, 1) * rng.uniform(0.3, 0.7, shape)
        if each.constant is not None:
            values[each.name] = np.full(shape, float(each.constant))
    for names in plan.parameters.ordered:
        values |= {name: values[name] + step - len(names) / 2 for step, name in enumerate(names)}
    values |= {
        row.name: rng.uniform(-0.2, 0.2, shape) for row in plan.parameters.reported if row.class_ == "cor"
    }
    values |= {name: np.full(shape, value, dtype=float) for name, value in (given or {}).items()}
    effects = [rng.normal(0, 0.2, (*shape, len(term.levels), len(term.columns))) for term in plan.groups]
    return fit_with(plan, table, derive(plan, values), effects, problems)


def numbers(rows):
    return np.array([[row.estimate, row.est_error, row.lower, row.upper] for row in rows], dtype=float)

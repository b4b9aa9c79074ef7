"""Simulated series, models of them, and their covariances written out in full."""

import numpy as np
from scipy import linalg, signal

from bayesd.data.table import table_from
from bayesd.model.parameters.parameters import derive
from bayesd.model.planning import plan_model
from bayesd.model.spec import ModelSpec
from bayesd.sampling.approximation.preconditioning import precondition
from tests.posterior.examples import fit_with

LENGTHS = (9, 1, 6, 9, 2, 7, 9, 5)


def columns(lengths=LENGTHS, seed=0):
    """Series of unequal lengths, whose rows are shuffled. Each has some of the visits 1 to 4 first."""
    rng = np.random.default_rng(seed)
    g = np.repeat(np.arange(len(lengths)), lengths)
    t = np.concatenate([np.sort(rng.choice(max(lengths), size, replace=False)) + 1 for size in lengths])
    noise = np.concatenate([signal.lfilter([1], [1, -0.5], rng.normal(size=size)) for size in lengths])
    x, order = rng.normal(size=len(g)), rng.permutation(len(g))
    y = 1 + 0.5 * x + rng.normal(0, 0.5, len(lengths))[g] + noise
    found = {
        "g": np.array([f"g{each}" for each in g]),
        "t": t,
        "x": x,
        "y": y,
        "z": y / 2 + rng.normal(size=len(g)),
    }
    found |= {"s": rng.uniform(0.2, 0.8, len(g)), "item": rng.integers(5, size=len(g))}
    found |= {"k": rng.poisson(np.exp(y / 2)), "c": rng.choice([0, 0, 0, 1], len(g))}
    return {name: values[order].tolist() for name, values in found.items()}


COLUMNS = columns()
DATA = table_from(COLUMNS)
_SPOTS = np.random.default_rng(1).normal(size=DATA.rows)
KNOWN = np.exp(-np.abs(_SPOTS[:, None] - _SPOTS)) + np.diag(COLUMNS["s"])
_LABELS = [str(row + 1) for row in range(DATA.rows)]
DATA2 = {"M": table_from({"row": _LABELS[::-1]} | dict(zip(_LABELS, KNOWN[:, ::-1], strict=True)))}

_SIGMA = {"formulas": ["sigma ~ x"]}
REGRESSIONS = {
    "ar": {"formula": "y ~ x + ar(t, g, p = 2) + (1 | g)"},
    "ma": {"formula": "y ~ x + ma(t, g, q = 2)", "family": "student"},
    "arma": {"formula": "y ~ x + arma(t, g) + (1 | item)", **_SIGMA},
    "in the rows' order": {"formula": "y ~ x + ar()"},
}
COVARIANCES = {
    "ar with cov": {"formula": "y ~ x + ar(t, g, cov = TRUE) + (x | g)", **_SIGMA},
    "ma with cov": {"formula": "y ~ x + ma(t, g, cov = TRUE)"},
    "arma with cov": {"formula": "y ~ x + arma(t, g, cov = TRUE)", "family": "student"},
    "arma with se": {"formula": "y | se(s, sigma = TRUE) ~ x + arma(t, g, cov = TRUE)"},
    "cosy": {"formula": "y ~ x + cosy(gr = g)", "family": "student", **_SIGMA},
    "cosy with se": {"formula": "y | se(s, sigma = TRUE) ~ x + cosy(t, g)", **_SIGMA},
    "unstr": {"formula": "y ~ x + unstr(t, g)", "filter": "t < 5", **_SIGMA},
    "unstr with se": {"formula": "y | se(s, TRUE) ~ x + unstr(t, g)", "filter": "t < 5", "family": "student"},
    "fcor": {"formula": "y ~ x + fcor(M)", "filter": "t > 1", **_SIGMA},
}
COMBINED = {
    "censored": {"formula": "y | cens(c) + weights(s) + trunc(lb = -9) ~ x + ar(t, g)"},
    "two responses": {"formula": "mvbind(y, z) ~ x + ar(t, g)"},
    "two kinds": {"formula": "y ~ cosy(t, g)", "responses": [{"formula": "z ~ ma(t, g)"}], "rescor": False},
    "non-linear": {
        "formula": "y ~ a * exp(b * x)",
        "formulas": ["a ~ (1 | g)", "b ~ 1", "acformula(~ ar(t, g))"],
        "nonlinear": True,
        "priors": [{"prior": "normal(0, 1)", "class": "b", "nlpar": name} for name in "ab"],
    },
}
LATENT = {
    "latent ar": {"formula": "k ~ x + ar(t, g, p = 2)", "family": "poisson"},
    "latent arma": {"formula": "k ~ x + arma(t, g, cov = TRUE) + (1 | item)", "family": "negbinomial"},
    "latent cosy": {"formula": "c ~ x + cosy(gr = g)", "family": "bernoulli"},
    "latent unstr": {"formula": "k ~ x + unstr(t, g)", "family": "poisson", "filter": "t < 5"},
}
MODELS = REGRESSIONS | COVARIANCES | COMBINED | LATENT


def planned(model, table=DATA):
    return plan_model(ModelSpec(**model), table, DATA2)


def fit_near(model, table=DATA, draws=6, spread=0.5):
    """With draws near the posterior's mode, and nothing sampled."""
    plan, frame = planned(model, table)
    transport, _ = precondition(plan, frame)
    moved = transport.forward(np.random.default_rng(3).normal(0, spread, (draws, transport.size)))
    values = derive(plan, {name: each[None] for name, each in moved.parameters.items()})
    return fit_with(plan, table, values, [each[None] for each in moved.group_effects])


def series_in(table, term):
    """The rows of each series, in the order of their times."""
    group = table.column("g").codes if term.group else np.zeros(table.rows)
    order = np.argsort(table.column("t").values, kind="stable") if term.time else np.arange(table.rows)
    return [order[group[order] == each] for each in np.unique(group)]


def plain_dpars(fit, frame, draw):
    dpars = fit.dpars(frame)
    sigma = dpars["sigma"][draw] * np.ones(frame.size)
    return dpars["mu"][draw], np.exp(sigma) if fit.plan.responses[0].links else sigma


def covariance(fit, draw, table=None, frame=None):
    """Of all rows, as textbooks define it."""
    table, frame, (term,) = table or fit.table, frame or fit.frame, fit.plan.autocorrelations
    values, whole = {name: each[draw] for name, each in fit.values.items()}, np.zeros((table.rows,) * 2)
    for rows in series_in(table, term):
        if term.kind == "arma":
            weights = signal.lfilter(
                [1, values.get("ma[1]", 0)], [1, -values.get("ar[1]", 0)], np.eye(1, 9000)[0]
            )
            own = linalg.toeplitz([weights[lag:] @ weights[: 9000 - lag] for lag in range(len(rows))])
        elif term.kind == "cosy":
            own = np.where(np.eye(len(rows)), 1, values["cosy"])
        elif term.kind == "unstr":
            times = table.column("t").values[rows].astype(int)
            own = [[values.get(f"cortime__{min(a, b)}__{max(a, b)}", 1) for a in times] for b in times]
        else:
            own = KNOWN[np.ix_(fit.rows, fit.rows)]
        whole[np.ix_(rows, rows)] = own
    sigma, se = plain_dpars(fit, frame, draw)[1], frame.observed[0].se
    return whole * np.outer(sigma, sigma) + (0 if se is None else np.diag(se**2))

"""Simulated data, and small models that between them take every path through the sampler."""

import numpy as np

from bayesd.data.table import table_from


def experiment(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    subject = rng.choice(12, rows, p=(shares := np.arange(1, 13) ** 2) / shares.sum())
    item, pupil = rng.integers(20, size=rows), np.arange(rows) // 2
    x, w, a = rng.normal(size=rows), rng.normal(size=rows), rng.integers(3, size=rows)
    by_subject, by_item = rng.normal(0, 0.7, (2, 12)), rng.normal(0, 0.5, 20)
    mean = 0.5 * x + 0.3 * a + by_subject[0, subject] + by_subject[1, subject] * x / 2 + by_item[item]
    return table_from(
        {
            "subject": [f"s{each}" for each in subject],
            "item": [f"i{each}" for each in item],
            "pupil": [f"p{each}" for each in pupil],
            "room": [f"r{each}" for each in pupil // 3],
            "a": [f"a{each}" for each in a],
            "age": rng.normal(40, 10, 12)[subject],
            "x": x,
            "w": w,
            "weight": rng.uniform(0.5, 2, rows),
            "y": rng.normal(mean),
            "count": rng.poisson(np.exp(mean / 2)),
            "yes": rng.logistic(mean) > 0,
            "hits": rng.binomial(3, 1 / (1 + np.exp(-mean))),
            "rating": 1 + np.digitize(rng.logistic(mean), [-1, 0.2, 1.5]),
        }
    )


def prior(text, class_="b", **where):
    return {"prior": text, "class": class_, **where}


MODELS = {
    "no groups": {"formula": "y ~ x + a"},
    "no coefficients": {"formula": "y ~ 0 + (1 | subject)"},
    "effects alone": {
        "formula": "y ~ 0 + (1 | subject)",
        "priors": [prior("constant(1)", "sd"), prior("constant(2)", "sigma")],
    },
    "no hyperparameters": {"formula": "yes ~ x", "family": "bernoulli"},
    "crossed": {"formula": "y ~ x + (1 | subject) + (1 | item)", "family": "student"},
    "crossed and gaussian": {"formula": "y ~ x + a + (x | subject) + (1 | item)"},
    "crossed and wide": {"formula": "y ~ x + (x | subject) + (x * w + age || item)"},
    "slopes in few levels": {
        "formula": "y ~ x + w + (x + w | a) + (1 | item)",
        "family": "student",
        "priors": [prior("normal(0, 0.3)")],
    },
    "a shape that may be infinite": {"formula": "count ~ x + (1 | pupil)", "family": "negbinomial"},
    "nested": {"formula": "count ~ x + (1 | room / pupil)", "family": "poisson"},
    "ragged slopes": {"formula": "y ~ x + w + (x * w | subject)", "family": "student"},
    "slopes of a factor": {"formula": "y ~ a + age + (a | subject) + (a || item)", "family": "student"},
    "slopes in many levels": {"formula": "y ~ x + (x | pupil)", "family": "student"},
    "gaussian cells": {"formula": "y | weights(weight) ~ x + w + offset(age / 10) + (x | subject)"},
    "identical rows": {"formula": "hits | trials(3) ~ a + (1 | subject)", "family": "binomial"},
    "offset": {"formula": "count ~ x + offset(w / 4) + (0 + x | item)", "family": "poisson"},
    "joined terms": {"formula": "y ~ x + (x | p | subject)", "formulas": ["sigma ~ a + (1 | p | subject)"]},
    "horseshoe": {"formula": "y ~ x + w + a", "priors": [prior("horseshoe(1)")]},
    "R2D2 beside groups": {
        "formula": "yes ~ x + age + (1 | subject)",
        "family": "bernoulli",
        "priors": [prior("R2D2()")],
    },
    "thresholds": {"formula": "rating ~ x + (1 | subject)", "family": "cumulative"},
    "an intercept of disc": {
        "formula": "rating ~ x + (x | p | subject)",
        "formulas": ["disc ~ w + (1 | p | subject)"],
        "family": "cumulative",
        "priors": [prior("normal(0, 2)")],
    },
    "disc beside even thresholds": {
        "formula": "rating ~ x + cs(w)",
        "formulas": ["disc ~ a"],
        "family": "sratio",
        "threshold": "equidistant",
    },
    "even thresholds": {"formula": "rating ~ x", "family": "cumulative", "threshold": "equidistant"},
    "a fixed threshold": {
        "formula": "rating ~ x",
        "family": "cumulative",
        "priors": [prior("constant(0.2)", "Intercept", coef="2")],
    },
    "bounds and constants": {
        "formula": "y ~ x + w + (x | subject)",
        "family": "student",
        "priors": [
            prior("normal(0, 1)", lb=-0.1, ub=2),
            prior("cauchy(0, 1)", "Intercept", ub=3),
            prior("constant(0.6)", "sd", coef="Intercept", group="subject"),
            prior("constant(5)", "nu"),
            prior("lkj(3)", "cor"),
        ],
    },
    "priors of every kind": {
        "formula": "y ~ x + w + a + (x * w || subject) + (x || item)",
        "priors": [
            prior("logistic(0.2, 2)", coef="x"),
            prior("double_exponential(0.1, 0.5)", coef="w"),
            prior("beta(2, 3)", coef="aa1"),
            prior("uniform(-1, 2)", coef="aa2"),
            prior("exponential(2)", "sd", coef="Intercept", group="subject"),
            prior("gamma(2, 3)", "sd", coef="x", group="subject"),
            prior("inv_gamma(3, 0.5)", "sd", coef="w", group="subject"),
            prior("weibull(1.5, 0.4)", "sd", coef="x:w", group="subject"),
            prior("lognormal(-1, 0.7)", "sd", group="item"),
        ],
    },
    "prior only": {
        "formula": "y ~ x + (x + w | subject)",
        "priors": [prior("normal(0, 2)")],
        "prior_only": True,
    },
}

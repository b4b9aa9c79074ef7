"""Simulated data with missing values and measurement error, and models of it."""

import numpy as np

from bayesd.data.table import table_from

ROWS = 60


def columns(rows=ROWS, seed=3):
    rng = np.random.default_rng(seed)
    g, dose, z = np.arange(rows) % 10, rng.integers(4, size=rows), rng.normal(size=rows)
    true, of_group = rng.normal(0.5 * z + 1), rng.normal(size=10)
    other, se = rng.normal(0.6 * true), rng.uniform(0.2, 0.6, rows)
    y = rng.normal(0.7 * true + 0.5 * of_group[g] + 0.3 * dose + 0.2 * z, 0.8)

    def without(values, every, start):
        return np.where(np.arange(rows) % every == start, np.nan, values)

    return {
        "y": y,
        "ym": without(y, 7, 2),
        "x": rng.normal(true, se),
        "xm": without(true, 5, 2),
        "positive": without(np.exp(true / 2), 6, 1),
        "w": rng.normal(other, se),
        "se": se,
        "z": z,
        "f": np.array(["a", "b", "c"])[np.arange(rows) % 3].tolist(),
        "dose": dose,
        "yes": (rng.logistic(true - 1) > 0).astype(int),
        "g": g,
        "h": (g + 1 + dose) % 10,
        "id": np.arange(rows),
        "xg": rng.normal(of_group, 0.3)[g],
        "xgm": np.where(np.arange(rows) < 8, of_group[g], np.nan),
        "seg": np.full(rows, 0.3),
        "first": np.arange(rows) < 10,
        "late": np.where(np.arange(rows) >= 25, z, np.nan),
    }


DATA = table_from(columns())


def both(formula, *others, **spec):
    responses = [each if isinstance(each, dict) else {"formula": each} for each in others]
    return {"formula": formula, "responses": responses, "rescor": False} | spec


MODELS = {
    "missing response": {"formula": "ym | mi() ~ z + (1 | g)"},
    "measured response": {"formula": "ym | mi(se) ~ z"},
    "measured student": {"formula": "ym | mi(se) ~ z", "family": "student"},
    "missing predictor": both("ym | mi() ~ mi(xm) * f + I(mi(xm)^2) + (mi(xm) | g)", "xm | mi() ~ z"),
    "measured predictor": both("y ~ mi(x) + mi(x):mo(dose)", "x | mi(se) ~ z"),
    "positive predictor": both(
        "yes ~ mi(positive)",
        {"formula": "positive | mi() ~ z", "family": "gamma", "link": "log"},
        family="bernoulli",
    ),
    "correlated residuals": {"formula": "mvbind(ym, xm) | mi() ~ z"},
    "indexed": both("y ~ mi(xgm, idx = h)", "xgm | mi() + subset(first) + index(id) ~ 1"),
    "errors": {"formula": "y ~ me(x, se) * z + me(w, se) + me(xg, seg, gr = g)"},
    "subsets": both("y | subset(id >= 25) ~ late + (1 | p | g)", "x | subset(id < 40) ~ z + (1 | p | g)"),
    "monotonic by group": {"formula": "y ~ mo(dose) + (mo(dose) | g)"},
    "memberships": {"formula": "y ~ z + (1 + mmc(z, w) | mm(g, h))"},
}

"""Rows simulated from each family's example."""

import numpy as np

from bayesd.families.registry import FAMILIES
from tests.families.examples import TRIALS, dpars_of, likelihood_of, response_of

ORDINAL = [name for name, family in FAMILIES.items() if family.outcome == "ordinal"]
SLOPE = 0.3


def simulated(name, rows, link=None, slope=SLOPE):
    """Columns with a response from the family's example, whose first dpar has a slope on x."""
    rng, response = np.random.default_rng(11), response_of(name, link)
    x = rng.uniform(-1, 1, rows)
    dpars = dpars_of(response)
    dpars[response.dpars[0]] = dpars[response.dpars[0]] + slope * x
    y = likelihood_of(response, size=rows).simulate(dpars, rng)[0]
    if name == "categorical":
        y = np.array(response.categories)[y.astype(int)]
    elif name in ORDINAL:
        y += 1 - response.hurdles
    weights = np.append(0, rng.uniform(0.5, 2, rows - 1))
    return {"y": y, "x": x, "z": rng.uniform(0.5, 1.5, rows), "w": weights, "g": np.arange(rows) % 3}


def censored(name, rows):
    """With columns for censoring of every kind, and for bounds."""
    columns, rng = simulated(name, rows), np.random.default_rng(13)
    y, support = columns["y"], FAMILIES[name].support
    gap = (
        np.full(rows, 2.0)
        if support.discrete
        else 0.3 * y + 0.01
        if support.ends[0] == 0
        else np.full(rows, 0.7)
    )
    return columns | {
        "c": np.where(y == TRIALS, 0, rng.choice([-1, 0, 0, 1, 2], rows)),
        "end": y + gap,
        "lb": np.where(rng.random(rows) < 0.6, y - 2 * gap, -np.inf),
        "ub": np.where(rng.random(rows) < 0.6, y + rng.choice([0.5, 2], rows) * gap, np.inf),
    }

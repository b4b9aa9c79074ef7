"""Simulated data on a phylogeny and on a map."""

import numpy as np

from bayesd.data.table import table_from
from bayesd.model.plan import Plan
from bayesd.model.planning import plan_model
from bayesd.model.spec import ModelSpec


def phylogeny(species, rng):
    """The correlations on a random tree whose tips are all equally far from its root."""
    shared, clades = np.eye(species), [[tip] for tip in range(species)]
    for depth in np.sort(rng.uniform(0, 0.95, species - 1) ** 0.5)[::-1]:
        first, second = (clades.pop(rng.integers(len(clades))) for _ in range(2))
        shared[np.ix_(first, second)] = shared[np.ix_(second, first)] = depth * bool(clades)
        clades.append(first + second)
    return shared


def lattice(rows, columns):
    cells = np.indices((rows, columns)).reshape(2, -1).T
    return (np.abs(cells[:, None] - cells).sum(axis=2) == 1).astype(float)


def labels(count):
    return [f"s{number:04}" for number in range(count)]


def matrix_table(values):
    """Its rows and its columns are in two other orders than the levels'."""
    names, order = labels(len(values)), np.random.default_rng(0).permutation(len(values))
    columns = {names[at]: values[order, at] for at in order[::-1]}
    return table_from({"level": [names[at] for at in order], **columns})


def study(levels=12, rows=40, seed=0):
    """The rows, and `data2`. The phylogeny A has three more species than the data."""
    rng = np.random.default_rng(seed)
    shared = phylogeny(levels + 3, rng)
    level = np.r_[np.arange(levels), rng.integers(levels, size=rows - levels)]
    x, t = rng.normal(size=rows), rng.integers(12, size=rows) / 2
    mean = 0.5 * x + (np.linalg.cholesky(shared) @ rng.normal(size=levels + 3))[level] + np.sin(t)
    columns = {
        "y": mean + 0.5 * rng.normal(size=rows),
        "count": rng.poisson(np.exp(1 + mean / 2)),
        "x": x,
        "t": t,
        "u": rng.integers(3, size=rows),
        "w": rng.integers(1, 4, size=rows),
        "g": np.array(labels(levels))[level],
        "diet": np.array(["a", "b"])[level % 2],
    }
    return table_from(columns), {"A": matrix_table(shared), "W": matrix_table(lattice(levels // 3, 3))}


def planned(formula, data=None, **spec):
    """The plan, as it comes back from storage, and the frame of the fit."""
    plan, frame = plan_model(ModelSpec(formula=formula, **spec), *(data or study()))
    return Plan.model_validate_json(plan.model_dump_json()), frame

"""Nested factors, such as drugs within routes: most combinations of their levels cannot exist."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.errors import quoted
from bayesd.posterior.predictions.combinations import ROW, Combinations
from bayesd.posterior.predictions.covariates import Axes, Covariates, Grid, Value

Nesting = Mapping[str, tuple[str, ...]]
"""For each nested column, all those that it is nested in."""

_FIRST_LOOK = 200  # combinations, which are enough to tell most pairs of columns apart


def tally(covariates: Covariates, levels: Axes, weights: Floats | None = None) -> Combinations:
    """How often the rows of the fit have each combination of these levels. -1 is any other value."""
    positions = {name: covariates.position_among(name, values) for name, values in levels.items()}
    found = Combinations(positions, np.ones(covariates.table.rows) if weights is None else weights)
    found = found.summed(levels)
    return found.take(found.weights > 0)


def nested_in_data(data: Combinations) -> dict[str, tuple[str, ...]]:
    """A column is nested in another if each of its levels occurs with only one of the other's.

    Of two that have the same levels under other names, the first is nested in the second, as in emmeans.
    """
    names = [name for name, each in data.positions.items() if np.ptp(each)]
    sample = np.arange(0, data.size, 1 + data.size // _FIRST_LOOK)
    look = np.array([data.positions[name][sample] for name in names])
    nesting: dict[str, tuple[str, ...]] = {}
    for name, own in zip(names, look, strict=True):
        examples = np.empty(own.max() + 2, dtype=np.int64)
        examples[own] = np.arange(len(own))
        likely = (names[at] for at in np.flatnonzero((look[:, examples[own]] == look).all(axis=1)))
        others = (other for other in likely if other != name and name not in nesting.get(other, ()))
        if parents := tuple(other for other in others if determines(data, name, other)):
            nesting[name] = parents
    return nesting


def determines(data: Combinations, name: str, other: str) -> bool:
    return data.summed([name, other]).size == data.summed([name]).size


def find_nesting(data: Combinations, terms: Sequence[Sequence[str]]) -> Nesting:
    """By the data, or by the formula: in `a / b`, b stands only in terms that have a."""
    nesting = nested_in_data(data)
    beside = {name: [term for term in terms if name in term] for name in data.positions}
    for name, own in beside.items():
        always = [other for other in (own[0] if own else ()) if all(other in term for term in own)]
        for other in always:
            if len(beside.get(other, ())) > len(own) and name not in nesting.get(other, ()):
                above = (other, *nesting.get(other, ()))
                for each in {name, *(child for child, parents in nesting.items() if name in parents)}:
                    nesting[each] = tuple(dict.fromkeys((*nesting.get(each, ()), *above)))
    return {name: nesting[name] for name in data.positions if name in nesting}


def columns_of(nesting: Nesting) -> list[str]:
    return list(dict.fromkeys(name for child, parents in nesting.items() for name in (*parents, child)))


def places(values: Sequence[Value], among: Sequence[Value]) -> Ints:
    """Of each value among the others, or -1."""
    known = {value: at for at, value in enumerate(among)}
    return np.array([known.get(value, -1) for value in values], dtype=np.int64)


def possible_grid(covariates: Covariates, axes: Axes) -> tuple[Grid, list[str]]:
    """A grid whose held factors give way where their usual level cannot go with a row's, and warnings."""
    grid = covariates.grid(axes)
    levels = {name: own for name in covariates.fixed if (own := covariates.levels(name))}
    if len(levels) < 2:
        return grid, []
    data, nesting = _factors(covariates, levels)
    if not nesting:
        return grid, []
    names = columns_of(nesting)
    usual = {name: levels[name].index(grid.held[name]) for name in names if name in grid.held}
    changes = sum((data.positions[name] != at for name, at in usual.items()), np.zeros(data.size))
    data = data.take(np.argsort(changes, kind="stable"))
    varied = [name for name in names if name in axes]
    data = data.take(
        np.unique(data.ranks(varied), return_index=True)[1]
    )  # for each, the nearest to the usual
    asked = {name: places(axes[name], levels[name])[grid.positions[name]] for name in varied}
    rows = Combinations(asked | {ROW: np.arange(grid.size)}, np.ones(grid.size)).joined(data)
    held, by_row = dict(grid.held), {}
    for name, at in usual.items():
        chosen = np.full(grid.size, at)
        chosen[rows.positions[ROW]] = rows.positions[name]
        if np.ptp(chosen):
            del held[name]
            by_row[name] = [levels[name][each] for each in chosen]
        else:
            held[name] = levels[name][chosen[0]]
    warnings = [
        f"{_described(nesting)}, so {quoted(by_row)} takes a level that goes with each point."
    ] * bool(by_row)
    if rows.size < grid.size:
        warnings.append(
            f"{_described(nesting)}, so some of these points cannot exist and rest on the priors."
        )
    return replace(grid, held=held, by_row=by_row), warnings


def _factors(covariates: Covariates, levels: Axes) -> tuple[Combinations, Nesting]:
    def find() -> tuple[Combinations, Nesting]:
        nesting = nested_in_data(data := tally(covariates, levels))
        names = columns_of(nesting)
        return data.complete(names).summed(names), nesting

    return covariates.remember(_factors, find)


def _described(nesting: Nesting) -> str:
    return "; ".join(f"'{name}' is nested in {quoted(parents)}" for name, parents in nesting.items())

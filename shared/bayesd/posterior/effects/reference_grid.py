"""The rows that marginal means are averaged over, and their weights."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.errors import InputError, LimitError, quoted
from bayesd.posterior.predictions.combinations import ONE, ROW, Combinations, TooManyCombinationsError
from bayesd.posterior.predictions.covariates import MAX_GRID_ROWS, Axes, Covariates, Grid, Value
from bayesd.posterior.predictions.nesting import Nesting, columns_of, determines, find_nesting, places, tally

Weighting = Literal["equal", "proportional", "cells"]


@dataclass(frozen=True, eq=False)
class ReferenceGrid:
    grid: Grid  # a cell's rows are consecutive
    cells: Grid  # of the columns that are kept apart
    cell: Ints  # (rows,): that of each row
    weights: Floats  # (rows,): each cell's sum to 1, and some may be negative. NaN in a cell without data
    nesting: Nesting
    warnings: Sequence[str]

    @property
    def firsts(self) -> Ints:
        """The first row of each cell."""
        return np.searchsorted(self.cell, np.arange(self.cells.size))

    @property
    def averaged(self) -> dict[str, tuple[Value, ...]]:
        others = (name for name in self.grid.axes if name not in self.cells.axes and name not in self.held)
        return {name: tuple(self.grid.axes[name]) for name in others}

    @property
    def held(self) -> dict[str, Value]:
        single = {name: values[0] for name, values in self.grid.axes.items() if len(values) == 1}
        return {
            name: value for name, value in {**self.grid.held, **single}.items() if name not in self.cells.axes
        }


@dataclass(frozen=True, eq=False)
class Averaging:
    """As in emmeans: over every level of the factors and two-valued numbers, at the other numbers' means."""

    covariates: Covariates
    kept: Sequence[str]
    at: Axes
    weighting: Weighting
    row_weights: Floats | None  # of the rows of the fit, which keeps this array
    predictors: Collection[str]  # those of the parameter that is asked about

    def reference_grid(self, additive: bool) -> ReferenceGrid:
        """If what is averaged is `additive`, a sum of terms, each term needs only its own columns."""
        whole = [frozenset(self._averaged)]
        nested = whole[0].intersection(columns_of(self._nesting))
        parts = [whole[0].intersection(term) | nested for term in self.covariates.summands]
        try:
            cells = self._cells
        except TooManyCombinationsError:
            raise _too_large(f"Give fewer values of {quoted(self.kept)}.") from None
        try:
            rows = self._rows(inclusion_exclusion(parts if additive else whole))
        except TooManyCombinationsError:
            hint = "Hold some of them in `at`, or choose the weights 'proportional'"
            hint += "." if additive or self.covariates.plan.nonlinear else " or the scale 'response'."
            raise _too_large(f"Each mean is over {quoted(self._averaged)}. {hint}") from None
        if np.isnan(rows.weights).all():
            raise InputError("no_rows", "No row of the fit has these levels, so they have no frequencies.")
        return ReferenceGrid(
            Grid(self._axes, self.covariates.held_beside(self._axes), rows),
            Grid({name: self._axes[name] for name in self.kept}, {}, cells),
            rows.positions[ROW],
            rows.weights,
            self._nesting,
            list(self._empty_cells()),
        )

    @cached_property
    def _levels(self) -> Axes:
        names = (*self.covariates.fixed, *self.kept, *self.at)
        remember = self.covariates.remember
        found = {name: remember((_levels, name), partial(_levels, self.covariates, name)) for name in names}
        return {name: levels for name, levels in found.items() if levels}

    @cached_property
    def _axes(self) -> Axes:
        axes = {**self._levels, **self.at}
        return axes | {name: [self.covariates.typical(name)] for name in self.kept if name not in axes}

    @cached_property
    def _averaged(self) -> list[str]:
        return [name for name, values in self._axes.items() if name not in self.kept and len(values) > 1]

    @cached_property
    def _given(self) -> list[str]:
        """The columns that have one value in a cell."""
        return [*self.kept, *(name for name in self._axes if name not in (*self.kept, *self._averaged))]

    @cached_property
    def _all_data(self) -> Combinations:
        """Of the columns whose values in the grid are all among their levels."""
        known = {name: own for name, own in self._levels.items() if set(self._axes[name]) <= set(own)}
        count = partial(tally, self.covariates, known, self.row_weights)
        if tuple(known) != tuple(name for name in self.covariates.fixed if name in self._levels):
            return count()
        return self.covariates.remember((tally, id(self.row_weights)), count)  # the usual case

    @cached_property
    def _data(self) -> Combinations:
        """The same, by position on the grid's axes."""
        positions = {
            name: np.append(places(self._levels[name], self._axes[name]), -1)[each]
            for name, each in self._all_data.positions.items()
        }
        return Combinations(positions, self._all_data.weights)

    @cached_property
    def _nesting(self) -> Nesting:
        """The model can say what one chosen group would do under another arm, if the request asks that."""
        found = find_nesting(self._all_data, self.covariates.terms(self.covariates.plan.responses))
        for name in set(self._given) - {*self.kept, *self.covariates.fixed}:
            parents = tuple(each for each in found.get(name, ()) if each not in (*self.kept, *self.at))
            found = {**found, name: parents}
        return {name: parents for name, parents in found.items() if parents}

    @cached_property
    def _implied(self) -> set[str]:
        """The columns that only come with the levels nested in them, and are not balanced themselves."""
        return {
            parent
            for name, parents in self._nesting.items()
            for parent in parents
            if parent in self._averaged and (name in self._given or parent not in self.predictors)
            if determines(self._all_data, name, parent)
        }

    @cached_property
    def _possible(self) -> Combinations:
        """The combinations of the nested columns that exist, by each level's share of its nest."""
        possible = ONE
        for name, parents in self._nesting.items():
            own = self._observed([name, *parents])
            own = own.unweighted() if self.weighting == "equal" else own
            within = [each for each in parents if each not in self._implied]
            own = (
                own.shares(within)
                if name in self._averaged and name not in self._implied
                else own.unweighted()
            )
            possible = possible.joined(own, MAX_GRID_ROWS)
        return possible

    @cached_property
    def _cells(self) -> Combinations:
        nested = self._possible.summed([name for name in self._given if name in self._possible.positions])
        cells = self._completed(nested, self._given).summed(self._given)
        if not cells.size:
            raise InputError(
                "no_rows", f"These levels of {quoted(columns_of(self._nesting))} never go together."
            )
        return Combinations({**cells.positions, ROW: np.arange(cells.size)}, np.ones(cells.size))

    def _observed(self, names: Iterable[str], among: Iterable[str] = ()) -> Combinations:
        """The frequencies of these columns' values, in the rows that are on the grid in `among` too."""
        counted = [name for name in names if name in self._data.positions]
        within = (name for name in among if name in self._data.positions)
        return self._data.complete([*counted, *within]).summed(counted)

    def _completed(self, rows: Combinations, names: Iterable[str]) -> Combinations:
        """Crossed with every value of those columns that it lacks."""
        for name in names:
            if name not in rows.positions:
                rows = rows.joined(Combinations.along(name, len(self._axes[name])), MAX_GRID_ROWS)
        return rows

    def _weighted(self, part: Collection[str]) -> Combinations:
        """Each cell's distribution over some of the averaged columns."""
        names, rows = [name for name in self._averaged if name in part], self._cells
        if self.weighting == "cells":
            rows = rows.joined(self._observed([*self._given, *names], self._axes), MAX_GRID_ROWS)
        else:
            rows = rows.joined(self._possible, MAX_GRID_ROWS) if self._nesting else rows
        if self.weighting == "proportional":
            free = [name for name in self._averaged if name not in (*self._nesting, *self._implied)]
            own = (name for name in free if name in part or name in rows.positions)
            rows = rows.joined(self._observed(own, self._axes), MAX_GRID_ROWS)
        return self._completed(rows, names).shares([ROW])

    def _rows(self, parts: Counter[frozenset[str]]) -> Combinations:
        """Outside its part, a column stands at its first value, whose effect the parts' signs cancel."""
        found, size = [], 0
        for part, times in parts.items():
            found.append((rows := self._weighted(part), times))
            if (size := size + rows.size) > MAX_GRID_ROWS:
                raise TooManyCombinationsError
        if (empty := np.bincount(rows.positions[ROW], minlength=self._cells.size) == 0).any():
            found.append((self._without_frequencies(self._cells.take(empty)), 1))
        positions = {
            name: np.concatenate(
                [rows.positions.get(name, np.zeros(rows.size, np.int64)) for rows, _ in found]
            )
            for name in (*self._axes, ROW)
        }
        rows = Combinations(positions, np.concatenate([times * rows.weights for rows, times in found]))
        return rows.take(np.argsort(positions[ROW], kind="stable"))

    def _without_frequencies(self, cells: Combinations) -> Combinations:
        """A cell that the data lacks has a weighted mean only if it is a single row of the grid."""
        rows = cells.joined(self._possible, MAX_GRID_ROWS)
        single = np.bincount(rows.positions[ROW])[rows.positions[ROW]] == 1
        return Combinations(
            rows.positions, np.where(single & (rows.positions.keys() >= {*self._averaged}), 1, np.nan)
        )

    def _empty_cells(self) -> Iterator[str]:
        """An interaction's coefficient for a combination that has no rows comes from its prior alone."""
        for term in self.covariates.terms(self.covariates.plan.responses):
            if len(own := [name for name in term if name in self._data.positions]) > 1:
                observed = self._observed(own)
                if observed.size == math.prod(len(self._axes[name]) for name in own):
                    continue
                if (rows := self._weighted(own)).joined(observed).size < rows.size:
                    names = quoted(own)
                    yield f"The data lacks some combinations of {names}, so their means rest on the priors."
                    return


def inclusion_exclusion(parts: Iterable[frozenset[str]]) -> Counter[frozenset[str]]:
    """Multiples of sets of columns, such that those that hold any subset of a part add up to 1.

    If f is a sum of functions of the parts, its mean is the sum of these multiples of its means over each
    set, with the other columns held anywhere.
    """
    found: Counter[frozenset[str]] = Counter()
    for part in sorted(dict.fromkeys(parts), key=len, reverse=True):
        for other, times in list(found.items()):
            found[other & part] -= times
        found[part] += 1
        found = Counter({each: times for each, times in found.items() if times})
    return found


def _levels(covariates: Covariates, name: str) -> Sequence[Value] | None:
    if levels := covariates.levels(name):
        return levels
    numbers = covariates.numbers(name)
    ends = [float(numbers.min()), float(numbers.max())]
    return ends if name in covariates.fixed and ends[0] < ends[1] and np.isin(numbers, ends).all() else None


def _too_large(hint: str) -> LimitError:
    return LimitError("grid_too_large", f"The grid would have over {MAX_GRID_ROWS:,} rows.", hint=hint)

"""The columns that a model's predictions depend on, and grids of rows made from their values."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import Annotated

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats, Ints
from bayesd.data.labels import label_of
from bayesd.data.table import Factor, Numeric, Table, as_factor, as_times, table_from
from bayesd.design.layout import Variable
from bayesd.errors import InputError, LimitError, quoted, suggest
from bayesd.expr.parser import parse
from bayesd.expr.scope import Scope
from bayesd.expr.values import constant_column
from bayesd.model.formulas import read_left_sides
from bayesd.model.frame import Frame
from bayesd.model.model_matrices import frame_for
from bayesd.model.plan import Input, Plan
from bayesd.model.predictors.group_rows import chosen_effects
from bayesd.model.predictors.predictors import Predictor
from bayesd.model.response.formula import ABOUT_ROWS, ONLY_WITH_Y
from bayesd.model.response.response import Response
from bayesd.model.selection import new_rows
from bayesd.posterior.fit import Fit
from bayesd.posterior.predictions.combinations import Combinations
from bayesd.posterior.predictions.derived_columns import free_columns, made_beforehand
from bayesd.posterior.predictions.quantities import GroupChoice, Predicting
from bayesd.posterior.sampled import Remembering
from bayesd.terms.latent import as_known

MAX_GRID_ROWS = 100_000

Value = str | bool | Annotated[int, Field(ge=-(2**63), lt=2**63)] | float
Values = Value | Annotated[tuple[Value, ...], Field(min_length=1, max_length=MAX_GRID_ROWS)]
Axes = Mapping[str, Sequence[Value]]


@dataclass(frozen=True, eq=False)
class Grid:
    """Every combination of the values of some columns. The first varies fastest."""

    axes: Axes
    held: Mapping[str, Value]
    chosen: Combinations | None = None  # the rows, if they are only some of the combinations
    by_row: Mapping[str, Sequence[Value] | Floats] = field(default_factory=dict)  # in place of other values

    @property
    def size(self) -> int:
        return self.chosen.size if self.chosen else math.prod(map(len, self.axes.values()))

    @cached_property
    def positions(self) -> dict[str, Ints]:
        """By column, where each row's value is on its axis: (rows,)."""
        if self.chosen:
            return {name: self.chosen.positions[name] for name in self.axes}
        rest, found = np.arange(self.size), {}
        for name, values in self.axes.items():
            rest, found[name] = np.divmod(rest, len(values))
        return found

    @property
    def table(self) -> Table:
        everywhere = np.zeros(self.size, dtype=np.int64)
        axes = {name: [value] for name, value in self.held.items()} | dict(self.axes)
        columns = {
            name: table_from({name: values}).columns[name].take(self.positions.get(name, everywhere))
            for name, values in axes.items()
        }
        return Table(columns | dict(table_from(self.by_row).columns), self.size)

    def rows(self) -> list[dict[str, Value]]:
        positions = {name: each.tolist() for name, each in self.positions.items()}
        return [
            {name: self.axes[name][at[row]] for name, at in positions.items()} for row in range(self.size)
        ]


@dataclass(frozen=True, eq=False)
class Covariates(Remembering):
    plan: Plan
    table: Table  # the rows of the fit

    @cached_property
    def fixed(self) -> tuple[str, ...]:
        """The columns behind any population-level term."""
        return tuple(dict.fromkeys(name for term in self.terms(self.plan.responses) for name in term))

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The expressions behind any coefficient or offset."""
        return tuple({each.text: each for each in _variables(self.plan) if not each.ones}.values())

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The columns behind those."""
        return self.behind(_variables(self.plan))

    @cached_property
    def additions(self) -> dict[str, str]:
        """The columns that the left side needs for a prediction, each with its addition, such as `trials`."""
        return {
            name: addition
            for left in read_left_sides(self.plan.spec)
            for addition, (_, arguments) in left.additions.items()
            if addition not in (*ONLY_WITH_Y, *ABOUT_ROWS)
            for node in arguments.values()
            for name in self._scope.inputs(node)
        }

    @cached_property
    def outcomes(self) -> set[str]:
        """The columns that say only what came of a row: its response, its decision, and its censoring."""
        nodes = [
            node
            for left in read_left_sides(self.plan.spec)
            for node in (
                left.y,
                *(
                    each
                    for name in left.additions.keys() & {"cens", "dec"}
                    for each in left.additions[name][1].values()
                ),
            )
        ]
        grouping = (name for term in self.plan.groups for name in self.behind(term.variables))
        inputs = {name for node in nodes for name in self._scope.inputs(node)}
        return inputs - {*self.predictors, *self.additions, *grouping}

    def terms(self, responses: Sequence[Response]) -> list[tuple[str, ...]]:
        """The columns behind each population-level term of these responses."""
        variables = _population_terms(self.plan, responses)
        key = tuple(each.name for each in responses)
        return self.remember(key, lambda: list(dict.fromkeys(filter(None, map(self.behind, variables)))))

    def behind(self, variables: Iterable[Variable]) -> tuple[str, ...]:
        """The columns that these are made from."""
        return tuple(
            dict.fromkeys(
                name
                for each in variables
                for node in as_known(parse(each.text))
                for name in self._scope.inputs(node)
            )
        )

    def behind_dpars(self, dpars: Collection[str]) -> tuple[str, ...]:
        """The columns behind the population-level terms of these dpars."""
        dpars = self.plan.sources(dpars)
        nonlinear = [each for each in self.plan.nonlinear if each.dpar_name in dpars]
        terms = (term for each in self.plan.predictors if each.dpar_name in dpars for term in _terms_of(each))
        return self.behind(chain(*terms, *(each.covariates.values() for each in nonlinear)))

    @cached_property
    def summands(self) -> list[tuple[str, ...]]:
        """The columns behind each part of a linear predictor, and those behind the additions."""
        offsets = (self.behind([each]) for design in self.plan.designs for each in design.offsets)
        groups = (self.behind(term.variables) for term in self.plan.group_terms)
        return [*self.terms(self.plan.responses), *offsets, *groups, tuple(self.additions)]

    def check(self, names: Iterable[str]) -> None:
        grouping = (name for term in self.plan.group_terms for name in self.behind(term.variables))
        known = (*self.predictors, *grouping, *self.additions)
        for name in names:
            if name not in known:
                detail = f"The model's predictions do not depend on a column '{name}'."
                raise InputError("unknown_column", detail, hint=suggest(name, known))

    def levels(self, name: str) -> tuple[Value, ...] | None:
        """The values of a column that the model takes as labels, in order."""
        fitted = self._inputs[name]
        return (False, True) if fitted.kind == "logical" else fitted.levels or fitted.values or None

    def numbers(self, name: str) -> Floats:
        """The finite values of a numeric column in the rows of the fit."""
        column = self.table.column(name)
        assert not isinstance(column, Factor)
        finite = column.values[np.isfinite(column.values)]
        return finite if len(finite) else np.zeros(1)

    def span(self, name: str, points: int | None) -> Sequence[Value]:
        """Each level; `points` numbers over the range; or else the mean and one SD to either side."""
        if levels := self.levels(name):
            return levels
        numbers = self.numbers(name)
        if points:
            spread = np.linspace(numbers.min(), numbers.max(), points)
        else:
            spread = numbers.mean() + np.array([-1, 0, 1]) * (numbers.std(ddof=1) if len(numbers) > 1 else 0)
        return list(np.unique(spread).tolist())

    def position_among(self, name: str, values: Sequence[Value]) -> Ints:
        """For each row of the fit, which of `values` it has, or -1: (rows,)."""
        return as_factor(self.table.column(name), name=name).with_levels(map(label_of, values)).codes

    def typical(self, name: str) -> Value:
        """As in brms: a factor's first level, a number's mean, the median under `mo()`, and one trial."""
        if self._inputs[name].values and name in self.behind(self.plan.discrete):
            return float(round(np.median(self.numbers(name))))
        if levels := self.levels(name):
            return levels[0]
        numbers, column, addition = self.numbers(name), self.table.column(name), self.additions.get(name)
        if addition == "trunc" and isinstance(column, Numeric) and np.isinf(column.values).any():
            return "Inf" if column.values.max() == np.inf else "-Inf"  # as JSON can hold it
        mean = float(numbers.mean())
        if addition in ("trials", "thres"):
            return 1 if addition == "trials" and name not in self.predictors else round(mean)
        return mean if abs(mean) > 1e-13 * np.abs(numbers).max() else 0.0  # a centred column's is rounding

    def axes(self, given: Mapping[str, Values]) -> dict[str, tuple[Value, ...]]:
        """A request's values by column, each once, and as the data has them."""
        self.check(given)
        listed = {name: values if isinstance(values, tuple) else (values,) for name, values in given.items()}
        return {name: tuple(dict.fromkeys(self._conformed(name, values))) for name, values in listed.items()}

    def held_beside(self, axes: Axes) -> dict[str, Value]:
        """The typical values of the other columns. Those that only make groups are left out."""
        others = (name for name in (*self.predictors, *self.additions) if name not in axes)
        return {name: self.remember(name, partial(self.typical, name)) for name in others}

    def grid(self, axes: Axes) -> Grid:
        grid = Grid(axes, self.held_beside(axes))
        if grid.size > MAX_GRID_ROWS:
            raise LimitError(
                "grid_too_large",
                f"The grid would have {grid.size:,} rows, and the limit is {MAX_GRID_ROWS:,}.",
                hint=f"Give fewer values of '{max(axes, key=lambda name: len(axes[name]))}'.",
            )
        return grid

    def frame(self, grid: Grid, request: Predicting) -> Frame:
        self.refuse_idle([*grid.axes, *grid.held], request.groups)
        frame = frame_for(
            self.plan, grid.table, groups=request.groups, new_levels=bool(request.new_levels), subsets=False
        )
        trials = [name for name, addition in self.additions.items() if addition == "trials"]
        if not trials or any(name in grid.axes for name in trials):
            return frame
        # A sum such as trials(hits + misses) must come to one trial too.
        ones = np.ones(frame.size)
        observed = (each if each.trials is None else replace(each, trials=ones) for each in frame.observed)
        return replace(frame, observed=tuple(observed))

    @cached_property
    def _inputs(self) -> dict[str, Input]:
        return {each.name: each for each in self.plan.inputs}

    @cached_property
    def _scope(self) -> Scope:
        return new_rows(self.plan, self.table).scope

    def refuse_idle(self, names: Iterable[str], groups: GroupChoice) -> None:
        """Predictions would not change along a column that only the group terms left out depend on."""
        terms, chosen = self.plan.group_terms, chosen_effects(self.plan.group_terms, groups)
        used = (term for term in terms if chosen is None or any(group == term.group for group, _ in chosen))
        needed = {
            *self.predictors,
            *self.additions,
            *(name for term in used for name in self.behind(term.variables)),
        }
        if idle := [name for name in names if name not in needed]:
            raise InputError(
                "bad_request",
                f"Only group terms depend on {quoted(idle)}, and the request leaves out those terms.",
                hint="Set `groups` to true, or to the groups to use.",
            )

    def _conformed(self, name: str, values: Sequence[Value]) -> Iterator[Value]:
        """A label that the fit does not have is left for the frame to refuse, or to take as a new level."""
        levels = self.levels(name) or ()
        known: dict[Value, Value] = {key: level for level in levels for key in (level, label_of(level))}
        for value in values:
            if levels:
                yield known.get(label_of(value), known.get(value, value))
            elif isinstance(value, str) and (time := self._inputs[name].time):
                yield float(as_times(constant_column(value), time, name=name).values[0])
            elif isinstance(value, str):
                raise InputError("wrong_type", f"'{name}' holds numbers, and was given '{value}'.")
            else:
                yield float(value)


def covariates_of(fit: Fit, named: Collection[str] | None = None) -> Covariates:
    """For a request that names these columns. Without one, all is in the data's own columns."""
    own = fit.remember(Covariates, lambda: Covariates(fit.plan, fit.table))
    if named is None or not (free := free_columns(fit.plan, fit.table, own.variables, named)):
        return own
    return own.remember(
        frozenset(free), lambda: Covariates(*made_beforehand(fit.plan, fit.table, own.variables, free))
    )


def _population_terms(plan: Plan, responses: Sequence[Response]) -> Iterator[list[Variable]]:
    """All that stands in a non-linear formula interacts, so it counts as one term."""
    dpars = plan.sources([name for each in responses for name in each.dpars])
    for predictor in (each for each in plan.predictors if each.dpar_name in dpars):
        yield from _terms_of(predictor)
    yield from (list(each.covariates.values()) for each in plan.nonlinear if each.dpar_name in dpars)


def _terms_of(predictor: Predictor) -> Iterator[list[Variable]]:
    for design in [predictor.design, *(each for term in predictor.special for each in term.designs)]:
        yield from ([design.variables[at] for at in term.variables] for term in design.terms)
    yield from (list(arguments) for term in predictor.special for arguments in term.functions.values())


def _variables(plan: Plan) -> Iterator[Variable]:
    yield from (variable for term in _population_terms(plan, plan.responses) for variable in term)
    yield from (variable for design in plan.designs for variable in (*design.variables, *design.offsets))
    yield from plan.discrete
    yield from (weight for term in plan.group_terms if term.membership for weight in term.membership.weights)

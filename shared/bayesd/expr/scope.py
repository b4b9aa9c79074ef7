"""Evaluates expressions over the columns of a table. Fitting and prediction take this one path."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, cast

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.data.table import Column, Factor, Logical, Numeric, Table, as_factor
from bayesd.errors import InputError, quoted, suggest
from bayesd.expr import arithmetic, transforms
from bayesd.expr.comparisons import compare, contains
from bayesd.expr.functions import TABLE_FUNCTIONS
from bayesd.expr.tree import (
    Binary,
    Call,
    Name,
    Node,
    Number,
    Parentheses,
    Text,
    Unary,
    bare,
    deparse,
    names_in,
    unchain,
    walk,
)
from bayesd.expr.values import State, Value, as_column, as_numbers, constant_column, spread

LARGEST = 1e100  # so that products and their sums of squares stay finite
MISSING_NAMES = frozenset({"NA", "NA_real_", "NA_integer_", "NA_character_"})

_RESERVED = {"TRUE": True, "FALSE": False, **dict.fromkeys(MISSING_NAMES, math.nan)}
_UNLESS_A_COLUMN = {"T": True, "F": False, **arithmetic.CONSTANTS}

_UNIT_SETTERS = (
    transforms.statistic,
    transforms.quantile,
    transforms.scale,
    transforms.center,
    transforms.standardize,
    transforms.rescale,
    transforms.poly,
)


class Scope:
    """The names that expressions can use, and what their transforms have learned.

    A derived column hides the table's column of the same name, except within its own definition.
    """

    def __init__(
        self,
        table: Table,
        row_numbers: Ints,
        *,
        derived: Mapping[str, Node],
        factors: Mapping[str, Sequence[str | float | bool]],
        learned: Mapping[str, Any] | None = None,
        units: Mapping[str, Any] | None = None,
        level_orders: Mapping[str, Sequence[str]] | None = None,
        planning: bool = False,
    ) -> None:
        """Without `learned`, the table is the data of the fit, and transforms learn from it.

        `units` and `level_orders` are an earlier fit's, which this one keeps.
        """
        self.table = table
        self.row_numbers = row_numbers
        self.learning = learned is None
        self.planning = planning
        self.learned = dict(learned or {})
        self.used_as_labels: set[str] = set()
        self.level_orders = level_orders or {}
        self._units = units or {}
        self._derived = derived
        self._factors = factors
        self._defining = ""
        self._columns: dict[tuple[str, bool], Column] = {}
        self._order = derivation_order(derived)

    def value(self, node: Node) -> Value:
        with np.errstate(all="ignore"):
            return self._value(node)

    def column(self, node: Node) -> Column:
        return as_column(self.value(node), node)

    def numbers(self, node: Node) -> Floats:
        return as_numbers(self.value(node), node)

    def factor(self, node: Node) -> Factor:
        column = self.column(node)
        if isinstance(name := bare(node), Name) and not self._is_derived(name.name, self._defining):
            self.used_as_labels.add(name.name)
        return as_factor(column, name=deparse(node), place=node.place)

    def known(self, node: Node, values: Floats) -> Floats:
        if (too_large := np.abs(values) > LARGEST).any():
            raise self.not_finite(node, int(too_large.argmax()))
        if len(known := values[~np.isnan(values)]) == 0:
            raise InputError("no_rows", f"'{deparse(node)}' has no values.", place=node.place)
        return known

    def learn(self, node: Node, compute: Callable[[], State]) -> State:
        key = learned_key(self._defining, node)
        if self.learning and key not in self.learned:
            self.learned[key] = compute()
            if key in self._units and isinstance(node, Call) and sets_units(node):
                if np.shape(self._units[key]) != np.shape(self.learned[key]):
                    detail = f"The `units` of '{key}' must have the form of {self.learned[key]}."
                    raise InputError("bad_units", detail, place=node.place)
                self.learned[key] = np.asarray(self._units[key]).tolist()
        return cast(State, self.learned[key])

    def not_finite(self, node: Node, row: int) -> InputError:
        return InputError(
            "not_finite",
            f"'{deparse(node)}' is not a finite number in row {self.row_numbers[row]:,}.",
            hint=f"Change the expression, or leave such rows out with `filter`. The limit is {LARGEST:g}.",
            place=node.place,
        )

    def data_column(self, name: Name) -> Column:
        """A column of the table itself, as a factor if it is declared one."""
        if (name.name, False) not in self._columns:
            if name.name not in self.table.columns:
                raise InputError(
                    "unknown_column",
                    f"The data has no column '{name.name}'.",
                    hint=suggest(name.name, [*self.table.columns, *self._derived]),
                    place=name.place,
                )
            column = self.table.column(name.name, name.place)
            self._columns[name.name, False] = (
                column if name.name in self._derived else self._declared(name, column)
            )
        return self._columns[name.name, False]

    def sources(self, node: Node) -> Iterator[tuple[Node, bool]]:
        """Every node behind a value, through derived columns too, and whether it is a data column."""
        waiting, seen = [(node, "")], set()
        while waiting:
            tree, defining = waiting.pop()
            for found in walk(tree):
                name = found.name if isinstance(found, Name) and found.name not in _RESERVED else None
                derived = name is not None and self._is_derived(name, defining)
                if name is not None and derived and name not in seen:
                    seen.add(name)
                    waiting.append((self._derived[name], name))
                yield found, name is not None and not derived and name in self.table.columns

    def inputs(self, node: Node) -> dict[str, Name]:
        """The columns of the table that a value is computed from."""
        return {each.name: each for each, is_data in self.sources(node) if is_data and isinstance(each, Name)}

    def has_declared_order(self, name: str) -> bool:
        return bool(self._factors.get(name))

    def _is_derived(self, name: str, defining: str) -> bool:
        return name in self._derived and name != defining

    def _value(self, node: Node) -> Value:
        match node:
            case Number() | Text():
                return constant_column(node.value)
            case Name():
                return self._named(node)
            case Parentheses():
                return self._value(node.inner)
            case Unary():
                values = arithmetic.operation(node)(self.numbers(node.operand))
                return Logical(values) if node.operator == "!" else Numeric(values)
            case Call():
                return self._call(node)
        first, steps = unchain(node)
        value = self._value(first)
        for step in steps:
            value = self._apply(step, value)
        return value

    def _apply(self, step: Binary, left: Value) -> Value:
        if step.operator == "%in%":
            return contains(self, step, as_column(left, step.left))
        if step.operator in arithmetic.COMPARISONS:
            return compare(self, step, as_column(left, step.left), self.column(step.right))
        values = arithmetic.operation(step)(as_numbers(left, step.left), self.numbers(step.right))
        return Numeric(values) if step.operator in arithmetic.ARITHMETIC else Logical(values)

    def _call(self, call: Call) -> Value:
        if call.function in TABLE_FUNCTIONS:
            return TABLE_FUNCTIONS[call.function](self, call)
        return Numeric(arithmetic.apply_function(call, self.numbers))

    def _named(self, node: Name) -> Column:
        name = node.name
        if name in _RESERVED:
            return constant_column(_RESERVED[name])
        if not self._is_derived(name, self._defining):
            if name in _UNLESS_A_COLUMN and name not in self.table.columns:
                return constant_column(_UNLESS_A_COLUMN[name])
            return self.data_column(node)
        if (name, True) not in self._columns:
            # In order, so that a long chain of definitions is a loop and not a deep stack.
            needed = {each.name for each, _ in self.sources(node) if isinstance(each, Name)}
            for each in self._order:
                if each in needed and (each, True) not in self._columns:
                    self._derive(each)
        return self._columns[name, True]

    def _derive(self, name: str) -> None:
        definition = self._derived[name]
        self._defining = name
        try:
            column = spread(self.column(definition), self.table.rows)
        finally:
            self._defining = ""
        self._columns[name, True] = self._declared(Name(name, definition.place), column)

    def _declared(self, name: Name, column: Column) -> Column:
        if name.name not in self._factors:
            return column
        levels = self._factors[name.name] if self.learning else ()
        return as_factor(column, levels or None, name=name.name, place=name.place)


def learned_key(defining: str, node: Node) -> str:
    """`defining` is the derived column whose definition has the transform, if there is one."""
    return f"{defining} = {deparse(node)}" if defining else deparse(node)


def sets_units(call: Call) -> bool:
    """Whether the function learns only an origin and a unit, which serve on any other rows too."""
    return TABLE_FUNCTIONS.get(call.function) in _UNIT_SETTERS


def derivation_order(derived: Mapping[str, Node]) -> list[str]:
    """The derived columns, each after those that it builds on."""
    needs = {
        name: {used.name for used in names_in(node) if used.name in derived and used.name != name}
        for name, node in derived.items()
    }
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise InputError(
            "circular_columns", f"The derived columns {quoted(error.args[1][1:])} are defined by one another."
        ) from None

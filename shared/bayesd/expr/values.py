"""What an expression over a table comes to, and what a function may ask of the scope that it runs in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self, TypeVar, cast

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.data.labels import label_of
from bayesd.data.table import Column, Factor, Logical, Numeric
from bayesd.errors import InputError, quoted, suggest
from bayesd.expr.tree import Node, deparse

State = TypeVar("State")


@dataclass(frozen=True, eq=False)
class Basis:
    """Several numbers for each row, as `poly()` gives."""

    values: Floats  # (rows, columns)
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.values)

    @property
    def missing(self) -> Bools:
        return np.asarray(np.isnan(self.values).any(axis=1))

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, values=self.values[rows])


Value = Column | Basis
"""A constant has one row, and broadcasts."""
AnyValue = TypeVar("AnyValue", bound=Value)


class Context(Protocol):
    @property
    def learning(self) -> bool:
        """True on the data of the fit, and False on new rows."""

    @property
    def planning(self) -> bool:
        """True for a new fit. What is only doubtful is refused then, and never of a stored fit's rows."""

    def value(self, node: Node) -> Value: ...

    def column(self, node: Node) -> Column: ...

    def numbers(self, node: Node) -> Floats: ...

    def factor(self, node: Node) -> Factor:
        """The labels of any column, of numbers too."""

    def known(self, node: Node, values: Floats) -> Floats:
        """Those of the node's values that a transform can learn from."""

    def learn(self, node: Node, compute: Callable[[], State]) -> State:
        """The JSON that `compute` gives on the data of the fit, whichever rows are at hand."""


def spread(value: AnyValue, size: int) -> AnyValue:
    """A value for each of `size` rows, also from a constant."""
    return value if len(value) == size else cast(AnyValue, value.take(np.zeros(size, dtype=np.int64)))


def as_column(value: Value, node: Node) -> Column:
    if isinstance(value, Basis):
        raise InputError(
            "several_columns", f"'{deparse(node)}' has several columns, and one is needed.", place=node.place
        )
    return value


def as_numbers(value: Value, node: Node) -> Floats:
    column = as_column(value, node)
    if isinstance(column, Factor):
        raise InputError(
            "not_a_number",
            f"'{deparse(node)}' is text or a factor, and numbers are needed.",
            hint=f"It has {quoted(column.levels, 4)}. recode() or ifelse() gives numbers for levels.",
            place=node.place,
        )
    return column.values


def constant_column(value: str | float | bool) -> Column:
    if isinstance(value, str):
        return Factor(np.zeros(1, dtype=np.int64), (value,))
    return (Logical if isinstance(value, bool) else Numeric)(np.array([value], dtype=np.float64))


def positions_among(factor: Factor, levels: Sequence[str], node: Node) -> Floats:
    """Each row's place among `levels`, from 0, and NaN where it is missing. Refuses any other label."""
    codes = factor.with_levels(levels).codes
    if (unknown := (codes < 0) & ~factor.missing).any():
        raise unknown_level(factor.levels[factor.codes[unknown.argmax()]], levels, node)
    return np.where(codes < 0, np.nan, codes)


def unknown_level(label: str | float | bool, levels: Sequence[str], node: Node) -> InputError:
    return InputError(
        "unknown_level",
        f"'{deparse(node)}' has no level '{label_of(label)}' in the data of the fit.",
        hint=suggest(label_of(label), levels[:2000]),
        place=node.place,
    )


def labels_as_numbers(factor: Factor) -> Floats | None:
    """The numbers that a factor's labels spell, (rows,), if all that are in use do."""
    used = factor.drop_unused()
    try:
        return np.array([*map(float, used.levels), np.nan])[used.codes]
    except ValueError:
        return None

"""The rows that a design is built from, and the values of its expressions in them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.data.matrices import Data2, KnownMatrix, read_matrix
from bayesd.data.table import Column, Factor
from bayesd.errors import InputError
from bayesd.expr.functions import MAY_LEAVE_MISSING
from bayesd.expr.scope import LARGEST, MISSING_NAMES, Scope
from bayesd.expr.tree import Call, Name, Node, deparse, names_in
from bayesd.expr.values import AnyValue, Value, as_column, as_numbers, spread


@dataclass
class ModelRows:
    """Transforms learn from all of the scope's rows, as in R, and only then are incomplete rows dropped."""

    scope: Scope
    kept: Ints | None = None  # positions among the scope's rows; None for all
    data2: Data2 = field(default_factory=dict)  # only while a model is planned
    _matrices: dict[str, KnownMatrix] = field(default_factory=dict)
    subsets: Mapping[str, Bools] = field(default_factory=dict)  # of the kept rows, by the response's `resp`
    _evaluated: dict[str, Value] = field(default_factory=dict)
    _labels: dict[str, Factor] = field(default_factory=dict)

    @property
    def row_numbers(self) -> Ints:
        return self.scope.row_numbers if self.kept is None else self.scope.row_numbers[self.kept]

    @property
    def size(self) -> int:
        return self.scope.table.rows if self.kept is None else len(self.kept)

    def at(self, positions: Ints) -> "ModelRows":
        return replace(self, kept=positions if self.kept is None else self.kept[positions], subsets={})

    def positions(self, resps: Collection[str]) -> Ints:
        """Of the rows that are in the subset of any of these responses."""
        if not self._restricts(resps):
            return np.arange(self.size)
        return np.flatnonzero(np.any([self.subsets[resp] for resp in resps], axis=0))

    def within(self, resps: Collection[str]) -> "ModelRows":
        return self.at(self.positions(resps)) if self._restricts(resps) else self

    def filled(self, resps: Collection[str]) -> "ModelRows":
        """All rows, where the first that these responses have stands in for each that they do not."""
        if not self._restricts(resps) or not len(inside := self.positions(resps)):
            return self
        positions = np.full(self.size, inside[0])
        positions[inside] = inside
        return self.at(positions)

    def lacks(self, node: Node) -> Bools:
        """Where the data has no value for it."""
        lacking = np.any([np.zeros(self.scope.table.rows), *self.lacking([node]).values()], axis=0)
        return np.asarray(lacking if self.kept is None else lacking[self.kept])

    def raw(self, node: Node) -> Value:
        """The values as they come: missing ones and infinite ones too."""
        return self._in_kept(self._everywhere(node))

    def data_column(self, name: Name) -> Column:
        return self._in_kept(self.scope.data_column(name))

    def value(self, node: Node, *, infinite: bool = False) -> Value:
        """Refuses a value that is missing or, unless allowed, `infinite`."""
        value = self.raw(node)
        if isinstance(value, Factor) or infinite:
            unusable = value.missing
        else:
            unusable = np.asarray(
                ~(np.abs(value.values) <= LARGEST).all(axis=tuple(range(1, value.values.ndim)))
            )
        if unusable.any():
            first = int(unusable.argmax())
            raise self._unusable(node, first if self.kept is None else int(self.kept[first]))
        return value

    def column(self, node: Node, *, infinite: bool = False) -> Column:
        return as_column(self.value(node, infinite=infinite), node)

    def numbers(self, node: Node) -> Floats:
        return as_numbers(self.value(node), node)

    def labels(self, node: Node) -> Factor:
        """Any column as a factor, in which labels may be missing."""
        if (text := deparse(node)) not in self._labels:
            self._labels[text] = spread(self.scope.factor(node), self.scope.table.rows)
        return self._in_kept(self._labels[text])

    def matrix(self, node: Node) -> KnownMatrix:
        """The matrix of `data2` that an argument of a term names."""
        if not isinstance(node, Name):
            raise InputError("bad_argument", "This needs the name of a matrix in `data2`.", place=node.place)
        if node.name not in self._matrices:
            self._matrices[node.name] = read_matrix(self.data2, node.name, node.place)
        return self._matrices[node.name]

    def lacking(self, expressions: Iterable[Node]) -> dict[str, Bools]:
        """By column, which of the scope's rows lack it and so have not all `expressions`.

        A value that is missing for no reason in the data, as `log(-1)` is, does not cost its row: `value`
        refuses it.
        """
        lacking: dict[str, Bools] = {}
        for expression in expressions:
            self._everywhere(expression)
            columns = [
                name for name in names_in(expression) if name is not expression and self.scope.inputs(name)
            ]
            for node in (*columns, expression):
                for name, rows in self.reasons(node).items():
                    lacking[name] = lacking.get(name, False) | rows
        return lacking

    def _restricts(self, resps: Collection[str]) -> bool:
        return bool(resps) and all(resp in self.subsets for resp in resps)

    def _in_kept(self, value: AnyValue) -> AnyValue:
        return value if self.kept is None else cast(AnyValue, value.take(self.kept))

    def _everywhere(self, node: Node) -> Value:
        if (text := deparse(node)) not in self._evaluated:
            self._evaluated[text] = spread(self.scope.value(node), self.scope.table.rows)
        return self._evaluated[text]

    def reasons(self, node: Node) -> dict[str, Bools]:
        """Where a value is missing, by the column that is the cause."""
        missing = self._everywhere(node).missing
        if not missing.any():
            return {}
        reasons = {
            name: missing & self.scope.data_column(column).missing
            for name, column in self.scope.inputs(node).items()
        }
        if any(_leaves_missing(source) for source, _ in self.scope.sources(node)):
            text = deparse(node)
            reasons[text] = reasons.get(text, False) | (missing & ~np.any(list(reasons.values()), axis=0))
        return {name: rows for name, rows in reasons.items() if rows.any()}

    def _unusable(self, node: Node, row: int) -> InputError:
        for name, rows in self.reasons(node).items():
            if rows[row]:
                return InputError(
                    "missing_value", f"Row {self.scope.row_numbers[row]:,} has no value for '{name}'."
                )
        return self.scope.not_finite(node, row)


def _leaves_missing(node: Node) -> bool:
    if isinstance(node, Name):
        return node.name in MISSING_NAMES
    return isinstance(node, Call) and node.function in MAY_LEAVE_MISSING

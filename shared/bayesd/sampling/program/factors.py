"""A likelihood as a product of factors, each a family's densities or probabilities on some rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bayesd.arrays import Bools, Floats, Ints
from bayesd.families.links import LINKS
from bayesd.sampling.program.parts import Parts, Value


@dataclass(frozen=True)
class WeightedRows:
    positions: Ints  # may repeat
    weights: Floats
    whole: bool = False  # all rows in order, in any data

    def where(self, kept: Bools) -> "WeightedRows":
        """`kept` is for all rows of the frame."""
        return self.take(kept[self.positions])

    def take(self, chosen: Ints | Bools | slice) -> "WeightedRows":
        return WeightedRows(self.positions[chosen], self.weights[chosen])

    def as_one(self) -> "WeightedRows":
        return WeightedRows(self.positions[:1], self.weights.sum(keepdims=True)[: len(self.positions)])

    def times(self, factors: Floats) -> "WeightedRows":
        return WeightedRows(self.positions, self.weights * factors[self.positions]).where(factors != 0)

    def negated(self) -> "WeightedRows":
        return replace(self, weights=-self.weights)


class LikelihoodFactor:
    """Collects the data and the variables that one factor's expression needs, and then adds it."""

    def __init__(
        self, parts: Parts, name: str, rows: WeightedRows, comment: str, into: Value | None = None
    ) -> None:
        """It adds to the log density, or else row by row to the vector `into`."""
        self._parts, self._rows, self._comment, self._into = parts, rows, comment, into
        self._name = parts.name(name)
        self._size = "N" if rows.whole else f"N_{self._name}"
        self._data: dict[str, Any] = {}
        self._tables: dict[str, Any] = {}
        self._matrices: dict[str, Floats] = {}
        self._locals: dict[str, str] = {}

    def known(self, name: str, values: Floats | Ints) -> str:
        """Numbers for each of its rows, (rows,), or several such, (vectors, rows)."""
        self._data[name := f"{self._name}_{name}"] = values
        return name

    def table(self, name: str, values: Floats) -> str:
        """Numbers that are not by row."""
        self._tables[name := f"{self._name}_{name}"] = values
        return name

    def matrix(self, name: str, values: Floats) -> str:
        """(rows, columns)."""
        self._matrices[name := f"{self._name}_{name}"] = values
        return name

    def on_rows(self, value: Value) -> str:
        if self._rows.whole or not value.size:
            return value.text
        return self.let(value.text, f"{value}[{self.known('rows', self._rows.positions + 1)}]")

    def by_row(self, value: Value) -> str:
        """As a vector, even if it is the same in all rows."""
        return self.on_rows(value) if value.size else self.let("eta", value.spread(self._size).text)

    def let(self, name: str, expression: str) -> str:
        self._locals[name := f"{name}_{self._name}"] = expression
        return name

    def add_outcomes(self, link: str, signs: Floats, eta: str) -> None:
        """Binary outcomes, each 1 or -1. The commonest link saves a pass over the rows by its sign."""
        arguments = [self.known("y", signs), eta]
        if link == "logit":
            self.add(call("logit_log_loss", arguments), sign="-")
        else:
            self.add(call(f"{link}_log_chance", arguments))

    def add(self, log_density: str, sign: str = "") -> None:
        weights, data = self.known("weights", self._rows.weights), self._data
        into = self._into and self._into.text
        if into and not self._rows.whole:
            into += f"[{self.known('rows', self._rows.positions + 1)}]"
        stacks = [name for name, values in data.items() if values.ndim == 2]
        integers = [name for name, values in data.items() if values.dtype.kind == "i"]
        sizes = {f"N_{name}": len(values) for name, values in self._tables.items()}
        sizes |= {f"N_{name}": len(data[name]) for name in stacks} | {self._size: len(self._rows.weights)}
        sizes |= {f"N_{name}": values.shape[1] for name, values in self._matrices.items()}
        self._parts.add(
            "sampling/program/factor.stan",
            data | self._tables | self._matrices | sizes,
            into=into,
            matrices=list(self._matrices),
            comment=self._comment,
            size=self._size,
            picked=not self._rows.whole,
            stacks=stacks,
            tables=list(self._tables),
            integers=[name for name in integers if name not in stacks],
            positions=integers,
            vectors=[name for name in data if name not in (*stacks, *integers)],
            locals=self._locals,
            weights=weights,
            density=log_density,
            sign=sign,
        )


def call(function: str, arguments: Sequence[str]) -> str:
    return f"{function}({', '.join(arguments)})"


def sides(link: str, happened: Bools) -> list[tuple[str, Bools | slice]]:
    """Binary outcomes by the link that gives their chance. A symmetric link serves both."""
    return [(link, slice(None))] if LINKS[link].symmetric else [(link, happened), ("loglog", ~happened)]

"""The interface of a special term, such as `mo(x)` or `s(x)`: one that is more than columns of a design.

A term adds columns to its predictor's matrix, and may add penalised blocks, which become group terms. Its
Stan and its value from draws both follow from those and from its `Definition`s.
"""

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

import numpy as np

from bayesd.arrays import Floats
from bayesd.design.layout import ColumnName, Design, Variable
from bayesd.design.matrix import ContrastChoice
from bayesd.design.rows import ModelRows
from bayesd.expr.tree import Node
from bayesd.priors.assignment import Slot
from bayesd.priors.joint import Expansion
from bayesd.priors.prior import Prior
from bayesd.records import Record
from bayesd.terms.structures import Process, ProcessRows
from bayesd.terms.target import Reported, Target

Product = Sequence[Node]
"""A term of a formula, as the variables that `:` joins."""


@dataclass(frozen=True)
class Training:
    """The rows of the fit, and the model's options for building columns from them."""

    rows: ModelRows
    contrasts: ContrastChoice
    knots: Mapping[str, Sequence[float]]


class SpecialFormula(Hashable, Protocol):
    """A special term as it is written."""

    @property
    def expressions(self) -> Sequence[Node]:
        """All that has to be evaluated on the data."""

    def learn(self, training: Training) -> "SpecialTerm": ...


class SpecialTerm(Record):
    """What was learned of a special term, which is stored with the plan."""

    class_: ClassVar[str] = "b"
    """How brms's names for its coefficients start: `bs`, `bsp`."""
    derived: ClassVar[bool] = False
    """Whether `definitions` gives its columns' coefficients. Otherwise each has a prior of class b."""

    @staticmethod
    @abstractmethod
    def matches(product: Product) -> bool: ...

    @staticmethod
    @abstractmethod
    def read(products: Sequence[Product]) -> Sequence[SpecialFormula]:
        """From all the terms of one formula that match."""

    @classmethod
    @abstractmethod
    def describe(cls, terms: Sequence[Self]) -> str:
        """What a report says of all the model's terms of this kind."""

    @property
    def column_names(self) -> list[ColumnName]:
        return []

    def columns(self, rows: ModelRows) -> tuple[Floats, list[Floats]]:
        """Its columns and its penalised blocks, each (rows, columns), in the order of their names."""
        return np.empty((rows.size, 0)), []

    def processes(self, target: Target) -> Iterator[Process]:
        """Its effects whose covariance has a structure. Each becomes a group term."""
        yield from ()

    def process_rows(self, rows: ModelRows) -> Iterator[ProcessRows]:
        """For each of `processes`."""
        yield from ()

    @property
    def remarks(self) -> dict[str, str]:
        """By code, what the summary should note of it."""
        return {}

    def parameters(self, target: Target) -> Iterator[tuple[Slot, list[Reported]]]:
        """Its further parameters: each slot for a prior, with its rows of the summary."""
        yield from ()

    def definitions(self, target: Target, priors: Mapping[str, Prior]) -> Iterator[Expansion]:
        """What is sampled in place of its joint priors, and the arithmetic that gives its coefficients."""
        yield from ()

    @property
    def blocks_by_name(self) -> dict[str, tuple[str, int]]:
        """For each penalised block, the `coef` of the prior on its SD, and its number of columns."""
        return {}

    @property
    def designs(self) -> tuple[Design, ...]:
        """Those whose columns name the coefficients that it reports in place of its own columns'."""
        return ()

    @property
    def functions(self) -> dict[str, tuple[Variable, ...]]:
        """By its text, each function whose basis was learned from the data, with its arguments."""
        return {}

    @property
    def takes_knots(self) -> tuple[Variable, ...]:
        """The variables that the model's `knots` may name."""
        return ()

    @property
    def discrete(self) -> tuple[Variable, ...]:
        """The variables that may take only the values that they have in the data."""
        return ()

"""What was learned about a model matrix: enough to build the same columns from any rows."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from bayesd.arrays import Floats
from bayesd.design.contrasts import Coding, Weights, contrast_matrix
from bayesd.records import Record

INTERCEPT = "Intercept"

_RESPELLING = str.maketrans(
    {"+": "P", "-": "M", "*": "MU", "/": "D", "^": "E", "=": "EQ", "$": "USD"} | dict.fromkeys(" ()[],\"'?`")
)


class ColumnName(NamedTuple):
    name: str  # as brms spells it: "x:Ac"
    term: str  # "x:A"
    level: str  # "c"


class Variable(Record):
    """One expression in a formula: `x`, `poly(x, 2)`, `factor(day)`."""

    text: str
    inputs: tuple[str, ...]
    """The columns of the data that it is computed from."""
    suffixes: tuple[str, ...] = ("",)
    """What each of its columns adds to its name. For a factor these are its contrasts."""
    levels: tuple[str, ...] = ()
    """Empty unless it is a factor."""
    contrasts: Coding | Weights = ()
    ones: bool = False
    """Whether it stands for a column of ones, as `Intercept` does after `0 +`."""

    @property
    def coding_name(self) -> str:
        return self.contrasts if isinstance(self.contrasts, str) else "custom"

    @property
    def coding(self) -> Floats:
        """A factor's contrast matrix, (levels, contrasts)."""
        if isinstance(self.contrasts, str):
            return contrast_matrix(self.contrasts, len(self.levels))
        return np.array(self.contrasts)


class Term(Record):
    """A product of variables. In its columns the first variable varies fastest."""

    variables: tuple[int, ...]
    """Positions among the design's variables."""
    all_levels: tuple[bool, ...]
    """For each, whether it is a factor that gets a column for every level in place of its contrasts."""


class Design(Record):
    intercept: bool
    """Whether a column of ones comes first."""
    variables: tuple[Variable, ...] = ()
    terms: tuple[Term, ...] = ()
    offsets: tuple[Variable, ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in (*self.variables, *self.offsets) for name in each.inputs))

    @property
    def spans(self) -> tuple[slice, ...]:
        """The columns of each term."""
        spans = []
        start = int(self.intercept)
        for term in self.terms:
            spans.append(slice(start, start + math.prod(map(len, self._suffixes(term)))))
            start = spans[-1].stop
        return tuple(spans)

    @property
    def width(self) -> int:
        return self.spans[-1].stop if self.terms else int(self.intercept)

    @property
    def columns(self) -> tuple[ColumnName, ...]:
        names = [ColumnName(INTERCEPT, INTERCEPT, "")] if self.intercept else []
        for term in self.terms:
            label = self.label(term)
            texts = [self.variables[position].text for position in term.variables]
            for chosen in product(*reversed(self._suffixes(term))):
                name = ":".join(text + suffix for text, suffix in zip(texts, chosen[::-1], strict=True))
                names.append(ColumnName(respell(name), label, ":".join(filter(None, chosen[::-1]))))
        return tuple(names)

    def label(self, term: Term) -> str:
        return ":".join(self.variables[position].text for position in term.variables)

    def _suffixes(self, term: Term) -> list[tuple[str, ...]]:
        return [
            self.variables[position].levels if all_levels else self.variables[position].suffixes
            for position, all_levels in zip(term.variables, term.all_levels, strict=True)
        ]


def respell(name: str) -> str:
    """R's name for a column as brms writes it: `I(x^2)` is `IxE2`."""
    return name.translate(_RESPELLING)

"""Monotonic predictors, `mo(x)`: a column for each step up in x, with coefficients that share one sign.

The steps' coefficients are b D s, where D is their number, s a simplex, and so b the mean step.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.table import Factor
from bayesd.design.algebra import Terms
from bayesd.design.layout import ColumnName, Design, Variable
from bayesd.design.linear import check_variable, unsupported
from bayesd.design.matrix import (
    ContrastChoice,
    arrange,
    learn_variable,
    level_codes,
    model_matrix,
    plain_variable,
    row_products,
)
from bayesd.design.rows import Rows
from bayesd.errors import InputError, LimitError
from bayesd.expr.arguments import bind
from bayesd.expr.parser import parse
from bayesd.expr.tree import Call, Name, Node, deparse
from bayesd.records import Record

MAX_STEPS = 100


@dataclass(frozen=True)
class MonotonicFormula:
    terms: Terms

    @property
    def expressions(self) -> list[Node]:
        return [_argument(node) if is_monotonic(node) else node for node in self.terms.variables]


class Ladder(Record):
    """What `mo()` is applied to: an ordered factor, or whole numbers."""

    variable: Variable
    lowest: int = 0
    steps: int
    unreached: int = 0
    """How many of the last steps no row has taken."""

    def climbed(self, rows: Rows) -> Floats:
        """Whether each row has taken each step, (steps, rows)."""
        if self.variable.levels:
            heights = level_codes(self.variable, rows).astype(np.float64)
        else:
            heights = rows.numbers(parse(self.variable.text)) - self.lowest
        if (wrong := (heights % 1 != 0) | (heights < 0) | (heights > self.steps)).any():
            raise InputError(
                "bad_monotonic",
                f"mo() needs '{self.variable.text}' to be a whole number from {self.lowest} to "
                f"{self.lowest + self.steps}, and in row {rows.row_numbers[wrong.argmax()]:,} it is not.",
            )
        return (heights > np.arange(self.steps)[:, None]).astype(np.float64)


class Monotonic(Record):
    """All the terms with `mo()` in one formula."""

    design: Design
    """Has a column for each coefficient, in which `mo()` counts as 1."""
    ladders: tuple[Ladder, ...]
    """One for each of those columns."""

    @property
    def steps(self) -> list[tuple[ColumnName, list[ColumnName]]]:
        """Each coefficient, and its steps."""
        return [
            (column, [column._replace(name=f"{column.name}_step[{k + 1}]") for k in range(ladder.steps)])
            for column, ladder in zip(self.design.columns, self.ladders, strict=True)
        ]

    def columns(self, rows: Rows) -> Floats:
        """Each coefficient's steps side by side, (rows, steps in all)."""
        pairs = zip(self.ladders, model_matrix(self.design, rows).T, strict=True)
        return np.concatenate([row_products(ladder.climbed(rows), by[None]) for ladder, by in pairs]).T


def is_monotonic(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "mo"


def read_monotonic(products: Sequence[Sequence[Node]]) -> MonotonicFormula:
    for product in products:
        if len(found := list(filter(is_monotonic, product))) > 1:
            raise unsupported("Products of two monotonic predictors", found[1].place)
    formula = MonotonicFormula(Terms.of(products, intercept=True))
    for expression in formula.expressions:
        check_variable(expression)
    return formula


def learn_monotonic(formula: MonotonicFormula, rows: Rows, contrasts: ContrastChoice) -> Monotonic:
    nodes = formula.terms.variables
    ladders = {
        at: _learn_ladder(_argument(node), rows) for at, node in enumerate(nodes) if is_monotonic(node)
    }
    variables = [
        Variable(text=deparse(node), inputs=ladders[at].variable.inputs, ones=True)
        if at in ladders
        else learn_variable(node, rows, contrasts)
        for at, node in enumerate(nodes)
    ]
    design = arrange(formula.terms, variables, spanned=True, intercept=False)
    by_column = [
        ladders[at]
        for term, span in zip(design.terms, design.spans, strict=True)
        for at in ladders.keys() & term.variables
        for _ in range(span.start, span.stop)
    ]
    return Monotonic(design=design, ladders=tuple(by_column))


def _argument(call: Node) -> Node:
    assert isinstance(call, Call)
    bound = bind(call, ("x", "id"))
    if "id" in bound:
        raise unsupported("Shared simplexes, mo(id = ),", bound["id"].place)
    return bound["x"]


def _learn_ladder(node: Node, rows: Rows) -> Ladder:
    column, variable = rows.column(node), plain_variable(node, rows)
    if not isinstance(column, Factor):
        rows.labels(node)  # only its own values may stand in a grid of new rows
        lowest = int(np.floor(column.values.min()))
        ladder = Ladder(variable=variable, lowest=lowest, steps=int(np.ceil(column.values.max())) - lowest)
    elif column.ordered or (isinstance(node, Name) and rows.scope.has_declared_order(node.name)):
        levels = column.levels  # one that no row has keeps its step, as in an ordinal response
        seen = np.flatnonzero(column.counts)
        ladder = Ladder(
            variable=variable.model_copy(update={"levels": levels}),
            steps=len(levels) - 1 if len(seen) > 1 else 0,
            unreached=len(levels) - 1 - int(seen[-1]),
        )
    else:
        raise InputError(
            "bad_monotonic",
            f"mo() needs an order, and '{variable.text}' has none.",
            hint="List its levels from lowest to highest in `factors`.",
            place=node.place,
        )
    if ladder.steps > MAX_STEPS:
        raise LimitError(
            "too_many_levels",
            f"mo() takes at most {MAX_STEPS} steps, and '{variable.text}' has {ladder.steps:,}.",
            hint="A smooth, s(), suits a predictor with many values.",
            place=node.place,
        )
    if ladder.steps == 0:
        raise InputError("single_level", f"'{variable.text}' is the same in every row.", place=node.place)
    return ladder

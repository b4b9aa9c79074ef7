"""Monotonic predictors, `mo(x)`: a column for each step up in x, with coefficients that share one sign.

The steps' coefficients are b D s, where D is their number, s a simplex, and so b the mean step.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.table import Factor
from bayesd.design.algebra import Terms
from bayesd.design.layout import ColumnName, Design, Variable
from bayesd.design.linear import check_variable, evaluated, unsupported
from bayesd.design.matrix import (
    arrange,
    learn_variable,
    level_codes,
    model_matrix,
    plain_variable,
    row_products,
)
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError, quoted
from bayesd.expr.arguments import bind
from bayesd.expr.definitions import Definition
from bayesd.expr.parser import parse
from bayesd.expr.tree import Call, Name, Node, deparse
from bayesd.priors.assignment import Slot
from bayesd.priors.joint import Expansion, concentrations, simplex
from bayesd.priors.prior import Prior
from bayesd.records import Record
from bayesd.terms.special import Product, SpecialTerm, Training
from bayesd.terms.target import Reported, Target, address_of, row_of

MAX_STEPS = 100

_UNIFORM_SHARES = Prior(kind="dirichlet", arguments=(1,))


@dataclass(frozen=True, eq=False)
class MonotonicFormula:
    terms: Terms

    @property
    def expressions(self) -> list[Node]:
        nodes = (_argument(node) if _is_monotonic(node) else node for node in self.terms.variables)
        return [each for node in nodes for each in evaluated(node)]

    def learn(self, training: Training) -> "Monotonic":
        nodes, rows = self.terms.variables, training.rows
        ladders = {
            at: _learn_ladder(_argument(node), rows) for at, node in enumerate(nodes) if _is_monotonic(node)
        }
        variables = [
            Variable(text=deparse(node), inputs=ladders[at].variable.inputs, ones=True)
            if at in ladders
            else learn_variable(node, rows, training.contrasts)
            for at, node in enumerate(nodes)
        ]
        design = arrange(self.terms, variables, spanned=True, intercept=False)
        by_column = [
            ladders[at]
            for term, span in zip(design.terms, design.spans, strict=True)
            for at in ladders.keys() & term.variables
            for _ in range(span.start, span.stop)
        ]
        return Monotonic(design=design, ladders=tuple(by_column))


class Ladder(Record):
    """What `mo()` is applied to: an ordered factor, or whole numbers."""

    variable: Variable
    lowest: int = 0
    steps: int
    unreached: int = 0
    """How many of the last steps no row has taken."""

    def climbed(self, rows: ModelRows) -> Floats:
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


class Monotonic(SpecialTerm):
    """All the terms with `mo()` in one formula."""

    class_ = "bsp"
    derived = True

    design: Design
    """Has a column for each coefficient, in which `mo()` counts as 1."""
    ladders: tuple[Ladder, ...]
    """One for each of those columns."""

    @staticmethod
    def matches(product: Product) -> bool:
        return any(map(_is_monotonic, product))

    @staticmethod
    def read(products: Sequence[Product]) -> list[MonotonicFormula]:
        for product in products:
            if len(found := list(filter(_is_monotonic, product))) > 1:
                raise unsupported("Products of two monotonic predictors", found[1].place)
        formula = MonotonicFormula(Terms.of(products, intercept=True))
        for expression in formula.expressions:
            check_variable(expression)
        return [formula]

    @classmethod
    def describe(cls, terms: Sequence[Self]) -> str:
        return (
            "A term with mo() only rises or only falls with its predictor. Its coefficient is the mean step "
            "from one category to the next, and simo is each step's share of the whole."
        )

    @property
    def column_names(self) -> list[ColumnName]:
        pairs = zip(self.design.columns, self.ladders, strict=True)
        return [step for column, ladder in pairs for step in _steps(column, ladder)]

    def columns(self, rows: ModelRows) -> tuple[Floats, list[Floats]]:
        pairs = zip(self.ladders, model_matrix(self.design, rows).T, strict=True)
        return np.concatenate([row_products(ladder.climbed(rows), by[None]) for ladder, by in pairs]).T, []

    def parameters(self, target: Target) -> Iterator[tuple[Slot, list[Reported]]]:
        for (coef, term, level), ladder in zip(self.design.columns, self.ladders, strict=True):
            name, shares = _names(target, coef)
            row = row_of(name, "bsp", target, coef=coef, term=term, level=level)
            yield Slot(name, address_of("b", target, coef)), [row]
            rows = [
                row_of(f"{shares}[{k}]", "simo", target, coef=f"{coef}1[{k}]", term=term, level=str(k))
                for k in range(1, ladder.steps + 1)
            ]
            yield Slot(shares, address_of("simo", target, f"{coef}1"), _UNIFORM_SHARES), rows

    def definitions(self, target: Target, priors: Mapping[str, Prior]) -> Iterator[Expansion]:
        for column, ladder in zip(self.design.columns, self.ladders, strict=True):
            name, shares = _names(target, column.name)
            alpha = concentrations(priors[shares], shares, ladder.steps, "steps")
            variable, unreached = ladder.variable, ladder.unreached
            # The data gives b times the share of the steps taken, so that share's prior sets b's tail.
            if unreached and priors[name].kind == "flat" and sum(alpha[:-unreached]) <= 3:
                raise InputError(
                    "unseen_level",
                    f"No row has {quoted(variable.levels[-unreached:])} in '{variable.text}', "
                    f"so under a flat prior '{name}' has no finite standard deviation.",
                    hint="Set a proper prior on class 'b', or list only the levels that occur in `factors`.",
                )
            sampled, (normalized,) = simplex(shares, alpha)
            scaled = Definition(
                names=tuple(f"bsp_{target.qualified(step.name)}" for step in _steps(column, ladder)),
                expression=f"{ladder.steps} * b * share",
                vectors={"b": (name,), "share": normalized.names},
            )
            yield sampled, [normalized, scaled]

    @property
    def designs(self) -> tuple[Design, ...]:
        return (self.design,)

    @property
    def discrete(self) -> tuple[Variable, ...]:
        return tuple(ladder.variable for ladder in self.ladders)


def _is_monotonic(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "mo"


def _names(target: Target, coef: str) -> tuple[str, str]:
    """Of the mean step, and of the simplex."""
    return f"bsp_{target.qualified(coef)}", f"simo_{target.qualified(coef)}1"


def share_names(target: Target, coef: str, ladder: Ladder) -> tuple[str, ...]:
    return tuple(f"{_names(target, coef)[1]}[{k + 1}]" for k in range(ladder.steps))


def _steps(column: ColumnName, ladder: Ladder) -> list[ColumnName]:
    return [column._replace(name=f"{column.name}_step[{k + 1}]") for k in range(ladder.steps)]


def _argument(call: Node) -> Node:
    assert isinstance(call, Call)
    bound = bind(call, ("x", "id"))
    if "id" in bound:
        raise unsupported("Shared simplexes, mo(id = ),", bound["id"].place)
    return bound["x"]


def _learn_ladder(node: Node, rows: ModelRows) -> Ladder:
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

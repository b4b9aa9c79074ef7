"""Multiple membership, `mm(a, b)`: a row has a weighted share in several levels of one group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.design.layout import Design, Variable
from bayesd.design.matrix import plain_variable
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError
from bayesd.expr.arguments import bind_rest, flag
from bayesd.expr.parser import parse
from bayesd.expr.tree import Call, Node, children
from bayesd.records import Record


@dataclass(frozen=True)
class MembershipFormula:
    weights: tuple[Node, ...]
    scale: bool


class Membership(Record):
    weights: tuple[Variable, ...]
    """One for each membership, or none where they are equal."""
    scale: bool
    """Whether each row's weights are divided by their sum."""

    def shares(self, count: int, rows: ModelRows) -> Floats:
        """(memberships, rows)."""
        if not self.weights:
            return np.full((count, rows.size), 1 / count)
        weights = np.array([rows.numbers(parse(weight.text)) for weight in self.weights])
        if not self.scale:
            return weights
        if (wrong := (weights.min(axis=0) < 0) | (weights.max(axis=0) == 0)).any():
            raise InputError(
                "bad_weights",
                f"The weights of mm() in row {rows.row_numbers[wrong.argmax()]:,} are negative or all zero.",
                hint="With scale = FALSE they are used as they are.",
            )
        return np.asarray(weights / weights.sum(axis=0))


def read_membership(
    call: Call, options: Sequence[str]
) -> tuple[list[Node], MembershipFormula, dict[str, Node]]:
    """The columns of the memberships, their weights, and those of the `options` that are given."""
    members, bound = bind_rest(call, ("weights", "scale", *options))
    if len(members) < 2:
        raise InputError("bad_argument", "mm() needs two or more columns.", place=call.place)
    weights: list[Node] = []
    if (given := bound.get("weights")) is not None:
        if not (
            isinstance(given, Call) and given.function == "cbind" and len(given.arguments) == len(members)
        ):
            raise InputError(
                "bad_argument", "Give a weight for each membership, as in cbind(w1, w2).", place=given.place
            )
        weights = [argument.value for argument in given.arguments]
    return members, MembershipFormula(tuple(weights), flag(bound.get("scale"), True)), bound


def check_by_member(effects: Sequence[Node], grouping: Sequence[Node]) -> None:
    """`mmc(x1, x2)` is a covariate with a column for each membership."""
    calls = (each for each in grouping if isinstance(each, Call) and each.function == "mm")
    count = sum(argument.name is None for call in calls for argument in call.arguments)
    for effect in effects:
        if isinstance(effect, Call) and effect.function == "mmc" and not 0 < count == len(effect.arguments):
            detail = "mmc() needs a term with mm(), and a column for each of its memberships."
            raise InputError("bad_term", detail, hint="As in (mmc(x1, x2) | mm(g1, g2)).", place=effect.place)


def values_by_member(designs: Sequence[Design], values: Floats, member: int, rows: ModelRows) -> Floats:
    """A term's columns, with those of `mmc()` as they are in one membership."""
    values = values.copy()
    for at, column in enumerate(column for design in designs for column in design.columns):
        if column.term.startswith("mmc(") and values[:, at].any():
            values[:, at] *= rows.numbers(children(parse(column.term))[member])
    return values


def learn_membership(formula: MembershipFormula, rows: ModelRows) -> Membership:
    return Membership(
        weights=tuple(plain_variable(each, rows) for each in formula.weights), scale=formula.scale
    )

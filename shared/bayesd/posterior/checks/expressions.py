"""Users' own transforms and statistics of a response, on many data sets at once."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect_cells
from bayesd.errors import InputError, suggest
from bayesd.expr.arguments import bind
from bayesd.expr.arithmetic import (
    CONSTANTS,
    FUNCTIONS,
    apply_function,
    calculate,
    constant_number,
    operation,
    unknown_function,
)
from bayesd.expr.parser import parse
from bayesd.expr.tree import Binary, Call, Name, Node, Unary, bare, children, walk
from bayesd.stats.grouped import Grouped, Statistic

_NAMED: tuple[Statistic, ...] = get_args(Statistic)
_SUMMARIES = {
    **dict.fromkeys((*_NAMED, "var", "sum"), ("x",)),
    "quantile": ("x", "probs"),
    "cor": ("x", "y"),
}


def read_transform(text: str, names: Collection[str]) -> Node:
    """A function's name, or an expression of the response, which has any of `names`."""
    node = bare(parse(f"{text}(y)" if text in FUNCTIONS else text, "transform"))
    found = [each for each in walk(node) if isinstance(each, Name) and each.name not in CONSTANTS]
    if not found or any(each.name not in names for each in found):
        detail = f"The transform '{text}' must be a function of the response alone."
        raise InputError("bad_transform", detail, hint="Write one such as log, or 1000 / y.")
    return node


def transformed(node: Node, y: Floats) -> Floats:
    return calculate(node, lambda name: np.asarray(CONSTANTS.get(name.name, y)))


def read_statistic(text: str, names: Collection[str]) -> Node:
    """A statistic's name, or an expression that comes to one number for a data set."""
    node = bare(parse(f"{text}(y)" if text in _SUMMARIES else text, "statistic"))
    if isinstance(node, Name) and node.name not in names:
        raise InputError("bad_statistic", f"There is no statistic '{text}'.", hint=suggest(text, _NAMED))
    waiting = [node]
    while waiting:
        if isinstance(part := waiting.pop(), Name) and part.name not in CONSTANTS:
            detail = f"A statistic is one number for a data set, and '{part.name}' has one for each row."
            raise InputError(
                "bad_statistic", detail, hint="Summarise it, as in mean(y > 0).", place=part.place
            )
        if isinstance(part, Call) and part.function not in (*FUNCTIONS, *_SUMMARIES):
            raise unknown_function(part, [*FUNCTIONS, *_SUMMARIES])
        waiting += () if _is_summary(part) else children(part)
    if not any(isinstance(each, Name) and each.name in names for each in walk(node)):
        raise InputError("bad_statistic", f"'{text}' does not use the response.", hint="Call it y.")
    return node


@dataclass(frozen=True, eq=False)
class Measured:
    """Some data sets. Within an expression, a summary has its group's value in each row."""

    response: Grouped
    names: Collection[str]  # of the response
    column: Callable[[Node], Floats]  # gives an expression of the data's other columns: (rows,)

    @np.errstate(all="ignore")
    def statistic(self, node: Node) -> Floats:
        """(data sets, groups)."""
        if isinstance(node, Call) and _is_summary(node):
            return self._summary(node)
        return self._rows(node)[:, np.cumsum(self.response.sizes) - 1]

    def _rows(self, node: Node) -> Floats:
        """(data sets, rows)."""
        node = bare(node)
        expect_cells(self.response.values.size / 10)
        if not any(
            _is_summary(each) or (isinstance(each, Name) and each.name in self.names) for each in walk(node)
        ):
            return np.broadcast_to(self.column(node), self.response.values.shape)
        match node:
            case Call() if _is_summary(node):
                return np.repeat(self._summary(node), self.response.sizes, axis=1)
            case Call():
                return apply_function(node, self._rows)
            case Unary():
                return operation(node)(self._rows(node.operand))
            case Binary():
                return operation(node)(self._rows(node.left), self._rows(node.right))
        return self.response.values

    def _summary(self, call: Call) -> Floats:
        given = bind(call, _SUMMARIES[call.function], len(_SUMMARIES[call.function]))
        x = self._grouped(given["x"])
        match call.function:
            case "var":
                return x.statistic("sd") ** 2
            case "sum":
                return x.sums
            case "quantile":
                if not 0 <= (probability := constant_number(given["probs"])) <= 1:
                    raise InputError("bad_argument", "This must be from 0 to 1.", place=given["probs"].place)
                return x.quantile(probability)
            case "cor":
                return x.correlation(self._grouped(given["y"]))
        return x.statistic(next(name for name in _NAMED if name == call.function))

    def _grouped(self, node: Node) -> Grouped:
        """The response's own serves all its statistics, so that it is sorted once."""
        values = self._rows(node)
        return self.response if values is self.response.values else replace(self.response, values=values)


def _is_summary(node: Node) -> bool:
    return isinstance(node, Call) and node.function in _SUMMARIES

"""The left side of a formula: the response and what is added to it after a bar."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from bayesd.arrays import Ints
from bayesd.data.table import Column, Factor
from bayesd.design.linear import unsupported
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, Place, suggest
from bayesd.expr.arguments import bind
from bayesd.expr.tree import Binary, Call, Name, Node, children, deparse, operands
from bayesd.expr.values import as_column

# The arguments of each addition, and how many are required.
_ADDITIONS = {
    "trials": (("x",), 1),
    "weights": (("x", "scale"), 1),
    "se": (("x", "sigma"), 1),
    "cens": (("x", "y2"), 1),
    "trunc": (("lb", "ub"), 0),
    "rate": (("denom",), 1),
    "thres": (("x", "gr"), 0),
}
_UNSUPPORTED = ("subset", "index", "dec", "vreal", "vint", "cat", "bhaz")
_ONLY_WITH_Y = ("weights", "cens")


@dataclass(frozen=True)
class Addition:
    arguments: Mapping[
        str, Column
    ]  # those that were given, under brms's names, each with a value for every row
    place: Place


@dataclass(frozen=True)
class LeftSide:
    name: str
    place: Place
    y: Column | None  # None for new rows; keeps its unused levels
    additions: Mapping[str, Addition]
    row_numbers: Ints  # in the user's table, counted from 1

    @property
    def size(self) -> int:
        return len(self.row_numbers)


@dataclass(frozen=True)
class LeftFormula:
    y: Node
    additions: Mapping[str, tuple[Place, Mapping[str, Node]]]

    @property
    def required(self) -> Iterator[Node]:
        yield self.y
        for _, arguments in self.additions.values():
            yield from (node for name, node in arguments.items() if name != "y2")

    @property
    def optional(self) -> list[Node]:
        """Only rows that are censored to an interval need its upper end."""
        return [arguments["y2"] for _, arguments in self.additions.values() if "y2" in arguments]


def read_left_side(left: Node) -> list[LeftFormula]:
    """One response, or each of those in `mvbind()`."""
    y, added = left, []
    if isinstance(left, Binary) and left.operator == "|":
        y, added = left.left, operands(left.right, "+")
        while isinstance(y, Binary) and y.operator == "|":  # brms reads `y | a() | b()` as a sum too
            added, y = operands(y.right, "+") + added, y.left
    if isinstance(y, Call) and y.function == "cbind":
        raise unsupported(
            "Responses made by cbind()", y.place, "For counts, write successes | trials(total)."
        )
    additions = {}
    for call in added:
        name = call.function.removeprefix("resp_") if isinstance(call, Call) else deparse(call)
        if name in _UNSUPPORTED:
            raise unsupported(f"Responses with {name}()", call.place)
        if not isinstance(call, Call) or name not in _ADDITIONS:
            raise InputError(
                "unknown_addition",
                f"'{deparse(call)}' is not something that can be added to a response.",
                hint=suggest(name, (f"{known}()" for known in _ADDITIONS)),
                place=call.place,
            )
        if name in additions:
            raise InputError("repeated_addition", f"{name}() is given twice.", place=call.place)
        arguments = bind(call, *_ADDITIONS[name])
        if "gr" in arguments:
            raise unsupported("Thresholds by group, thres(gr = ),", call.place)
        if not arguments:
            raise InputError("bad_argument", f"{name}() needs an argument.", place=call.place)
        additions[name] = (call.place, arguments)
    several = isinstance(y, Call) and y.function == "mvbind" and y.arguments
    return [LeftFormula(each, additions) for each in (children(y) if several else [y])]


def evaluate_left_side(left: LeftFormula, rows: ModelRows, *, with_y: bool) -> LeftSide:
    def argument(name: str, node: Node) -> Column:
        if name == "y2":
            return as_column(rows.raw(node), node)
        return rows.column(node, infinite=name in ("lb", "ub"))

    y = rows.column(left.y) if with_y else None
    if isinstance(y, Factor) and isinstance(left.y, Name) and rows.scope.has_declared_order(left.y.name):
        y = replace(y, ordered=True)
    additions = {
        function: Addition({name: argument(name, node) for name, node in arguments.items()}, place)
        for function, (place, arguments) in left.additions.items()
        if with_y or function not in _ONLY_WITH_Y
    }
    name = left.y.name if isinstance(left.y, Name) else deparse(left.y)
    return LeftSide(name, left.y.place, y, additions, rows.row_numbers)

"""The left side of a formula: the response and what is added to it after a bar."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from bayesd.arrays import Ints
from bayesd.data.table import Column, Factor
from bayesd.design.linear import unsupported
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, Place, suggest
from bayesd.expr.arguments import bind
from bayesd.expr.tree import Binary, Call, Name, Node, children, deparse, operands
from bayesd.expr.values import as_column
from bayesd.model.response.missing import with_stand_ins

# The arguments of each addition, and how many are required.
_ADDITIONS = {
    "trials": (("x",), 1),
    "weights": (("x", "scale"), 1),
    "se": (("x", "sigma"), 1),
    "cens": (("x", "y2"), 1),
    "trunc": (("lb", "ub"), 0),
    "rate": (("denom",), 1),
    "mi": (("sdy",), 0),
    "subset": (("x",), 1),
    "index": (("x",), 1),
    "thres": (("x", "gr"), 0),
    "dec": (("x",), 1),
    "bhaz": (("gr", "df", "*", "degree", "intercept"), 0),
}
_UNSUPPORTED = ("vreal", "vint", "cat")
ONLY_WITH_Y = ("weights", "cens", "dec")
ABOUT_ROWS = ("mi", "subset", "index")
"""They say which rows have the response, and nothing of its distribution."""
_OPTIONAL = (("cens", "y2"), ("mi", "sdy"), ("subset", "x"))


@dataclass(frozen=True)
class Addition:
    arguments: Mapping[str, Column]  # those that were given, under brms's names, with a value for every row
    place: Place


@dataclass(frozen=True)
class LeftSide:
    name: str
    place: Place
    y: Column | None  # None for new rows; keeps its unused levels
    additions: Mapping[str, Addition]
    row_numbers: Ints  # in the user's table, counted from 1
    columns: Mapping[str, Column] = field(default_factory=dict)  # of cbind(), by label; y is the first

    @property
    def size(self) -> int:
        return len(self.row_numbers)


@dataclass(frozen=True)
class LeftFormula:
    y: Node
    additions: Mapping[str, tuple[Place, Mapping[str, Node]]]

    @property
    def name(self) -> str:
        return column_name(self.y)

    @property
    def columns(self) -> dict[str, Node]:
        """Of `cbind()`. As in R, each is labelled by its name, if it has one."""
        if not (isinstance(self.y, Call) and self.y.function == "cbind"):
            return {}
        found = {
            each.name or (each.value.name if isinstance(each.value, Name) else str(position)): each.value
            for position, each in enumerate(self.y.arguments, 1)
        }
        if len(found) < max(2, len(self.y.arguments)):
            raise InputError(
                "bad_argument", "cbind() needs two or more columns with different names.", place=self.y.place
            )
        return found

    @property
    def decision(self) -> Node | None:
        return self.additions["dec"][1]["x"] if "dec" in self.additions else None

    @property
    def required(self) -> Iterator[Node]:
        if "mi" not in self.additions:
            yield from self.columns.values() or [self.y]
        yield from (node for key, node in self._arguments.items() if key not in _OPTIONAL)

    @property
    def optional(self) -> list[Node]:
        """What only some rows need, such as the upper end of an interval that a row is censored to."""
        own = [node for key, node in self._arguments.items() if key in _OPTIONAL]
        return [self.y, *own] if "mi" in self.additions else own

    @property
    def subset(self) -> Node | None:
        return self._arguments.get(("subset", "x"))

    @property
    def _arguments(self) -> dict[tuple[str, str], Node]:
        pairs = self.additions.items()
        return {(word, name): node for word, (_, arguments) in pairs for name, node in arguments.items()}


def column_name(node: Node) -> str:
    return node.name if isinstance(node, Name) else deparse(node)


def read_left_side(left: Node) -> list[LeftFormula]:
    """One response, or each of those in `mvbind()`."""
    y, added = left, []
    if isinstance(left, Binary) and left.operator == "|":
        y, added = left.left, operands(left.right, "+")
        while isinstance(y, Binary) and y.operator == "|":  # brms reads `y | a() | b()` as a sum too
            added, y = operands(y.right, "+") + added, y.left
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
        if not arguments and name not in ("mi", "bhaz"):
            raise InputError("bad_argument", f"{name}() needs an argument.", place=call.place)
        additions[name] = (call.place, arguments)
    several = isinstance(y, Call) and y.function == "mvbind" and y.arguments
    return [LeftFormula(each, additions) for each in (children(y) if several else [y])]


def evaluate_left_side(left: LeftFormula, rows: ModelRows, *, with_y: bool) -> LeftSide:
    def argument(name: str, node: Node) -> Column:
        if name == "y2":
            return as_column(rows.raw(node), node)
        if name == "gr":
            rows.value(node)  # refuses a missing label
            return rows.labels(node)
        return rows.column(node, infinite=name in ("lb", "ub"))

    y: Column | None = None
    imputed: dict[str, Column] = {}
    if with_y and "mi" in left.additions:
        y, imputed = with_stand_ins(left.y, left.additions["mi"][1].get("sdy"), rows)
    elif with_y:
        y = rows.column(next(left.required))
    columns = {label: rows.column(node) for label, node in left.columns.items() if with_y}
    if isinstance(y, Factor) and isinstance(left.y, Name) and rows.scope.has_declared_order(left.y.name):
        y = replace(y, ordered=True)
    additions = {
        function: Addition({name: argument(name, node) for name, node in arguments.items()}, place)
        for function, (place, arguments) in left.additions.items()
        if function not in ABOUT_ROWS and (with_y or function not in ONLY_WITH_Y)
    }
    additions |= {
        function: Addition(imputed if function == "mi" else {}, place)
        for function, (place, _) in left.additions.items()
        if function in ABOUT_ROWS
    }
    return LeftSide(left.name, left.y.place, y, additions, rows.row_numbers, columns)

"""Predictors whose values are not all known, as they are written: `me(x, se)` and `mi(x)`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bayesd.design.linear import Placeholder, check_variable, is_bar
from bayesd.errors import InputError
from bayesd.expr.arguments import bind
from bayesd.expr.stan import in_stan
from bayesd.expr.tree import Binary, Call, Name, Node, Parentheses, Unary, deparse, names_in, walk

_ARGUMENTS = {"me": (("x", "sdx", "gr"), 2), "mi": (("x", "idx"), 1)}


@dataclass(frozen=True)
class LatentCall:
    call: Call
    x: Node
    sdx: Node | None = None
    gr: Node | None = None
    idx: Node | None = None

    @property
    def measured(self) -> bool:
        """Whether it is `me()`. The values of `mi()` are those of a response."""
        return self.call.function == "me"

    @property
    def key(self) -> tuple[str, ...]:
        """Calls with one key stand for the same values."""
        return self.call.function, deparse(self.x), deparse(self.idx) if self.idx else ""

    @property
    def required(self) -> tuple[Node, ...]:
        nodes = (self.x, self.sdx, self.gr) if self.measured else (self.idx,)
        return tuple(node for node in nodes if node)


def latent_calls(node: Node) -> list[LatentCall]:
    return [_read(found) for found in walk(node) if isinstance(found, Call) and found.function in _ARGUMENTS]


def is_latent(node: Node) -> bool:
    """Whether a variable of a formula is `me()` or `mi()`, or arithmetic on those, as `I(mi(x)^2)` is."""
    return not is_bar(node) and bool(latent_calls(node))


def placeholder_of(node: Node) -> Placeholder:
    needs = tuple(each for call in latent_calls(node) for each in call.required)
    if known := names_in(substituted(node, lambda call: Call("", (), call.call.place))):
        raise InputError(
            "bad_term",
            f"'{known[0].name}' cannot be in one expression with me() or mi().",
            hint="For a product, write an interaction, as in mi(x):z.",
            place=known[0].place,
        )
    in_stan(substituted(node, lambda call: Name("x", call.call.place)), str)  # refuses other functions
    return Placeholder(deparse(node), node.place, needs)


def substituted(node: Node, value_of: Callable[[LatentCall], Node]) -> Node:
    """The arithmetic, without `I()` and with another node for each `me()` and `mi()`."""
    match node:
        case Call(function="me" | "mi"):
            return value_of(_read(node))
        case Call(function="I"):
            return Parentheses(substituted(bind(node, ("x",))["x"], value_of), node.place)
        case Call():
            arguments = (replace(each, value=substituted(each.value, value_of)) for each in node.arguments)
            return replace(node, arguments=tuple(arguments))
        case Parentheses():
            return replace(node, inner=substituted(node.inner, value_of))
        case Unary():
            return replace(node, operand=substituted(node.operand, value_of))
        case Binary():
            return replace(
                node, left=substituted(node.left, value_of), right=substituted(node.right, value_of)
            )
    return node


def as_known(node: Node) -> list[Node]:
    """What a variable varies with: of `me(x, se)`, only `x`."""
    return [call.x for call in latent_calls(node)] or [node]


def _read(call: Call) -> LatentCall:
    bound = bind(call, *_ARGUMENTS[call.function])
    for argument in bound.values():
        check_variable(argument)
    return LatentCall(call, **bound)

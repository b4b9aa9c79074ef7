"""Expressions of numbers alone, on arrays of any shape: a prior's arguments, a hypothesis's draws."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import reduce

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.errors import InputError, suggest
from bayesd.expr.arguments import bind
from bayesd.expr.tree import Binary, Call, Name, Node, Number, Parentheses, Unary, unchain

Elementwise = Callable[..., Floats]

CONSTANTS = {"Inf": math.inf, "pi": math.pi}


def _truth(test: Callable[[Floats, Floats], object]) -> Elementwise:
    """A comparison in R's three-valued logic: 1, 0, or NaN where a side is missing."""
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, np.asarray(test(a, b)))


def _both(a: Floats, b: Floats) -> Floats:
    return np.where((a == 0) | (b == 0), 0.0, np.abs(np.sign(a) * np.sign(b)))


def _negation(a: Floats) -> Floats:
    return 1 - np.abs(np.sign(a))


def _either(a: Floats, b: Floats) -> Floats:
    return _negation(_both(_negation(a), _negation(b)))


def _choose(test: Floats, yes: Floats, no: Floats) -> Floats:
    return np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no))


def _logarithm(x: Floats, base: Floats | None = None) -> Floats:
    """Exact for the powers of 2 and 10, as in R."""
    if base is None:
        return np.log(x)
    return np.select([base == 10, base == 2], [np.log10(x), np.log2(x)], np.log(x) / np.log(base))


ARITHMETIC: Mapping[str, Elementwise] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
COMPARISONS: Mapping[str, Elementwise] = {
    "==": _truth(np.equal),
    "!=": _truth(np.not_equal),
    "<": _truth(np.less),
    "<=": _truth(np.less_equal),
    ">": _truth(np.greater),
    ">=": _truth(np.greater_equal),
}
OPERATORS: Mapping[str, Elementwise] = {**ARITHMETIC, **COMPARISONS, "&": _both, "|": _either}
SIGNS: Mapping[str, Elementwise] = {"+": np.positive, "-": np.negative, "!": _negation}

_OF_ONE_NUMBER: Mapping[str, Elementwise] = {
    "abs": np.abs,
    "sign": np.sign,
    "sqrt": np.sqrt,
    "square": np.square,
    "exp": np.exp,
    "expm1": np.expm1,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "asinh": np.arcsinh,
    "atanh": np.arctanh,
    "floor": np.floor,
    "ceiling": np.ceil,
    "trunc": np.trunc,
    "step": lambda x: np.heaviside(x, 1),
    "lgamma": special.gammaln,
    **dict.fromkeys(("plogis", "inv_logit", "inv_logit_scaled"), special.expit),
    **dict.fromkeys(("qlogis", "logit", "logit_scaled"), special.logit),
    **dict.fromkeys(("pnorm", "Phi"), special.ndtr),
    "qnorm": special.ndtri,
}

# The names of the arguments, how many are required, and the function.
FUNCTIONS: Mapping[str, tuple[tuple[str, ...], int, Elementwise]] = {
    **{name: (("x",), 1, function) for name, function in _OF_ONE_NUMBER.items()},
    "log": (("x", "base"), 1, _logarithm),
    "round": (("x", "digits"), 1, lambda x, digits=0: np.round(x * 10.0**digits) / 10.0**digits),
    "pow": (("x", "y"), 2, np.power),
    "fmin": (("x", "y"), 2, np.minimum),
    "fmax": (("x", "y"), 2, np.maximum),
    "pmin": (tuple("abcdefgh"), 2, lambda *values: reduce(np.minimum, values)),
    "pmax": (tuple("abcdefgh"), 2, lambda *values: reduce(np.maximum, values)),
    "ifelse": (("test", "yes", "no"), 3, _choose),
}


def calculate(node: Node, value_of: Callable[[Name], Floats]) -> Floats:
    """The value of an expression whose names are arrays that broadcast. Truth is 1 or 0.

    Outside a function's domain the value is NaN or infinite, and it is for the caller to say so.
    """

    def value(node: Node) -> Floats:
        match node:
            case Number():
                return np.asarray(node.value)
            case Name():
                return value_of(node)
            case Parentheses():
                return value(node.inner)
            case Unary():
                return operation(node)(value(node.operand))
            case Call():
                return apply_function(node, value)
            case Binary():
                first, steps = unchain(node)
                return reduce(
                    lambda left, step: operation(step)(left, value(step.right)), steps, value(first)
                )
        raise InputError("not_a_number", f"'{node.value}' is text, and a number is needed.", place=node.place)

    with np.errstate(all="ignore"):
        return np.asarray(value(node), dtype=np.float64)


def constant_number(node: Node) -> float:
    """The value of `-2`, `1/3`, `log(2)` or `Inf`."""

    def constant(name: Name) -> Floats:
        if name.name not in CONSTANTS:
            raise InputError(
                "not_a_number", f"A number is needed in place of '{name.name}'.", place=name.place
            )
        return np.asarray(CONSTANTS[name.name])

    if math.isnan(value := float(calculate(node, constant))):
        raise InputError("not_a_number", "This does not come to a number.", place=node.place)
    return value


def whole_number(node: Node, least: int, most: int) -> int:
    value = constant_number(node)
    if not (least <= value <= most and value.is_integer()):
        raise InputError(
            "bad_argument", f"This must be a whole number from {least} to {most}.", place=node.place
        )
    return int(value)


def operation(node: Unary | Binary) -> Elementwise:
    table = SIGNS if isinstance(node, Unary) else OPERATORS
    if node.operator not in table:
        meant = {"=": "==", "&&": "&", "||": "|"}.get(node.operator)
        raise InputError(
            "unknown_operator",
            f"The operator {node.operator} cannot be used here.",
            hint=meant and f"Did you mean {meant}?",
            place=node.place,
        )
    return table[node.operator]


def apply_function(call: Call, value: Callable[[Node], Floats]) -> Floats:
    if call.function not in FUNCTIONS:
        raise unknown_function(call, FUNCTIONS)
    names, required, function = FUNCTIONS[call.function]
    bound = bind(call, names, required)
    return function(*(value(bound[name]) for name in names if name in bound))


def unknown_function(call: Call, known: Iterable[str]) -> InputError:
    return InputError(
        "unknown_function",
        f"The function {call.function}() cannot be used here.",
        hint=suggest(call.function, sorted(known)),
        place=call.place,
    )

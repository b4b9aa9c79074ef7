"""Arithmetic on parameters, written out in Stan. Names and numbers are the caller's to spell."""

from collections.abc import Callable
from typing import NamedTuple

from bayesd.errors import InputError
from bayesd.expr.arguments import bind
from bayesd.expr.arithmetic import FUNCTIONS, constant_number, unknown_function
from bayesd.expr.tree import Binary, Call, Name, Node, Parentheses, Unary, names_in, unchain

_SUM, _PRODUCT, _ATOM = range(3)

_SAME_NAME = "abs sqrt square exp expm1 log log1p log2 log10 sin cos tan tanh fmin fmax pow Phi".split()  # noqa: SIM905
_FUNCTIONS = {
    **{name: name for name in _SAME_NAME},
    "pnorm": "Phi",
    "step": "heaviside",  # Stan's own takes no vector
    **dict.fromkeys(("inv_logit", "inv_logit_scaled", "plogis"), "inv_logit"),
    **dict.fromkeys(("logit", "logit_scaled", "qlogis"), "logit"),
}
_OPERATORS = {"+": ("+", _SUM), "-": ("-", _SUM), "*": (".*", _PRODUCT), "/": ("./", _PRODUCT)}
_POWERS = {2: "square", 0.5: "sqrt", -0.5: "inv_sqrt", -1: "inv", -2: "inv_square"}


class _Written(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def literal(number: float) -> str:
    if abs(number) == float("inf"):
        return "positive_infinity()" if number > 0 else "negative_infinity()"
    return repr(number)  # never as an integer, or Stan would take 1 / 2 to be 0


def in_stan(node: Node, name: Callable[[Name], str], number: Callable[[float], str] = literal) -> str:
    """Element by element, whether the names stand for reals or for vectors."""

    def written(node: Node) -> _Written:
        if not names_in(node):
            return _Written(text := number(constant_number(node)), _SUM if text.startswith("-") else _ATOM)
        match node:
            case Name():
                return _Written(name(node))
            case Parentheses():
                return written(node.inner)
            case Unary(operator="+"):
                return written(node.operand)
            case Unary(operator="-"):
                return _Written(f"-1 * {written(node.operand).within(_ATOM)}", _SUM)
            case Unary():
                raise _unsupported(node)
            case Call():
                if node.function not in _FUNCTIONS:
                    raise unknown_function(node, _FUNCTIONS)
                names, required, _ = FUNCTIONS[node.function]
                given = bind(node, names[:required], required)
                return _call(_FUNCTIONS[node.function], *(written(given[each]) for each in names[:required]))
        first, steps = unchain(node)
        value = written(first)
        for step in steps:
            value = operated(value, step)
        return value

    def operated(left: _Written, step: Binary) -> _Written:
        if step.operator == "^" and not names_in(step.right) and constant_number(step.right) in _POWERS:
            return _call(_POWERS[constant_number(step.right)], left)
        right = written(step.right)
        if step.operator == "^":
            return _call("pow", left, right)
        if step.operator in (">", ">=", "<", "<="):
            larger, smaller = (left, right) if ">" in step.operator else (right, left)
            if "=" in step.operator:
                return _Written(f"heaviside({larger.text} - {smaller.within(_PRODUCT)})")
            return _Written(f"1 - heaviside({smaller.text} - {larger.within(_PRODUCT)})", _SUM)
        if step.operator not in _OPERATORS:
            raise _unsupported(step)
        operator, binding = _OPERATORS[step.operator]
        return _Written(f"{left.within(binding)} {operator} {right.within(binding + 1)}", binding)

    return written(node).text


def _call(function: str, *arguments: _Written) -> _Written:
    return _Written(f"{function}({', '.join(each.text for each in arguments)})")


def _unsupported(node: Unary | Binary) -> InputError:
    detail = f"The operator {node.operator} cannot be applied to a parameter."
    return InputError("unknown_operator", detail, place=node.place)

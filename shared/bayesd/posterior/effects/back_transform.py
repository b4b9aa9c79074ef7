"""Undoes what the left side of a formula does to its response, as in `log(y)` or `1000 / rt`."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.data.table import Numeric
from bayesd.expr.scope import Scope
from bayesd.expr.tree import Binary, Call, Name, Node, Unary, bare, children, deparse
from bayesd.families.links import Curve
from bayesd.model.formulas import read_left_sides
from bayesd.model.response.response import Response
from bayesd.model.selection import new_rows
from bayesd.posterior.fit import Fit

_INVERSES: Mapping[str, Curve] = {
    "sqrt": lambda x: np.square(np.maximum(x, 0)),
    "square": np.sqrt,
    "exp": np.log,
    "expm1": np.log1p,
    "log1p": np.expm1,
    "asin": lambda x: np.sin(np.clip(x, -math.pi / 2, math.pi / 2)),
    "asinh": np.sinh,
    "atanh": np.tanh,
    "qnorm": special.ndtr,
}
_SCALINGS = frozenset({"scale", "center", "centre", "standardize", "standardise", "rescale"})
_LOGARITHMS = ("log", "log2", "log10", "qlogis", "logit", "logit_scaled")
_INVERTIBLE = {*_INVERSES, *_SCALINGS, *_LOGARITHMS, "pow", "I", "as.vector", "as.numeric", *"+-*/^"}


class _Step(NamedTuple):
    inverse: Curve
    slope: float | None = None  # of the inverse, if that is a line
    log_base: float | None = None  # the natural logarithm of its base, if it is a logarithm or a logit


@dataclass(frozen=True, eq=False)
class BackTransform:
    name: str  # of what comes back
    steps: Sequence[_Step]  # from the outside in

    def __call__(self, values: Floats) -> Floats:
        with np.errstate(all="ignore"):
            for step in self.steps:
                values = step.inverse(values)
        return values

    @property
    def log_base(self) -> float | None:
        """What turns a difference of the transformed response into the log of a ratio, if anything does."""
        factor = 1.0
        for position, step in enumerate(self.steps, 1):
            if step.slope is None:
                inside = BackTransform(self.name, self.steps[position:])
                zero, one, two = inside(np.arange(3.0))
                multiple = abs(zero) < 1e-9 * abs(one) and np.isclose(two, 2 * one)  # and not y + 1
                return factor * step.log_base if step.log_base and multiple else None
            factor *= step.slope
        return None


def back_transform(fit: Fit, response: Response) -> BackTransform | None:
    """None if there is nothing to undo. Plain arithmetic, as in `rt / 1000`, only chooses the units."""

    def find() -> BackTransform | None:
        node = read_left_sides(fit.plan.spec)[fit.plan.responses.index(response)].y
        recorded = fit.table.take(np.flatnonzero(fit.observed(response).is_recorded))
        scope, steps, transformed = new_rows(fit.plan, recorded).scope, [], False
        while peeled := _peeled(scope, node := bare(node)):
            step, inner = peeled
            transformed |= step.slope is None or (isinstance(node, Call) and node.function in _SCALINGS)
            steps.append(step)
            node = inner
        name = node.name if isinstance(node, Name) else deparse(node)
        return BackTransform(name, steps) if transformed else None

    if response.definition.outcome != "number":
        return None
    return fit.remember((BackTransform, response.name), find)


def _peeled(scope: Scope, node: Node) -> tuple[_Step, Node] | None:
    """The outermost function and its argument, if it has one that varies and the data's values come back."""
    if not isinstance(node, Call | Binary | Unary) or _function(node) not in _INVERTIBLE:
        return None
    values = [scope.value(each) for each in children(node)]
    varying = [at for at, each in enumerate(values) if len(each) > 1]
    if len(varying) != 1 or not isinstance(inner := values[varying[0]], Numeric):
        return None
    x, y = inner.values, scope.numbers(node)
    low, high = x.argmin(), x.argmax()
    constants = [scope.numbers(each)[0] for at, each in enumerate(children(node)) if at != varying[0]]
    with np.errstate(all="ignore"):
        slope = float((x[high] - x[low]) / (y[high] - y[low]))
        line = _Step(lambda values: x[low] + slope * (values - y[low]), slope)
        step = _curve(_function(node), constants, first=varying[0] == 0) or line
        whole = np.allclose(step.inverse(y), x, rtol=1e-6, atol=1e-9 * np.abs(x).max())
    return (step, children(node)[varying[0]]) if whole else None


def _function(node: Call | Binary | Unary) -> str:
    return node.function if isinstance(node, Call) else node.operator


def _curve(function: str, constants: Sequence[float], *, first: bool) -> _Step | None:
    """None for a line. `first` says that the first argument is the one that varies."""
    match function:
        case "log" | "log2" | "log10":
            base = np.log({"log2": 2, "log10": 10}.get(function) or (*constants, math.e)[0])
            return _Step(lambda x: np.exp(base * x), log_base=float(base))
        case "qlogis" | "logit" | "logit_scaled":
            return _Step(special.expit, log_base=1.0)
        case "^" | "pow" if first:
            return _Step(_root(constants[0]))
        case "/" if not first:
            return _Step(lambda x: constants[0] / x)
    return _Step(_INVERSES[function]) if function in _INVERSES else None


def _root(power: float) -> Callable[[Floats], Floats]:
    """As for a square root, a mean below the least value of a power counts as that value."""
    return lambda x: np.power(np.maximum(x, 0) if power > 0 else x, 1 / power)

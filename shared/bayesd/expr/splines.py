"""The regression splines of R's splines package: `bs()` and `ns()`."""

from collections.abc import Mapping

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect_numbers
from bayesd.errors import InputError
from bayesd.expr.arguments import bind, flag
from bayesd.expr.arithmetic import whole_number
from bayesd.expr.tree import Call, Node
from bayesd.expr.values import Basis, Context, Value
from bayesd.expr.vectors import number_list

MAX_KNOTS = 200


def b_spline(context: Context, call: Call) -> Value:
    """Beyond the boundary knots, the outermost polynomials carry on."""
    bound = bind(call, ("x", "df", "knots", "degree", "intercept", "Boundary.knots"))
    degree = whole_number(bound["degree"], 1, 10) if "degree" in bound else 3
    intercept = flag(bound.get("intercept"))
    x = context.numbers(bound["x"])
    knots = context.learn(call, lambda: _knots(context, call, bound, x, degree + intercept))
    return _numbered(_basis(knots, degree, x)[:, not intercept :])


def natural_spline(context: Context, call: Call) -> Value:
    """Cubic, and straight from the boundary knots on."""
    bound = bind(call, ("x", "df", "knots", "intercept", "Boundary.knots"))
    intercept = flag(bound.get("intercept"))
    x = context.numbers(bound["x"])
    knots = context.learn(call, lambda: _knots(context, call, bound, x, 1 + intercept))
    inside = np.clip(x, knots[0], knots[-1])
    basis = _basis(knots, 3, inside) + (x - inside)[:, np.newaxis] * _basis(knots, 3, inside, derivative=1)
    curvature = _basis(knots, 3, np.array([knots[0], knots[-1]]), derivative=2)
    straight = np.linalg.qr(curvature.T[not intercept :], mode="complete").Q[:, 2:]
    return _numbered(basis[:, not intercept :] @ straight)


def _knots(context: Context, call: Call, bound: Mapping[str, Node], x: Floats, least_df: int) -> list[float]:
    """The boundary knots, with the inner ones between them."""
    known = context.known(bound["x"], x)
    ends = np.sort(number_list(context, bound["Boundary.knots"])) if "Boundary.knots" in bound else known
    low, high = ends.min(), ends.max()
    inner = np.empty(0)
    if "knots" in bound:
        inner = np.sort(number_list(context, bound["knots"]))
    elif "df" in bound and len(within := known[(low <= known) & (known <= high)]):
        count = whole_number(bound["df"], least_df, MAX_KNOTS) - least_df
        inner = np.quantile(within, np.linspace(0, 1, count + 2)[1:-1])
    if not (
        -np.inf < low < high < np.inf and ((low < inner) & (inner < high)).all() and len(inner) <= MAX_KNOTS
    ):
        raise InputError(
            "bad_knots",
            f"A spline takes at most {MAX_KNOTS} knots, all strictly between its ends, {low:g} and {high:g}.",
            hint="Where many rows share a value, give a smaller df, or give the knots.",
            place=call.place,
        )
    return [float(low), *inner.tolist(), float(high)]


def _basis(knots: list[float], degree: int, x: Floats, derivative: int = 0) -> Floats:
    from scipy.interpolate import BSpline  # slow to import, and few models need it

    expect_numbers(2 * len(x) * len(knots))
    padded = np.pad(knots, degree, mode="edge")
    return np.asarray(BSpline(padded, np.eye(len(padded) - degree - 1), degree)(x, nu=derivative))


def _numbered(values: Floats) -> Basis:
    return Basis(values, tuple(str(column + 1) for column in range(values.shape[1])))

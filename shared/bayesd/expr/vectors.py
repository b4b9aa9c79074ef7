"""Arguments that are lists and not columns: `c("a", "b")`, `1:5`, `seq(0, 1, 0.25)`, `quantile(x, ...)`."""

import math

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.table import Factor, Logical
from bayesd.errors import InputError, LimitError
from bayesd.expr.arguments import bind
from bayesd.expr.arithmetic import whole_number
from bayesd.expr.tree import Binary, Call, Node, bare
from bayesd.expr.values import Context

MAX_ITEMS = 100_000

Item = str | float | bool


def items(context: Context, node: Node) -> list[Item]:
    node = bare(node)
    match node:
        case Call(function="c"):
            found: list[Item] = []
            for argument in node.arguments:
                found += items(context, argument.value)
                _check_count(len(found), node)
            return found
        case Binary(operator=":"):
            return _steps(one_number(context, node.left), one_number(context, node.right), None, node)
        case Call(function="seq"):
            bound = bind(node, ("from", "to", "by", "length.out"), 2)
            first, last = one_number(context, bound["from"]), one_number(context, bound["to"])
            if "length.out" in bound:
                return list(
                    np.linspace(first, last, whole_number(bound["length.out"], 1, MAX_ITEMS)).tolist()
                )
            return _steps(first, last, one_number(context, bound["by"]) if "by" in bound else None, node)
        case Call(function="quantile"):
            return list(quantiles(context, node))
    return [_item(context, node)]


def number_list(context: Context, node: Node) -> Floats:
    found = items(context, node)
    if not found or any(isinstance(item, str) or math.isnan(item) for item in found):
        raise InputError("bad_argument", "This argument must be numbers.", place=node.place)
    return np.array(found, dtype=np.float64)


def one_number(context: Context, node: Node) -> float:
    value = _item(context, node)
    if isinstance(value, str) or not math.isfinite(value):
        raise InputError("bad_argument", "This must be one finite number.", place=node.place)
    return float(value)


def quantiles(context: Context, call: Call) -> list[float]:
    bound = bind(call, ("x", "probs", "na.rm"))
    shares = number_list(context, bound["probs"]) if "probs" in bound else np.linspace(0, 1, 5)
    if shares.min() < 0 or shares.max() > 1:
        raise InputError("bad_argument", "Quantiles are taken at 0 to 1.", place=call.place)
    x = bound["x"]
    return context.learn(
        call, lambda: list(np.quantile(context.known(x, context.numbers(x)), shares).tolist())
    )


def _item(context: Context, node: Node) -> Item:
    column = context.column(node)
    if len(column) != 1:
        raise InputError(
            "bad_argument",
            "A fixed value is needed here, and this has one for each row.",
            hint="Text goes in quotes.",
            place=node.place,
        )
    if column.missing[0]:
        return math.nan
    if isinstance(column, Factor):
        return column.levels[int(column.codes[0])]
    return bool(column.values[0]) if isinstance(column, Logical) else float(column.values[0])


def _steps(first: float, last: float, step: float | None, node: Node) -> list[Item]:
    step = math.copysign(1, last - first) if step is None else step
    if step == 0 or (last - first) / step < 0:
        raise InputError("bad_argument", "These steps never reach their end.", place=node.place)
    count = (last - first) / step + 1e-10  # R's allowance for rounding
    _check_count(count, node)
    within = min if step > 0 else max
    return [within(first + step * position, last) for position in range(int(count) + 1)]


def _check_count(count: float, node: Node) -> None:
    if count > MAX_ITEMS:
        raise LimitError("list_too_long", f"A list may have at most {MAX_ITEMS:,} values.", place=node.place)

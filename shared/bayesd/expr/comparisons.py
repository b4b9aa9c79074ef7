"""Comparisons in which a side may be text: `==`, `<` and `%in%`."""

import math
import re
from collections.abc import Sequence

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.labels import label_of, sort_labels
from bayesd.data.table import Column, Factor, Logical, Numeric, as_factor, as_times
from bayesd.errors import InputError
from bayesd.expr.arithmetic import COMPARISONS
from bayesd.expr.tree import Binary, Node, deparse
from bayesd.expr.values import Context, constant_column, labels_as_numbers, positions_among, unknown_level
from bayesd.expr.vectors import items

_ISO_DATE = re.compile(r"\d{4}-\d\d")


def compare(context: Context, node: Binary, left: Column, right: Column) -> Logical:
    if node.operator in ("==", "!="):
        left, right = _labelled_for(left, [right]), _labelled_for(right, [left])
    left, right = _dated_like(left, right, node.right), _dated_like(right, left, node.left)
    if isinstance(left, Factor) or isinstance(right, Factor):
        # The side that is a column sets the terms on which a written value is read.
        if (isinstance(left, Factor) and len(left) >= len(right)) or len(left) > len(right):
            first, second = _comparable(context, node, node.left, left, right)
        else:
            second, first = _comparable(context, node, node.right, right, left)
    else:
        first, second = left.values, right.values
    return Logical(COMPARISONS[node.operator](first, second))


def contains(context: Context, node: Binary, column: Column) -> Logical:
    """As in R, a missing value is in no list but one that has NA."""
    listed = items(context, node.right)
    given = [item for item in listed if isinstance(item, str) or not math.isnan(item)]
    column = _labelled_for(column, constants := [constant_column(item) for item in given])
    if isinstance(column, Factor):
        labels = {label_of(item): None for item in given}
        if context.learning and (absent := labels.keys() - set(column.levels)):
            raise unknown_level(min(absent), column.levels, node.left)
        found = ~column.with_levels(labels).missing
    else:
        sought = [_as_numbers(_dated_like(each, column, node.left), column, node.left) for each in constants]
        found = np.isin(column.values, sought)
    return Logical(np.where(column.missing, len(given) < len(listed), found).astype(np.float64))


def _labelled_for(column: Column, others: Sequence[Column]) -> Column:
    """Compared with text, the items 1.1 and 1.10 are told apart."""
    spelled = isinstance(column, Numeric) and column.spelled and column.has_own_labels
    return as_factor(column) if spelled and any(isinstance(each, Factor) for each in others) else column


def _dated_like(column: Column, other: Column, side: Node) -> Column:
    """Beside dates or date-times, text is read as one of them. Beside date-times, a date is its midnight."""
    if not isinstance(other, Numeric) or other.time is None:
        return column
    is_date = isinstance(column, Numeric) and column.time and column.time.type == "date"
    if isinstance(column, Factor) or (is_date and other.time.type == "datetime"):
        return as_times(column, other.time, name=deparse(side), place=side.place)
    return column


def _comparable(
    context: Context, node: Binary, side: Node, own: Column, other: Column
) -> tuple[Floats, Floats]:
    """Both sides as numbers that compare as their values do."""
    if not isinstance(own, Factor):
        return own.values, _as_numbers(other, own, side)
    labels = as_factor(other, place=node.place).drop_unused()
    if node.operator in ("==", "!="):
        if context.learning and len(labels) == 1 < len(own):
            positions_among(labels, own.levels, side)  # a misspelt level must not pass as one that no row has
        order = list(dict.fromkeys([*own.levels, *labels.levels]))
    elif own.ordered:
        order = context.learn(node, lambda: list(own.levels))
    elif not isinstance(other, Factor) and (numbers := labels_as_numbers(own)) is not None:
        return numbers, other.values
    elif isinstance(other, Factor) and not (context.learning and own.has_own_order):
        if context.planning and any(map(_ISO_DATE.match, labels.levels)):
            _check_sorts_as_dates(own.drop_unused(), side)
        order = sort_labels({*own.levels, *labels.levels})  # plain text, such as dates
    else:
        raise InputError(
            "not_ordered",
            f"'{deparse(side)}' is a factor with no order, so {node.operator} has no meaning for it.",
            hint="Use %in%, or make it ordered with ordered().",
            place=node.place,
        )
    return positions_among(own, order, side), positions_among(labels, order, side)


def _check_sorts_as_dates(column: Factor, side: Node) -> None:
    if other := next((level for level in column.levels if not _ISO_DATE.match(level)), None):
        raise InputError(
            "not_a_date",
            f"'{deparse(side)}' is compared with a date, but holds labels such as '{other}'.",
            hint='Declare how its dates are written, as in {"format": "%d/%m/%Y"}.',
            place=side.place,
        )


def _as_numbers(other: Column, own: Column, side: Node) -> Floats:
    if not isinstance(other, Factor):
        return other.values
    if isinstance(own, Logical):
        return positions_among(other, ("FALSE", "TRUE"), side)
    if (numbers := labels_as_numbers(other)) is None:
        raise InputError(
            "not_a_number", f"'{deparse(side)}' holds numbers, and is compared with text.", place=side.place
        )
    return numbers

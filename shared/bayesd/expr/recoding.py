"""Functions that make, relabel and unmake factors, and those that choose a value for each row."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.data.labels import label_of
from bayesd.data.remarks import misordered_quantities
from bayesd.data.table import Column, Factor, Logical, Numeric, as_factor, as_times, sorted_factor
from bayesd.data.times import DATES
from bayesd.errors import InputError
from bayesd.expr.arguments import bind, flag, written_flag
from bayesd.expr.arithmetic import whole_number
from bayesd.expr.tree import Argument, Binary, Call, Name, Node, bare, deparse
from bayesd.expr.values import (
    Context,
    Value,
    constant_column,
    labels_as_numbers,
    positions_among,
    unknown_level,
)
from bayesd.expr.vectors import items, number_list

MAX_INTERVALS = 1_000

_LAST_DAY = 2_932_896  # of the year 9999


def factor(context: Context, call: Call) -> Value:
    """As in R, a value that `levels` leaves out becomes missing. Its rows are counted as dropped."""
    bound = bind(call, ("x", "levels", "labels", "*", "ordered"))
    made = context.factor(bound["x"])
    ordered = flag(bound.get("ordered"), made.ordered or call.function.endswith("ordered"))
    if "levels" in bound:
        made = made.with_levels(_labels(context, bound["levels"]))
    elif "labels" in bound:
        levels = context.learn(call, lambda: list(made.drop_unused().levels))
        positions_among(made, levels, bound["x"])
        made = made.with_levels(levels)
    elif not call.function.startswith("as."):
        made = made.drop_unused()
    if "labels" in bound:
        labels = _one_label_each(context, bound["labels"], len(made.levels))
        made = Factor(made.codes, labels).with_levels(labels)
    return replace(made, ordered=ordered)


def relevel(context: Context, call: Call) -> Value:
    bound = bind(call, ("x", "ref"), 2)
    made = context.factor(bound["x"])
    if not context.learning:
        return made  # new rows are matched by label
    first = items(context, bound["ref"])[:1]
    by_position = first and not isinstance(first[0], str) and first[0] in range(1, len(made.levels) + 1)
    label = made.levels[int(first[0]) - 1] if by_position else "".join(map(label_of, first))
    if label not in made.levels:
        raise unknown_level(label, made.levels, bound["x"])
    return made.with_levels([label, *made.levels])


def interaction(context: Context, call: Call) -> Value:
    bound = bind(call, (*"uvwxyz", "*", "drop"), 2)
    factors = [context.factor(node) for name, node in bound.items() if name != "drop"]
    codes, combinations = cross(factors[::-1])
    labels = tuple(
        ".".join(each.levels[code] for each, code in zip(factors, combination[::-1], strict=True))
        for combination in combinations.tolist()
    )
    if len(set(labels)) < len(labels):
        raise InputError(
            "repeated_level", "Two combinations would have one label.", hint="Write a:b.", place=call.place
        )
    return Factor(codes, labels)


def cross(factors: Sequence[Factor]) -> tuple[Ints, Ints]:
    """Each row's combination of levels, (rows,), and those that occur, (combinations, factors).

    The first factor varies slowest. A row that lacks a level has the code -1.
    """
    columns = np.array(np.broadcast_arrays(*(each.codes for each in factors)))
    complete = columns.min(axis=0) >= 0
    columns = columns[:, complete]
    positions = np.zeros(columns.shape[1], dtype=np.int64)
    for each, column in zip(factors, columns, strict=True):
        distinct, positions = np.unique(positions * len(each.levels) + column, return_inverse=True)
    examples = np.empty(len(distinct), dtype=np.int64)
    examples[positions] = np.arange(len(positions))
    codes = np.full(len(complete), -1, dtype=np.int64)
    codes[complete] = positions
    return codes, columns[:, examples].T


def cut(context: Context, call: Call) -> Value:
    bound = bind(call, ("x", "breaks", "labels", "include.lowest", "right", "*", "ordered_result"), 2)
    x = context.numbers(bound["x"])
    breaks = np.sort(number_list(context, bound["breaks"]))

    def equal_parts() -> list[float]:
        known = context.known(bound["x"], x)
        edges = np.linspace(known.min(), known.max(), whole_number(bound["breaks"], 2, MAX_INTERVALS) + 1)
        edges[[0, -1]] += np.array([-1, 1]) * np.ptp(known) / 1000
        return list(edges.tolist())

    if len(breaks) == 1:
        breaks = np.array(context.learn(call, equal_parts))
    if not (breaks[1:] > breaks[:-1]).all():
        raise InputError("bad_argument", "The breaks are not distinct.", place=bound["breaks"].place)
    right, closed = flag(bound.get("right"), True), flag(bound.get("include.lowest"))
    codes = np.searchsorted(breaks, x, side="left" if right else "right") - 1
    if closed:
        codes[x == breaks[0 if right else -1]] = 0 if right else len(breaks) - 2
    codes[codes == len(breaks) - 1] = -1
    if "labels" not in bound:
        labels = _interval_labels(breaks, right, closed)
    elif written_flag(bound["labels"]) is False:
        return Numeric(np.where(codes < 0, np.nan, codes + 1))
    else:
        labels = _one_label_each(context, bound["labels"], len(breaks) - 1)
    return Factor(codes, labels, flag(bound.get("ordered_result"))).with_levels(labels)


def as_numeric(context: Context, call: Call) -> Value:
    """As in R, a factor gives the numbers of its levels, and `as.character()` of it what they spell."""
    x = bare(bind(call, ("x",))["x"])
    column = context.column(x)
    if not isinstance(column, Factor):
        values = column.values
    elif not (isinstance(x, Call) and x.function == "as.character"):
        if context.planning:
            _check_positions_are_meant(column, x)
        values = level_numbers(context, x)
    elif (spelled := labels_as_numbers(column)) is not None:
        values = spelled
    else:
        raise InputError("not_a_number", f"Not all of '{deparse(x)}' are numbers.", place=x.place)
    return Numeric(np.trunc(values) if call.function == "as.integer" else values)


def _check_positions_are_meant(column: Factor, x: Node) -> None:
    if column.has_own_codes:  # R gives the codes after haven's read_sav(), and positions after as_factor()
        raise InputError(
            "not_a_number",
            f"'{deparse(x)}' has value labels, whose codes in the file are not 1, 2, 3 and so on.",
            hint="For the codes, upload the file with the column declared numeric. "
            f"For the positions, write as.numeric(factor({deparse(x)})).",
            place=x.place,
        )
    if column.ordered:
        return
    if pair := misordered_quantities(column):
        raise InputError(
            "not_a_number",
            f"The levels of '{deparse(x)}' are sorted as text, with '{pair[0]}' before '{pair[1]}', so "
            "their positions are not in the order of their amounts.",
            hint="recode() gives a number for each level, and `factors` gives their order.",
            place=x.place,
        )
    # R reads the numbers of text, and counts the levels of a factor. A column here may be either.
    spelled = labels_as_numbers(column) if isinstance(x, Name) else None
    if spelled is not None and (spelled != column.codes + 1)[~column.missing].any():
        raise InputError(
            "not_a_number",
            f"'{deparse(x)}' has labels that spell other numbers than their positions.",
            hint=f"Write as.numeric(as.character({deparse(x)})) for those numbers, "
            f"or as.numeric(factor({deparse(x)})) for the positions.",
            place=x.place,
        )


def as_date(context: Context, call: Call) -> Value:
    """Of text such as `2024-01-31`, of the days since 1970, or of a date-time in its own zone."""
    x = bind(call, ("x",))["x"]
    dates = as_times(context.column(x), DATES, name=deparse(x), place=x.place)
    if (np.abs(dates.values) > _LAST_DAY).any():
        raise InputError(
            "not_a_date",
            f"'{deparse(x)}' is too large to count days. What is computed from a date-time counts seconds.",
            hint="Take as.Date() first, as in min(as.Date(t)), or divide by 86400 for the days in UTC.",
            place=x.place,
        )
    return dates


def as_character(context: Context, call: Call) -> Value:
    made = context.factor(bind(call, ("x",))["x"])
    return sorted_factor(made.codes, made.levels)


def as_logical(context: Context, call: Call) -> Value:
    return Logical(np.abs(np.sign(context.numbers(bind(call, ("x",))["x"]))))


def is_missing(context: Context, call: Call) -> Value:
    return Logical(context.value(bind(call, ("x",))["x"]).missing.astype(np.float64))


def level_numbers(context: Context, node: Node) -> Floats:
    made = context.factor(node)
    key = Call("levels", (Argument(None, node),), node.place)
    return positions_among(made, context.learn(key, lambda: list(made.levels)), node) + 1


def ifelse(context: Context, call: Call) -> Value:
    names = ("test", "yes", "no") if call.function == "ifelse" else ("condition", "true", "false")
    bound = bind(call, names, 3)
    test = context.numbers(bound[names[0]])
    choices = np.where(np.isnan(test), -1, test == 0)
    return _choose(choices, [context.column(bound[name]) for name in names[1:]])


def case_when(context: Context, call: Call) -> Value:
    """dplyr's: the value of the first `condition ~ value` that holds, or else `.default`."""
    tests, values = [], []
    for argument in sorted(call.arguments, key=lambda argument: argument.name is not None):
        case = argument.value
        if argument.name == ".default":
            tests.append(np.ones(1, dtype=np.bool_))
            values.append(context.column(case))
        elif argument.name is None and isinstance(case, Binary) and case.operator == "~":
            tests.append(np.abs(context.numbers(case.left)) > 0)
            values.append(context.column(case.right))
        else:
            raise InputError("bad_argument", "Write each case as condition ~ value.", place=case.place)
    if not tests:
        raise InputError("bad_argument", "case_when() needs at least one case.", place=call.place)
    return _choose(np.select(tests, list(np.arange(len(tests))), -1), values)


def recode(context: Context, call: Call) -> Value:
    """dplyr's: `recode(x, old = "new", .default = "other")`. With no default, other values stay."""
    if not call.arguments or any(
        (each.name is None) != (each is call.arguments[0]) for each in call.arguments
    ):
        raise InputError("bad_argument", 'Write recode(x, old = "new", ...).', place=call.place)
    x = call.arguments[0].value
    own, made = context.column(x), context.factor(x)
    given = {str(each.name): context.column(each.value) for each in call.arguments[1:]}
    rest = given.pop(".default", own)
    if context.learning and (absent := given.keys() - set(made.levels)):
        raise unknown_level(min(absent), made.levels, x)
    choices = made.with_levels(given).codes
    others = (choices < 0) & ~made.missing
    if (
        rest is own
        and isinstance(own, Factor)
        and not any(isinstance(each, Factor) for each in given.values())
    ):
        if others.any():
            raise InputError(
                "unlisted_level",
                f"recode() gives no number for '{made.levels[made.codes[others.argmax()]]}'.",
                hint="Give one, or a .default.",
                place=call.place,
            )
        rest = constant_column(math.nan)
    recoded = _choose(np.where(others, len(given), choices), [*given.values(), rest])
    if not (isinstance(recoded, Factor) and isinstance(own, Factor) and own.has_own_order):
        return recoded
    codes = dict.fromkeys(recoded.codes[np.argsort(own.codes)].tolist())
    return _in_order(recoded, [recoded.levels[code] for code in codes if code >= 0], own)


def _choose(choices: Ints, options: Sequence[Column]) -> Column:
    """For each row the value of `options[choice]`, and a missing one for -1. Any text makes a factor."""
    chosen = [choices == position for position in range(len(options))]
    numbers = [option for option in options if not isinstance(option, Factor)]
    if len(numbers) == len(options):
        values = np.select(chosen, [option.values for option in numbers], np.nan)
        return (Logical if all(isinstance(option, Logical) for option in options) else Numeric)(values)
    labels: list[str] = []
    codes = []
    for option in map(as_factor, options):
        codes.append(np.where(option.missing, -1, option.codes + len(labels)))
        labels += option.levels
    made = sorted_factor(np.select(chosen, codes, -1), labels).drop_unused()
    for source in options:
        if isinstance(source, Factor) and source.has_own_order and set(made.levels) <= set(source.levels):
            return _in_order(made, source.levels, source)
    return made


def _in_order(made: Factor, levels: Sequence[str], source: Factor) -> Factor:
    """As in dplyr, what is chosen from a factor keeps its order."""
    return replace(made.with_levels([*levels, *made.levels]).drop_unused(), ordered=source.ordered)


def _labels(context: Context, node: Node) -> tuple[str, ...]:
    return tuple(map(label_of, items(context, node)))


def _one_label_each(context: Context, node: Node, count: int) -> tuple[str, ...]:
    if len(labels := _labels(context, node)) != count:
        raise InputError(
            "bad_argument", f"There are {len(labels)} labels for {count} levels.", place=node.place
        )
    return labels


def _interval_labels(breaks: Floats, right: bool, closed: bool) -> tuple[str, ...]:
    for digits in range(3, 18):
        edges = [f"{edge:.{digits}g}".replace("inf", "Inf") for edge in breaks]
        if len(set(edges)) == len(edges):
            break
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(edges)]
    if closed:
        end = 0 if right else -1
        labels[end] = f"[{labels[end][1:-1]}]"
    return tuple(labels)

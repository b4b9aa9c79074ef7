"""Checks what a formula adds to its response: trials, weights, se, rate, decisions and bounds."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bayesd.arrays import Bools, Floats
from bayesd.data.labels import number_label
from bayesd.data.table import Factor
from bayesd.errors import InputError, Place, listed, quoted
from bayesd.families.family import COUNT
from bayesd.model.response.formula import LeftSide
from bayesd.model.response.missing import only_where
from bayesd.model.response.response import EXACT, INTERVAL, LEFT, RIGHT, Observed, Response

_CENSORING = {"left": LEFT, "none": EXACT, "right": RIGHT, "interval": INTERVAL}
_DECISIONS = {"lower": 0.0, "upper": 1.0, "0": 0.0, "1": 1.0, "FALSE": 0.0, "TRUE": 1.0}
MAX_COUNT = 2**31 - 1  # Stan's largest integer
_NUMBERS: dict[str, tuple[str, str, Callable[[Floats], Bools]]] = {
    "trials": ("x", f"whole numbers from 0 to {MAX_COUNT:,}", lambda x: COUNT.holds(x) & (x <= MAX_COUNT)),
    "weights": ("x", "numbers from 0", lambda x: x >= 0),
    "se": ("x", "numbers from 0", lambda x: x >= 0),
    "rate": ("denom", "numbers above 0", lambda x: x > 0),
}


def refuse_rows(
    left: LeftSide,
    wrong: Bools,
    values: Floats | Factor,
    rule: str,
    *,
    hint: str | None = None,
    place: Place | None = None,
) -> None:
    """Raises if any row is wrong, naming the first few with their values."""
    if not len(rows := np.flatnonzero(wrong)):
        return
    if isinstance(values, Factor):
        cells = [values.levels[code] for code in values.codes[rows[:8]]]
    else:
        cells = [number_label(value) for value in values[rows[:8]].tolist()]
    shown = [f"{left.row_numbers[row]} ({cell})" for row, cell in zip(rows, cells, strict=False)]
    more = f" and {len(rows) - len(shown):,} more" if len(rows) > len(shown) else ""
    raise InputError(
        "impossible_response",
        f"{rule}. That is not so in {'rows' if len(rows) > 1 else 'row'} {listed(shown)}{more}.",
        hint=hint,
        place=place or left.place,
    )


def numbers(left: LeftSide, addition: str, argument: str) -> Floats | None:
    """An argument of an addition, if it was given."""
    if addition not in left.additions or (column := left.additions[addition].arguments.get(argument)) is None:
        return None
    if isinstance(column, Factor):
        raise InputError(
            "bad_addition",
            f"{addition}() needs numbers, and was given the labels {quoted(column.levels)}.",
            place=left.additions[addition].place,
        )
    return column.values


def is_set(left: LeftSide, addition: str, option: str) -> bool:
    values = numbers(left, addition, option)
    return values is not None and bool(values.all())


def with_additions(response: Response, left: LeftSide, y: Floats | None) -> Observed:
    found: dict[str, Any] = {
        name: _checked_numbers(left, name) for name in _NUMBERS if name in left.additions
    }
    if "weights" in found:
        found["weights"] = found["weights"] * response.weight_scale
    if "se" in found and not is_set(left, "se", "sigma"):
        rule = "Without sigma = TRUE, se() needs numbers above 0"
        refuse_rows(left, found["se"] == 0, found["se"], rule, place=left.additions["se"].place)
    decision = _decisions(left) if "dec" in left.additions else None
    observed = Observed(left.size, y, decision, noise=numbers(left, "mi", "sdy"), **found)
    if (known := numbers(left, "mi", "known")) is not None:
        observed = only_where(observed, known == 1)
    if y is not None and observed.trials is not None and not left.columns:
        hint = "trials() takes successes plus failures. For counts with no limit, use poisson."
        refuse_rows(
            left, y > observed.trials, y, f"'{left.name}' can be at most the number of trials", hint=hint
        )
    if y is not None and "cens" in left.additions:
        observed = _censored(observed, left, y)
        if observed.trials is not None and observed.censoring is not None:
            beyond = (observed.censoring >= RIGHT) & (y == observed.trials)
            refuse_rows(
                left, beyond, y, "A count that is censored on the right must be below the number of trials"
            )
    return _truncated(observed, left) if "trunc" in left.additions else observed


def _checked_numbers(left: LeftSide, name: str) -> Floats:
    argument, description, holds = _NUMBERS[name]
    values, place = numbers(left, name, argument), left.additions[name].place
    if values is None:
        raise InputError("bad_addition", f"{name}() needs a column or a number.", place=place)
    refuse_rows(
        left, ~(holds(values) & np.isfinite(values)), values, f"{name}() needs {description}", place=place
    )
    return values


def _decisions(left: LeftSide) -> Floats:
    column, place = left.additions["dec"].arguments["x"], left.additions["dec"].place
    if isinstance(column, Factor):
        codes = np.array([_DECISIONS.get(level, np.nan) for level in column.levels])[column.codes]
    else:
        codes = column.values
    rule = "dec() needs 'lower' or 'upper', or 0 or 1, or TRUE for upper"
    hint = 'Write a condition, as in dec(answer == "word").'
    refuse_rows(
        left,
        ~np.isin(codes, (0, 1)),
        column if isinstance(column, Factor) else codes,
        rule,
        hint=hint,
        place=place,
    )
    return codes


def _censored(observed: Observed, left: LeftSide, y: Floats) -> Observed:
    column, place = left.additions["cens"].arguments["x"], left.additions["cens"].place
    if isinstance(column, Factor):
        codes = np.array([_censoring_code(level) for level in column.levels])[column.codes]
    else:
        codes = column.values
    rule = "cens() needs 'left', 'none', 'right' or 'interval', or -1, 0, 1 or 2, or TRUE for right"
    wrong = ~np.isin(codes, list(_CENSORING.values()))
    refuse_rows(left, wrong, column if isinstance(column, Factor) else codes, rule, place=place)
    if not (interval := codes == INTERVAL).any():
        return replace(observed, censoring=codes)
    if (end := numbers(left, "cens", "y2")) is None:
        raise InputError(
            "bad_addition",
            "Some rows are censored to an interval, and cens() is not told where it ends.",
            hint=f"Write {left.name} | cens(kind, end).",
            place=place,
        )
    rule = f"A censored interval must end above '{left.name}', where it begins"
    refuse_rows(left, interval & ~(end > y), end, rule, place=place)
    return replace(observed, censoring=codes, y_upper=np.where(interval, end, y))


def _censoring_code(label: str) -> float:
    """As in brms, a word may be cut short."""
    for word, code in _CENSORING.items():
        if label == str(code) or (label and word.startswith(label.lower())):
            return code
    return {"TRUE": RIGHT, "FALSE": EXACT}.get(label, np.nan)


def _truncated(observed: Observed, left: LeftSide) -> Observed:
    lb, ub, place = numbers(left, "trunc", "lb"), numbers(left, "trunc", "ub"), left.additions["trunc"].place
    lower = np.full(left.size, -np.inf) if lb is None else lb
    upper = np.full(left.size, np.inf) if ub is None else ub
    refuse_rows(left, ~(lower < upper), lower, "In trunc(), lb must be below ub", place=place)
    if (y := observed.y) is not None:
        hint = "Filter these rows out, or widen the bounds. For values recorded at a limit, use cens()."
        outside = (y < lower) | (y > upper)
        if observed.censoring is not None:
            outside |= (y == upper) & (observed.censoring >= RIGHT)
        outside &= np.isfinite(observed.recorded)
        refuse_rows(left, outside, y, f"'{left.name}' must lie within the bounds of trunc()", hint=hint)
    return replace(observed, lower=lower, upper=upper)

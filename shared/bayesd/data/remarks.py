"""What is worth pointing out about a column: things that are legal, and usually a mistake."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from bayesd.data.labels import quantities, sort_labels
from bayesd.data.limits import MAX_LEVELS
from bayesd.data.table import Factor, Numeric
from bayesd.errors import listed, quoted

UNITS = "%$€£¥"

_MISSING_CODES = (-9999, -999, -99, -9, 99, 999, 9999)
_PADDING_ZEROS = re.compile(r"(?<![0-9.,])0+(?=[0-9])|(?<=[0-9])\.0+$")


def similar_levels(name: str, factor: Factor) -> str | None:
    """A remark on levels that differ only in case, spacing, width, a final period or padding zeros."""
    if len(factor.levels) > MAX_LEVELS:
        return None
    alike = defaultdict(list)
    for level in factor.levels:
        folded = "".join(unicodedata.normalize("NFKC", level).casefold().split())
        alike[_PADDING_ZEROS.sub("", folded).rstrip(".")].append(level)
    if sets := _sets(alike.values()):
        return (
            f"'{name}' has levels that differ only in case, spacing, zeros or a final period, and count as "
            f"different: {sets}."
        )
    return None


def equal_numbers(name: str, column: Numeric) -> str | None:
    """A remark on spellings such as 1.1 and 1.10."""
    equal = defaultdict(list)
    for spelling in column.spelled.drop_unused().levels if column.spelled else ():
        equal[float(spelling)].append(spelling)
    if sets := _sets(equal.values()):
        return f"'{name}' has cells that are one number, but different levels of a group or factor: {sets}."
    return None


def unit_signs(name: str, unit: str) -> str:
    return f"'{name}' is read as the numbers beside its {unit} signs. For conditions, make it a factor."


def _sets(alike: Iterable[list[str]]) -> str:
    return listed([quoted(each).replace("', '", "' and '") for each in alike if len(each) > 1], most=4)


def misordered_quantities(factor: Factor) -> tuple[str, str] | None:
    """Two levels, such as `10 mg` and `5 mg`, that sorting as text has put out of their order."""
    numbers = quantities(factor.levels)
    if numbers is None or list(factor.levels) != sort_labels(factor.levels):
        return None
    falls = np.flatnonzero(np.diff(numbers) < 0)
    return (factor.levels[falls[0]], factor.levels[falls[0] + 1]) if len(falls) else None


def integer_codes(name: str, column: Numeric) -> str | None:
    """A remark on a column of a few consecutive whole numbers, which may well stand for categories."""
    values = column.values[~column.missing]
    if not len(values) or (low := values.min()) not in (0, 1) or not low + 2 <= (high := values.max()) <= 7:
        return None
    if len(values) < 2 * high or not np.array_equal(np.unique(values), np.arange(low, high + 1)):
        return None
    return (
        f"'{name}' holds only the whole numbers {low:g} to {high:g}. As a numeric predictor it gets one "
        "slope. If they are codes for categories, make it a factor."
    )


def missing_codes(name: str, column: Numeric) -> str | None:
    """A remark on a value such as -99 that lies far outside all the others."""
    values = column.values[np.isfinite(column.values)]
    if not len(values) or column.time:
        return None
    for code in {values.min(), values.max()}.intersection(_MISSING_CODES):
        others = values[values != code]
        if len(others) and (code < 0 <= others.min() or abs(code) > 3 * np.abs(others).max()):
            return (
                f"'{name}' has {code:g} in {len(values) - len(others):,} of its rows, far from the others. "
                f"If that marks a missing value, upload again with missing={code:g}."
            )
    return None

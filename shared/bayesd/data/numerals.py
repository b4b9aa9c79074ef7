"""Numbers as people write them: with either decimal mark, and with marks between thousands."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesd.arrays import Bools, Floats
from bayesd.data.options import DecimalMark
from bayesd.data.remarks import UNITS

_SIGN = "[-+−]?"
_GAPS = " \u00a0\u202f\u2009'’"


def _numeral(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{_GAPS}]\d{{3}})+)"
    return rf"{_SIGN}(?:(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?|(?i:inf|infinity))"


_NUMERALS = {".": _numeral(".", ","), ",": _numeral(",", ".")}
_AMBIGUOUS = rf"{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}"
ANY_NUMERAL = f"(?:{_NUMERALS['.']}|{_NUMERALS[',']})"
# Money, percentages, bounds and accountants' negatives: surely meant as numbers.
DECORATED_NUMERAL = rf"{_SIGN}[$€£¥<>(]? ?{ANY_NUMERAL}\pZ?[$€£%)-]?"
_UNIT = rf"\pZ?[{UNITS}]\pZ?"


@dataclass(frozen=True)
class Notation:
    """How a file writes its numbers."""

    decimal: DecimalMark
    certain: bool = True  # otherwise no cell has shown what 1,234 means
    doubts_points: bool = False  # nor what 1.234 means


def matches(texts: pa.Array, pattern: str) -> Bools:
    found: Bools = pc.match_substring_regex(texts, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)
    return found


def common_unit(texts: pa.Array) -> str | None:
    """The percent or currency sign that each of the texts has beside its number."""
    unit = next((sign for sign in UNITS if sign in texts[0].as_py()), None)
    pattern = rf"{_SIGN}[{unit}]\pZ?{ANY_NUMERAL}|{ANY_NUMERAL}\pZ?[{unit}]"
    return unit if unit and matches(texts, pattern).all() else None


def without_units(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, _UNIT, "")


def find_notation(columns: Iterable[pa.Array], delimiter: str | None) -> Notation:
    """The decimal mark that most columns of numbers can only be read with."""
    samples = [pc.drop_null(column[:: 1 + len(column) // 500]) for column in columns]
    if not samples:
        return Notation(".")
    texts = without_units(pc.utf8_trim_whitespace(pa.concat_arrays(samples)))
    point, comma = (matches(texts, _NUMERALS[mark]) for mark in ".,")
    worded = ~(point | comma) & matches(texts, r".*\d.*")
    owners = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    points, commas, words = (
        np.bincount(owners[cells], minlength=len(samples))
        for cells in (point & ~comma, comma & ~point, worded)
    )
    for_point, for_comma = np.sum(points > commas + words), np.sum(commas > points + words)
    if for_comma > for_point:
        # In a workbook, or where commas part the fields, "1,2" is as likely a list of choices as a number.
        # Elsewhere, such cells alone are too little to show that 1.234 is over a thousand.
        choices = matches(texts, "[1-9],[1-9]")[comma & ~point].all()
        if delimiter in (",", None) or (choices and matches(texts, _AMBIGUOUS.replace(".,", ".")).any()):
            return Notation(".", certain=False, doubts_points=not for_point)
        return Notation(",")
    return Notation(".", certain=bool(for_point), doubts_points=delimiter == ";" and not for_point)


def parse_numbers(texts: pa.Array, notation: Notation) -> Floats:
    """The value of each text, or NaN if it is not a number in this notation."""
    if notation.decimal == "." and not notation.doubts_points:
        try:
            return np.array(pc.cast(texts, pa.float64()), dtype=np.float64)
        except pa.ArrowInvalid:
            pass  # some are not plain numbers, and patterns, which are far slower, must tell which
    readable = matches(texts, _NUMERALS[notation.decimal])
    if not notation.certain:
        readable &= ~matches(texts, _AMBIGUOUS if notation.doubts_points else ".*,.*")
    numerals = texts.filter(readable)
    changes = dict.fromkeys(_GAPS + _other_mark(notation), "") | {"−": "-"}
    written = numerals.buffers()[2].to_pybytes()
    for old, new in [*changes.items(), (",", ".")]:
        if old.encode() in written:
            numerals = pc.replace_substring(numerals, old, new)
    values = np.full(len(texts), np.nan)
    values[readable] = pc.cast(numerals, pa.float64()).to_numpy()
    if _other_mark(notation).encode() in written:
        values[_mistyped_marks(texts, values, notation)] = np.nan
    return values


def _other_mark(notation: Notation) -> str:
    return ".,".replace(notation.decimal, "")


def _mistyped_marks(texts: pa.Array, values: Floats, notation: Notation) -> Bools:
    """Cells such as 1.204 among 0,512 and 0,987: as thousands, they would lie far beyond all the others."""
    read = np.isfinite(values)
    doubtful = read & matches(texts, _AMBIGUOUS.replace(".,", _other_mark(notation)))
    others = np.abs(values[read & ~doubtful])
    apart = doubtful.any() and (others % 1).any() and np.abs(values[doubtful]).min() > 10 * others.max()
    return doubtful & bool(apart)

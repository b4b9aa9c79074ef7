"""From a file's cells to a column: which cells are missing, and what type the rest have."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesd.arrays import Bools, Floats, Ints
from bayesd.data.labels import label_of
from bayesd.data.numerals import (
    ANY_NUMERAL,
    DECORATED_NUMERAL,
    Notation,
    common_unit,
    matches,
    parse_numbers,
    without_units,
)
from bayesd.data.options import Declaration
from bayesd.data.remarks import unit_signs
from bayesd.data.table import (
    SPREADSHEET_ERRORS,
    Column,
    Factor,
    Logical,
    Numeric,
    Stray,
    as_factor,
    as_times,
    sorted_factor,
    spelled_numbers,
    stray_error,
)
from bayesd.data.times import DATES, TimeScale
from bayesd.data.written_dates import read_dates
from bayesd.errors import InputError

MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "<NA>", "NULL", "#NULL!")
# Among words these may be labels: a null pronoun, the syllable "nan", a minus feature.
MISSING_AMONG_NUMBERS = ("na", "n.a.", "N.A.", "N/a", "nan", "NAN", "null", "Null", ".", "-", "--", "–", "?")
# What SAS, Stata, NumPy and databases write for any missing value, in columns of text as well.
WRITTEN_BY_PROGRAMS = {".", "nan", "null"}

_PADDING = " \t\r\n\v\f\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff\0"
_LONGEST_STRAY = 80
_ITEM_NUMBER = r"\d{1,6}[.,][1-9]\d{0,2}"
_MEASURED = ("numeric", "logical", "date", "datetime")


@dataclass(frozen=True)
class Typed:
    column: Column
    spellings: tuple[str, ...] = ()  # of a missing value that were met, and had not been declared
    date_format: str | None = None


def clean(text: str) -> str:
    """A label without padding, and with its accents composed, so that what looks the same is the same."""
    return unicodedata.normalize("NFC", text.replace("\0", "").strip(_PADDING))


def trimmed(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts.fill_null(""), _PADDING)


def read_cells(name: str, cells: pa.Array, declared: Declaration, notation: Notation) -> Typed:
    if pa.types.is_string(cells.type):
        typed = _from_text(name, cells, declared, notation)
    elif pa.types.is_dictionary(cells.type) and (declared.type in _MEASURED or declared.format):
        typed = _from_text(name, cells.dictionary_decode(), declared, notation)
    else:
        typed = Typed(_from_values(cells))
    column = _as_declared(name, _without(typed.column, declared.missing), declared)
    return replace(typed, column=replace(column, notes=typed.column.notes))


def _from_values(cells: pa.Array) -> Column:
    if pa.types.is_dictionary(cells.type):
        labels = tuple(clean(label or "") for label in cells.dictionary.to_pylist())
        codes = cells.indices.cast(pa.int64()).fill_null(-1).to_numpy()
        return Factor(codes, labels, cells.type.ordered).with_levels(filter(None, labels))
    if pa.types.is_date(cells.type):
        return Numeric(_floats(cells.cast(pa.date32(), safe=False).cast(pa.int32())), time=DATES)
    if pa.types.is_timestamp(cells.type):
        microseconds = cells.cast(pa.timestamp("us", cells.type.tz), safe=False).cast(pa.int64())
        return Numeric(_floats(microseconds) / 1e6, time=TimeScale(type="datetime", zone=cells.type.tz))
    return (Logical if pa.types.is_boolean(cells.type) else Numeric)(_floats(cells))


def _floats(cells: pa.Array) -> Floats:
    values: Floats = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return values


def _from_text(name: str, cells: pa.Array, declared: Declaration, notation: Notation) -> Typed:
    texts, codes = _distinct(cells)
    absent = _among(texts, ["", *map(label_of, declared.missing)])
    spelled = ~absent & _among(texts, {*MISSING, *MISSING_AMONG_NUMBERS})
    notes: tuple[str, ...] = ()
    if not declared.is_factor:
        present = ~(absent | spelled)
        met = tuple(pc.unique(texts.filter(spelled)).to_pylist())
        written = texts if present.all() else texts.filter(present)
        may_be_dates = len(written) and declared.type not in ("numeric", "logical")
        if not (dates := read_dates(written, declared.format) if may_be_dates else None):
            if (column := _numbers_or_logicals(name, texts, codes, present, declared, notation)) is not None:
                return Typed(column, met)
        elif dates.rival:
            notes = (_unclear_dates(name, dates.format, dates.rival),)
        else:
            values = np.full(len(texts), np.nan)
            values[present] = dates.values
            stray = _stray(texts, codes, present & np.isnan(values))
            return Typed(Numeric(values[codes], stray, dates.scale), met, dates.format)
    own_labels = {*declared.labels, *(declared.levels or ())}
    if stray := _stray(texts, codes, ~absent & _among(texts, set(SPREADSHEET_ERRORS) - own_labels)):
        return Typed(Numeric(np.full(len(codes), np.nan), stray))
    spelled &= _among(texts, set(MISSING) - own_labels)
    factor = replace(_factor(texts, codes, ~(absent | spelled)), notes=notes)
    return Typed(factor, tuple(pc.unique(texts.filter(spelled)).to_pylist()))


def _unclear_dates(name: str, *formats: str | None) -> str:
    choices = " or ".join(f'{{"format": "{each}"}}' for each in formats)
    return (
        f"'{name}' is read as labels, since its dates do not show whether the day or the month comes first. "
        f"To use them as dates, declare the column {choices}."
    )


def _factor(texts: pa.Array, codes: Ints, present: Bools) -> Factor:
    labels = pc.dictionary_encode(texts.filter(present))
    positions = np.full(len(texts), -1, dtype=np.int64)
    positions[present] = labels.indices.to_numpy()
    return sorted_factor(positions[codes], [clean(label) for label in labels.dictionary.to_pylist()])


def _stray(texts: pa.Array, codes: Ints, odd: Bools) -> Stray | None:
    if not odd.any() or not len(rows := np.flatnonzero(odd[codes])):
        return None
    return Stray(int(rows[0]) + 1, texts[codes[rows[0]]].as_py()[:_LONGEST_STRAY], len(rows))


def _distinct(cells: pa.Array) -> tuple[pa.Array, Ints]:
    """Trimmed texts, and each row's position among them. Where cells repeat, each is looked at once."""
    if len(pc.unique(cells[:4000])) > 2000:
        return trimmed(cells), np.arange(len(cells))
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    return trimmed(encoded.dictionary), encoded.indices.to_numpy().astype(np.int64)


def _among(texts: pa.Array, spellings: Collection[str]) -> Bools:
    found: Bools = pc.is_in(texts, pa.array(list(spellings), pa.string())).to_numpy(zero_copy_only=False)
    return found


def _numbers_or_logicals(
    name: str, texts: pa.Array, codes: Ints, present: Bools, declared: Declaration, notation: Notation
) -> Numeric | Logical | None:
    """The column, unless its `present` texts are labels."""
    values = np.full(len(texts), np.nan)
    written = texts if present.all() else texts.filter(present)
    if not len(written):
        return None if _among(texts, declared.labels).any() else Numeric(values[codes])
    if written[0].as_py().lower() in ("true", "false") and matches(written, "(?i)true|false").all():
        values[present] = matches(written, "(?i)true")
        return Logical(values[codes])
    unit = common_unit(written)
    values[present] = parse_numbers(without_units(written) if unit else written, notation)
    words = present & np.isnan(values)
    if unit:
        return Numeric(values[codes], _stray(texts, codes, words), notes=(unit_signs(name, unit),))
    if declared.type in (None, "date", "datetime") and (
        _are_labels(texts, codes, present, words) or _are_identifiers(texts, values)
    ):
        return None
    if declared.type is None and not words.any() and _may_number_items(written):
        return spelled_numbers(_factor(pc.replace_substring(texts, ",", "."), codes, present))
    return Numeric(values[codes], _stray(texts, codes, words))


def _may_number_items(written: pa.Array) -> bool:
    """As in 1.9, 1.10. A program writes measurements to a fixed number of places, or with no last zero."""
    if not all(matches(texts, _ITEM_NUMBER).all() for texts in (written[:100], written)):
        return False
    places = pc.binary_length(pc.utf8_ltrim(written, "0123456789"))
    padded = pc.any(pc.ends_with(written, "0")).as_py()
    return bool(padded and pc.count_distinct(places).as_py() > 1)


def _are_labels(texts: pa.Array, codes: Ints, present: Bools, words: Bools) -> bool:
    """Whether the words make a factor, as in `0, C, CC`, and are not slips among numbers."""
    if not words.any():
        return False
    meant = present & ~words
    decorated = matches(texts.filter(words), DECORATED_NUMERAL)
    # A few levels such as 25%, 50% and 75% are conditions, whereas 1,5 and 2,5 are always numbers.
    if meant.any() or decorated.sum() > 12 or matches(texts.filter(words), ANY_NUMERAL).all():
        meant[words] = decorated
    if meant[codes].sum() >= 0.9 * present[codes].sum():
        return False
    kinds = [pc.count_distinct(texts.filter(chosen)).as_py() for chosen in (meant, present & ~meant)]
    return bool(kinds[0] <= kinds[1])


def _are_identifiers(texts: pa.Array, values: Floats) -> bool:
    """Whole numbers that would not survive as numbers: `007`, or more digits than a double holds."""
    numbers = ~np.isnan(values)
    if not np.array_equal(values[:100], np.floor(values[:100]), equal_nan=True):
        return False
    digits = texts.filter(numbers)
    if not pc.all(pc.ascii_is_decimal(digits)).as_py():
        return False
    padded = pc.and_(pc.starts_with(digits, "0"), pc.greater(pc.binary_length(digits), 1))
    return bool(pc.any(padded).as_py() or values[numbers].max() >= 2**53)


def _without(column: Column, codes: Collection[str | float]) -> Column:
    """Makes `codes` missing. A number matches by value, so that -99 also finds -99.00."""
    if not codes or isinstance(column, Logical) or (isinstance(column, Numeric) and column.has_own_labels):
        return column
    labels = [label_of(code) for code in codes]
    if isinstance(column, Factor):
        return column.with_levels(level for level in column.levels if level not in labels)
    numbers = parse_numbers(pa.array(labels), Notation("."))
    return replace(
        column, values=np.where(np.isin(column.values, numbers), np.nan, column.values), spelled=None
    )


def _as_declared(name: str, column: Column, declared: Declaration) -> Column:
    if isinstance(column, Numeric) and column.stray and (declared.type or declared.is_factor):
        raise stray_error(name, column)
    if declared.type in ("date", "datetime"):
        return _as_declared_times(name, column, TimeScale(type=declared.type))
    if declared.is_factor:
        levels = declared.levels and [clean(label_of(level)) for level in declared.levels]
        factor = as_factor(column, levels, name=name)
        return factor if declared.type is None else replace(factor, ordered=declared.type == "ordered")
    if declared.type is None or isinstance(column, Factor):
        return column
    if declared.type == "numeric":
        return Numeric(column.values)
    if len(others := np.flatnonzero(~column.missing & ~np.isin(column.values, (0, 1)))):
        raise InputError(
            "not_logical",
            f"Column '{name}' is declared logical, but row {others[0] + 1} has {column.values[others[0]]:g}.",
            hint="A logical column holds TRUE and FALSE, or 1 and 0.",
        )
    return Logical(column.values)


def _as_declared_times(name: str, column: Column, scale: TimeScale) -> Numeric:
    if isinstance(column, Numeric) and column.time:
        return column if column.time.type == scale.type else as_times(column, scale, name=name)
    if len(rows := np.flatnonzero(~column.missing)):  # numbers may count from any day: Excel's do from 1900
        raise InputError(
            "not_a_date",
            f"Column '{name}' is to hold dates, but row {rows[0] + 1} has "
            f"'{as_factor(column.take(rows[:1])).drop_unused().levels[0]}'.",
            hint=" ".join(column.notes) or 'Declare how they are written, as in {"format": "%d/%m/%Y"}.',
        )
    return Numeric(np.full(len(column), np.nan), time=scale)

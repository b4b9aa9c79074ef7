"""Columns of formats that record their own types. Text there stays text, whatever it looks like."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesd.data.cells import clean
from bayesd.data.limits import check_shape
from bayesd.data.options import Reading
from bayesd.data.raw import Attributes, RawTable
from bayesd.data.table import sorted_factor
from bayesd.data.times import time_zone
from bayesd.errors import quoted


@dataclass(frozen=True)
class TypedColumn:
    name: str
    values: pa.Array | None  # None if it does not have one value a row
    attributes: Attributes = field(default_factory=Attributes)


def typed_table(columns: Iterable[TypedColumn], reading: Reading) -> RawTable:
    names: list[str] = []
    kept, nested, attributes = [], [], {}
    for column in columns:
        if column.values is None or (cells := _cells(column.values)) is None:
            nested.append(column.name)
        else:
            check_shape(len(cells), len(names) + 1)
            names.append(column.name)
            kept.append(cells)
            attributes[column.name] = column.attributes
    notes = [f"Columns of lists, matrices or bytes were left out: {quoted(nested)}."] if nested else []
    return RawTable(names, kept, reading.model_copy(update={"notes": (*reading.notes, *notes)}), attributes)


def dates(days: pa.Array) -> pa.Array:
    """Of the days since 1970."""
    return _whole(pc.floor(days.cast(pa.float64()))).cast(pa.int32()).cast(pa.date32())


def datetimes(name: str, seconds: pa.Array, zone: str | None = None) -> TypedColumn:
    """Of the seconds since 1970. A `zone` of None says that they are a clock's readings, in no zone."""
    notes: tuple[str, ...] = ()
    try:
        time_zone(zone)
    except (KeyError, ValueError, OSError):
        zone, notes = "UTC", (f"'{name}' was saved with no known time zone, so its times are shown in UTC.",)
    microseconds = _whole(pc.round(pc.multiply(seconds.cast(pa.float64()), 1e6)))
    return TypedColumn(name, microseconds.cast(pa.timestamp("us", zone)), Attributes(notes))


def _whole(numbers: pa.Array) -> pa.Array:
    return pc.if_else(pc.is_finite(numbers), numbers, None).cast(pa.int64())


def text_factor(values: pa.Array) -> pa.Array:
    """A factor of text whose levels had no order of their own. `values` may be dictionary-encoded."""
    encoded = pc.dictionary_encode(values)
    labels = [clean(label) for label in encoded.dictionary.to_pylist()]
    factor = sorted_factor(np.arange(len(labels)), labels)
    codes = pa.array(factor.codes).take(encoded.indices)
    return pa.DictionaryArray.from_arrays(codes, pa.array(factor.levels, pa.string()))


def is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind))


def _cells(values: pa.Array) -> pa.Array | None:
    kind = values.type
    if pa.types.is_dictionary(kind):
        levels = values.dictionary.cast(pa.string())
        return pa.DictionaryArray.from_arrays(values.indices, levels, ordered=kind.ordered)
    if pa.types.is_duration(kind):
        return pc.divide(values.cast(pa.duration("us"), safe=False).cast(pa.int64()), 1e6)
    if pa.types.is_time(kind):
        return pc.divide(values.cast(pa.time64("us"), safe=False).cast(pa.int64()), 1e6)
    if is_text(kind) or _exceeds_doubles(values):
        return text_factor(values.cast(pa.string()))
    if pa.types.is_boolean(kind) or pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return values
    if pa.types.is_primitive(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        return values.cast(pa.float64(), safe=False)
    return None


def _exceeds_doubles(values: pa.Array) -> bool:
    """Such whole numbers are identifiers, and two of them could round to one number."""
    return pa.types.is_integer(values.type) and any(
        abs(extreme or 0) > 2**53 for extreme in pc.min_max(values).as_py().values()
    )

"""SPSS and Stata files."""

import io
import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from bayesd.data.formats.typed import TypedColumn, dates, datetimes, typed_table
from bayesd.data.formats.value_labels import labelled_column
from bayesd.data.limits import MAX_CELLS, MAX_ROWS, check_shape
from bayesd.data.options import Reading
from bayesd.data.raw import RawFile, RawTable
from bayesd.data.times import DATES, DAY_SECONDS

# By display format: whether it shows a date alone, the day that it counts from, and its units in a day.
# SPSS's times and durations are seconds already.
_CALENDARS = {
    r"DATETIME|YMDHMS": (False, "1582-10-14", DAY_SECONDS),
    r"[AEJS]?DATE|MOYR|QYR|WKYR": (True, "1582-10-14", DAY_SECONDS),
    r"%-?t?d": (True, "1960-01-01", 1),
    r"%-?t[cC]": (False, "1960-01-01", 1000 * DAY_SECONDS),
}
_STATA_CLOCK = re.compile(r"%-?t[cC][HhMmSs:._ap]+")


def read(file: RawFile) -> RawTable:
    # Only on this reading does the library tell which codes mean that a value is missing.
    _, metadata = _parse(file, metadataonly=True, user_missing=True)
    width = len(metadata.column_names)
    check_shape(metadata.number_rows or 0, width)
    # A file need not state its length. The library would make a time of day of a duration of 25 hours.
    most_rows = min(MAX_ROWS, MAX_CELLS // max(width, 1)) + 1
    data, _ = _parse(file, row_limit=most_rows, disable_datetime_conversion=True)
    columns = (
        _column(name, pa.array(data.pop(name), from_pandas=True), metadata, file)
        for name in metadata.column_names
    )
    encoding = metadata.file_encoding and metadata.file_encoding.lower()
    return typed_table(columns, Reading(format=file.format, encoding=encoding))


def _parse(file: RawFile, **settings: Any) -> tuple[dict[str, list[Any]], Any]:
    parse: Any = pyreadstat.read_sav if file.format == "spss" else pyreadstat.read_dta
    data, metadata = parse(
        io.BytesIO(file.content), encoding=file.options.encoding, output_format="dict", **settings
    )
    return data, metadata


def _column(name: str, values: pa.Array, metadata: Any, file: RawFile) -> TypedColumn:
    shown = metadata.original_variable_types.get(name) or ""
    if _STATA_CLOCK.fullmatch(shown):
        return TypedColumn(name, pc.divide(values.cast(pa.float64()), 1000))
    for pattern, (is_date, origin, units) in _CALENDARS.items():
        if re.match(pattern, shown):
            counted = pc.add(values.cast(pa.float64()), DATES.value(origin) * units)
            seconds = pc.divide(counted, units / DAY_SECONDS)
            return (
                TypedColumn(name, dates(pc.divide(counted, units))) if is_date else datetimes(name, seconds)
            )
    return labelled_column(
        name,
        values,
        metadata.variable_value_labels.get(name, {}),
        [(span["lo"], span["hi"]) for span in metadata.missing_ranges.get(name, ())],
        file.options.declaration(name),
        ordered=metadata.variable_measure.get(name) == "ordinal",
    )

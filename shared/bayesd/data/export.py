"""Writes columns as CSV and as Parquet."""

import io
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray

from bayesd.data.labels import NUMBER
from bayesd.data.options import ExportFormat
from bayesd.data.table import Column, Factor, Logical, Numeric, as_factor
from bayesd.data.times import TimeScale

Columns = Mapping[str, Column | NDArray[Any]]  # an array keeps its own type, such as whole numbers

_CELLS_AT_ONCE = 2**22  # each is held as text several times over
_FORMULA = re.compile(rf"(?!{NUMBER}\Z)(?:[\t\r\n]|\s*[-=+@＝＋－＠])")


def export(columns: Columns, file_format: ExportFormat) -> bytes:
    """A missing value is an empty cell in CSV. Parquet keeps the levels of factors, and their order."""
    sink = io.BytesIO()
    if file_format == "csv":
        options = pyarrow.csv.WriteOptions(batch_size=min(1024, 1 + _CELLS_AT_ONCE // len(columns)))
        pyarrow.csv.write_csv(_arrow_table(columns, spreadsheet_text), sink, options)
    else:
        table = _arrow_table(columns, str)
        factors = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
        pyarrow.parquet.write_table(table, sink, use_dictionary=factors)
    return sink.getvalue()


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return f"'{text}" if _FORMULA.match(text) else text


def _arrow_table(columns: Columns, written: Callable[[str], str]) -> pa.Table:
    arrays = [arrow_array(column, written) for column in columns.values()]
    return pa.table(arrays, names=[written(name) for name in columns])


def arrow_array(column: Column | NDArray[Any], written: Callable[[str], str]) -> pa.Array:
    match column:
        case Factor():
            levels = pa.array([written(level) for level in column.levels], pa.string())
            codes = pa.array(column.codes.astype(np.int32), mask=column.missing)
            return pa.DictionaryArray.from_arrays(codes, levels, ordered=column.ordered)
        case Logical():
            return pa.array(column.values == 1, mask=column.missing)
        case Numeric(time=TimeScale() as time):
            dated = time.type == "date"
            counts = np.floor(column.values) if dated else np.round(column.values * 1e6)
            whole = pa.array(counts, mask=~np.isfinite(counts)).cast(pa.int32() if dated else pa.int64())
            return whole.cast(pa.date32() if dated else pa.timestamp("us", time.zone))
        case Numeric(has_own_labels=True):
            return arrow_array(as_factor(column), written)
        case Numeric():
            return pa.array(column.values, mask=column.missing)
    if column.dtype.kind in "OU":
        return pa.array([text and written(text) for text in column.tolist()], pa.string())
    return pa.array(column, from_pandas=True)

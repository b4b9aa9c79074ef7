"""Parquet."""

import base64

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from bayesd.data.formats.typed import TypedColumn, is_text, text_factor, typed_table
from bayesd.data.labels import label_of
from bayesd.data.limits import MEGABYTE, check_bytes, check_shape
from bayesd.data.options import Reading
from bayesd.data.raw import Attributes, RawFile, RawTable

_PANDAS_ROW_NAMES = "__index_level_0__"


def is_small(content: bytes) -> bool:
    """A file of a few kilobytes can hold billions of values."""
    try:
        metadata = pyarrow.parquet.read_metadata(pa.py_buffer(content))
    except (pa.ArrowException, OSError):
        return False
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = (group.column(position) for group in groups for position in range(group.num_columns))
    return bool(sum(8 * chunk.num_values + chunk.total_uncompressed_size for chunk in chunks) < 32 * MEGABYTE)


def read(file: RawFile) -> RawTable:
    described = pyarrow.parquet.ParquetFile(pa.py_buffer(file.content))
    metadata, schema = described.metadata, described.schema_arrow
    check_shape(metadata.num_rows, len(schema))
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    check_bytes(sum(group.total_byte_size for group in groups), expanded=True)
    # As a dictionary, a long text that fills a million rows is held once.
    texts = {field.name for field in schema if is_text(field.type)}
    table = pyarrow.parquet.ParquetFile(pa.py_buffer(file.content), read_dictionary=texts).read()
    table.validate(full=True)
    # Parquet restores only dictionaries of text, but the writer's own schema names them all.
    written = (metadata.metadata or {}).get(b"ARROW:schema")
    fields = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(written))) if written else ()
    factors = {field.name: field.type.ordered for field in fields if pa.types.is_dictionary(field.type)}

    def column(name: str, values: pa.Array) -> TypedColumn:
        if name in factors and not pa.types.is_dictionary(values.type) and not values.type.num_fields:
            return _categories(name, values, ordered=factors[name])
        return TypedColumn(name, text_factor(values) if name in texts else values)

    columns = (
        column(name, values.combine_chunks())
        for name, values in zip(table.column_names, table.columns, strict=True)
        if name != _PANDAS_ROW_NAMES
    )
    return typed_table(columns, Reading(format="parquet"))


def _categories(name: str, values: pa.Array, *, ordered: bool) -> TypedColumn:
    distinct = pc.unique(values).drop_null().sort()
    labels = [label_of(each) if isinstance(each, int | float) else str(each) for each in distinct.to_pylist()]
    levels = pa.array(labels, pa.string())
    factor = pa.DictionaryArray.from_arrays(pc.index_in(values, distinct), levels, ordered=ordered)
    note = f"The levels of '{name}' are in rising order: Parquet keeps another order only for text."
    return TypedColumn(name, factor, Attributes(notes=(note,) if ordered else ()))

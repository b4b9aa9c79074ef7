"""A line of JSON, and then each column's little-endian doubles: a typed table that any program can write."""

import numpy as np
import pyarrow as pa
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.data.cells import clean
from bayesd.data.formats.typed import TypedColumn, typed_table
from bayesd.data.limits import check_shape
from bayesd.data.options import Reading
from bayesd.data.raw import Attributes, RawFile, RawTable
from bayesd.data.table import ContrastMatrix
from bayesd.errors import InputError
from bayesd.records import Record


class _Factor(Record):
    levels: tuple[str, ...]
    ordered: bool = False
    contrasts: dict[str, tuple[float, ...]] = Field({})


class _Head(Record):
    rows: int = Field(ge=0)
    columns: tuple[str, ...]
    factors: dict[str, _Factor] = Field({})
    logical: frozenset[str] = frozenset()


def read(file: RawFile) -> RawTable:
    end = file.content.find(b"\n")
    head = _Head.model_validate_json(file.content[:end])
    check_shape(head.rows, len(head.columns))
    values = np.frombuffer(file.content, "<f8", offset=end + 1).reshape(len(head.columns), head.rows)
    columns = (_column(name, each, head) for name, each in zip(head.columns, values, strict=True))
    return typed_table(columns, Reading(format="binary"))


def _column(name: str, values: Floats, head: _Head) -> TypedColumn:
    cells = pa.array(values, mask=np.isnan(values))
    if (factor := head.factors.get(name)) is None:
        return TypedColumn(name, cells.cast(pa.bool_()) if name in head.logical else cells)
    levels, weights = tuple(map(clean, factor.levels)), factor.contrasts.values()
    if any(len(each) != len(levels) for each in weights):
        raise InputError("bad_contrasts", f"The contrasts of '{name}' need a weight for each level.")
    codes = pa.array(values - 1, mask=np.isnan(values)).cast(pa.int32())
    contrasts = ContrastMatrix(levels, tuple(factor.contrasts), tuple(zip(*weights, strict=True)))
    return TypedColumn(
        name,
        pa.DictionaryArray.from_arrays(codes, pa.array(levels, pa.string()), ordered=factor.ordered),
        Attributes(contrasts=contrasts if weights else None),
    )

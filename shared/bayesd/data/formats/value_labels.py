"""Codes with value labels and missing codes, as SPSS and Stata store them and R's haven keeps them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bayesd.data.formats.typed import TypedColumn
from bayesd.data.labels import label_of
from bayesd.data.options import Declaration
from bayesd.data.raw import Attributes
from bayesd.errors import listed

Code = float | str


def labelled_column(
    name: str,
    values: pa.Array,
    labels: Mapping[Any, str],
    missing: Sequence[tuple[Any, Any]],
    declared: Declaration,
    *,
    ordered: bool = False,
) -> TypedColumn:
    """A factor if every value has a label. `missing` holds the ends of each range of missing codes."""
    if pa.types.is_null(values.type) or not (labels or missing):
        return TypedColumn(name, values)
    is_text, also_missing = pa.types.is_string(values.type), {"", *map(label_of, declared.missing)}

    def is_value(code: Code | None) -> bool:
        if code is None or isinstance(code, str) != is_text:  # Stata's missing values, such as .a
            return False
        return label_of(code) not in also_missing and not any(low <= code <= high for low, high in missing)

    codes = list(filter(is_value, pc.unique(values).to_pylist()))
    labels = {code: label for code, label in labels.items() if is_value(code)}
    values = pc.if_else(pc.is_in(values, pa.array(codes, values.type)), values, None)
    if not labels or (declared.type in ("numeric", "logical") and labels.keys() >= set(codes)):
        return TypedColumn(name, values)
    if declared.is_factor or is_text or labels.keys() >= set(codes):
        known = sorted({*codes, *labels})
        attributes = Attributes(has_own_codes=known != list(range(1, len(known) + 1)))
        return TypedColumn(name, _factor(values, known, labels, ordered), attributes)
    shown = listed([f"{label_of(code)} = '{labels[code]}'" for code in sorted(labels, reverse=True)])
    note = (
        f"'{name}' is read as numbers, since only some of its values have labels: {shown}. If one marks a "
        "missing value, declare it under missing. To use the labels, declare the column a factor."
    )
    return TypedColumn(name, values, Attributes(notes=(note,)))


def _factor(values: pa.Array, codes: Sequence[Code], labels: Mapping[Code, str], ordered: bool) -> pa.Array:
    levels = [labels.get(code) or label_of(code) for code in codes]
    if len(set(levels)) < len(levels):  # two codes with one label are still two levels
        levels = [f"{level} ({label_of(code)})" for level, code in zip(levels, codes, strict=True)]
    positions = pc.index_in(values, pa.array(codes))
    return pa.DictionaryArray.from_arrays(positions, pa.array(levels, pa.string()), ordered=ordered)

"""R's RDS and RData files. They are parsed as data: nothing in them is run."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rdata.conversion import convert_char
from rdata.parser import RObject, RObjectType

from bayesd.data.cells import clean
from bayesd.data.formats.r_parsing import parse
from bayesd.data.formats.typed import TypedColumn, dates, datetimes, typed_table
from bayesd.data.formats.value_labels import labelled_column
from bayesd.data.limits import check_shape
from bayesd.data.options import Reading
from bayesd.data.raw import Attributes, RawFile, RawTable
from bayesd.data.table import ContrastMatrix, StoredContrasts
from bayesd.errors import InputError, quoted, suggest

_NUMBERS = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL)


@dataclass(frozen=True)
class _Object:
    """An object of R's, of which only the parts that are asked for are converted."""

    parsed: RObject
    encoding: str

    @cached_property
    def attributes(self) -> dict[str, "_Object"]:
        return dict(_Object(self.parsed.attributes, self.encoding).items) if self.parsed.attributes else {}

    @property
    def items(self) -> list[tuple[str, "_Object"]]:
        """Those of a named list, or of a pairlist such as a workspace."""
        found, rest = [], self.parsed
        if rest.info.type == RObjectType.VEC:
            found = list(zip(self.attribute("names"), rest.value, strict=False))
        while rest.info.type == RObjectType.LIST and rest.tag:
            found.append((self._text((rest.tag.referenced_object or rest.tag).value), rest.value[0]))
            rest = rest.value[1]
        return [(name or "", _Object(item, self.encoding)) for name, item in found]

    @property
    def array(self) -> pa.Array | None:
        """The elements of a vector or matrix of numbers or text."""
        if self.parsed.info.type == RObjectType.STR:
            return pa.array([self._text(each) for each in self.parsed.value], pa.string())
        if self.parsed.info.type not in _NUMBERS:
            return None
        plain = np.ma.getdata(self.parsed.value)
        return pa.array(plain, mask=np.ma.getmaskarray(self.parsed.value) | (plain != plain))

    def attribute(self, name: str) -> list[Any]:
        array = self.attributes[name].array if name in self.attributes else None
        return [] if array is None else list(array.to_pylist())

    def inherits(self, *classes: str) -> bool:
        return not set(classes).isdisjoint(self.attribute("class"))

    def _text(self, char: RObject) -> str | None:
        text = convert_char(char, default_encoding=self.encoding)
        if isinstance(text, bytes):
            raise InputError(
                "wrong_encoding",
                f"The file has text that cannot be read as {self.encoding}: {text[:40]!r}.",
                hint="Pass encoding, such as cp1252 or shift_jis.",
            )
        return text


def read(file: RawFile) -> RawTable:
    with warnings.catch_warnings(action="ignore"):
        parsed = parse(file.content)
        frame = _Object(parsed.object, file.options.encoding or parsed.extra.encoding or "utf-8")
        reading = Reading(format=file.format)
        if not frame.inherits("data.frame"):
            frame, reading = _choose(frame, file)
        if len(dict(vectors := frame.items)) < len(vectors):
            raise InputError(
                "repeated_column",
                "Several columns of the data frame have the same name.",
                hint="Give them distinct names, as with make.unique().",
            )
        check_shape(0, len(vectors))
        return typed_table((_column(name, vector, file) for name, vector in vectors), reading)


def _choose(content: _Object, file: RawFile) -> tuple[_Object, Reading]:
    """The data frame of a workspace or a list. Their order means nothing, so the first is no safe choice."""
    frames = {name: item for name, item in content.items if item.inherits("data.frame")}
    if not frames:
        raise InputError("no_table", f"'{file.name}' holds no data frame.")
    if (name := file.options.sheet) is None and len(frames) > 1:
        raise InputError(
            "several_tables",
            f"'{file.name}' holds several data frames: {quoted(frames)}.",
            hint="Pass sheet with the name of one.",
        )
    if (name := name or next(iter(frames))) not in frames:
        raise InputError("unknown_sheet", f"The file has no data frame '{name}'.", hint=suggest(name, frames))
    return frames[name], Reading(format=file.format, sheet=name, sheets=tuple(frames))


def _column(name: str, vector: _Object, file: RawFile) -> TypedColumn:
    values = vector.array
    if values is None or np.prod(vector.attribute("dim")[1:]) != 1:  # scale() leaves a matrix of one column
        return TypedColumn(name, None)
    if vector.inherits("factor"):
        return _factor(name, values, vector)
    if vector.inherits("Date"):
        return TypedColumn(name, dates(values))
    if vector.inherits("POSIXct"):
        return datetimes(name, values, next(iter(vector.attribute("tzone")), ""))
    if vector.inherits("integer64"):
        bits = np.asarray(vector.parsed.value, dtype=np.float64).view(np.int64)
        return TypedColumn(name, pa.array(bits, mask=bits == np.iinfo(np.int64).min))
    if vector.inherits("haven_labelled", "labelled"):
        names = vector.attributes["labels"].attribute("names") if "labels" in vector.attributes else []
        labels = dict(zip(vector.attribute("labels"), names, strict=False))
        missing = [(code, code) for code in vector.attribute("na_values")]
        missing += [(span[0], span[1]) for span in [vector.attribute("na_range")] if span]
        return labelled_column(name, values, labels, missing, file.options.declaration(name))
    return TypedColumn(name, values)


def _factor(name: str, codes: pa.Array, vector: _Object) -> TypedColumn:
    given = vector.attribute("levels")
    absent = "<NA>" if "NA" in given else "NA"  # addNA() makes a level of the missing values
    levels = [absent if level is None else clean(str(level)) for level in given]
    positions = pc.subtract(codes, 1).cast(pa.int32())
    cells = pa.DictionaryArray.from_arrays(
        positions, pa.array(levels, pa.string()), ordered=vector.inherits("ordered")
    )
    stored = vector.attributes.get("contrasts")
    return TypedColumn(name, cells, Attributes(contrasts=_contrasts(stored, levels) if stored else None))


def _contrasts(stored: _Object, levels: list[str]) -> StoredContrasts:
    if (array := stored.array) is None or array.null_count:
        return "a sparse or incomplete matrix"
    if pa.types.is_string(array.type):
        return str(array[0].as_py())
    weights = array.cast(pa.float64()).to_numpy().reshape((len(levels), -1), order="F")
    if not np.isfinite(weights).all():
        return "a matrix with infinite weights"
    dimnames = stored.attributes.get("dimnames")
    named = _Object(dimnames.parsed.value[1], stored.encoding).array if dimnames else None
    given = [None] * weights.shape[1] if named is None else named.to_pylist()
    names = tuple(name or str(number) for number, name in enumerate(given, 1))
    return ContrastMatrix(tuple(levels), names, tuple(map(tuple, weights.tolist())))

"""What a format's reader is given, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from bayesd.data.options import Format, Reading, ReadOptions
from bayesd.data.table import StoredContrasts


@dataclass(frozen=True)
class RawFile:
    content: bytes
    name: str
    format: Format
    options: ReadOptions


@dataclass(frozen=True)
class Attributes:
    """What a file holds of a column besides its cells."""

    notes: tuple[str, ...] = ()
    contrasts: StoredContrasts | None = None
    has_own_codes: bool = False


@dataclass(frozen=True)
class RawTable:
    """Names as the file spells them, and columns as Arrow arrays.

    An array of strings is text whose type is yet to be found. A factor is a dictionary array.
    """

    names: list[str]
    columns: list[pa.Array]
    reading: Reading
    attributes: Mapping[str, Attributes] = field(default_factory=dict)

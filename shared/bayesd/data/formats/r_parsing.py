"""R's serialization format as a tree of objects ("R Internals", section 1.8).

The rdata library parses it. A workspace also holds functions, fitted models and plots, with types that the
library lacks. They are stepped over here, so that the data frames beside them can be reached.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import rdata
from rdata.parser import DEFAULT_ALTREP_MAP, RData, RObject, RObjectInfo, RObjectType
from rdata.parser._xdr import ParserXDR

_WEAK_REFERENCE, _RAW, _PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND = 23, 24, 247, 248, 250, 252
_HAS_ATTRIBUTES = 1 << 9
_BYTE_CODE, _SHARED_USE, _SHARED_DEFINITION = 21, 243, 244
_PAIRS, _PAIRS_WITH_ATTRIBUTES = (2, 6), (239, 240)
_DEEPEST = 50_000  # each item of a pairlist, such as a workspace, is nested in the one before

_NOTHING = RObject(RObjectInfo(RObjectType.NILVALUE, False, False, False, 0, 0), None, None, None)

References = list[RObject] | None


def parse(content: bytes) -> RData:
    start = 5 if content.startswith(b"RD") else 0  # a workspace's mark
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_DEEPEST)
    try:
        if content[start : start + 2] != b"X\n":  # saved as text, or in the machine's byte order
            extension = ".rda" if start else ".rds"
            return rdata.parser.parse_data(content, altrep_constructor_dict=_ALTREP, extension=extension)
        body = memoryview(content)[start + 2 :]
        return _Parser(body, expand_altrep=True, altrep_constructor_dict=_ALTREP).parse_all()
    finally:
        sys.setrecursionlimit(limit)


class _Parser(ParserXDR):
    def parse_int(self) -> int:
        if len(word := self.file.read(4)) < 4:
            raise EOFError("it is cut short")
        return int.from_bytes(word, signed=True)

    def parse_R_object(
        self, reference_list: References = None, bytecode_rep_list: Any = None, info_int: int | None = None
    ) -> RObject:
        references = [] if reference_list is None else reference_list
        kind = (flags := self.parse_int()) & 0xFF
        if kind in (_PERSISTENT, _PACKAGE):
            self.parse_int()
            self._parse_vector_value(references)
        elif kind == _RAW:
            self.parse_string(self.parse_int())
        elif kind == _BYTE_CODE:
            self.parse_int()
            self._skip_byte_code(references)
        elif kind not in (_WEAK_REFERENCE, _BASE_NAMESPACE, _UNBOUND):
            self.file.seek(self.file.tell() - 4)
            return super().parse_R_object(references)
        if kind in (_PERSISTENT, _PACKAGE, _WEAK_REFERENCE):
            references.append(_NOTHING)
        if flags & _HAS_ATTRIBUTES:
            self.parse_R_object(references)
        return _NOTHING

    def _skip_byte_code(self, references: References) -> None:
        self.parse_R_object(references)
        for _ in range(self.parse_int()):
            self._skip_constant(references)

    def _skip_constant(self, references: References) -> None:
        if (kind := self.parse_int()) == _SHARED_DEFINITION:
            _, kind = self.parse_int(), self.parse_int()
        if kind == _BYTE_CODE:
            self._skip_byte_code(references)
        elif kind == _SHARED_USE:
            self.parse_int()
        elif kind in _PAIRS + _PAIRS_WITH_ATTRIBUTES:
            for _ in range(1 + (kind in _PAIRS_WITH_ATTRIBUTES)):  # and the tag
                self.parse_R_object(references)
            self._skip_constant(references)
            self._skip_constant(references)
        else:
            self.parse_R_object(references)


def _deferred_text(state: RObject) -> tuple[RObjectInfo, Any]:
    """What `as.character()` of numbers leaves: R writes them to 15 digits, and NA stays missing."""
    source, penalty = state.value
    numbers = np.ma.filled(source.value.astype(np.float64), np.nan)
    rounded = replace(source, value=[float(f"{number:.15g}") for number in numbers.tolist()])
    info, texts = DEFAULT_ALTREP_MAP[b"deferred_string"](replace(state, value=(rounded, penalty)))
    for position in np.flatnonzero(np.isnan(numbers)):
        texts[position].value = None
    return info, texts


def _unknown(_: RObject) -> tuple[RObjectInfo, Any]:
    return replace(_NOTHING.info), None


_ALTREP: dict[bytes, Callable[[RObject], tuple[RObjectInfo, Any]]] = defaultdict(
    lambda: _unknown,
    {
        **DEFAULT_ALTREP_MAP,
        b"deferred_string": _deferred_text,
        b"wrap_list": DEFAULT_ALTREP_MAP[b"wrap_real"],
    },
)

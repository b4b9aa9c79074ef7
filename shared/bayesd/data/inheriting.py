"""A later file of a data set is read as the earlier ones were, wherever it does not itself show otherwise."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from bayesd.data.options import Precedent, Reading, ReadOptions
from bayesd.data.table import Numeric, Table
from bayesd.errors import InputError

Read = Callable[[ReadOptions], tuple[Table, Reading]]

_SKIPPED = {"skip_after_header": "below the header", "skip_footer": "at the end"}


def read_like(precedent: Precedent, read: Read, options: ReadOptions) -> tuple[Table, Reading]:
    def read_with(taken: Mapping[str, Any]) -> tuple[Table, Reading]:
        table, reading = read(options.model_copy(update=taken))
        return table, reading.model_copy(update={"inherited": dict(taken)})

    def without(name: str) -> tuple[Table, Reading] | None:
        with suppress(InputError):
            return read_with({key: value for key, value in found[1].inherited.items() if key != name})
        return None

    offered = {name: value for name, value in precedent.options.items() if name not in _given(options)}
    if not offered:
        return read(options)
    try:
        found = read_with(offered)
    except InputError as error:
        with suppress(*(() if error.code == "unknown_sheet" else (InputError,))):
            return read(options)
        raise
    if set(found[0].columns) != set(precedent.names):
        with suppress(InputError):
            if _shared((plain := read(options))[0], precedent) > _shared(found[0], precedent):
                return plain
    if "encoding" in offered and (other := without("encoding")) and other[1].encoding != "windows-1252":
        found = other  # the file is in Unicode
    if "decimal" in offered:
        if found[1].delimiter != precedent.delimiter:
            found = without("decimal") or found
        elif _strays(found[0]) and (other := without("decimal")) and _strays(other[0]) < _strays(found[0]):
            found = other
    for name in sorted(_SKIPPED.keys() & offered.keys()):
        if (other := without(name)) and _adds_data(other[0], found[0], at_end=name == "skip_footer"):
            raise InputError(
                "unclear_rows",
                f"The data set was read with {name}={offered[name]}, but what this file has "
                f"{_SKIPPED[name]} looks like data.",
                hint=f"Pass {name}=0 if it is, or {name}={offered[name]} to leave it out.",
            )
    return found


def _given(options: ReadOptions) -> set[str]:
    return set(options.model_dump(exclude_defaults=True))


def _shared(table: Table, precedent: Precedent) -> int:
    return len(table.columns.keys() & set(precedent.names))


def _strays(table: Table) -> int:
    return sum(
        each.stray.count for each in table.columns.values() if isinstance(each, Numeric) and each.stray
    )


def _adds_data(whole: Table, cut: Table, *, at_end: bool) -> bool:
    """Whether the rows that `cut` lacks have numbers where numbers belong or, in text alone, are full."""
    added = np.arange(whole.rows - cut.rows) + at_end * cut.rows
    if not len(added) or _strays(whole) > _strays(cut):
        return False
    filled = sum(int(np.sum(~column.missing[added])) for column in whole.columns.values())
    numbers = [column for column in whole.columns.values() if isinstance(column, Numeric)]
    if numbers:
        return any(not column.missing[added].all() for column in numbers)
    return 2 * filled > len(added) * len(whole.columns)

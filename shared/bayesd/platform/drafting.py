"""A version's columns as they are stored, made from a file, from the latest version, or from both.

All work on an upload's cells is here, and needs no database, so that it can be done in another process.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from bayesd.cost import expect
from bayesd.data.appending import Repeats, appended, check_same_columns, check_same_scale
from bayesd.data.description import describe
from bayesd.data.limits import check_shape
from bayesd.data.options import Precedent, Reading, ReadOptions
from bayesd.data.stored import dump_column, load_column
from bayesd.data.table import Column, Table
from bayesd.errors import InputError, suggest
from bayesd.records import Record
from bayesd.schemas.datasets import Contents

_MOST_CHARACTERS_OF_LEVELS, _LEAST_FOR_A_COLUMN = 4_000_000, 200
"""A description is read whole by every request about its data set."""


class NewRows(Record):
    """How to read the file."""

    filename: str
    options: ReadOptions
    precedent: Precedent | None = None


class OldRows(Record):
    sizes: dict[str, int]
    """The bytes of each stored column, in order."""
    ends: tuple[int, ...]
    """The number of rows after each of the files that make them up."""
    reading: Reading
    options: ReadOptions


class Order(Record):
    new: NewRows | None = None
    old: OldRows | None = None
    options: ReadOptions
    """Those of the version to be made."""
    declared: frozenset[str] = frozenset()
    """The columns that this request declares. An inherited declaration may outlive its column."""


class Draft(Record):
    rows: int
    sizes: tuple[int, ...]
    digest: str
    description: str
    """`Contents`, as JSON."""
    repeated: tuple[int, int] | None = None
    """The old rows that the new ones repeat."""


def write_draft(order: Order, file: IO[bytes], stored: IO[bytes], output: IO[bytes]) -> Draft:
    """`stored` has the old columns end to end, as `output` gets the version's."""
    if order.new is None:
        assert order.old
        _check_declared(order.declared, list(order.old.sizes), "data set")
        return _write(_redeclared(order, order.old, stored), order.old.reading, order.options, output)
    table, reading = _read(order.new, file)
    _check_declared(order.declared, list(table.columns), "file")
    if (old := order.old) is None:
        return _write(table.columns.items(), reading, order.options, output)
    check_same_columns(list(old.sizes), list(table.columns))
    check_shape(old.ends[-1] + table.rows, len(old.sizes))
    repeats = Repeats(old.ends, table.rows)

    def joined() -> Iterator[tuple[str, Column]]:
        for name, before in _loaded(old, stored):
            check_same_scale(name, before, table.columns[name], reading)
            column = appended(name, before, table.columns[name], order.options.declaration(name))
            repeats.narrow(column)
            yield name, column

    draft = _write(joined(), reading, order.options, output)
    return draft.model_copy(update={"repeated": next(iter(repeats.spans), None)})


def _read(new: NewRows, file: IO[bytes]) -> tuple[Table, Reading]:
    from bayesd.data.reading import read_table  # Arrow is slow to import

    file.seek(0)
    return read_table(file.read(), new.filename, new.options, new.precedent)


def _loaded(old: OldRows, stored: IO[bytes]) -> Iterator[tuple[str, Column]]:
    stored.seek(0)
    return ((name, load_column(stored.read(size))) for name, size in old.sizes.items())


def _redeclared(order: Order, old: OldRows, stored: IO[bytes]) -> Iterator[tuple[str, Column]]:
    from bayesd.data.declaring import redeclared  # Arrow is slow to import

    for name, column in _loaded(old, stored):
        before, after = old.options.declaration(name), order.options.declaration(name)
        yield name, redeclared(name, column, before, after, old.reading) if name in order.declared else column


def _check_declared(declared: frozenset[str], names: Sequence[str], holder: str) -> None:
    if absent := declared - set(names):
        name = min(absent)
        detail = f"Column '{name}' is declared, but the {holder} lacks it."
        raise InputError("unknown_column", detail, hint=suggest(name, names))


def _write(
    columns: Iterable[tuple[str, Column]], reading: Reading, options: ReadOptions, output: IO[bytes]
) -> Draft:
    digest, described, sizes, rows, room = hashlib.sha256(), [], [], 0, _MOST_CHARACTERS_OF_LEVELS
    output.seek(0)
    for name, column in columns:
        expect()
        stored, rows = dump_column(column), len(column)
        digest.update(json.dumps([name, len(stored)]).encode())
        digest.update(stored)
        sizes.append(output.write(stored))
        described.append(describe(name, column, max(room, _LEAST_FOR_A_COLUMN)))
        room -= sum(map(len, described[-1].levels or ()))
    output.flush()
    contents = Contents(columns=tuple(described), reading=reading, options=options)
    return Draft(
        rows=rows, sizes=tuple(sizes), digest=digest.hexdigest(), description=contents.model_dump_json()
    )

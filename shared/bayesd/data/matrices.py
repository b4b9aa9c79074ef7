"""The matrices of `data2`: square tables whose first column and header hold the same labels."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from scipy import linalg

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect, expect_numbers
from bayesd.data.labels import NUMBER_PATTERN, number_label
from bayesd.data.table import Factor, Numeric, Table, as_factor
from bayesd.errors import InputError, LimitError, Place, quoted, suggest
from bayesd.records import Record

MAX_MATRIX_LEVELS = 4_000

Data2 = Mapping[str, Table]
"""The tables that a model's `data2` names."""

_ASYMMETRY = 1e-8  # of the greatest entry: what rounding leaves, as in the inverse of a symmetric matrix
_SINGULAR = 1e-12  # of a level's variance: less than this is left given the levels before it
_SECONDS_A_COLUMN = 1e-3
_LAYOUT = "The first column and the header hold the same labels, as write.csv() saves a matrix with dimnames."


class KnownMatrix(Record):
    """A symmetric matrix with labels. A plan holds it whole, so that a fit needs no other data set."""

    name: str
    """In `data2`."""
    labels: tuple[str, ...]
    packed: str
    """The lower triangle by rows, as little-endian doubles, compressed and in base64."""

    @classmethod
    def of(cls, name: str, labels: Sequence[str], values: Floats) -> Self:
        triangle = values[np.tri(len(values), dtype=np.bool_)].astype("<f8")
        packed = base64.b64encode(zlib.compress(triangle.tobytes(), 1)).decode()
        return cls(name=name, labels=tuple(labels), packed=packed)

    @cached_property
    def values(self) -> Floats:
        expect_numbers(2 * len(self.labels) ** 2)
        below = np.tri(len(self.labels), dtype=np.bool_)
        values = np.empty(below.shape)
        values[below] = values.T[below] = np.frombuffer(zlib.decompress(base64.b64decode(self.packed)), "<f8")
        return values

    @cached_property
    def position_of(self) -> dict[str, int]:
        return {label: position for position, label in enumerate(self.labels)}

    def positions(self, labels: Sequence[str], owner: str, place: Place | None = None) -> Ints:
        """Where the matrix has these labels, which are those of the column `owner`."""
        if absent := [label for label in labels if label not in self.position_of]:
            raise InputError(
                "level_not_in_matrix",
                f"The matrix '{self.name}' has no row for {quoted(absent)} of '{owner}'.",
                hint=suggest(absent[0], sorted(set(self.labels) - set(labels))),
                place=place,
            )
        return np.array([self.position_of[label] for label in labels], dtype=np.int64)

    def among(self, positions: Ints) -> Floats:
        return self.values[np.ix_(positions, positions)]

    def check_positive_definite(self, place: Place | None = None) -> None:
        expect(seconds=len(self.labels) ** 3 / 2e10)
        root, failed = linalg.lapack.dpotrf(self.values, lower=True)
        slight = np.flatnonzero(np.diag(root) ** 2 <= _SINGULAR * np.diag(self.values))
        if failed or len(slight):
            at = min([*slight[:1], *([failed - 1] if failed else [])])
            raise InputError(
                "not_positive_definite",
                f"The matrix '{self.name}' is not positive definite: "
                f"'{self.labels[at]}' has no variance left, given the rows before it.",
                hint="It must hold covariances, and not distances. "
                "Two levels that are identical, or heavy rounding, also cause this.",
                place=place,
            )


def read_matrix(data2: Data2, name: str, place: Place | None = None) -> KnownMatrix:
    """Its columns are put in the order of its rows. Refuses one that is not square, whole and symmetric."""
    if name not in data2:
        hint = suggest(name, data2) or f'Upload it as a data set, and add "data2": {{"{name}": ITS_ID}}.'
        raise InputError("unknown_matrix", f"`data2` has no matrix '{name}'.", hint=hint, place=place)
    table = data2[name]

    def refusal(code: str, fault: str, hint: str | None = None) -> InputError:
        return InputError(code, f"The matrix '{name}' {fault}.", hint=hint, place=place)

    first, *header = table.columns
    if len(table.columns) == table.rows and isinstance(table.column(first, place), Numeric):
        hint = f"{_LAYOUT} A first column with no name is left out if it differs from the header."
        raise refusal("bad_matrix", "has no labels for its rows, or not those of its columns", hint)
    if len(header) != table.rows:
        shape = f"{table.rows:,} rows, and {len(header):,} columns after that of its labels"
        raise refusal("not_square", f"is not square: it has {shape}", _LAYOUT)
    if table.rows > MAX_MATRIX_LEVELS:
        detail = f"The matrix '{name}' has {table.rows:,} rows, and the limit is {MAX_MATRIX_LEVELS:,}."
        raise LimitError("too_many_levels", detail, hint="Leave out levels that no row has.", place=place)
    expect(seconds=_SECONDS_A_COLUMN * table.rows)
    expect_numbers(3 * table.rows**2)
    column = table.column(first, place)
    factor = as_factor(column, name=first, place=place)
    if factor.missing.any():
        hint = "If its label is NA, upload it again with labels=NA."
        raise refusal("bad_matrix", f"has no label in row {factor.missing.argmax() + 1:,}", hint)
    if factor.counts.max() > 1:
        raise refusal(
            "bad_matrix", f"has several rows for '{factor.levels[factor.counts.argmax()]}'", _LAYOUT
        )
    labels = [factor.levels[code] for code in factor.codes]
    # Labels that were read as numbers are spelled anew, so the header's must be too.
    as_numbers = isinstance(column, Numeric) and not column.has_own_labels
    heads = {
        number_label(float(head)) if as_numbers and NUMBER_PATTERN.fullmatch(head) else head: head
        for head in header
    }
    if absent := [label for label in labels if label not in heads]:
        raise refusal("bad_matrix", f"has a row but no column for {quoted(absent)}", _LAYOUT)
    values = np.empty((table.rows, table.rows))
    for at, label in enumerate(labels):
        cells = table.column(heads[label], place)
        if isinstance(cells, Factor):
            raise refusal("bad_matrix", f"has text in column '{label}'")
        if not (finite := np.isfinite(cells.values)).all():
            raise refusal("bad_matrix", f"has no number in row '{labels[finite.argmin()]}' of '{label}'")
        values[at] = cells.values
    gaps = np.abs(values - values.T)
    if gaps.max() > _ASYMMETRY * np.abs(values).max():
        j, i = divmod(int(gaps.argmax()), table.rows)
        raise refusal(
            "not_symmetric",
            f"is not symmetric: row '{labels[i]}' has {values[j, i]:.10g} for '{labels[j]}', "
            f"and row '{labels[j]}' has {values[i, j]:.10g} for '{labels[i]}'",
        )
    return KnownMatrix.of(name, labels, (values + values.T) / 2)

"""A declaration applied to a stored column, so that its files need not be sent again."""

from dataclasses import replace

from bayesd.data.cells import read_cells
from bayesd.data.description import column_type
from bayesd.data.export import arrow_array
from bayesd.data.labels import label_of
from bayesd.data.numerals import Notation
from bayesd.data.options import Declaration, Reading
from bayesd.data.table import Column, Factor, Numeric
from bayesd.errors import InputError


def redeclared(name: str, column: Column, old: Declaration, new: Declaration, reading: Reading) -> Column:
    """What the column's files would give under the `new` declaration."""
    if lost := _lost(name, column, old, new, reading):
        raise InputError(
            "needs_file",
            f"The data set has not kept {lost} of '{name}'.",
            hint="Read the file again with this declaration.",
        )
    if new.type is None and not new.is_factor and not new.format:
        new = new.model_copy(update={"type": column_type(column)})
    read = read_cells(name, arrow_array(column, str), new, Notation(".")).column
    if isinstance(read, Factor) and isinstance(column, Factor):
        return replace(
            read, contrasts=column.contrasts, notes=column.notes, has_own_codes=column.has_own_codes
        )
    return read


def _lost(name: str, column: Column, old: Declaration, new: Declaration, reading: Reading) -> str | None:
    """What the declaration needs, and only the file has."""
    if set(map(label_of, old.missing)) - set(map(label_of, new.missing)) or set(old.labels) != set(
        new.labels
    ):
        return "the spelling of the missing values"
    if isinstance(column, Numeric):
        # Labels and missing codes are matched with the cells as they are written, in later files too.
        respelled = name in reading.date_formats or (reading.decimal == "," and (column.values % 1 > 0).any())
        coded = (column.time or respelled) and set(new.missing) - set(old.missing)
        reformatted = new.format not in (None, old.format)
        if column.stray or column.notes or reformatted or coded or (respelled and new.is_factor):
            return "the written cells"
    if isinstance(column, Factor) and new.type == "numeric" and reading.decimal == ",":
        return "the decimal marks" if any({*",."} & {*level} for level in column.levels) else None
    return None

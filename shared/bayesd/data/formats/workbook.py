"""Excel and OpenDocument workbooks."""

import datetime
import io
import zipfile
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bayesd.data.formats.formulas import unsaved_formulas
from bayesd.data.labels import label_of
from bayesd.data.layout import find_header, is_blank, rows_to_inspect
from bayesd.data.limits import check_bytes, check_shape
from bayesd.data.options import Reading
from bayesd.data.raw import RawFile, RawTable
from bayesd.data.table import UNSAVED_FORMULA
from bayesd.errors import InputError, quoted, suggest

_ROWS_AT_ONCE = 20_000


def read(file: RawFile) -> RawTable:
    if zipfile.is_zipfile(io.BytesIO(file.content)):
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), expanded=True)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
    sheet = _choose(workbook, file.options.sheet)
    if sheet.start is None or sheet.end is None:
        raise InputError("empty_file", f"Sheet '{sheet.name}' is empty.")
    check_shape(sheet.end[0], sheet.width)
    columns = _columns(sheet, file.options.decimal or ".")
    for position, rows in unsaved_formulas(file.content, sheet.name).items():
        if 0 <= (at := position - sheet.start[1]) < len(columns):
            columns[at] = pc.if_else(np.isin(np.arange(len(columns[at])), rows), UNSAVED_FORMULA, columns[at])
    tops = [column[: sheet.start[0] + rows_to_inspect(file.options)].to_pylist() for column in columns]
    header = find_header(list(zip(*tops, strict=True)), file.options)
    first, end = header.first_data_row, _footer_start(columns, file.options.skip_footer or 0)
    columns = [column[first : max(first, end)] for column in _unmerged(columns, sheet, sheet.start[1], first)]
    notes = header.notes
    if file.options.sheet is None and (
        others := [name for name in workbook.sheet_names if name != sheet.name]
    ):
        notes += (f"Sheet '{sheet.name}' was read. Pass sheet to read another: {quoted(others)}.",)
    reading = Reading(
        format="excel",
        sheet=sheet.name,
        sheets=tuple(workbook.sheet_names),
        header_row=header.row,
        notes=notes,
    )
    return RawTable(header.names, columns, reading)


def _choose(workbook: CalamineWorkbook, name: str | None) -> CalamineSheet:
    """The named sheet, or the first in view that holds more than a column of notes."""
    if name is not None:
        if name not in workbook.sheet_names:
            hint = suggest(name, workbook.sheet_names)
            raise InputError("unknown_sheet", f"The workbook has no sheet '{name}'.", hint=hint)
        return _load(workbook, name)
    narrow = []
    for described in workbook.sheets_metadata:
        if described.typ == SheetTypeEnum.WorkSheet and described.visible == SheetVisibleEnum.Visible:
            sheet = _load(workbook, described.name)
            if min(sheet.width, sheet.height) > 1:
                return sheet
            narrow.append(sheet)
    if not narrow:
        raise InputError("no_table", "The workbook shows no sheet of cells.")
    return max(narrow, key=lambda sheet: sheet.height)


def _load(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except CalamineError as error:
        raise InputError(
            "unreadable_file",
            f"Sheet '{name}' cannot be read: {str(error)[:200]}",
            hint="Look for a stray cell far from the table, or save the sheet as CSV.",
        ) from error


def _columns(sheet: CalamineSheet, decimal: str) -> list[pa.Array]:
    """Every cell as text, from the sheet's first row, so that a workbook reads as its CSV would."""
    rows = sheet.iter_rows(preserve_errors=True)
    pieces: list[list[pa.Array]] = [[] for _ in range(sheet.width)]
    while block := list(islice(rows, _ROWS_AT_ONCE)):
        for column, cells in zip(pieces, list(zip(*block, strict=True))[-sheet.width :], strict=True):
            column.append(pa.array([_text(cell, decimal) for cell in cells], pa.string()))
    return [pa.concat_arrays(column) for column in pieces]


def _text(cell: object, decimal: str) -> str:
    match cell:
        case str():
            return cell
        case float():
            return repr(cell).removesuffix(".0").replace(".", decimal)
        case int():
            return label_of(cell)
        case CellError():
            return cell.value
        case datetime.timedelta():
            return _text(cell.total_seconds(), decimal)
        case datetime.time():
            return _text(3600 * cell.hour + 60 * cell.minute + cell.second + cell.microsecond / 1e6, decimal)
    return str(cell)


def _footer_start(columns: list[pa.Array], rows: int) -> int:
    end = len(columns[0])
    while rows and end:
        end -= 1
        rows -= not is_blank([column[end].as_py() for column in columns])
    return end


def _unmerged(columns: list[pa.Array], sheet: CalamineSheet, left: int, first_row: int) -> list[pa.Array]:
    """A cell that is merged over several rows holds for each of them, though only the first stores it."""
    try:
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        return columns
    sources: dict[int, np.ndarray] = {}
    for (top, column), (bottom, _) in ranges:
        if top >= first_row and 0 <= column - left < len(columns):
            if column - left not in sources:
                sources[column - left] = np.arange(len(columns[0]))
            sources[column - left][top : bottom + 1] = top
    return [cells.take(sources[at]) if at in sources else cells for at, cells in enumerate(columns)]

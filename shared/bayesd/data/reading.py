"""Reads a file of any format as a table."""

import importlib
from functools import partial

from bayesd.data.containers import check_is_format, compression_of, expand, format_of
from bayesd.data.inheriting import read_like
from bayesd.data.limits import check_bytes
from bayesd.data.options import Format, Precedent, Reading, ReadOptions
from bayesd.data.raw import RawFile, RawTable
from bayesd.data.table import Table
from bayesd.data.tidy import tidy
from bayesd.errors import BayesdError, InputError

# Imported when needed: some of these libraries take a second to load.
_READERS: dict[Format, str] = {
    "csv": "delimited",
    "excel": "workbook",
    "parquet": "parquet",
    "spss": "labelled",
    "stata": "labelled",
    "rds": "r_objects",
    "rdata": "r_objects",
    "json": "json_rows",
    "jsonl": "json_rows",
    "binary": "binary",
}


def read_table(
    content: bytes, filename: str, options: ReadOptions | None = None, precedent: Precedent | None = None
) -> tuple[Table, Reading]:
    """The table in a file, and an account of how it was read."""
    options = options or ReadOptions()
    if precedent and precedent.format == format_of(filename, options):
        return read_like(precedent, partial(read_table, content, filename), options)
    check_bytes(len(content))
    if not content:
        raise InputError("empty_file", f"'{filename}' is empty.")
    file_format, compression = format_of(filename, options), compression_of(content)
    reader = importlib.import_module(f"bayesd.data.formats.{_READERS[file_format]}")
    try:
        content = expand(content, compression) if compression else content
        check_is_format(content, filename, file_format)
        raw: RawTable = reader.read(RawFile(content, filename, file_format, options))
    except (BayesdError, MemoryError):
        raise
    except Exception as error:  # on a damaged file, these libraries raise anything from OSError to KeyError
        raise InputError(
            "unreadable_file",
            f"'{filename}' cannot be read as {file_format}: {str(error)[:200] or type(error).__name__}",
            hint="If it is in another format than its name says, pass format. Otherwise, save it again.",
        ) from error
    del content
    table, reading = tidy(raw, options)
    return table, reading.model_copy(update={"compression": compression})

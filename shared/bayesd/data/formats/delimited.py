"""CSV, TSV and their kin."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.csv

from bayesd.data.formats.separators import check_has_fields, find_delimiter, sample_lines
from bayesd.data.formats.text import decode
from bayesd.data.layout import agree_in_kind, find_header, is_blank, rows_to_inspect
from bayesd.data.limits import MAX_FILE_BYTES, MEGABYTE, check_shape
from bayesd.data.options import Reading, ReadOptions
from bayesd.data.raw import RawFile, RawTable
from bayesd.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_OPEN_QUOTE = re.compile(rb'(?:^|\t) *"(?:[^"]|"")*$')
_BLOCK_BYTES = 8 * MEGABYTE
_CODE_PAGE = (
    "The file is not Unicode, and was read as Western European text. "
    "If its labels look wrong, pass encoding, such as cp1251 or shift_jis."
)
_PLAIN_QUOTES = "Quotation marks were read as text, since each line is a whole row."

csv.field_size_limit(MAX_FILE_BYTES)


def read(file: RawFile) -> RawTable:
    options = file.options
    text, encoding = _as_utf8(file)
    if options.delimiter:
        delimiter = options.delimiter.replace("tab", "\t")
    else:
        check_has_fields(sample := sample_lines(text), file.name)
        delimiter = find_delimiter(sample, file.name)
    if options.quotes is None and text.startswith(b'"'):  # a program that quotes names also escapes quotes
        options = options.model_copy(update={"quotes": True})
    quotes = not _has_plain_quotes(text, delimiter) if options.quotes is None else options.quotes
    head, first_lines = _head(text, delimiter, rows_to_inspect(options), quotes=quotes)
    header = find_header(head, options)
    first_line = first_lines[min(header.first_data_row, len(head))]
    rows = [row for row in head[header.first_data_row :] if not is_blank(row)]
    names = _fitted(header.names, rows, may_have_row_names=delimiter != "," or text.startswith(b'"'))
    check_shape(max(text.count(b"\n"), text.count(b"\r")) - first_line, len(names))
    start = sum(len(line[0]) for line in islice(_LINE.finditer(text), first_line))
    body = memoryview(text)[start : _footer_start(text, delimiter, options.skip_footer or 0)]

    # Arrow is quick, but takes only regular rows, and lets an unclosed quote swallow those below it.
    padded = f'{delimiter} "'.encode() in text or (delimiter == " " and b"  " in text)
    columns = None if padded else _parse(body, delimiter, len(names), _BLOCK_BYTES, quotes=quotes)
    if columns is None or (b'"' in text and any(map(_has_line_break, columns))):
        del columns
        regular = _regular(body, delimiter, len(names), first_line, options, quotes=quotes)
        columns = _parse(regular, ",", len(names), len(regular) + 1, quotes=True)
    notes = header.notes
    notes += (_CODE_PAGE,) if encoding == "windows-1252" and not options.encoding else ()
    notes += (_PLAIN_QUOTES,) if not quotes and options.quotes is None else ()
    reading = Reading(
        format="csv", encoding=encoding, delimiter=delimiter, header_row=header.row, notes=notes
    )
    return RawTable(names, columns or [], reading)


def _as_utf8(file: RawFile) -> tuple[bytes, str]:
    """Without NULs, which fixed-width exports leave as padding."""
    text, encoding = decode(file)
    content = text.encode(errors="replace").replace(b"\0", b"")
    return file.content if content == file.content else content, encoding  # one copy in memory is enough


def _lines(text: bytes | memoryview, delimiter: str) -> Iterator[str]:
    for found in _LINE.finditer(text):
        line = found[0].decode()
        if len(line) > MEGABYTE:  # refused before it becomes millions of cells; some may be within quotes
            check_shape(1, line.count(delimiter) // 100)
        yield line


def _reader(lines: Iterable[str], delimiter: str, *, quotes: bool, strict: bool = False) -> "Reader":
    quote = '"' if quotes else None
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quotechar=quote, strict=strict)


def _has_plain_quotes(text: bytes, delimiter: str) -> bool:
    """Tab-separated text is often written with no quoting, so that a word may open a quotation.

    It is so if a line leaves a quote open, and yet has all its tabs, as do the lines on either side.
    """
    if delimiter != "\t" or b'"' not in text:
        return False
    lines = [line for line in text.splitlines() if line.strip()]
    opening = [at for at, line in enumerate(lines) if line.count(b'"') % 2]
    around = {line.count(b"\t") for at in opening for line in lines[max(at - 1, 0) : at + 2]}
    usual = {lines[len(lines) // 2].count(b"\t")}
    return around == usual and any(_OPEN_QUOTE.search(lines[at]) for at in opening)


def _head(text: bytes, delimiter: str, count: int, *, quotes: bool) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each of them and the next one starts, counted from 0."""
    reader = _reader(_lines(text, delimiter), delimiter, quotes=quotes)
    rows, first_lines = [], [0]
    for row in islice(reader, count):
        check_shape(1, len(row))
        rows.append(row)
        first_lines.append(reader.line_num)
    return rows, first_lines


def _fitted(names: list[str], rows: list[list[str]], *, may_have_row_names: bool) -> list[str]:
    """The header, made as long as the rows where they differ by row names or by trailing separators."""
    if not rows or len(rows[0]) == len(names):
        return names
    width = len(rows[0])
    if is_blank(names[width:]) and all(is_blank(row[len(names) :]) for row in rows):
        return (names + [""] * width)[:width]
    if may_have_row_names and {len(row) for row in rows} == {len(names) + 1}:
        return ["", *names]
    return names


def _footer_start(text: bytes, delimiter: str, rows: int) -> int:
    end, line_end = len(text), b"\n" if b"\n" in text else b"\r"
    while rows and end:
        start = max(text.rfind(line_end, 0, end), 0)
        rows -= bool(text[start:end].strip(f'{delimiter}" \t\r\n'.encode()))
        end = start
    return end


def _parse(
    body: memoryview, delimiter: str, width: int, block_bytes: int, *, quotes: bool
) -> list[pa.Array] | None:
    """The columns, or None unless every row has `width` fields and fits in a block."""
    names = [str(position) for position in range(width)]
    try:
        pieces = pyarrow.csv.read_csv(
            pa.py_buffer(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=block_bytes, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=delimiter, quote_char=quotes and '"', newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ).columns
    except pa.ArrowInvalid:
        return None
    return [pieces.pop(0).combine_chunks() for _ in names]  # each column's pieces are freed in turn


def _has_line_break(cells: pa.Array) -> bool:
    written = cells.buffers()[2].to_pybytes()
    return b"\n" in written or b"\r" in written


def _regular(
    body: memoryview, delimiter: str, width: int, first_line: int, options: ReadOptions, *, quotes: bool
) -> memoryview:
    """The same rows as plain CSV, or an error that names the line that is at fault."""
    own_lines: list[str] = []  # of the row at hand
    spanning: list[
        tuple[int, int, bool]
    ] = []  # a row's first line, its lines, and whether each is like a row

    def lines() -> Iterator[str]:
        for each in _lines(body, delimiter):
            own_lines.append(each)
            yield each

    reader = _reader(lines(), delimiter, quotes=quotes, strict=True)
    writer = csv.writer(codecs.getwriter("utf-8")(regular := io.BytesIO()))
    line = first_line + 1
    try:
        for row in reader:
            if not is_blank(row):
                if len(row) != width and not (options.fill and is_blank(row[width:])):
                    raise _ragged(line, row, width)
                if len(own_lines) > 1 and options.quotes is None:
                    spanning.append((line, len(own_lines), _are_rows(own_lines, delimiter, row)))
                writer.writerow(row[:width] + [""] * (width - len(row)))
            line = first_line + reader.line_num + 1
            own_lines.clear()
    except csv.Error as error:
        raise InputError(
            "unclosed_quote",
            f"A quoted value that starts on line {line:,} does not end properly ({error}).",
            hint='Close the quote, and write a quote within a value as "". If no value is in quotes, pass '
            "quotes=false.",
        ) from error
    # One true paragraph shows that the file's quotes are meant, and then others may look like rows by chance.
    if spanning and all(are_rows for _, _, are_rows in spanning):
        raise _swallowing(*spanning[0][:2])
    return memoryview(regular.getvalue())


def _are_rows(lines: Sequence[str], delimiter: str, joined: Sequence[str]) -> bool:
    """Whether the lines that a quoted value spans would each be a row, with numbers below numbers."""
    rows = list(_reader(filter(str.strip, lines), delimiter, quotes=False))
    if any(len(row) != len(joined) for row in rows):
        return False
    others = [cells for *cells, whole in zip(*rows, joined, strict=True) if not re.search("[\r\n]", whole)]
    filled = not any(map(is_blank, zip(*others, strict=True)))
    return len(rows) > 1 and filled and all(map(agree_in_kind, others))


def _swallowing(line: int, count: int) -> InputError:
    return InputError(
        "unclear_quote",
        f"A quote on line {line:,} joins {count:,} lines in one value, though each looks like a row.",
        hint="Pass quotes=false if quotation marks are just text, or quotes=true if it is one value.",
    )


def _ragged(line: int, row: list[str], width: int) -> InputError:
    if is_blank(row[width:]):
        hint = (
            "Pass fill=true if it just ends in empty cells, or skip_footer if it is a note below the table."
        )
    else:
        hint = "Put a value that holds the separator in quotes, or pass header_row if the header is lower."
    return InputError(
        "ragged_row",
        f"Line {line:,} has {len(row):,} fields where the table has {width:,}. It starts '{row[0][:40]}'.",
        hint=hint,
    )

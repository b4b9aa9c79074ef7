"""What separates the fields of a text file, and whether it has fields at all."""

import csv
import re
from collections.abc import Sequence
from itertools import dropwhile

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from bayesd.data.layout import number_in
from bayesd.errors import InputError

_SAMPLE_LINES, _SAMPLE_BYTES = 100, 8_000
_QUOTED_NAMES = re.compile(r'"[^"]*"(?: "[^"]*")+')
_SENTENCE = re.compile(r"(?:[^\s,;|]*[^\W\d][^\s,;|]*[,;]? ){5}")


def sample_lines(text: bytes) -> list[str]:
    lines = text[:_SAMPLE_BYTES].splitlines(keepends=True)
    if len(text) > _SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it may be cut short
    return [line.decode(errors="ignore") for line in lines[:_SAMPLE_LINES]]


def find_delimiter(lines: Sequence[str], name: str) -> str:
    # A title's commas say nothing about the table below it.
    gaps = (at for at, line in enumerate(lines[:-2][:10]) if not line.strip())
    gap = next((at for at in gaps if "".join(lines[:at]).count('"') % 2 == 0), -1)  # and not within quotes
    lines = lines[gap + 1 :]
    filled = [line.rstrip("\r\n") for line in lines if line.strip()]
    if filled and _QUOTED_NAMES.fullmatch(filled[0]):  # as R's write.table() has them
        return " "
    # Commas occur within names and numbers, so they may well split every line alike by chance.
    table = list(dropwhile(lambda line: not re.search("[,;\t|]", line), filled))
    for candidate in "\t;|":
        if _even_rows(table, candidate):
            return candidate
    if not table and _has_numbers(_even_rows(filled, " ")):
        return " "
    extension = re.search(r"\.([ct])sv(\.gz|\.bz2|\.xz)?$", name.lower())
    if not table and extension:
        return "\t" if extension[1] == "t" else ","
    dialects = [SimpleDialect(candidate, '"', "") for candidate in (",;\t|" if extension else ",;\t| ")]
    scores = ConsistencyDetector().compute_consistency_scores("".join(lines), dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _even_rows(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    """The rows below the header, if all have as many fields as it has, or one more for row names."""
    quote = None if delimiter == "\t" else '"'  # text has quotes, but no tabs
    header, *rows = [*csv.reader(lines, delimiter=delimiter, quotechar=quote)] or [[]]
    widths = {len(row) for row in rows}
    return rows if len(header) > 1 and widths in ({len(header)}, {len(header) + 1}) else []


def _has_numbers(rows: Sequence[Sequence[str]]) -> bool:
    columns = zip(*rows, strict=True)
    return any(2 * sum(number_in(cell) is not None for cell in cells) > len(rows) for cells in columns)


def check_has_fields(lines: Sequence[str], name: str) -> None:
    """Refuses what would otherwise pass for a table of one column."""
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) > 1 and all(re.fullmatch(r'"(?:[^"]|"")*"', line) for line in filled):
        inner = [line[1:-1].replace('""', '"') for line in filled]
        if any(_has_numbers(_even_rows(inner, candidate)) for candidate in ",;\t"):
            raise InputError(
                "quoted_lines",
                f"Each line of '{name}' is in quotes as a whole, as when a spreadsheet has opened the file "
                "with the wrong separator and saved it again.",
                hint="Upload the original, or split the column with Text to Columns and save it.",
            )
    sentences = sum(len(line) for line in filled if _SENTENCE.search(line))
    if 2 * sentences <= sum(map(len, filled)):
        return
    # In prose a space follows each comma, and no name stands directly above the first paragraph.
    separated = sum(bool(re.search(r"[\t|]|[,;]\S", line)) for line in filled)
    named = len(lines) > 1 and lines[1].strip() and re.fullmatch(r"\S+(?: \S+){0,2}(?<![,.:!])", filled[0])
    even = any(_even_rows(filled, candidate) for candidate in ",; ")
    if 4 * separated < len(filled) and not named and not even:
        raise InputError(
            "not_a_table",
            f"'{name}' holds prose and not a table. It starts '{filled[0][:60]}'.",
            hint="For one column of free text, pass delimiter=tab.",
        )

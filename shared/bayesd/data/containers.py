"""What a file's name and first bytes tell: its format, and its compression."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable
from pathlib import PurePosixPath

from bayesd.data.limits import MEGABYTE, check_bytes
from bayesd.data.options import Compression, Format, ReadOptions
from bayesd.errors import InputError

_EXTENSIONS: dict[Format, tuple[str, ...]] = {
    "excel": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "parquet": (".parquet", ".pq"),
    "spss": (".sav", ".zsav"),
    "stata": (".dta",),
    "rds": (".rds",),
    "rdata": (".rdata", ".rda"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "binary": (".bin",),
}
# R saves with any of the three, and never says so in the name.
_SIGNATURES: dict[Compression, bytes] = {"gzip": rb"\x1f\x8b", "bzip2": rb"BZh\d1AY&SY", "xz": rb"\xfd7zXZ\0"}
_OPENERS: dict[Compression, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
}
_RENAME = "Give it the extension {}, or pass format={}."
_DOWNLOAD = "A download may have stopped at a sign-in page. Fetch the file itself, or save the table as CSV."
# What arrives under the name of a table: its first bytes, any format of ours, what it is and what to do.
_IMPOSTORS: tuple[tuple[bytes, Format | None, str, str], ...] = (
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|table|!--)", None, "a web page", _DOWNLOAD),
    (rb"(\xef\xbb\xbf)?\s*<\?xml", None, "an XML document", _DOWNLOAD),
    (rb"version https://git-lfs", None, "a Git LFS pointer", "Run `git lfs pull` to fetch the file itself."),
    (rb"%PDF-", None, "a PDF document", "Upload the data that it was made from."),
    (rb"\{\\rtf|(?s:PK\x03\x04.*word/_rels)", None, "a word processor's document", "Save the table as CSV."),
    (rb"(?s)PK\x03\x04.*(xl/|opendocument\.spr)", "excel", "a workbook", _RENAME.format(".xlsx", "excel")),
    (rb"PK\x03\x04", "excel", "a zip archive", "Unpack it, and upload the table that is in it."),
    (rb"\xd0\xcf\x11\xe0", "excel", "an Office document", _RENAME.format(".xls", "excel")),
    (rb"PAR1\x15", "parquet", "a Parquet file", _RENAME.format(".parquet", "parquet")),
    (rb"\$FL[23]@", "spss", "an SPSS file", _RENAME.format(".sav", "spss")),
    (rb"<stata_dta>", "stata", "a Stata file", _RENAME.format(".dta", "stata")),
)
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def format_of(filename: str, options: ReadOptions) -> Format:
    extension = PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", filename.lower())).suffix
    return options.format or next((name for name, known in _EXTENSIONS.items() if extension in known), "csv")


def compression_of(content: bytes) -> Compression | None:
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, content)), None)


def check_is_format(content: bytes, filename: str, file_format: Format) -> None:
    """Refuses a file whose first bytes show it to be something else."""
    start = content[:4096]
    for signature, own_format, kind, hint in _IMPOSTORS:
        if re.match(signature, start):
            if own_format == file_format:
                return
            code = "not_text" if own_format and file_format in ("csv", "json", "jsonl") else "not_a_table"
            raise InputError(code, f"'{filename}' is {kind}, and cannot be read as {file_format}.", hint=hint)
    if file_format == "csv" and _JSON.match(start):
        raise InputError("not_a_table", f"'{filename}' is JSON.", hint=_RENAME.format(".json", "json"))


def expand(content: bytes, compression: Compression) -> bytes:
    with _OPENERS[compression](io.BytesIO(content)) as stream:
        size = 0
        while block := stream.read(MEGABYTE):  # measured first, so that too much is never held
            check_bytes(size := size + len(block), expanded=True)
        stream.seek(0)
        return stream.read(size)

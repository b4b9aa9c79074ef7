"""Bytes to text."""

import chardet

from bayesd.data.raw import RawFile
from bayesd.errors import InputError

# A few accented letters in a table of numbers cannot tell one code page from another, so only one is offered.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decode(file: RawFile) -> tuple[str, str]:
    """The file's text, and the name of its encoding."""
    encoding = (
        file.options.encoding
        or chardet.detect(file.content, max_bytes=len(file.content), include_encodings=_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError(
            "not_text",
            f"'{file.name}' is not text.",
            hint="Give it the extension of its format, such as .xlsx or .sav, or pass format.",
        )
    try:
        return file.content.decode(encoding).removeprefix("\ufeff"), encoding.lower()
    except (LookupError, ValueError) as error:
        raise InputError(
            "wrong_encoding",
            f"'{file.name}' cannot be read as {encoding}: {error}.",
            hint="Pass encoding, such as cp1251 or shift_jis, or save the file as UTF-8.",
        ) from error

"""How large a data set may be."""

from bayesd.errors import LimitError
from bayesd_common import limits

MEGABYTE = 2**20

MAX_FILE_BYTES = limits.MAX_FILE_BYTES
MAX_EXPANDED_BYTES = 1024 * MEGABYTE
MAX_ROWS = 10_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 200_000_000
MAX_NAME_LENGTH = 1_000
MAX_LEVELS = 250_000
MAX_READING_SECONDS = 600


def check_shape(rows: int, columns: int) -> None:
    """Readers call this as soon as they know a size, and again as it grows."""
    for count, limit, unit in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise LimitError(
                f"too_many_{unit}",
                f"The data has more than {limit:,} {unit}, which is the limit.",
                hint="Leave out the rows and columns that no model needs.",
            )


def check_bytes(size: int, *, expanded: bool = False) -> None:
    limit = MAX_EXPANDED_BYTES if expanded else MAX_FILE_BYTES
    if size > limit:
        verb = "expands to" if expanded else "has"
        raise LimitError(
            "file_too_large",
            f"The file {verb} more than {limit // MEGABYTE:,} MB, which is the limit.",
            hint="Leave out the rows and columns that no model needs.",
        )

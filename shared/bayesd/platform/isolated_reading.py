"""Drafts a version in a process of its own, unless that is sure to be quick and small.

There a reader cannot hold up other requests, crash the service or keep the memory that it used.
"""

import contextlib
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
from typing import IO

from bayesd.cost import Cost, OverBudgetError, budget, expect
from bayesd.data.containers import compression_of, format_of
from bayesd.data.limits import MAX_READING_SECONDS, MEGABYTE, check_bytes
from bayesd.data.options import ReadOptions
from bayesd.errors import InputError, LimitError
from bayesd.platform.drafting import Draft, NewRows, Order, write_draft
from bayesd.records import Record
from bayesd.toolchain.confinement import set_limit
from bayesd.toolchain.processes import Child, start_child

SMALL_FILE_BYTES = 2 * MEGABYTE
SMALL_STORED_BYTES = 8 * MEGABYTE

_SMALL_STORED_ROWS = 1_000_000
_AT_ONCE = Cost(seconds=2, megabytes=128)
_LOOK_SECONDS = 0.1


class _Refusal(Record):
    code: str
    detail: str
    hint: str | None


class _Outcome(Record):
    result: Draft | _Refusal


def draft_version(
    order: Order, file: IO[bytes], stored: IO[bytes], output: IO[bytes], *, megabytes: int
) -> Draft:
    """As `write_draft`, within so much memory. It stops once the work of its `budget` is called off."""
    check_bytes(size := file.seek(0, os.SEEK_END))
    file.seek(0)
    new, old = order.new, order.old
    if (old is None or is_small_version(old.ends[-1], sum(old.sizes.values()))) and (
        new is None or (size <= SMALL_FILE_BYTES and _stays_small(file.read(), new))
    ):
        with contextlib.suppress(OverBudgetError), budget(_AT_ONCE):  # as it is with very many columns
            return write_draft(order, file, stored, output)
    return _run(order, [file, stored, output], megabytes)


def is_small_version(rows: int, stored_bytes: int) -> bool:
    return rows <= _SMALL_STORED_ROWS and stored_bytes <= SMALL_STORED_BYTES


def warm_up() -> None:
    """Imports what a small CSV file needs, so that the first upload does not wait for that."""
    order = Order(new=NewRows(filename="data.csv", options=ReadOptions()), options=ReadOptions())
    write_draft(order, io.BytesIO(b"x,y\na,1\n"), io.BytesIO(), io.BytesIO())


def _stays_small(content: bytes, new: NewRows) -> bool:
    if compression_of(content):
        return False
    if (file_format := format_of(new.filename, new.options)) == "parquet":
        from bayesd.data.formats.parquet import is_small

        return is_small(content)
    fills = new.options.fill or (new.precedent and "fill" in new.precedent.options)
    return file_format == "binary" or (file_format == "csv" and not fills)


def _run(order: Order, files: list[IO[bytes]], megabytes: int) -> Draft:
    subject = f"'{order.new.filename}'" if order.new else "the data set"
    with tempfile.TemporaryFile() as written_order:  # declarations can be too long for a command line
        written_order.write(order.model_dump_json().encode())
        descriptors = [each.fileno() for each in (written_order, *files)]
        for each in (written_order, *files):
            each.flush()
        # Arrow's own allocator reserves far more than it uses, which would count against the limit.
        environment = {**os.environ, "ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1"}
        # Arrow sets a whole block aside for each column, and glibc's heap would not reuse those.
        environment["MALLOC_MMAP_THRESHOLD_"] = str(MEGABYTE // 2)
        command = [sys.executable, "-P", "-m", __name__, *map(str, [megabytes, *descriptors])]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with start_child(command, pass_fds=descriptors, env=environment, **pipes) as child:
            answer, complaints = _output_of(child, subject)
    if child.returncode < 0:
        raise InputError(
            "unreadable_file",
            f"Reading {subject} needs more than {megabytes:,} MB of memory, or it is damaged.",
            hint="Save it again as CSV. In a workbook, look for a stray cell far from the table.",
        )
    if child.returncode:
        raise RuntimeError(f"The reader failed:\n{complaints.decode(errors='replace')[-4000:]}")
    if isinstance(result := _Outcome.model_validate_json(answer).result, _Refusal):
        raise InputError(result.code, result.detail, hint=result.hint)
    return result


def _output_of(child: Child, subject: str) -> tuple[bytes, bytes]:
    deadline = time.monotonic() + MAX_READING_SECONDS
    while time.monotonic() < deadline:
        expect()
        with contextlib.suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=_LOOK_SECONDS)
    raise LimitError(
        "reading_too_slow",
        f"Reading {subject} took more than {MAX_READING_SECONDS} seconds.",
        hint="CSV and Parquet are the quickest to read.",
    )


def _main() -> None:
    megabytes, *descriptors = map(int, sys.argv[1:])
    os.nice(5)
    set_limit(resource.RLIMIT_CORE, 0, 0)
    set_limit(resource.RLIMIT_DATA, megabytes * MEGABYTE, megabytes * MEGABYTE)
    written_order, *files = (os.fdopen(each, "r+b") for each in descriptors)
    written_order.seek(0)
    result: Draft | _Refusal
    try:
        result = write_draft(Order.model_validate_json(written_order.read()), *files)
    except InputError as error:
        result = _Refusal(code=error.code, detail=error.detail, hint=error.hint)
    except MemoryError:
        os.abort()  # as the libraries written in C and Rust do
    sys.stdout.buffer.write(_Outcome(result=result).model_dump_json().encode())


if __name__ == "__main__":
    _main()

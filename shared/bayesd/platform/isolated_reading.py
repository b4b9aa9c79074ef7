"""Reads a file in a process of its own, unless it is sure to be quick and small.

There a reader cannot hold up other requests, crash the service or keep the memory that it used.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from bayesd.data.containers import compression_of, format_of
from bayesd.data.limits import MAX_READING_SECONDS, MEGABYTE, check_bytes
from bayesd.data.options import Precedent, Reading, ReadOptions
from bayesd.data.stored import dump_column, load_column
from bayesd.data.table import Column, Table
from bayesd.errors import InputError, LimitError
from bayesd.records import Record
from bayesd.toolchain.confinement import set_limit
from bayesd.toolchain.processes import start_child

SMALL_FILE_BYTES = 2 * MEGABYTE


@dataclass(frozen=True)
class ReadFile:
    names: tuple[str, ...]
    rows: int
    reading: Reading
    column: Callable[[str], Column]  # keeps nothing, so that only one column need be in memory


class _Task(Record):
    filename: str
    options: ReadOptions
    precedent: Precedent | None
    megabytes: int


class _Contents(Record):
    rows: int
    reading: Reading
    spans: dict[str, tuple[int, int]]  # the offset and size of each stored column in the output


class _Refusal(Record):
    code: str
    detail: str
    hint: str | None


class _Outcome(Record):
    result: _Contents | _Refusal


@contextmanager
def read_file(
    file: IO[bytes],
    filename: str,
    options: ReadOptions,
    precedent: Precedent | None = None,
    *,
    megabytes: int,
) -> Iterator[ReadFile]:
    """`megabytes` is the memory that reading may take."""
    check_bytes(size := file.seek(0, os.SEEK_END))
    file.seek(0)
    task = _Task(filename=filename, options=options, precedent=precedent, megabytes=megabytes)
    if size <= SMALL_FILE_BYTES and _stays_small(content := file.read(), task):
        table, reading = _read_table(content, filename, options, precedent)
        yield ReadFile(tuple(table.columns), table.rows, reading, table.columns.__getitem__)
        return
    with tempfile.TemporaryFile() as output:
        contents = _run(task, file, output)

        def column(name: str) -> Column:
            offset, length = contents.spans[name]
            return load_column(os.pread(output.fileno(), length, offset))

        yield ReadFile(tuple(contents.spans), contents.rows, contents.reading, column)


def warm_up() -> None:
    """Imports what a small CSV file needs, so that the first upload does not wait for that."""
    _read_table(b"x,y\na,1\n", "data.csv", ReadOptions(), None)


def _read_table(
    content: bytes, filename: str, options: ReadOptions, precedent: Precedent | None
) -> tuple[Table, Reading]:
    from bayesd.data.reading import read_table  # Arrow is slow to import

    return read_table(content, filename, options, precedent)


def _stays_small(content: bytes, task: _Task) -> bool:
    if compression_of(content):
        return False
    if (file_format := format_of(task.filename, task.options)) == "parquet":
        from bayesd.data.formats.parquet import is_small

        return is_small(content)
    fills = task.options.fill or (task.precedent and "fill" in task.precedent.options)
    return file_format == "binary" or (file_format == "csv" and not fills)


def _run(task: _Task, file: IO[bytes], output: IO[bytes]) -> _Contents:
    with tempfile.TemporaryFile() as written_task:  # declarations can be too long for a command line
        written_task.write(task.model_dump_json().encode())
        descriptors = [each.fileno() for each in (written_task, file, output)]
        for each in (written_task, file):
            each.flush()
        # Arrow's own allocator reserves far more than it uses, which would count against the limit.
        environment = {**os.environ, "ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1"}
        # Arrow sets a whole block aside for each column, and glibc's heap would not reuse those.
        environment["MALLOC_MMAP_THRESHOLD_"] = str(MEGABYTE // 2)
        command = [sys.executable, "-P", "-m", __name__, *map(str, descriptors)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with start_child(command, pass_fds=descriptors, env=environment, **pipes) as child:
            try:
                answer, complaints = child.communicate(timeout=MAX_READING_SECONDS)
            except subprocess.TimeoutExpired:
                raise LimitError(
                    "reading_too_slow",
                    f"Reading '{task.filename}' took more than {MAX_READING_SECONDS} seconds.",
                    hint="CSV and Parquet are the quickest to read.",
                ) from None
    if child.returncode < 0:
        raise InputError(
            "unreadable_file",
            f"'{task.filename}' is damaged, or needs more than {task.megabytes:,} MB of memory to read.",
            hint="Save it again as CSV. In a workbook, look for a stray cell far from the table.",
        )
    if child.returncode:
        raise RuntimeError(f"The reader failed:\n{complaints.decode(errors='replace')[-4000:]}")
    if isinstance(result := _Outcome.model_validate_json(answer).result, _Refusal):
        raise InputError(result.code, result.detail, hint=result.hint)
    return result


def _read(task: _Task, file: IO[bytes], output: IO[bytes]) -> _Contents:
    set_limit(resource.RLIMIT_CORE, 0, 0)
    set_limit(resource.RLIMIT_DATA, task.megabytes * MEGABYTE, task.megabytes * MEGABYTE)
    file.seek(0)
    table, reading = _read_table(file.read(), task.filename, task.options, task.precedent)
    spans = {name: (output.tell(), output.write(dump_column(cells))) for name, cells in table.columns.items()}
    output.flush()
    return _Contents(rows=table.rows, reading=reading, spans=spans)


def _main() -> None:
    os.nice(5)
    written_task, file, output = (os.fdopen(int(descriptor), "r+b") for descriptor in sys.argv[1:])
    written_task.seek(0)
    result: _Contents | _Refusal
    try:
        result = _read(_Task.model_validate_json(written_task.read()), file, output)
    except InputError as error:
        result = _Refusal(code=error.code, detail=error.detail, hint=error.hint)
    except MemoryError:
        os.abort()  # as the libraries written in C and Rust do
    sys.stdout.buffer.write(_Outcome(result=result).model_dump_json().encode())


if __name__ == "__main__":
    _main()

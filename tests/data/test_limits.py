"""A file that is over a limit is refused before it is expanded."""

import gzip
import io
import tempfile
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest

from bayesd.data import limits
from bayesd.data.export import export
from bayesd.data.options import ReadOptions
from bayesd.errors import InputError
from bayesd.platform.drafting import NewRows, Order
from bayesd.platform.isolated_reading import draft_version
from tests.data.files import refusal, workbook


def test_too_many_rows_columns_or_cells():
    assert refusal("y,x\n" + "1,2\n" * (limits.MAX_ROWS + 1)).code == "too_many_rows"
    assert refusal("a," * limits.MAX_COLUMNS + "z\n1\n").code == "too_many_columns"
    assert refusal("a," * 9_000 + "z\n" + "1\n" * 30_000, header_row=1, fill=True).code == "too_many_cells"
    assert refusal(f"{'n' * 1001},y\n1,2\n").code == "name_too_long"


def test_a_small_parquet_file_of_too_many_rows():
    content = export({"y": np.zeros(limits.MAX_ROWS + 1, dtype=bool)}, "parquet")
    assert refusal(content, "a.parquet").code == "too_many_rows"


def test_gzip_is_measured_without_being_held(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 64 * limits.MEGABYTE)
    content = gzip.compress(b"1\n" * limits.MEGABYTE) * 40
    refusal(b"\x1f\x8b")  # imports the reader
    tracemalloc.start()
    try:
        assert refusal(content).code == "file_too_large"
        assert tracemalloc.get_traced_memory()[1] < 8 * limits.MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_workbook_that_expands_too_far(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", limits.MEGABYTE)
    with zipfile.ZipFile(
        content := io.BytesIO(workbook(data=[["y"], [1]])), "a", zipfile.ZIP_DEFLATED
    ) as book:
        book.writestr("xl/padding.xml", b" " * 2 * limits.MEGABYTE)
    assert refusal(content.getvalue(), "a.xlsx").code == "file_too_large"


def drafted(file, filename, megabytes):
    order = Order(new=NewRows(filename=filename, options=ReadOptions()), options=ReadOptions())
    with tempfile.TemporaryFile() as stored, tempfile.TemporaryFile() as output:
        return draft_version(order, file, stored, output, megabytes=megabytes)


def test_a_reader_that_runs_out_of_memory_takes_nothing_with_it():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["CA1000000"] = "y", "a stray cell"
    with tempfile.TemporaryFile() as file:
        book.save(file)
        with pytest.raises(InputError) as caught:
            drafted(file, "a.xlsx", 1024)
    assert "more than 1,024 MB of memory" in caught.value.detail


def test_a_wide_file_needs_no_block_of_memory_for_each_column():
    names = [f"s{number}" for number in range(1000)]
    with tempfile.TemporaryFile() as file:
        file.write("\n".join([",".join(names), *[",".join(["0.1234567"] * 1000)] * 500]).encode())
        assert drafted(file, "wide.csv", 1500).rows == 500

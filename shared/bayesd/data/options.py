"""What a caller may say about a file, and the account that a reader gives of how it read one."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bayesd.records import Record

Format = Literal["csv", "excel", "parquet", "spss", "stata", "rds", "rdata", "json", "jsonl", "binary"]
ColumnType = Literal["numeric", "logical", "factor", "ordered", "date", "datetime"]
Compression = Literal["gzip", "bzip2", "xz"]
DecimalMark = Literal[".", ","]

ExportFormat = Literal["csv", "parquet"]
MEDIA_TYPES: dict[ExportFormat, str] = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet"}


class Declaration(Record):
    """What a column is, where the file does not say or says otherwise."""

    type: ColumnType | None = None
    levels: tuple[str | float | bool, ...] | None = None
    """Every level, in order. A column with levels is a factor."""
    missing: tuple[str | float, ...] = ()
    """Further codes for a missing value in this column, such as -99."""
    labels: tuple[str, ...] = ()
    """Spellings of a missing value that are labels in this column, such as `NA`."""
    format: Annotated[str, Field(pattern="%", max_length=100)] | None = None
    """How its dates are written, as for `strptime`: `%d/%m/%Y`."""

    @model_validator(mode="after")
    def _levels_need_a_factor(self) -> Self:
        if self.levels is not None and self.type not in (None, "factor", "ordered"):
            raise ValueError(f"a {self.type} column has no levels")
        return self

    @property
    def is_factor(self) -> bool:
        return self.levels is not None or self.type in ("factor", "ordered")


class FileOptions(Record):
    """How to read a file. Ordinary files need none of these."""

    format: Format | None = None
    """By default the file's name tells."""
    sheet: str | None = None
    """The sheet of a workbook, or the data frame of an RData file."""
    encoding: str | None = None
    """Needed for text that is not in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    delimiter: Annotated[str, Field(pattern=r"^([\t !#-~]|tab)$")] | None = None
    """One character, or `tab`."""
    quotes: bool | None = None
    """Whether quotation marks enclose values. With false they are text like any other."""
    decimal: DecimalMark | None = None
    header_row: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """The row of the file that names the columns, counted from 1. With 0 they are named V1, V2 and so on."""
    skip_after_header: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """Rows below the header that are not data, such as units."""
    skip_footer: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """Rows at the end that are not data, such as totals."""
    fill: bool = False
    """Whether a line of text with too few fields just ends in empty cells."""
    missing: tuple[str, ...] = ()
    """Further codes for a missing value in every column."""
    labels: tuple[str, ...] = ()
    """Spellings of a missing value that are labels in every column of text, such as `NA`."""


class ReadOptions(FileOptions):
    """How to read a file, and what its columns are."""

    columns: dict[str, Declaration] = Field(default_factory=dict)

    def inheriting(self, earlier: Self, *, appending: bool) -> Self:
        """What was declared of the data still holds in a later file. More rows can only add codes."""

        def both(own: tuple[str, ...], before: tuple[str, ...], rivals: tuple[str, ...]) -> tuple[str, ...]:
            kept = before if appending or not own else ()
            return (*(code for code in kept if code not in (*own, *rivals)), *own)

        declared = {
            "missing": both(self.missing, earlier.missing, self.labels),
            "labels": both(self.labels, earlier.labels, self.missing),
            "columns": earlier.columns | self.columns,
        }
        return self.model_copy(update=declared)

    def declaration(self, name: str) -> Declaration:
        """All that is declared of one column."""
        own = self.columns.get(name, Declaration())
        return own.model_copy(
            update={"missing": (*own.missing, *self.missing), "labels": (*own.labels, *self.labels)}
        )


class Reading(Record):
    """How a file was read. What does not apply to its format is null."""

    format: Format
    compression: Compression | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: DecimalMark | None = None
    header_row: int | None = None
    date_formats: dict[str, str] = Field(default_factory=dict)
    """By column, how dates were written, unless as in ISO 8601."""
    inherited: dict[str, str | bool | int] = Field(default_factory=dict)
    """The options that were not given, and were taken from the data set."""
    notes: tuple[str, ...] = ()
    """What was left out, renamed or taken as missing."""


class Precedent(Record):
    """How a data set's earlier files of one format were read."""

    format: Format
    delimiter: str | None
    names: tuple[str, ...]
    options: dict[str, str | bool | int]

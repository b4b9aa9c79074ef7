"""Data sets and their versions."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from bayesd.data.description import Cell, ColumnDescription
from bayesd.data.options import Declaration, FileOptions, Reading, ReadOptions
from bayesd.records import Record
from bayesd.schemas.resources import Name, Page

Change = Literal["upload", "replace", "append", "declare"]
VersionNumber = Annotated[int, Field(ge=1, lt=2**31)]


class Upload(FileOptions):
    """The options of an upload, in its query or as fields beside the file."""

    filename: Name | None = None
    """Its extension tells the format. By default the name of the multipart file, or `data.csv`."""
    columns: str | None = Field(default=None, examples=['{"dose": {"levels": ["low", "high"]}}'])
    """Declarations by column, as a JSON object. Each may have `type` (`numeric`, `logical`, `factor`,
    `ordered`, `date` or `datetime`), `levels`, `missing`, `labels` and `format`."""


class FirstUpload(Upload):
    name: Annotated[Name, Field(pattern=r"^[^\x00-\x1f/.][^\x00-\x1f/]*$")] | None = None
    """Stands for the id wherever one is needed. It has no slash, and does not start with a period."""


class LaterUpload(Upload):
    change: Literal["replace", "append"] | None = None
    """Whether the file holds all rows, or rows to add to those of the latest version. It is required, in the
    query or beside the file."""
    allow_repeats: bool = False
    """Append rows even if the data set has them already."""


class Declarations(Record):
    columns: dict[str, Declaration] = Field(min_length=1, examples=[{"dose": {"levels": ["low", "high"]}}])
    """Each takes the place of what was declared of its column before."""


class Contents(Record):
    """What is stored with a version, besides its columns."""

    columns: tuple[ColumnDescription, ...]
    reading: Reading
    options: ReadOptions


class DatasetSummary(Record):
    id: str
    name: str | None
    label: str
    """Its name or, without one, that of its first file."""
    version: int
    latest_version: int
    change: Change
    """How this version came from the one before."""
    rows: int
    digest: str
    """Of the table: equal for equal data, however it was saved."""
    filename: str
    bytes: int
    """Of the file that was uploaded."""
    created_at: datetime
    """Of this version."""


class Dataset(Contents, DatasetSummary):
    """One version of a data set."""


class DatasetPage(Page[DatasetSummary]):
    pass


class Rows(Record):
    total: int
    offset: int
    columns: tuple[str, ...]
    rows: list[dict[str, Cell]]
    """Null is missing. An infinite number is the text `Inf` or `-Inf`."""

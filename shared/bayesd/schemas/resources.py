"""What all stored resources share: how they are named, and how they are listed."""

from typing import Annotated, Generic, TypeVar

from pydantic import ConfigDict, Field

from bayesd.records import Record

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]+$")]
"""One line of a user's text. PostgreSQL cannot hold a NUL."""

Item = TypeVar("Item")


class Page(Record, Generic[Item]):
    """Subclass it for each resource, so that generated clients get a plain name."""

    # pydantic would search every module for the source of each `Page[...]`, which has none.
    model_config = ConfigDict(use_attribute_docstrings=False)

    items: list[Item] = Field(description="Newest first.")
    next: str | None = Field(description="Pass it as `cursor` for the next page. Null on the last page.")

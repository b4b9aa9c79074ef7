"""Several imputed data sets as the one table that the service takes."""

import io
import os
from collections.abc import Sequence

from bayesd_client.connection import Connection
from bayesd_client.datasets import Dataset, stored
from bayesd_client.errors import ClientError
from bayesd_client.options import ReadOptions
from bayesd_client.uploading import Data, as_file

COLUMN = ".imp"


def stacked(connection: Connection, sets: Sequence[Dataset | Data], read: ReadOptions | None) -> Dataset:
    """Only the service reads files, so those are stored one by one first."""
    import pyarrow.parquet

    tables: list[pyarrow.Table] = []
    for number, data in enumerate(sets, 1):
        if isinstance(data, Dataset | str | os.PathLike):
            content = _exported(stored(connection, data, read))
        else:
            content, _ = as_file(data)
        table = pyarrow.parquet.read_table(io.BytesIO(content))
        if COLUMN in table.column_names or (
            tables and {*table.column_names, COLUMN} != {*tables[0].column_names}
        ):
            detail = (
                f"Imputed data sets need the same columns, none called {COLUMN}, and number {number} has not."
            )
            raise ClientError("different_columns", detail)
        tables.append(table.append_column(COLUMN, pyarrow.repeat(number, len(table))))
    try:
        return stored(connection, pyarrow.concat_tables(tables, promote_options="permissive"))
    except pyarrow.ArrowException as error:
        raise ClientError(
            "different_columns", f"The imputed data sets differ in a column's type: {error}"
        ) from None


def _exported(dataset: Dataset) -> bytes:
    """Parquet would drop stored contrasts, and make labels of numbers that have a stray word among them."""
    for column in dataset.json["columns"]:
        if column["problem"]:
            raise ClientError("not_stackable", column["problem"])
        if column["contrasts"]:
            hint = "Stack the data sets in R, and name the column that numbers them as `imputations`."
            raise ClientError(
                "not_stackable", f"Stacking would lose the contrasts of '{column['name']}'.", hint
            )
    return dataset.parquet()

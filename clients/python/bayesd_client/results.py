"""What the service answered: it prints as a table, and turns into a data frame."""

import html
import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from bayesd_client.errors import ResultWarning
from bayesd_common.errors import suggest
from bayesd_common.tables import Table, cell_text, flattened, printable, table_of

if TYPE_CHECKING:
    import pandas

_ROWS_AT_A_PROMPT = 40
_NOT_FACTS = ("seed", "converged", "warnings", "center", "interval", "probability", "notes")
_CENTERS = {"mean": "mean and standard deviation", "median": "median and MAD"}


class Result:
    """`result["field"]` is a field of the service's JSON, and `result.rows` is its main table."""

    def __init__(self, json: Mapping[str, Any], table: str | None = None, **rearranged: Any) -> None:
        """`rearranged` fields replace the service's in rows and in print. None leaves one out."""
        self.json = json
        self._table, self._shown = table, {**json, **rearranged}

    def __getitem__(self, field: str) -> Any:
        if field not in self.json:
            raise KeyError(f"There is no field {field!r}. {suggest(str(field), self.json)}")
        return self.json[field]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """One row of figures, if the result has no table."""
        return self._rows_of(self._table) if self._table else [flattened(self._facts())]

    @property
    def warnings(self) -> list[str]:
        """What to know before using the result."""
        return list(self.json.get("warnings", ()))

    def to_pandas(self, table: str | None = None) -> "pandas.DataFrame":
        """The main table, or the one in another field. A data frame cannot show warnings, so this does."""
        import pandas

        for warning in self.warnings:
            warnings.warn(warning, ResultWarning, stacklevel=2)
        return pandas.DataFrame(self._rows_of(table) if table else self.rows)

    def __str__(self) -> str:
        return self._text(None)

    def __repr__(self) -> str:
        return self._text(_ROWS_AT_A_PROMPT)

    def _repr_html_(self) -> str:
        return "".join(
            part.html() if isinstance(part, Table) else f"<pre>{html.escape(part)}</pre>"
            for part in self._parts(_ROWS_AT_A_PROMPT)
            if part
        )

    def _text(self, most: int | None) -> str:
        parts = (part.text() if isinstance(part, Table) else part for part in self._parts(most))
        return printable("\n\n".join(filter(None, parts)))

    def _parts(self, most: int | None) -> Iterator[str | Table]:
        facts = {name: value for name, value in self._facts().items() if value is not False}
        yield "\n".join(f"{name}: {cell_text(value)}" for name, value in facts.items())
        tables = [name for name, value in self._shown.items() if _is_table(value) and name not in _NOT_FACTS]
        for name in tables:
            yield f"{name.replace('_', ' ').capitalize()}:" if len(tables) > 1 else ""
            yield table_of(self._shown[name], most)
        yield "\n".join(self._footer())

    def _rows_of(self, table: str) -> list[dict[str, Any]]:
        return [flattened(row) for row in self._shown.get(table) or self[table] or ()]

    def _facts(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self._shown.items()
            if name not in _NOT_FACTS and not _is_table(value) and value not in (None, [], {})
        }

    def _footer(self) -> Iterator[str]:
        if center := self.json.get("center"):
            size = f"{100 * self['probability']:g}% " if "probability" in self.json else ""
            kind = self["interval"].replace("_", "-")
            yield f"Posterior {_CENTERS[center]}, and the {size}{kind} interval."
        yield from (f"Warning: {warning}" for warning in self.warnings)
        for note in self.json.get("notes", ()):
            yield f"Note: {note if isinstance(note, str) else note['message']}"


class Printed(Result):
    """A result that has a text of its own."""

    def __init__(self, json: Mapping[str, Any], table: str | None, text: str) -> None:
        super().__init__(json, table)
        self._own_text = text.rstrip("\n")

    def _parts(self, most: int | None) -> Iterator[str | Table]:
        yield self._own_text


def _is_table(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], Mapping)

"""A fit as a job: how it stands, waiting for it, and stopping it."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

from bayesd_client.connection import UNFINISHED, Connection, Json
from bayesd_client.errors import ClientError, ModelWarning, ResultWarning, ServiceError
from bayesd_common.tables import printable


class FitJob:
    def __init__(self, connection: Connection, json: Json) -> None:
        self._connection, self._path = connection, f"/v1/fits/{json['id']}"
        self.json = json
        """As of the last `refresh`, `wait` or `cancel`."""
        self.id: str = json["id"]
        self.name: str | None = json["name"]
        self._model = json["model"] or {"formula": None, "family": None}
        self.formula: str | None = self._model["formula"]
        """None for a Stan program."""

    @classmethod
    def _submit(cls, connection: Connection, path: str, request: Mapping[str, Any], wait: bool) -> Self:
        fit = cls(connection, connection.post(path, request))
        for note in fit.json["notes"]:
            warnings.warn(note["message"], ModelWarning, 3)
        if wait:
            with connection.cancelling(fit._path):
                fit.wait()
            if not fit.converged:
                warnings.warn("The fit did not converge. Its summary says what to do.", ResultWarning, 3)
        return fit

    @property
    def status(self) -> str:
        return str(self.json["status"])

    @property
    def converged(self) -> bool | None:
        """None until it has succeeded."""
        return None if self.json["converged"] is None else bool(self.json["converged"])

    def refresh(self) -> Self:
        self.json = self._connection.get(self._path)
        return self

    def wait(self) -> Self:
        """Return once it has succeeded, or raise the reason why it has not."""
        self.json = self._connection.follow(self._path, self.json)
        if self.json["error"]:
            raise ServiceError(self.json["error"])
        if self.status == "cancelled":
            raise ClientError("fit_cancelled", f"The fit '{self.id}' was cancelled.")
        return self

    def cancel(self) -> Self:
        """Stop it. One that has ended stays as it is."""
        self.json = self._connection.follow(self._path, self._connection.post(f"{self._path}/cancel"))
        return self

    def delete(self) -> None:
        self._connection.send("DELETE", self._path)

    def overview(self) -> dict[str, Any]:
        """What tells it from other fits, as a row of a table."""
        return {
            "id": self.id,
            "name": self.name,
            "status": self._standing(),
            "family": self._model["family"],
            "formula": self._subject(),
        }

    def __repr__(self) -> str:
        title = f"{self.name} ({self.id})" if self.name else self.id
        return printable(f"{title}: {self._standing()}\n{self._subject()}")

    def _subject(self) -> str:
        return self.formula or f"Stan program {self.json['program']['sha256'][:8]}"

    def _standing(self) -> str:
        if self.status in UNFINISHED and (progress := self.json["progress"])["stage"] != self.status:
            return f"{self.status} ({progress['stage']}, {progress['fraction']:.0%})"
        return "succeeded, but did not converge" if self.converged is False else self.status

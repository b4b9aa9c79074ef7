"""The errors that the client raises. Each is a `BayesdError`, with a `code`, `detail` and `hint`."""

import importlib
from collections.abc import Mapping
from typing import Any

from bayesd_common.errors import BayesdError, Place
from bayesd_common.tables import printable


class ClientError(BayesdError):
    """Something went wrong on this side, before the service could answer."""

    def __init__(self, code: str, detail: str, hint: str | None = None) -> None:
        super().__init__(code, detail, hint=hint)
        self.args = (code, detail, hint)  # what pickle makes it from, as in a process pool

    def __str__(self) -> str:
        return explain(self)


class ServiceError(BayesdError):
    """The service's own account of a request that it refused, or of a job that failed."""

    def __init__(self, problem: Mapping[str, Any]) -> None:
        place = problem.get("place")
        super().__init__(
            problem["code"], problem["detail"], hint=problem.get("hint"), place=place and Place(**place)
        )
        self.status: int = problem["status"]
        self.args = (problem,)

    def __str__(self) -> str:
        return explain(self)


class ResultWarning(UserWarning):
    """What to know before using a result, such as that its fit did not converge."""


class ModelWarning(UserWarning):
    """What to know before waiting for a fit: that only its priors identify some of its parameters."""


def required(module: str, extra: str) -> Any:
    """A library that only an extra of the client brings."""
    try:
        return importlib.import_module(module)
    except ImportError:
        hint = f"Install it, or the client with its extra '{extra}'."
        raise ClientError("missing_package", f"This needs {module}.", hint=hint) from None


def explain(error: BayesdError) -> str:
    lines = (error.detail, error.place.underline() if error.place else None, error.hint)
    return printable("\n".join(filter(None, lines)))

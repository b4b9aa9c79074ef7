"""The files that the service sends: plots, reports and draws."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bayesd_client.connection import Connection
from bayesd_client.errors import ClientError
from bayesd_client.uploading import File
from bayesd_common.errors import quoted

_PLOT_FORMATS = {".svg": "svg", ".png": "png", ".json": "json"}


def format_of(path: File, formats: Mapping[str, str]) -> str:
    """The format that the file's extension asks for."""
    if (suffix := Path(path).suffix.lower()) not in formats:
        hint = f"End the name with one of {quoted(formats)}."
        raise ClientError("unknown_format", f"Cannot tell a format from the name '{path}'.", hint=hint)
    return formats[suffix]


def save(path: File, content: bytes) -> Path:
    try:
        (target := Path(path).expanduser()).write_bytes(content)
    except OSError as error:
        raise ClientError("unwritable_file", f"Cannot write '{path}': {error.strerror}.") from None
    return target


@dataclass(frozen=True)
class Plot:
    """A notebook shows it."""

    content: bytes = field(repr=False)
    format: str
    """`svg`, `png`, or `json` for its Vega-Lite specification."""

    def _repr_svg_(self) -> str | None:
        return self.content.decode() if self.format == "svg" else None

    def _repr_png_(self) -> bytes | None:
        return self.content if self.format == "png" else None


def plot(connection: Connection, path: str, request: Mapping[str, Any] | None, to: File | None) -> Plot:
    chosen = format_of(to, _PLOT_FORMATS) if to else "svg"
    method = "GET" if request is None else "POST"
    content = connection.result(method, path, request, {"format": chosen}).content
    if to:
        save(to, content)
    return Plot(content, chosen)

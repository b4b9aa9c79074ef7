"""A Stan program and its data, from text, files or Python's values, as a request has them."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bayesd_client.connection import Json, to_json
from bayesd_client.errors import ClientError
from bayesd_client.uploading import File

StanData = Mapping[str, Any] | File | None
"""Numbers and arrays by name, or a JSON file as CmdStan reads it."""


def read_program(program: File) -> str:
    """Any program has a brace, so text without one is a path."""
    if isinstance(program, str) and "{" in program:
        return program
    content = _read(program)
    # Outside comments and messages Stan is ASCII, so an old code page does no harm.
    return content.decode(json.detect_encoding(content), errors="replace")


def read_data(data: StanData) -> Json:
    """JSON has no NaN or infinity, so they become the text that Stan reads as them."""
    is_file = isinstance(data, str | os.PathLike)
    text = _read(data) if isinstance(data, str | os.PathLike) else to_json(_by_name(data), allow_nan=True)
    try:
        values = json.loads(text, parse_constant=str, object_pairs_hook=_once_each)
    except (ValueError, RecursionError) as error:
        raise ClientError("invalid_json", f"Cannot read '{data}' as JSON: {error}.") from None
    if not isinstance(values, dict):
        what = f"'{data}'" if is_file else "The data"
        raise ClientError("bad_data", f'{what} must hold values by name, as in {{"N": 2, "y": [0.5, 1.3]}}.')
    return values


def _by_name(data: Any) -> Any:
    """A data frame's columns are values by name too."""
    return dict(data.items()) if hasattr(data, "items") else {} if data is None else data


def _once_each(pairs: list[tuple[str, Any]]) -> Json:
    values: Json = {}
    for name, value in pairs:
        if name in values:
            raise ValueError(f"'{name}' is given twice")
        values[name] = value
    return values


def _read(path: File) -> bytes:
    try:
        return Path(path).expanduser().read_bytes()
    except OSError as error:
        raise ClientError("unreadable_file", f"Cannot read '{path}': {error.strerror}.") from None

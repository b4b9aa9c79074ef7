"""Text that holds several formulas, each from the start of a line."""

from collections.abc import Iterator

from bayesd.errors import InputError
from bayesd.expr.parser import parse


def statements(text: str) -> Iterator[str]:
    """A line starts a new formula only where it cannot continue a complete one."""
    while text:
        end = _end_of_first(text)
        yield text[:end].strip()
        text = text[end:]


def _end_of_first(text: str) -> int:
    try:
        parse(text)
    except InputError as error:
        before = text[: error.place.start] if error.code == "syntax_error" and error.place else ""
        if before.rstrip(" \t").endswith("\n") and _is_complete(before):
            return len(before)
        raise
    return len(text)


def _is_complete(text: str) -> bool:
    try:
        parse(text)
    except InputError:
        return False
    return True

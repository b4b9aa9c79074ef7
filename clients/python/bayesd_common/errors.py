"""The errors that users see. Each has a stable code, names its cause and, where it can, the way out."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """A stretch of a user's text: `text[start:end]`."""

    text: str
    start: int
    end: int

    def underline(self) -> str:
        return f"{self.text}\n{' ' * self.start}{'^' * max(1, self.end - self.start)}"


class BayesdError(Exception):
    """A failure whose message is written for the user."""

    def __init__(
        self, code: str, detail: str, *, hint: str | None = None, place: Place | None = None
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.hint = hint
        self.place = place


def quoted(names: Iterable[object], most: int = 8) -> str:
    """`'a', 'b' and 12 more`, so that a message stays short whatever the data holds."""
    return listed([f"'{name}'" for name in names], most)


def listed(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def in_series(items: Sequence[str], most: int = 12) -> str:
    """`a, b and c`."""
    if len(items) > most:
        return listed(items, most)
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def suggest(name: str, known: Iterable[str]) -> str | None:
    """A hint with the nearest known name or, failing that, with the names that there are."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if near := difflib.get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[near[0]]}'?"
    return f"Choose from {quoted(by_folded.values(), most=20)}." if by_folded else None

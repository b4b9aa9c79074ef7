"""The labels of factor levels: how a number is written as one, and the order that they sort in."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import takewhile

NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
NUMBER_PATTERN = re.compile(NUMBER)

_QUANTITY = re.compile(r"([+-]?[0-9]+(?:[.,][0-9]+)?)\s?([^0-9\s.,][^0-9]*)")
_ACCENTS = re.compile("[\u0300-\u036f]")
# The Unicode collation order of ASCII's signs. All of them come before the digits and letters.
_SIGNS = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_PRIMARY_WEIGHTS = str.maketrans(
    {sign: chr(rank) for rank, sign in enumerate(_SIGNS)}
    | {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "’": chr(_SIGNS.index("'"))}
)


def number_label(value: float) -> str:
    """A number as R writes it in a level: `1`, `0.25`, `1e-04`."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    if value == int(value) and abs(value) <= 2**53:
        return str(int(value))
    digits, exponent = f"{value:.14e}".split("e")
    return min(f"{value:.15g}", f"{digits.rstrip('0').rstrip('.')}e{exponent}", key=len)


def label_of(value: str | float | bool) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return str(value) if isinstance(value, int) else number_label(value)


def sort_labels(labels: Iterable[str]) -> list[str]:
    """Numbers by value, and text as R sorts it in an English locale, on every machine."""
    ordered = sorted(labels, key=_collation_key)
    return sorted(ordered, key=float) if all(map(NUMBER_PATTERN.fullmatch, ordered)) else ordered


def quantities(labels: Sequence[str]) -> list[float] | None:
    """The numbers in labels such as `5 mg` and `10 mg`, if each is a number before one and the same unit."""
    found = [*takewhile(bool, map(_QUANTITY.fullmatch, labels))]
    if len(found) < len(labels) or len({each[2] for each in found if each}) != 1:
        return None
    return [float(each[1].replace(",", ".")) for each in found if each]


def _collation_key(label: str) -> tuple[str, str, str]:
    """Letters decide first, then accents, then case with lower before upper."""
    decomposed = unicodedata.normalize("NFKD", label)
    folded = decomposed.casefold()
    return _ACCENTS.sub("", folded).translate(_PRIMARY_WEIGHTS), folded, decomposed.swapcase()

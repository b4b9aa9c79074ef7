"""The kinds of special term, and the field of a stored predictor that holds each."""

from collections.abc import Sequence
from typing import Any

from bayesd.records import Record
from bayesd.terms.car import Car
from bayesd.terms.gp import GaussianProcess
from bayesd.terms.monotonic import Monotonic
from bayesd.terms.smooth import Smooth
from bayesd.terms.special import SpecialTerm

KINDS: dict[str, type[SpecialTerm]] = {
    "monotonic": Monotonic,
    "smooths": Smooth,
    "gps": GaussianProcess,
    "car": Car,
}


class SpecialTerms(Record):
    """Those of one formula. A kind that a formula can have several of is a tuple."""

    monotonic: Monotonic | None = None
    smooths: tuple[Smooth, ...] = ()
    gps: tuple[GaussianProcess, ...] = ()
    car: Car | None = None

    @property
    def special(self) -> tuple[SpecialTerm, ...]:
        held = (getattr(self, field) or () for field in KINDS)
        return tuple(term for each in held for term in (each if isinstance(each, tuple) else (each,)))

    @property
    def special_by_column(self) -> list[SpecialTerm]:
        """In the order of their columns, which follow the design's: those with derived coefficients last."""
        return sorted(self.special, key=lambda term: term.derived)


def collect(terms: Sequence[SpecialTerm]) -> SpecialTerms:
    fields: dict[str, Any] = {}
    for field, kind in KINDS.items():
        if own := tuple(term for term in terms if isinstance(term, kind)):
            fields[field] = own if SpecialTerms.model_fields[field].default == () else own[0]
    return SpecialTerms(**fields)

"""The terms that become one model matrix, and the brms syntax that must not be taken for such terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from bayesd.design.algebra import Terms
from bayesd.design.layout import INTERCEPT
from bayesd.errors import InputError, Place
from bayesd.expr.tree import Binary, Call, Name, Node, walk

UNSUPPORTED = {
    "sar": "Simultaneous autoregressions",
    **dict.fromkeys(("te", "ti"), "Tensor smooths of this kind"),
    "re": "Group effects as predictors",
}
_TERM_FUNCTIONS = frozenset(
    {
        "offset",
        "cs",
        "gr",
        "mm",
        "mmc",
        "me",
        "mi",
        "s",
        "t2",
        "mo",
        "gp",
        "car",
        "ar",
        "ma",
        "arma",
        "cosy",
        "unstr",
        "fcor",
    }
)


@dataclass(frozen=True, eq=False)
class Placeholder(Name):
    """Stands in a design for a factor that is no column, such as `mi(x)`, and counts there as 1."""

    needs: tuple[Node, ...] = ()  # what has to be evaluated on the data for it


@dataclass(frozen=True)
class Linear:
    terms: Terms
    offsets: tuple[Node, ...] = ()
    cell_means: bool = True  # whether, without an intercept, the first factor gets a column for every level

    @property
    def own_intercept(self) -> bool:
        """Whether it is `0 + Intercept + ...`, in which the ones are a column like any other."""
        return not self.terms.intercept and any(map(is_intercept, self.terms.variables))

    @property
    def expressions(self) -> tuple[Node, ...]:
        ones = self.own_intercept
        variables = (node for node in self.terms.variables if not (ones and is_intercept(node)))
        return (*(each for node in variables for each in evaluated(node)), *self.offsets)


def evaluated(variable: Node) -> tuple[Node, ...]:
    return variable.needs if isinstance(variable, Placeholder) else (variable,)


def linear_of(products: Iterable[Sequence[Node]], intercept: bool) -> Linear:
    # brms writes the terms out and has R read them again, so `a:b + b + a` has a column `b:a`.
    terms = Terms.of(products, intercept)
    for variable in terms.variables:
        check_variable(variable)
    return Linear(terms)


def check_variable(variable: Node) -> None:
    if is_bar(variable):
        raise InputError("bad_term", "A group term cannot be part of another term.", place=variable.place)
    for found in walk(variable):
        if isinstance(found, Call) and found.function in _TERM_FUNCTIONS:
            raise unsupported(f"Terms with {found.function}() in this place", found.place)


def refuse_unsupported(node: Node) -> None:
    for found in walk(node):
        if isinstance(found, Call) and found.function in UNSUPPORTED:
            raise unsupported(f"{UNSUPPORTED[found.function]}, {found.function}(),", found.place)


def unsupported(what: str, place: Place, hint: str | None = None) -> InputError:
    return InputError("unsupported_syntax", f"{what} are not supported.", hint=hint, place=place)


def is_intercept(node: Node) -> bool:
    return isinstance(node, Name) and node.name == INTERCEPT


def is_bar(node: Node) -> TypeGuard[Binary]:
    return isinstance(node, Binary) and node.operator in ("|", "||")

"""Conditional autoregressions, `car(W, gr = region)`: each location's effect is like its neighbours'.

With the adjacency matrix W, and each location's number of neighbours on the diagonal of D, the effects have
the precision (D - car W) / sdcar². The intrinsic types have car = 1, and constrain the effects' sum.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self, cast, get_args

import numpy as np
from scipy.sparse import csgraph, csr_array

from bayesd.arrays import Floats
from bayesd.design.layout import Variable
from bayesd.design.matrix import level_codes, plain_variable
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, in_series, quoted
from bayesd.expr.arguments import bind, word
from bayesd.expr.tree import Call, Name, Node, deparse
from bayesd.priors.assignment import Slot
from bayesd.priors.domains import UNIT
from bayesd.priors.prior import Prior
from bayesd.terms.special import Product, SpecialTerm, Training
from bayesd.terms.structures import Basis, Process, ProcessRows, Relatedness
from bayesd.terms.target import Reported, Target, address_of, row_of

CarType = Literal["escar", "esicar", "icar", "bym2"]

_PARAMETERS = {"escar": ("car", Prior()), "bym2": ("rhocar", Prior(kind="beta", arguments=(1, 1)))}
# The SD of the effects' mean, over sdcar. That of esicar is zero, but a basis must have an inverse.
_MEAN_SD = {"esicar": 1e-9, "icar": 1e-3, "bym2": 1e-3}
_WORDS = {
    "escar": "a proper conditional autoregression, in which car is the strength of the dependence",
    "esicar": "an intrinsic conditional autoregression that sums to zero",
    "icar": "an intrinsic conditional autoregression",
    "bym2": "a mixture of an intrinsic conditional autoregression, with the share rhocar of the variance, "
    "and independent effects (BYM2)",
}


class Neighbours(Relatedness):
    sd_class = "sdcar"

    kind: CarType
    edges: tuple[tuple[int, int], ...]
    """Each pair of neighbours once, as positions among the locations."""

    def basis(self, levels: Sequence[str]) -> Basis:
        adjacency = np.zeros((len(levels), len(levels)))
        first, second = np.array(self.edges).T
        adjacency[first, second] = adjacency[second, first] = 1
        counts = adjacency.sum(axis=1)
        if self.kind == "escar":
            values, vectors = np.linalg.eigh(adjacency / np.sqrt(np.outer(counts, counts)))
            return Basis(vectors / np.sqrt(counts)[:, None], -np.minimum(values, 1), -0.5)
        values, vectors = np.linalg.eigh(np.diag(counts) - adjacency)  # the first vector is constant
        variances = np.r_[len(levels) * _MEAN_SD[self.kind] ** 2, 1 / values[1:]]
        if self.kind != "bym2":
            return Basis(vectors * np.sqrt(variances))
        # The geometric mean of the locations' variances is scaled to 1 (Riebler et al., 2016).
        typical = np.exp(np.log(vectors[:, 1:] ** 2 @ variances[1:]).mean())
        return Basis(np.asarray(vectors, dtype=np.float64), variances / typical - 1, 0.5)


@dataclass(frozen=True, eq=False)
class CarFormula:
    call: Call
    matrix: Node
    location: Name
    kind: CarType

    @property
    def expressions(self) -> tuple[Node, ...]:
        return (self.location,)

    def learn(self, training: Training) -> "Car":
        rows = training.rows
        levels, matrix = rows.labels(self.location).drop_unused().levels, rows.matrix(self.matrix)
        entries = matrix.among(matrix.positions(levels, self.location.name, self.matrix.place))
        if fault := _fault(entries, levels, self.kind):
            detail = f"In the matrix '{matrix.name}', {fault[0]}."
            raise InputError("bad_neighbours", detail, hint=fault[1], place=self.matrix.place)
        return Car(
            label=deparse(self.call),
            location=plain_variable(self.location, rows).model_copy(update={"levels": levels}),
            neighbours=Neighbours(kind=self.kind, edges=np.argwhere(np.triu(entries)).tolist()),
            weighted=not np.isin(entries, (0, 1)).all(),
        )


class Car(SpecialTerm):
    label: str
    location: Variable
    neighbours: Neighbours
    weighted: bool
    """Whether the matrix had entries other than 0 and 1."""

    @staticmethod
    def matches(product: Product) -> bool:
        return len(product) == 1 and isinstance(product[0], Call) and product[0].function == "car"

    @staticmethod
    def read(products: Sequence[Product]) -> list[CarFormula]:
        call, *others = (call for (call,) in products if isinstance(call, Call))
        if others:
            raise InputError("bad_term", "A formula can have only one car().", place=others[0].place)
        bound = bind(call, ("M", "gr", "type"))
        if not isinstance(location := bound.get("gr"), Name) or location.name == "NA":
            raise InputError(
                "bad_argument",
                "car() needs gr, the column whose labels are those of the matrix.",
                hint="Rows are never matched to a matrix by their position.",
                place=call.place,
            )
        if (kind := word(bound["type"]) if "type" in bound else "escar") not in get_args(CarType):
            detail = f"The type of car() is one of {quoted(get_args(CarType))}."
            raise InputError("bad_argument", detail, place=bound["type"].place)
        return [CarFormula(call, bound["M"], location, cast(CarType, kind))]

    @classmethod
    def describe(cls, terms: Sequence[Self]) -> str:
        sentences = (
            f"The effects of the {len(term.location.levels):,} levels of {term.location.text}, with "
            f"{len(term.neighbours.edges):,} pairs of neighbours, follow {_WORDS[term.neighbours.kind]}."
            for term in terms
        )
        return " ".join(dict.fromkeys(sentences))

    @property
    def remarks(self) -> dict[str, str]:
        message = f"{self.label} takes every entry that is not 0 as a 1: neighbours have no weights."
        return {"weighted_neighbours": message} if self.weighted else {}

    @property
    def functions(self) -> dict[str, tuple[Variable, ...]]:
        return {self.label: (self.location,)}

    def parameters(self, target: Target) -> Iterator[tuple[Slot, list[Reported]]]:
        if found := _PARAMETERS.get(self.neighbours.kind):
            class_, name = found[0], _name(found[0], target)
            yield Slot(name, address_of(class_, target), found[1], UNIT), [row_of(name, class_, target)]

    def processes(self, target: Target) -> Iterator[Process]:
        names = tuple(slot.name for slot, _ in self.parameters(target))
        structure = self.neighbours.model_copy(update={"parameters": names})
        stem, sd = _name("rcar", target), _name("sdcar", target)
        yield Process(self.label, stem, sd, self.location.levels, 1, structure)

    def process_rows(self, rows: ModelRows) -> Iterator[ProcessRows]:
        yield ProcessRows(level_codes(self.location, rows), np.ones((rows.size, 1)))


def _name(class_: str, target: Target) -> str:
    return f"{class_}_{target.prefix}" if target.prefix else class_


def _fault(entries: Floats, levels: Sequence[str], kind: CarType) -> tuple[str, str] | None:
    """Why the locations' effects would have no proper prior, and the way out."""
    labels = np.array(levels)
    if (own := np.diag(entries) != 0).any():
        return f"'{labels[own.argmax()]}' is its own neighbour", "The diagonal must be 0."
    if (alone := ~entries.any(axis=1)).any():
        fault = f"{quoted(labels[alone])} has no neighbour among the locations of the data"
        return fault, "Join each island to its nearest location."
    count, part = csgraph.connected_components(csr_array(entries), directed=False)
    if count > 1 and kind != "escar":
        apart = in_series([f"'{labels[0]}'", f"'{labels[(part != part[0]).argmax()]}'"])
        return f"no chain of neighbours in the data joins {apart}", 'Join them, or use type = "escar".'
    return None

"""The cheapest way for the Stan program to compute each linear predictor.

The program keeps a pool of numbers: coordinates, group effects, values, and then dense products of design
rows and coefficients. A predictor is a sum of parts, each of which picks one number from the pool for each
row, or is a product with a row of its own for each. Positions in the pool count from 1, as Stan's do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats, Ints
from bayesd.model.frame import Frame
from bayesd.model.predictors import Predictor
from bayesd.sampling.compression import distinct_rows, fold
from bayesd.sampling.coordinates.scalars import ONE, ZERO
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.program.operations import Operations

# Rough nanoseconds in a gradient: for a number picked and added, multiplied, or stored; and for a product.
_PICK, _MULTIPLY, _STORE, _PRODUCT = 4, 1, 3, 1000
_FEW_DISTINCT = 4
_EXACT = 1e-12
_GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True)
class _Product:
    design: Floats  # (rows, coefficients)
    sources: Ints
    sets: int
    target: int
    adds: bool
    operation: int = 0  # if not 0, it is no product, but that on the two halves of its sources


@dataclass(frozen=True)
class Part:
    picks: Ints
    factors: Floats | None = None


@dataclass(frozen=True, eq=False)
class DensePart:
    design: Floats  # (rows, coefficients)
    sources: Ints


@dataclass(frozen=True)
class _Grouped:
    """The columns of one group term that add to one channel."""

    term_start: int
    term_width: int
    count: int  # of levels
    columns: Ints  # among the term's
    level: Ints  # by row, in the pool's order of levels
    values: Floats
    shared: bool  # with other memberships, which read the same effects

    @property
    def starts(self) -> Ints:
        return self.term_start + self.count * self.columns


class Layout:
    """`frame` is the rows in the order that the program takes them."""

    def __init__(self, transport: Transport, frame: Frame) -> None:
        self._transport, self._scalars = transport, transport.scalars
        self._folded = np.empty(0, dtype=np.int64)  # the effects that are columns of the design
        if (dense := fold(transport, frame)) is not None:
            frame, self._folded = (
                dense,
                np.arange(self._scalars.size, transport.size - transport.terms[-1].size) + 1,
            )
        self._first_value = transport.size + 1
        self._size = transport.size + len(self._scalars.names)
        self._products: list[_Product] = []
        self._defined: dict[str, int] = {}
        self._pooled: dict[DensePart, Part] = {}
        self._operations = operations = Operations(self._multiply, self._operate, self.value_positions([ONE]))
        for definition in self._scalars.definitions:
            positions = operations.define(definition, self.value_positions)
            self._defined.update(zip(definition.names, positions.tolist(), strict=True))
        predictors = self._scalars.plan.predictors
        terms = [each for predictor in predictors for each in self._grouped(frame, predictor.channel)]
        by_level = [each.level for each in terms if _cheapest(each) == "blocks"]
        # Neighbouring rows that pick the same number would wait on each other to add to its gradient.
        scattered = np.arange(frame.size) * _GOLDEN_RATIO % 1
        self.frame = frame.take(np.lexsort([scattered, *by_level[:1]]))
        self.channels: dict[str, list[Part | DensePart]]
        self.channels = {predictor.channel: self._parts(predictor) for predictor in predictors}

        def given(name: str) -> Ints:
            if name not in self.channels:
                return self.value_positions([name])
            parts = map(self.pooled, self.channels[name])
            return operations.total((part.picks, part.factors) for part in parts)

        computed = operations.channels(self._scalars.plan, self.frame, given)
        self.channels |= {name: [Part(picks)] for name, picks in computed.items()}

    def value_positions(self, names: Sequence[str]) -> Ints:
        own = (self._first_value + self._scalars.positions(names)).tolist()
        return np.array(list(map(self._defined.get, names, own)), dtype=np.int64)

    def pooled(self, part: Part | DensePart) -> Part:
        """The same numbers, where they can be picked."""
        if isinstance(part, Part):
            return part
        if part not in self._pooled:
            self._pooled[part] = Part(self._multiply(part.design, part.sources) + np.arange(len(part.design)))
        return self._pooled[part]

    def stan_data(self) -> dict[str, Any]:
        products = self._products
        width = max((product.design.shape[1] for product in products), default=0)
        return {
            "n_pool": self._size,
            "n_products": len(products),
            "product_sets": [product.sets for product in products],
            "product_target": [product.target for product in products],
            "product_adds": [int(product.adds) for product in products],
            "product_operation": [product.operation for product in products],
            "design_start": starts_of([len(product.design) for product in products]),
            "design_width": width,
            "designs": stack_padded([product.design for product in products], width),
            "source_start": starts_of([len(product.sources) for product in products]),
            "sources": [source for product in products for source in product.sources.tolist()],
        }

    def _grouped(self, frame: Frame, channel: str) -> list[_Grouped]:
        found, start = [], self._scalars.size + 1
        for position, term in zip(self._scalars.term_order, self._transport.terms, strict=True):
            group, columns = frame.groups[position], self._scalars.plan.groups[position].columns
            own = np.flatnonzero([column.channel == channel for column in columns])
            if len(own) and start not in self._folded:
                shape, place = (start, term.width, len(term.levels)), np.argsort(term.levels)
                found += [
                    _Grouped(*shape, own, place[each.index], each.values[:, own], bool(group.others))
                    for each in group.members
                ]
            start += term.size
        return found

    def _parts(self, predictor: Predictor) -> list[Part | DensePart]:
        size = self.frame.size
        matrix = self.frame.matrices[predictor.channel]
        sources = np.r_[self.value_positions(predictor.coefficients), self._folded]
        terms = self._grouped(self.frame, predictor.channel)
        first, distinct = distinct_rows(list(matrix.T), size)
        own_cost = _PICK * size + _MULTIPLY * len(first) * len(sources)
        if self._absorb(matrix, sources, terms, min(own_cost, _STORE * size + _MULTIPLY * matrix.size)):
            matrix, sources = matrix[:, :0], sources[:0]
        parts = []
        for term in terms:
            if (way := _cheapest(term)) == "columns":
                parts += [
                    Part(start + term.level, None if (column == 1).all() else column)
                    for start, column in zip(term.starts, term.values.T, strict=True)
                ]
            elif way == "table":
                rows, row = distinct_rows(list(term.values.T), size)
                table = self._multiply(term.values[rows], term.starts, sets=term.count)
                parts.append(Part(table + term.count * row + term.level))
            elif _MULTIPLY * matrix.size < own_cost:
                parts.append(self._blocks(term, matrix, sources))
                matrix, sources = matrix[:, :0], sources[:0]
            else:
                parts.append(self._blocks(term, matrix[:, :0], sources[:0]))
        dense = []
        # A part with few distinct values may also merge with another.
        if len(sources) and (own_cost < _MULTIPLY * matrix.size or (parts and len(first) <= _FEW_DISTINCT)):
            parts.append(Part(self._multiply(matrix[first], sources) + distinct))
        elif len(sources):
            dense.append(DensePart(matrix, sources))
        if (offset := self.frame.offsets.get(predictor.channel)) is not None:
            dense.append(DensePart(offset[:, None], self.value_positions([ONE])))
        return [*self._merged(parts), *dense] or [Part(self.value_positions([ZERO]).repeat(size))]

    def _merged(self, parts: list[Part]) -> list[Part]:
        """Two parts that pick few distinct pairs, as nested terms do, are added once for each pair."""
        plain = [part for part in parts if part.factors is None]
        size = self.frame.size
        pairs = {
            pair: len(distinct_rows([plain[at].picks for at in pair], size)[0])
            for pair in combinations(range(len(plain)), 2)
        }
        best = min(pairs, key=pairs.__getitem__, default=None)
        if best is None or 2 * _PRODUCT + (2 * _PICK + 2 * _STORE) * pairs[best] > _PICK * size:
            return parts
        total = Part(self._operations.total((plain[at].picks, None) for at in best))
        return self._merged([total, *(part for part in parts if all(part is not plain[at] for at in best))])

    def _multiply(self, design: Floats, sources: Ints, sets: int = 1) -> int:
        """Where the product will start."""
        target = self._size + 1
        self._products.append(_Product(design, sources, sets, target, adds=False))
        self._size += len(design) * sets
        return target

    def _operate(self, operation: int, sources: Ints) -> int:
        target = self._size + 1
        self._products.append(_Product(np.empty((0, 0)), sources, 1, target, adds=False, operation=operation))
        self._size += len(sources) // 2
        return target

    def _blocks(self, term: _Grouped, matrix: Floats, sources: Ints) -> Part:
        """A product for each level, of its rows and its effects, with some coefficients beside them."""
        order = np.argsort(term.level, kind="stable")
        design = np.column_stack([term.values, matrix])[order]
        start = self._size + 1
        for level, rows in enumerate(np.split(design, np.cumsum(np.bincount(term.level)))):
            if len(rows):
                self._multiply(rows, np.r_[term.starts + level, sources])
        return Part(start + np.argsort(order))

    def _absorb(self, matrix: Floats, sources: Ints, terms: list[_Grouped], budget: float) -> bool:
        """Add the coefficients into the group effects, if every column is one that those can stand for.

        They can for a column that a term has too, and for one that is constant within each of its levels.
        """
        products, waiting = [], np.arange(len(sources))
        for term in terms:
            weights, exact = _regress_by_level(term, matrix[:, waiting])
            if exact.any() and not term.shared:
                design = np.zeros((term.term_width, term.count, exact.sum()))
                design[term.columns] = weights[:, :, exact].swapaxes(0, 1)
                design = design.reshape(-1, exact.sum())
                products.append(_Product(design, sources[waiting[exact]], 1, term.term_start, adds=True))
                budget -= _PRODUCT + _MULTIPLY * design.size + 2 * _STORE * len(design)
                waiting = waiting[~exact]
        if len(waiting) or budget < 0:
            return False
        self._products += products
        return True


def _cheapest(term: _Grouped) -> Literal["columns", "table", "blocks"]:
    rows, width = term.values.shape
    if width == 1:
        return "columns"
    distinct = len(distinct_rows(list(term.values.T), rows)[0])
    costs: dict[Literal["columns", "table", "blocks"], float] = {
        "columns": (_PICK + 1) * rows * width,
        "table": _PICK * rows + distinct * term.count * (_STORE + _MULTIPLY * width) + _PRODUCT,
        "blocks": (2 * _STORE + _MULTIPLY * width) * rows + _PRODUCT * term.count,
    }
    return min(costs, key=costs.__getitem__)


def _regress_by_level(term: _Grouped, matrix: Floats) -> tuple[Floats, Any]:
    """Each level's regression of `matrix` on the term, (levels, term's, matrix's), and what it fits."""
    rows = len(matrix)
    summing = sparse.csr_array((np.ones(rows), (term.level, np.arange(rows))), shape=(term.count, rows))
    both = np.column_stack([term.values, matrix])
    moments = np.stack([summing @ (column[:, None] * both) for column in term.values.T], axis=1)
    width = term.values.shape[1]
    if width == 1:
        weights = moments[:, :, 1:] / np.where(moments[:, :, :1] > 0, moments[:, :, :1], 1)
    else:
        weights = np.linalg.pinv(moments[:, :, :width], hermitian=True) @ moments[:, :, width:]
    fitted = sum(column[:, None] * weights[term.level, m] for m, column in enumerate(term.values.T))
    return weights, np.abs(matrix - fitted).max(axis=0) <= _EXACT * np.abs(matrix).max(axis=0)


def starts_of(lengths: list[int]) -> Ints:
    """Where each of some runs starts, counting from 1, and where one more would."""
    return np.cumsum([1, *lengths])


def stack_padded(matrices: list[Floats], width: int) -> Floats:
    """One below another, with zeros on their right."""
    stacked, row = np.zeros((sum(map(len, matrices)), width)), 0
    for matrix in matrices:
        stacked[row : row + len(matrix), : matrix.shape[1]] = matrix
        row += len(matrix)
    return stacked

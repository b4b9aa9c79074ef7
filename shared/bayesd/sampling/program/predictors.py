"""Linear predictors as parts of a program, laid out so that no number is worked out twice.

A predictor is X b, to which the group terms are added in turn. Each sum is held once for each of its distinct
rows, its cells, for as long as that is cheaper than holding all rows. That choice is data, and not program.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.model.frame import Frame
from bayesd.model.predictors.predictors import Predictor
from bayesd.sampling.compression import distinct_rows, fold, is_least_squares, without_last_term
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.program.parts import Parts, Value

# Rough nanoseconds in a gradient, for a number that is picked, multiplied in a dense product, or stored.
_PICK, _MULTIPLY, _STORE = 3, 0.5, 2
_GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True)
class _Term:
    """The columns of one group term that add to one predictor, for one membership."""

    t: int
    levels: int
    columns: Ints | None  # among the term's, unless they are all
    level: Ints  # by row, in the program's order of levels
    values: Floats
    dense: Floats | None  # a column for each effect, in place of `level` and `values`


class Predictors:
    def __init__(self, parts: Parts, transport: Transport, frame: Frame) -> None:
        self._parts, self._transport, self._plan = parts, transport, transport.scalars.plan
        least_squares = is_least_squares(self._plan, frame)
        marginal = any(term.marginal for term in transport.terms)
        frame = without_last_term(transport, frame) if least_squares and marginal else frame
        self._foldable = least_squares and not marginal and len(transport.terms) > 1
        folded = fold(transport, frame) if self._foldable else None
        self._folded, frame = folded is not None, folded or frame
        # Neighbouring rows that pick the same number would wait on each other to add to its gradient.
        self.frame = frame.take(np.argsort(np.arange(frame.size) * _GOLDEN_RATIO % 1))

    def add(self, predictor: Predictor, name: str, label: str, b: Value) -> Value:
        """The vector `name` holds it on all rows. Its data is named after `label`."""
        parts, size = self._parts, self.frame.size
        matrix = self.frame.matrices[predictor.dpar_name][:, : len(predictor.coefficients)]
        terms = list(self._terms(predictor))
        (rows, cell), *later = self._cells(matrix, terms)
        sums = [parts.name(f"{label}_to_{step}") for step in range(len(terms) + 1)]
        data = {f"N_{sums[0]}": len(rows), f"X_{label}": matrix[rows]}
        data |= _sized(f"cell_{label}", _unless_all((later[-1][1] if later else cell), size))
        parts.add("design/linear.stan", data, sum=sums[0], own=label, b=b)
        for step, (term, (rows, own_cell)) in enumerate(zip(terms, later, strict=True), 1):
            own = f"{label}_{step}"
            data = {f"N_{sums[step]}": len(rows)} | self._term_data(term, own, rows)
            data |= _sized(f"cell_{own}", _unless_all(cell[rows], parts.data[f"N_{sums[step - 1]}"]))
            wide, foldable = term.values.shape[1] > 1, self._foldable and term.t < len(self._transport.terms)
            parts.add(
                "terms/groups.stan",
                data,
                t=term.t,
                own=own,
                sum=sums[step],
                before=sums[step - 1],
                wide=wide,
                shared=term.columns is not None,
                foldable=foldable,
            )
            cell = own_cell
        total = f"repeated({sums[-1]}, cell_{label})"
        # The rows of a least-squares model are rotated, which takes its offset into the response.
        if (offset := self.frame.offsets.get(predictor.dpar_name)) is not None:
            total += f" + {parts.given(f'offset_{label}', offset, 'N')}"
        return parts.let(name, Value(total, "N"))

    def _terms(self, predictor: Predictor) -> Iterator[_Term]:
        transport, start = self._transport, len(predictor.coefficients)
        for t, (position, term) in enumerate(
            zip(transport.scalars.term_order, transport.terms, strict=True), 1
        ):
            if term.marginal:
                return
            columns = self._plan.groups[position].columns
            dense = None
            if self._folded and t < len(transport.terms):
                dense = self.frame.matrices[predictor.dpar_name][:, start : (start := start + term.size)]
            for member, own in self._plan.groups[position].adding_to(
                predictor.dpar_name, self.frame.groups[position]
            ):
                level, chosen = (
                    np.argsort(term.levels)[member.index],
                    None if len(own) == len(columns) else own,
                )
                yield _Term(t, len(term.levels), chosen, level, member.values[:, own], dense)

    def _cells(self, matrix: Floats, terms: list[_Term]) -> list[tuple[Ints, Ints]]:
        """For X b and each later sum: a row that stands for each cell, and each row's cell."""
        size = self.frame.size
        every = np.arange(size), np.arange(size)
        costs = [
            _MULTIPLY * matrix.shape[1] + _STORE,
            *(_PICK + _STORE * each.values.shape[1] for each in terms),
        ]
        cells: list[tuple[Ints, Ints]] = []
        while not self._folded and len(cells) < len(costs):
            term = terms[len(cells) - 1] if cells else None
            found = distinct_rows(
                [cells[-1][1], term.level, *term.values.T] if term else list(matrix.T), size
            )
            if len(found[0]) * (costs[len(cells)] + _PICK) > size * costs[len(cells)]:
                break
            cells.append(found)
        # Each sum that is held by cell costs a pick for each cell of the next.
        spent = np.cumsum(
            [0, *(len(rows) * (cost + _PICK) for (rows, _), cost in zip(cells, costs, strict=False))]
        )
        totals = [spent[kept] + size * (sum(costs[kept:]) + _PICK * bool(kept)) for kept in range(len(spent))]
        kept = int(np.argmin(totals))
        return cells[:kept] + [every] * (len(costs) - kept)

    def _term_data(self, term: _Term, own: str, rows: Ints) -> dict[str, Any]:
        level, values, width = term.level[rows], term.values[rows], term.values.shape[1]
        data: dict[str, Any] = {f"M_{own}": width, f"tabled_{own}": 0} if width > 1 else {}
        if term.columns is not None:
            data[f"columns_of_{own}"] = term.columns + 1 if width > 1 else int(term.columns[0]) + 1
        if self._foldable:
            dense = np.empty((0, 0)) if term.dense is None else term.dense
            data |= {f"folded_{own}": dense.shape[1], f"dense_{own}": dense}
        if term.dense is not None:
            return data | _sized(f"level_{own}", level[:0]) | _sized(f"Z_{own}", values[:0])
        if width == 1:
            values = values[:0, 0] if (values == 1).all() else values[:, 0]
            return data | _sized(f"level_{own}", level + 1) | _sized(f"Z_{own}", values)
        first, row = distinct_rows(list(values.T), len(rows))
        table = len(first) * term.levels
        if table * (_MULTIPLY * width + _STORE) + _PICK * len(rows) > (_PICK + _STORE) * values.size:
            return data | _sized(f"level_{own}", level + 1) | _sized(f"Z_{own}", values)
        if table == len(rows) == len(first):  # as in a smooth, the table is the rows themselves
            first, row = np.arange(len(rows)), np.arange(len(rows))
        cell = _unless_all(row + len(first) * level, table)
        return data | {f"tabled_{own}": 1} | _sized(f"level_{own}", cell) | _sized(f"Z_{own}", values[first])


def _unless_all(positions: Ints, size: int) -> Ints:
    """Counted from 1, or none if they pick all of `size` in order."""
    return positions[:0] if np.array_equal(positions, np.arange(size)) else positions + 1


def _sized(name: str, values: Floats | Ints) -> dict[str, Any]:
    return {f"N_{name}": len(values), name: values}

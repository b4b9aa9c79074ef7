"""Smooths, `s()` and `t2()`, as a mixed model: free columns, and blocks of coefficients that share an SD."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.cost import expect_numbers
from bayesd.data.table import Factor, Numeric
from bayesd.design.layout import ColumnName, Variable, respell
from bayesd.design.linear import check_variable, unsupported
from bayesd.design.matrix import MAX_COLUMNS, check_size, level_codes, plain_variable
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError, in_series
from bayesd.expr.arguments import bind_rest, each_of, word
from bayesd.expr.arithmetic import constant_number, whole_number
from bayesd.expr.parser import parse
from bayesd.expr.tree import Call, Node, deparse
from bayesd.terms.margins import (
    MAX_THIN_PLATE_KNOTS,
    Margin,
    Matrix,
    Penalized,
    cubic_spline,
    thin_plate_spline,
)
from bayesd.terms.mixed_form import single_form, tensor, tensor_form
from bayesd.terms.special import Product, SpecialTerm, Training

MAX_BASIS = 400

_LEAST_SIZE = {"tp": 3, "cr": 3, "cc": 4}

Knots = Mapping[str, Sequence[float]]


@dataclass(frozen=True, eq=False)
class SmoothFormula:
    call: Call
    variables: tuple[Node, ...]
    bases: tuple[str, ...]  # of each margin: s() has one, and t2() one for each variable
    sizes: tuple[int, ...]
    by: Node | None

    @property
    def expressions(self) -> tuple[Node, ...]:
        return (*self.variables, self.by) if self.by else self.variables

    def learn(self, training: Training) -> "Smooth":
        return _learn(self, training.rows, training.knots)


class Smooth(SpecialTerm):
    class_ = "bs"

    label: str
    """As it is written, which is the `coef` of the prior on its SDs."""
    name: str
    """`sx` for `s(x)`."""
    curves: tuple[str, ...]
    """What each curve adds to that name: nothing, a numeric `by`, or a factor and one of its levels."""
    variables: tuple[Variable, ...]
    by: Variable | None
    margins: tuple[Annotated[Margin, Field(discriminator="kind")], ...]
    transform: Matrix
    """From the products of the margins' columns to the penalised blocks, and then the free columns."""
    blocks: tuple[int, ...]
    """How many columns each penalised block has."""

    @staticmethod
    def matches(product: Product) -> bool:
        return len(product) == 1 and isinstance(product[0], Call) and product[0].function in ("s", "t2")

    @staticmethod
    def read(products: Sequence[Product]) -> list[SmoothFormula]:
        return [_read(call) for (call,) in products if isinstance(call, Call)]

    @classmethod
    def describe(cls, terms: Sequence[Self]) -> str:
        labels = list(dict.fromkeys(term.label for term in terms))
        verb = "is a penalised spline" if len(labels) == 1 else "are penalised splines"
        return f"{in_series(labels)} {verb}. The greater its sds, the more a spline can bend."

    @property
    def arguments(self) -> tuple[Variable, ...]:
        """Its variables, and then any `by`."""
        return (*self.variables, self.by) if self.by else self.variables

    @property
    def functions(self) -> dict[str, tuple[Variable, ...]]:
        return {self.label: self.arguments}

    @property
    def takes_knots(self) -> tuple[Variable, ...]:
        return self.variables

    @property
    def column_names(self) -> list[ColumnName]:
        """Of the free columns, curve by curve: `sx_1`, `sx:fa_1`."""
        numbers = range(1, len(self.transform[0]) - sum(self.blocks) + 1)
        names = (f"{self.name}{curve and ':'}{curve}_{number}" for curve in self.curves for number in numbers)
        return [ColumnName(name, self.label, "") for name in names]

    @property
    def blocks_by_name(self) -> dict[str, tuple[str, int]]:
        """Curve by curve: `sx_1`, `sxfa_1`."""
        return {
            f"{self.name}{curve}_{number}": (self.label, size)
            for curve in self.curves
            for number, size in enumerate(self.blocks, 1)
        }

    def columns(self, rows: ModelRows) -> tuple[Floats, list[Floats]]:
        points = _points([parse(variable.text) for variable in self.variables], len(self.margins), rows)
        basis = tensor([margin.columns(part) for margin, part in zip(self.margins, points, strict=True)])
        basis = basis @ np.array(self.transform)
        free, blocks = [], []
        for multiplier in _multipliers(self.by, len(self.curves), rows):
            *own_blocks, own_free = np.split(basis * multiplier[:, None], np.cumsum(self.blocks), axis=1)
            free.append(own_free)
            blocks += own_blocks
        return np.hstack(free), blocks


def _read(call: Call) -> SmoothFormula:
    variables, bound = bind_rest(call, ("k", "bs", "by"))
    single = call.function == "s"
    count = 1 if single else len(variables)
    bases = (
        [word(node) for node in each_of(bound["bs"], count)]
        if "bs" in bound
        else ["tp" if single else "cr"] * count
    )
    if unknown := [basis for basis in bases if basis not in _LEAST_SIZE]:
        hint = "Write (1 | g)." if unknown[0] == "re" else 'The bases are "tp", "cr" and "cc".'
        raise unsupported(f'Smooths with bs = "{unknown[0]}"', bound["bs"].place, hint)
    least, most = (2, 3) if not single else (1, 2) if bases == ["tp"] else (1, 1)
    if not least <= len(variables) <= most:
        raise unsupported(
            f"Smooths of this kind in {len(variables)} variable{'s' * (len(variables) != 1)}",
            call.place,
            "s() takes one variable, or two with its default basis. t2() takes two or three.",
        )
    sizes = [5] * count if not single else [10] if len(variables) == 1 else [30]
    for at, node in enumerate(each_of(bound["k"], count) if "k" in bound else ()):
        if constant_number(node) != -1:  # mgcv's word for the default
            sizes[at] = whole_number(node, _LEAST_SIZE[bases[at]] + len(variables) - count, MAX_BASIS)
    if math.prod(sizes) > MAX_BASIS:
        raise LimitError(
            "too_many_coefficients", f"A smooth may have {MAX_BASIS} basis functions.", place=call.place
        )
    formula = SmoothFormula(call, tuple(variables), tuple(bases), tuple(sizes), bound.get("by"))
    for expression in formula.expressions:
        check_variable(expression)
    return formula


def _learn(formula: SmoothFormula, rows: ModelRows, knots: Knots) -> Smooth:
    by, curves = _learn_by(formula.by, rows) if formula.by else (None, ("",))
    if (width := math.prod(formula.sizes) * len(curves)) > MAX_COLUMNS:
        raise LimitError(
            "too_many_coefficients",
            f"This smooth has {width:,} coefficients, and the limit is {MAX_COLUMNS:,}.",
            place=formula.call.place,
        )
    check_size(rows.size, width)
    expect_numbers(4 * rows.size * width)
    points = _points(formula.variables, len(formula.bases), rows)
    first = next(_multipliers(by, len(curves), rows))
    # A curve that multiplies a number keeps its constant, which is that number's own effect.
    centered = bool(by is None or by.levels or np.ptp(first) == 0)
    try:
        with np.errstate(all="raise", under="ignore"):
            margins = [_learn_margin(formula, at, part, knots) for at, part in enumerate(points)]
            bases = [each.margin.columns(part) for each, part in zip(margins, points, strict=True)]
            single = len(margins) == 1
            form = (
                single_form(margins[0], bases[0], first, centered)
                if single
                else tensor_form(margins, bases, centered)
            )
    except (np.linalg.LinAlgError, FloatingPointError):
        raise InputError(
            "too_few_values", "The data has too little spread for this smooth.", place=formula.call.place
        ) from None
    return Smooth(
        label=deparse(formula.call),
        name=respell(formula.call.function + "".join(map(deparse, formula.variables))),
        curves=curves,
        variables=tuple(plain_variable(node, rows) for node in formula.variables),
        by=by,
        margins=tuple(each.margin for each in margins),
        transform=np.hstack(form).tolist(),
        blocks=tuple(part.shape[1] for part in form[:-1]),
    )


def _points(variables: Sequence[Node], margins: int, rows: ModelRows) -> list[Floats]:
    """For each margin, (rows, its variables)."""
    return np.split(np.column_stack([rows.numbers(node) for node in variables]), margins, axis=1)


def _learn_by(node: Node, rows: ModelRows) -> tuple[Variable, tuple[str, ...]]:
    """As in mgcv, the first level of an ordered factor has no curve: the others are differences from it."""
    column, variable = rows.column(node), plain_variable(node, rows)
    if isinstance(column, Numeric):
        return variable, (respell(variable.text),)
    levels = rows.labels(node).drop_unused().levels
    curved = levels[1:] if isinstance(column, Factor) and column.ordered and len(levels) > 1 else levels
    return variable.model_copy(update={"levels": levels}), tuple(
        respell(variable.text + each) for each in curved
    )


def _multipliers(by: Variable | None, curves: int, rows: ModelRows) -> Iterator[Floats]:
    if by is None or not by.levels:
        yield rows.numbers(parse(by.text)) if by else np.ones(rows.size)
        return
    codes = level_codes(by, rows)
    for code in range(len(by.levels) - curves, len(by.levels)):
        yield (codes == code).astype(np.float64)


def _learn_margin(formula: SmoothFormula, at: int, points: Floats, knots: Knots) -> Penalized:
    basis, size, node = formula.bases[at], formula.sizes[at], formula.variables[at]
    given = np.unique(knots.get(deparse(node), ()))
    if len(given) and basis == "tp":
        own = [knots.get(deparse(each), ()) for each in formula.variables[at : at + points.shape[1]]]
        paired = np.unique(np.column_stack(own), axis=0) if len(set(map(len, own))) == 1 else ()
        if size <= len(paired) <= MAX_THIN_PLATE_KNOTS:
            return thin_plate_spline(points, np.asarray(paired), size)
    if len(given) and (basis == "tp" or len(given) not in (size, 2 if basis == "cc" else size)):
        raise InputError(
            "bad_knots",
            f"`knots` has {len(given)} distinct values for '{deparse(node)}', which do not suit this smooth.",
            hint='Give k knots for bs = "cr" or "cc", or for "cc" the two ends of the cycle. A thin '
            f"plate takes from k to {MAX_THIN_PLATE_KNOTS:,}, as many for each of its variables.",
            place=formula.call.place,
        )
    distinct = (
        np.unique(points, axis=0) if points.shape[1] > 1 else np.unique(np.r_[points[:, 0], given])[:, None]
    )
    if len(distinct) < size:
        raise InputError(
            "too_few_values",
            f"This smooth has k = {size}, and the data has only {len(distinct)} distinct values for it.",
            hint="Give a smaller k.",
            place=formula.call.place,
        )
    if basis == "tp":
        return thin_plate_spline(points, distinct, size)
    placed = given if len(given) == size else np.quantile(distinct, np.linspace(0, 1, size))
    return cubic_spline("cc" if basis == "cc" else "cr", placed)

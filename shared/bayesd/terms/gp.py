"""Gaussian processes, `gp()`: exact, or with `k` approximate. A factor in `by` makes several curves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Self, cast

import numpy as np
from pydantic import Field
from scipy import special

from bayesd.arrays import Floats
from bayesd.cost import expect_numbers
from bayesd.data.table import Numeric
from bayesd.design.layout import INTERCEPT, Design, Variable, respell
from bayesd.design.linear import check_variable, linear_of
from bayesd.design.matrix import check_size, learn_design, model_matrix, plain_variable
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError, in_series, quoted
from bayesd.expr.arguments import bind_rest, each_of, flag, word
from bayesd.expr.arithmetic import constant_number, whole_number
from bayesd.expr.parser import parse
from bayesd.expr.tree import Call, Name, Node, deparse
from bayesd.priors.assignment import Slot
from bayesd.priors.domains import FROM_ZERO
from bayesd.priors.prior import Prior
from bayesd.records import Record
from bayesd.stats.points import distinct_points, farthest_first, greatest_distance, least_distance
from bayesd.terms.kernels import SMOOTHNESS, ExactKernel, KernelName, ProcessKernel, SpectralKernel
from bayesd.terms.special import Product, SpecialTerm, Training
from bayesd.terms.structures import Process, ProcessRows
from bayesd.terms.target import Reported, Target, address_of, row_of

MAX_PROCESS_SIZE = 1_000
"""Points or basis functions of one curve. A gradient's cost grows with their cube."""
MAX_DIMENSIONS = 20

_TAIL = 0.01  # of the default prior of a length scale, on either side of the distances in the data
_LEAST_DISTANCE = 0.01  # of the greatest
_KERNEL_WORDS = {
    "exp_quad": "an exponentiated quadratic",
    "matern52": "a Matérn 5/2",
    "matern32": "a Matérn 3/2",
    "exponential": "an exponential",
}


@dataclass(frozen=True, eq=False)
class GpFormula:
    call: Call
    variables: tuple[Node, ...]
    by: Node | None
    kernel: KernelName
    size: int | None  # k
    boundary: tuple[float, ...]  # c
    isotropic: bool
    distinct: bool  # gr
    cell_means: bool
    scaled: bool

    @property
    def expressions(self) -> tuple[Node, ...]:
        return (*self.variables, self.by) if self.by else self.variables

    def learn(self, training: Training) -> "GaussianProcess":
        rows = training.rows
        name = "gp" + respell("".join(map(deparse, self.expressions)))
        points = np.column_stack([rows.numbers(node) for node in self.variables])
        by, parts = None, {name: points}
        if self.by:
            numeric = isinstance(rows.column(self.by), Numeric)
            by = learn_design(
                linear_of([[self.by]], not (numeric or self.cell_means)), rows, training.contrasts
            )
            if not numeric:
                pairs = zip(by.columns, model_matrix(by, rows).T, strict=True)
                parts = {name + respell(each.level or INTERCEPT): points[own != 0] for each, own in pairs}
        curves = tuple(self._curve(*part) for part in parts.items())
        check_size(rows.size, sum(each.kernel.width for each in curves))
        variables = tuple(plain_variable(node, rows) for node in self.variables)
        return GaussianProcess(label=deparse(self.call), variables=variables, by=by, curves=curves)

    def _curve(self, name: str, points: Floats) -> "Curve":
        distinct, position = distinct_points(points)
        counted = distinct if self.distinct else points
        if len(distinct) < 2:
            detail = f"The Gaussian process '{name}' needs two distinct points, and has {len(distinct)}."
            raise InputError("too_few_values", detail, place=self.call.place)
        if self.size is None and len(counted) > MAX_PROCESS_SIZE:
            raise LimitError(
                "too_many_coefficients",
                f"The exact Gaussian process '{name}' has {len(counted):,} points, "
                f"and the limit is {MAX_PROCESS_SIZE:,}.",
                hint="Approximate it with k basis functions, as in gp(x, k = 30).",
                place=self.call.place,
            )
        unit = greatest_distance(distinct) if self.scaled else 1.0
        distinct, counted = distinct / unit, counted / unit
        apart = {name + deparse(node): distinct[:, [at]] for at, node in enumerate(self.variables)}
        by_scale = {name: distinct} if self.isotropic else apart
        kernel: ProcessKernel
        if self.size is None:
            order = farthest_first(distinct)
            appearances = np.argsort(order)[slice(None) if self.distinct else position]
            kernel = ExactKernel(
                name=self.kernel, points=distinct[order].tolist(), appearances=appearances.tolist()
            )
        else:
            center = counted.mean(axis=0)
            reach = np.array(self.boundary) * max(1, np.ptp(distinct - center))
            kernel = SpectralKernel(
                name=self.kernel, size=self.size, center=center.tolist(), reach=reach.tolist()
            )
        priors = tuple(map(_length_scale_prior, by_scale.values()))
        return Curve(name=name, unit=unit, scales=tuple(by_scale), priors=priors, kernel=kernel)


class Curve(Record):
    name: str
    """`gpx`, or with a factor in `by`, `gpxfa`."""
    unit: float
    """What the variables are divided by."""
    scales: tuple[str, ...]
    """The `coef` of each length scale."""
    priors: tuple[Prior, ...]
    """Their default priors."""
    kernel: Annotated[ProcessKernel, Field(discriminator="kind")]


class GaussianProcess(SpecialTerm):
    label: str
    variables: tuple[Variable, ...]
    by: Design | None
    """It has a column for each curve, which multiplies it."""
    curves: tuple[Curve, ...]

    @staticmethod
    def matches(product: Product) -> bool:
        return len(product) == 1 and isinstance(product[0], Call) and product[0].function == "gp"

    @staticmethod
    def read(products: Sequence[Product]) -> list[GpFormula]:
        return [_read(call) for (call,) in products if isinstance(call, Call)]

    @classmethod
    def describe(cls, terms: Sequence[Self]) -> str:
        sentences = []
        for term in terms:
            kernel, units = term.curves[0].kernel, [f"{each.unit:.4g}" for each in term.curves]
            size = f", approximated by {kernel.width} basis functions" * (kernel.kind == "spectral")
            sentences.append(
                f"{term.label} is a Gaussian process with {_KERNEL_WORDS[kernel.name]} kernel{size}. "
                f"Its SD is sdgp, and its length scale is lscale times {in_series(units)}"
                f"{', curve by curve' * (len(units) > 1)}."
            )
        return " ".join(dict.fromkeys(sentences))

    @property
    def functions(self) -> dict[str, tuple[Variable, ...]]:
        return {self.label: (*self.variables, *(self.by.variables if self.by else ()))}

    def parameters(self, target: Target) -> Iterator[tuple[Slot, list[Reported]]]:
        for curve in self.curves:
            for coef, prior in zip(curve.scales, curve.priors, strict=True):
                name = f"lscale_{target.qualified(coef)}"
                row = row_of(name, "lscale", target, coef=target.qualified(coef), term=self.label)
                yield Slot(name, address_of("lscale", target, coef), prior, FROM_ZERO), [row]

    def processes(self, target: Target) -> Iterator[Process]:
        for curve in self.curves:
            scales = tuple(f"lscale_{target.qualified(coef)}" for coef in curve.scales)
            name, kernel = (
                target.qualified(curve.name),
                curve.kernel.model_copy(update={"parameters": scales}),
            )
            yield Process(self.label, f"rgp_{name}", f"sdgp_{name}", (name,), kernel.width, kernel)

    def process_rows(self, rows: ModelRows) -> Iterator[ProcessRows]:
        points = np.column_stack([rows.numbers(parse(each.text)) for each in self.variables])
        multipliers = model_matrix(self.by, rows).T if self.by else np.ones((1, rows.size))
        index = np.zeros(rows.size, dtype=np.int64)
        for curve, multiplier in zip(self.curves, multipliers, strict=True):
            kernel, own = curve.kernel, points / curve.unit
            expect_numbers(2 * rows.size * kernel.width)
            if isinstance(kernel, SpectralKernel):
                self._check_within(kernel, own, multiplier, rows)
                yield ProcessRows(index, kernel.columns(own) * multiplier[:, None])
                continue
            position = distinct_points(np.concatenate([kernel.coordinates, own]))[1][kernel.width :]
            values = (position[:, None] == np.arange(kernel.width)) * multiplier[:, None]
            elsewhere = multiplier * (position >= kernel.width)
            yield ProcessRows(index, values, np.column_stack([elsewhere, own]) if elsewhere.any() else None)

    def _check_within(
        self, kernel: SpectralKernel, points: Floats, multiplier: Floats, rows: ModelRows
    ) -> None:
        """Beyond their box, the sines would give a mirror image of the curve."""
        if (beyond := (np.abs(points - kernel.center) > kernel.reach) & (multiplier != 0)[:, None]).any():
            row, at = np.argwhere(beyond)[0]
            raise InputError(
                "beyond_boundary",
                f"In row {rows.row_numbers[row]:,}, '{self.variables[at].text}' lies beyond the boundary of "
                f"the approximate process {self.label}.",
                hint="Fit it with a larger c, and with k larger in proportion.",
            )


def _read(call: Call) -> GpFormula:
    variables, bound = bind_rest(call, ("by", "k", "cov", "iso", "gr", "cmc", "scale", "c"))
    bound = {key: node for key, node in bound.items() if not (isinstance(node, Name) and node.name == "NA")}
    if not 1 <= len(variables) <= MAX_DIMENSIONS:
        raise InputError("bad_argument", f"gp() takes 1 to {MAX_DIMENSIONS} variables.", place=call.place)
    if (kernel := word(bound["cov"]) if "cov" in bound else "exp_quad") not in SMOOTHNESS:
        detail = f"The kernel of gp() is one of {quoted(SMOOTHNESS)}."
        raise InputError("bad_argument", detail, place=bound["cov"].place)
    size = whole_number(bound["k"], 2, MAX_PROCESS_SIZE) if "k" in bound else None
    if size and size ** len(variables) > MAX_PROCESS_SIZE:
        raise LimitError(
            "too_many_coefficients",
            f"This process has {size ** len(variables):,} basis functions, k for each variable multiplied, "
            f"and the limit is {MAX_PROCESS_SIZE:,}.",
            place=bound["k"].place,
        )
    boundary = [1.25] * len(variables)
    if size and "c" in bound:
        boundary = [constant_number(node) for node in each_of(bound["c"], len(variables))]
        if not all(0 < each < np.inf for each in boundary):
            raise InputError("bad_argument", "c must be positive.", place=bound["c"].place)
    iso, gr, cmc, scale = (flag(bound.get(name), True) for name in ("iso", "gr", "cmc", "scale"))
    formula = GpFormula(
        call,
        tuple(variables),
        bound.get("by"),
        cast(KernelName, kernel),
        size,
        tuple(boundary),
        isotropic=iso or len(variables) == 1,
        distinct=gr,
        cell_means=cmc,
        scaled=scale,
    )
    for expression in formula.expressions:
        check_variable(expression)
    return formula


def _length_scale_prior(points: Floats) -> Prior:
    """brms's default: an inverse gamma with 1% below the least distance, and 1% above the greatest."""
    from scipy.optimize import brentq  # slow to import

    points = distinct_points(points)[0]
    if len(points) < 3 or (high := greatest_distance(points)) < 1.001 * (low := least_distance(points)):
        return Prior(kind="normal", arguments=(0, 0.5))
    low = max(low, _LEAST_DISTANCE * high)
    shape = brentq(lambda a: np.divide(*special.gammainccinv(a, (_TAIL, 1 - _TAIL))) - high / low, 1, 1e9)
    scale = low * float(special.gammainccinv(shape, _TAIL))
    return Prior(kind="inv_gamma", arguments=(round(shape, 6), round(scale, 6) if scale > 1e-3 else scale))

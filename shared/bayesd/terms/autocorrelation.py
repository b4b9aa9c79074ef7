"""Terms that correlate a response's residuals: `ar()`, `ma()`, `arma()`, `cosy()`, `unstr()`, `fcor()`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.data.matrices import KnownMatrix
from bayesd.errors import InputError, quoted
from bayesd.expr.arguments import bind, flag
from bayesd.expr.arithmetic import whole_number
from bayesd.expr.tree import Call, Name, Node, Unary, deparse, operands
from bayesd.priors.assignment import Address, Slot
from bayesd.priors.joint import partial_shares, share_names
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.records import Record
from bayesd.stats.correlations import below_diagonal, root_of_partials
from bayesd.terms.target import Reported

MAX_ORDER = 50

Kind = Literal["arma", "cosy", "unstr", "fcor"]

# Each function's kind, its arguments, and how many of them it needs.
_FUNCTIONS: dict[str, tuple[Kind, tuple[str, ...], int]] = {
    "ar": ("arma", ("time", "gr", "p", "cov"), 0),
    "ma": ("arma", ("time", "gr", "q", "cov"), 0),
    "arma": ("arma", ("time", "gr", "p", "q", "cov"), 0),
    "cosy": ("cosy", ("time", "gr"), 0),
    "unstr": ("unstr", ("time", "gr"), 2),
    "fcor": ("fcor", ("M",), 1),
}


@dataclass(frozen=True)
class AutocorrelationFormula:
    call: Call
    kind: Kind
    time: Node | None
    group: tuple[Node, ...]  # the columns that `:` joins
    p: int
    q: int
    cov: bool
    matrix: Node | None

    @property
    def expressions(self) -> tuple[Node, ...]:
        return (*([self.time] if self.time else []), *self.group)


def is_autocorrelation(call: Call) -> bool:
    return call.function in _FUNCTIONS


def read_acformula(call: Call) -> Iterator[AutocorrelationFormula]:
    """`acformula(~ ar(time))` gives the term to a formula that has no place for it, a non-linear one."""
    formula = bind(call, ("autocor",))["autocor"]
    for term in operands(formula.operand if isinstance(formula, Unary) else formula, "+"):
        if not (isinstance(term, Call) and is_autocorrelation(term)):
            detail = f"acformula() takes one of {quoted(f'{name}()' for name in _FUNCTIONS)}."
            raise InputError("bad_term", detail, place=term.place)
        yield read_autocorrelation(term)


def only_one(
    of_mean: Sequence[AutocorrelationFormula], of_others: Sequence[AutocorrelationFormula]
) -> AutocorrelationFormula | None:
    if of_others:
        detail = f"{of_others[0].call.function}() is about the residuals, so it belongs in the main formula."
        hint = "Beside a non-linear formula, put it in `formulas` as acformula(~ ...)."
        raise InputError("bad_term", detail, hint=hint, place=of_others[0].call.place)
    if of_mean[1:]:
        detail, hint = (
            "A response can have only one autocorrelation term.",
            "arma() is ar() and ma() together.",
        )
        raise InputError("bad_term", detail, hint=hint, place=of_mean[1].call.place)
    return of_mean[0] if of_mean else None


def read_autocorrelation(call: Call) -> AutocorrelationFormula:
    kind, names, required = _FUNCTIONS[call.function]
    written = bind(call, names, required)
    bound = {name: node for name, node in written.items() if deparse(node) != "NA"}
    if absent := [name for name in names[:required] if name not in bound]:
        raise InputError("bad_argument", f"{call.function}() needs '{absent[0]}'.", place=call.place)
    p, q = (whole_number(bound[each], 0, MAX_ORDER) if each in bound else int(each in names) for each in "pq")
    cov = flag(bound.get("cov"), kind != "arma")
    if kind == "arma" and not p + q:
        raise InputError("bad_argument", f"{call.function}() needs an order above 0.", place=call.place)
    if cov and max(p, q) > 1:
        hint = "Leave out cov = TRUE for a higher order."
        raise InputError("bad_argument", "With cov = TRUE, no order can pass 1.", hint=hint, place=call.place)
    group = tuple(operands(bound["gr"], ":")) if "gr" in bound else ()
    for node in (*([bound["time"]] if "time" in bound else []), *group):
        if not isinstance(node, Name):
            raise InputError(
                "bad_term",
                f"The times and groups of {call.function}() are columns, and '{deparse(node)}' is not one.",
                hint="To compute a column, define it in `derived`.",
                place=node.place,
            )
    return AutocorrelationFormula(call, kind, bound.get("time"), group, p, q, cov, bound.get("M"))


class Autocorrelation(Record):
    """How the residuals of a response are correlated within each series of rows."""

    kind: Kind
    text: str
    resp: str = ""
    time: str | None = None
    """The column that orders a series. Without one, its rows are in the order of the data."""
    group: tuple[str, ...] = ()
    """The columns that tell the series apart. Without any, all rows are one series."""
    p: int = 0
    q: int = 0
    cov: bool = True
    """Whether a series has a joint distribution. Otherwise each row is regressed on earlier residuals."""
    latent: bool = False
    """Whether the family has no residuals, so that normal ones are added to its linear predictor."""
    times: tuple[str, ...] = ()
    """In order, where times are labels: always for `unstr()`, and otherwise those of a factor."""
    matrix: KnownMatrix | None = None

    def name(self, class_: str) -> str:
        return f"{class_}_{self.resp}" if self.resp else class_

    @property
    def columns(self) -> tuple[str, ...]:
        return (*([self.time] if self.time else []), *self.group)

    @property
    def ar(self) -> tuple[str, ...]:
        return tuple(f"{self.name('ar')}[{lag + 1}]" for lag in range(self.p))

    @property
    def ma(self) -> tuple[str, ...]:
        return tuple(f"{self.name('ma')}[{lag + 1}]" for lag in range(self.q))

    @cached_property
    def parameter_names(self) -> tuple[str, ...]:
        """The sampled parameters that the correlations depend on."""
        if self.kind == "unstr":
            return share_names(self.name("cortime"), len(self.times))
        return (self.name("cosy"),) if self.kind == "cosy" else (*self.ar, *self.ma)

    def slots(self) -> Iterator[tuple[Slot, list[Reported]]]:
        """Each slot for a prior, with its rows of the summary."""
        resp = self.resp or None
        domain = (-1, 1) if self.cov or self.latent else (-np.inf, np.inf)
        for class_, names in (("ar", self.ar), ("ma", self.ma)):
            for lag, name in enumerate(names, 1):
                slot = Slot(name, Address(class_, self.resp), domain=domain)
                yield slot, [Reported(name=name, class_=class_, coef=str(lag), resp=resp)]
        if self.kind == "cosy":
            slot = Slot(self.name("cosy"), Address("cosy", self.resp), domain=(0, 1))
            yield slot, [Reported(name=slot.name, class_="cosy", resp=resp)]
        if self.kind == "unstr":
            slot = Slot(
                self.name("cortime"), Address("cortime", self.resp), Prior(kind="lkj", arguments=(1,))
            )
            pairs = self._pairs.items()
            yield slot, [Reported(name=name, class_="cortime", coef=pair, resp=resp) for name, pair in pairs]

    def sampled(self, priors: Mapping[str, Prior]) -> list[Sampled]:
        """What is sampled in place of an LKJ prior."""
        if self.kind != "unstr":
            return []
        return partial_shares(
            self.name("cortime"), len(self.times), priors[self.name("cortime")].arguments[0]
        )

    def derived(self, values: Mapping[str, Floats]) -> dict[str, Floats]:
        """The correlations of `unstr()`."""
        if self.kind != "unstr":
            return {}
        below = self.covariance(values, len(self.times))[..., *below_diagonal(len(self.times))]
        return dict(zip(self._pairs, np.moveaxis(below, -1, 0).copy(), strict=True))

    def covariance(self, values: Mapping[str, Floats], size: int) -> Floats:
        """Of the first steps of a series at a scale of 1, (..., size, size), from parameters (...)."""
        own = np.broadcast_arrays(*(values[name] for name in self.parameter_names))
        if self.kind == "unstr":
            root = root_of_partials(2 * np.stack(own, axis=-1) - 1, len(self.times))[..., :size, :]
            return root @ root.mT
        lags = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
        if self.kind == "cosy":
            return np.where(lags, own[0][..., None, None], 1.0)
        ar, ma = (own[at][..., None] if order else np.zeros(1) for at, order in ((0, self.p), (-1, self.q)))
        variance = 1 + (ar + ma) ** 2 / (1 - ar**2)
        later = (ar * variance + ma) * ar ** np.arange(size - 1)
        return np.concatenate([variance, later], axis=-1)[..., lags]

    def cells(self, steps: Ints) -> Ints:
        """Where the Stan template's `covariances` has each entry of the covariance of these steps."""
        lags = np.abs(steps[:, None] - steps)
        by_kind = {"unstr": len(self.times) * steps[:, None] + steps, "cosy": np.minimum(lags, 1)}
        return np.asarray(by_kind.get(self.kind, lags))

    def stan_data(self, size: int) -> dict[str, Any]:
        """Of that template, for series of so many steps."""
        if self.kind != "unstr":
            return {"N_times": max(2, size)}
        return {"N_times": (size := len(self.times)), "half_of_later": np.triu(np.full((size, size), 0.5), 1)}

    def describe(self) -> str:
        """For a report: what follows "The residuals"."""
        within = f" within each {':'.join(self.group)}" if self.group else ""
        if self.matrix:
            return f"have a covariance that is proportional to the matrix {self.matrix.name}"
        if self.kind == "cosy":
            return f"have one correlation{within} (compound symmetry)"
        if self.kind == "unstr":
            return f"have a correlation for each pair of values of {self.time}{within} (unstructured)"
        if self.latent and not self.cov:
            return f"are independent normal values, each plus ar times the {self.p} before it{within}"
        orders = {name: str(order) for name, order in (("AR", self.p), ("MA", self.q)) if order}
        process = (
            f"{'a stationary' if self.cov else 'an'} {''.join(orders)}({', '.join(orders.values())}) process"
        )
        return f"follow {process}{within}, in the order of {self.time or 'the rows'}"

    @property
    def _pairs(self) -> dict[str, str]:
        pairs = [
            (self.times[i], self.times[j]) for j, i in zip(*below_diagonal(len(self.times)), strict=True)
        ]
        return {f"{self.name('cortime')}__{first}__{second}": f"{first},{second}" for first, second in pairs}

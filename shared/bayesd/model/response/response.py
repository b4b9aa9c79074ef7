"""A response: what was learned about it from the data, and its values on a set of rows."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field

from bayesd.arrays import Bools, Floats, Ints
from bayesd.families.family import Family
from bayesd.families.links import IDENTITY, LINKS, Link
from bayesd.families.registry import FAMILIES
from bayesd.records import Record
from bayesd.stats.series import Series
from bayesd.terms.autocorrelation import Autocorrelation

LEFT, EXACT, RIGHT, INTERVAL = -1, 0, 1, 2  # brms's codes for censoring


class Response(Record):
    name: str
    """The left side of the formula, without its additions."""
    resp: str = ""
    """What sets its parameters apart where a model has several responses: `y1` in `sigma_y1`."""
    family: str
    link: str
    """The link of mu. In an ordinal or categorical family it acts on the probabilities of the categories."""
    mean_parameters: tuple[str, ...] = ("mu",)
    """The parameters that the main formula predicts: `mu`, or one for each category but the first."""
    links: dict[str, str] = Field({})
    """The links of the other parameters that have a formula."""
    constants: dict[str, float] = Field({})
    """The parameters that a formula such as `nu = 1` holds fixed."""
    categories: tuple[str, ...] = ()
    """Of an ordinal or categorical response, whose values are positions among them."""
    outcomes: tuple[str, ...] = ()
    """Of a binary response: the labels of failure and success."""
    equidistant: bool = False
    category_specific: bool = False
    additions: tuple[str, ...] = ()
    weight_scale: float = 1.0
    autocorrelation: Autocorrelation | None = None

    @property
    def definition(self) -> Family:
        return FAMILIES[self.family]

    @property
    def allows_cs(self) -> bool:
        return self.definition.outcome == "ordinal"

    @property
    def thresholds(self) -> int:
        return len(self.categories) - 1 if self.definition.outcome == "ordinal" else 0

    @property
    def other_parameters(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.definition.parameters[1:])

    def dpar_name(self, name: str) -> str:
        """A distributional parameter's name in the whole model, which says whose it is: `sigma_y2`."""
        return f"{name}_{self.resp}" if self.resp else name

    @property
    def mean_dpars(self) -> tuple[str, ...]:
        return tuple(map(self.dpar_name, self.mean_parameters))

    @property
    def threshold_dpars(self) -> tuple[str, ...]:
        return tuple(f"{self.dpar_name('Intercept')}[{k}]" for k in range(1, self.thresholds + 1))

    @property
    def cs_dpars(self) -> tuple[str, ...]:
        return tuple(self.dpar_name(f"cs{k + 1}") for k in range(self.thresholds) if self.category_specific)

    @property
    def dpars(self) -> tuple[str, ...]:
        others = map(self.dpar_name, self.other_parameters)
        return (*self.mean_dpars, *others, *self.threshold_dpars, *self.cs_dpars)

    def link_of(self, dpar: str) -> Link:
        """What takes a dpar to its own scale. A scalar parameter and a latent mean are there already."""
        if dpar in self.mean_dpars:
            return IDENTITY if self.categories else LINKS[self.link]
        return next(
            (LINKS[link] for name, link in self.links.items() if self.dpar_name(name) == dpar), IDENTITY
        )


@dataclass(frozen=True, eq=False)
class Observed:
    """Each array is (rows,), or None where the formula or the rows do not have it."""

    size: int
    y: Floats | None = None
    trials: Floats | None = None
    weights: Floats | None = None
    se: Floats | None = None
    rate: Floats | None = None
    censoring: Floats | None = None
    y_upper: Floats | None = None  # where a censored interval ends; y in other rows
    lower: Floats | None = (
        None  # the bounds of truncation, both or neither; they are inside, and may be infinite
    )
    upper: Floats | None = None
    known: Floats | None = None  # 0 where y is a stand-in, which has no weight
    in_subset: Floats | None = None
    noise: Floats | None = None  # the standard errors of mi(), where the true values are sampled
    series: Ints | None = None  # where residuals are correlated, each row's series
    step: Ints | None = None  # and its place in that

    @cached_property
    def layout(self) -> Series | None:
        return None if self.series is None or self.step is None else Series.of(self.series, self.step)

    @property
    def recorded(self) -> Floats:
        """y, with NaN for the stand-ins."""
        assert self.y is not None
        return self.y if self.known is None else np.where(self.known == 1, self.y, np.nan)

    @property
    def unknown(self) -> Bools:
        """The rows of its subset whose true value is missing, or measured with error."""
        inside = np.full(self.size, True) if self.in_subset is None else self.in_subset == 1
        return inside if self.noise is not None else inside & np.isnan(self.recorded)

    @property
    def unknown_numbers(self) -> Ints:
        """Of those rows, counted from 1 within the subset, as in brms's names."""
        return (
            np.flatnonzero(self.unknown if self.in_subset is None else self.unknown[self.in_subset == 1]) + 1
        )

    def take(self, rows: Ints | Bools | slice) -> Self:
        arrays = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        taken = {name: array[rows] for name, array in arrays.items() if array is not None}
        return replace(self, size=len(np.broadcast_to(0, self.size)[rows]), **taken)

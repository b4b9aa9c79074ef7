"""A response: what was learned about it from the data, and its values on a set of rows."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field

from bayesd.arrays import Bools, Floats, Ints
from bayesd.design.layout import respell
from bayesd.families.cox import Baseline
from bayesd.families.family import Family
from bayesd.families.links import IDENTITY, LINKS, Link
from bayesd.families.registry import family_named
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
    """The parameters that the main formula predicts: `mu`, or one for each component or further category."""
    links: dict[str, str] = Field({})
    """The links of the other parameters that have a formula, and of the means of a mixture."""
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
    strata: tuple[str, ...] = ()
    """The levels of `gr` in `thres()` or `bhaz()`, each with its own thresholds or baseline hazard."""
    threshold_counts: tuple[int, ...] = ()
    """By stratum."""
    baseline: Baseline | None = None
    events: tuple[float, ...] = ()
    """With a baseline hazard, about how many each stratum has."""
    exposures: tuple[tuple[float, ...], ...] = ()
    """By stratum, the area of each spline up to each row's time, summed over the rows."""
    ordered_means: bool = False
    """Whether the intercepts of a mixture's components increase."""
    equated: dict[str, str] = Field({})
    """The parameters that a formula such as `sigma2 = "sigma1"` sets to others."""
    component: str = ""
    """In one of a mixture's `components`, its number."""

    @property
    def definition(self) -> Family:
        return family_named(self.family)

    @property
    def allows_cs(self) -> bool:
        return self.definition.outcome == "ordinal"

    @property
    def hurdles(self) -> int:
        """How many of the first categories stand outside the order of the others: one or none."""
        return int(self.definition.outcome == "ordinal" and self.definition.base is not None)

    @property
    def thresholds(self) -> int:
        """With strata, of the one that has most."""
        return len(self.categories) - 1 - self.hurdles if self.definition.outcome == "ordinal" else 0

    @property
    def other_parameters(self) -> tuple[str, ...]:
        """Where weights have formulas, they are log odds against the one without, which is no parameter."""
        absent = set(self.mixing_weights) - self.links.keys() if self.has_weight_formulas else ()
        return tuple(
            name for name in self.definition.by_name if name not in ("mu", *self.mean_parameters, *absent)
        )

    @property
    def own_parameters(self) -> tuple[str, ...]:
        """Those of the others that are one number with a prior of its own."""
        taken = (*self.links, *self.equated, *self.free_weights)
        return tuple(name for name in self.other_parameters if name not in taken)

    @property
    def all_links(self) -> dict[str, str]:
        return self.links if self.definition.components else {"mu": self.link, **self.links}

    @property
    def components(self) -> tuple["Response", ...]:
        """Of a mixture: each as a response of its own family, whose dpars keep their names."""
        return tuple(
            Response(
                name=self.name,
                resp=self.resp,
                component=str(k),
                family=family.name,
                link=self.links[f"mu{k}"],
                links={
                    each.name: link
                    for each in family.parameters[1:]
                    if (link := self.links.get(f"{each.name}{k}"))
                },
                additions=self.additions,
            )
            for k, family in enumerate(self.definition.components, 1)
        )

    @property
    def mixing_weights(self) -> tuple[str, ...]:
        return tuple(f"theta{k + 1}" for k in range(len(self.definition.components)))

    @property
    def has_weight_formulas(self) -> bool:
        return any(name in self.links for name in self.mixing_weights)

    @property
    def free_weights(self) -> tuple[str, ...]:
        """The weights of a mixture, if they are a simplex."""
        return () if self.has_weight_formulas or "theta1" in self.constants else self.mixing_weights

    def dpar_name(self, name: str) -> str:
        """A distributional parameter's name in the whole model, which says whose it is: `sigma_y2`."""
        return f"{name}{self.component}_{self.resp}" if self.resp else name + self.component

    @property
    def mean_dpars(self) -> tuple[str, ...]:
        return tuple(map(self.dpar_name, self.mean_parameters))

    @property
    def stratum_names(self) -> tuple[str, ...]:
        """As brms spells them in the names of parameters and priors. Without strata, one that is blank."""
        return tuple(map(respell, self.strata)) or ("",)

    @property
    def threshold_runs(self) -> tuple[tuple[str, ...], ...]:
        """The thresholds of each stratum: `Intercept_2[1]`, or without strata `Intercept[1]`."""
        stem = self.dpar_name("Intercept")
        counts = {f"{stem}_{at}": count for at, count in enumerate(self.threshold_counts, 1)} or {
            stem: self.thresholds
        }
        return tuple(
            tuple(f"{name}[{k + 1}]" for k in range(count)) for name, count in counts.items() if count
        )

    @property
    def threshold_dpars(self) -> tuple[str, ...]:
        return tuple(name for run in self.threshold_runs for name in run)

    @property
    def baseline_runs(self) -> tuple[tuple[str, ...], ...]:
        """The shares of the splines in each stratum: `sbhaz[male,1]`, or without strata `sbhaz[1]`."""
        if not self.baseline:
            return ()
        stems = (f"{self.dpar_name('sbhaz')}[{name and name + ','}" for name in self.stratum_names)
        return tuple(tuple(f"{stem}{k + 1}]" for k in range(self.baseline.size)) for stem in stems)

    @property
    def baseline_dpars(self) -> tuple[str, ...]:
        return tuple(name for run in self.baseline_runs for name in run)

    @property
    def cs_dpars(self) -> tuple[str, ...]:
        return tuple(self.dpar_name(f"cs{k + 1}") for k in range(self.thresholds) if self.category_specific)

    @property
    def dpars(self) -> tuple[str, ...]:
        others = map(self.dpar_name, self.other_parameters)
        return (*self.mean_dpars, *others, *self.threshold_dpars, *self.cs_dpars, *self.baseline_dpars)

    def link_of(self, dpar: str) -> Link:
        """What takes a dpar to its own scale. A scalar parameter and a latent mean are there already."""
        if dpar in self.mean_dpars and not self.definition.components:
            return IDENTITY if self.categories else LINKS[self.link]
        return next(
            (LINKS[link] for name, link in self.links.items() if self.dpar_name(name) == dpar), IDENTITY
        )


@dataclass(frozen=True, eq=False)
class Observed:
    """Each array is (rows,), or None where the formula or the rows do not have it."""

    size: int
    y: Floats | None = None  # (rows, categories) in a family that has them in columns
    decision: Floats | None = None  # 1 at the upper boundary of a diffusion
    stratum: Ints | None = None
    trials: Floats | None = None
    weights: Floats | None = None
    se: Floats | None = None
    rate: Floats | None = None
    censoring: Floats | None = None
    y_upper: Floats | None = None  # where a censored interval ends; y in other rows
    lower: Floats | None = None  # truncation has both bounds or neither. They are inside, and may be infinite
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
    def row_weights(self) -> Floats:
        return np.ones(self.size) if self.weights is None else self.weights

    @property
    def recorded(self) -> Floats:
        """y, with NaN for the stand-ins."""
        assert self.y is not None
        return self.y if self.known is None else np.where(self.known == 1, self.y.T, np.nan).T

    @property
    def is_recorded(self) -> Bools:
        """(rows,)."""
        return np.asarray(np.isfinite(self.recorded).reshape(self.size, -1).all(axis=1))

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

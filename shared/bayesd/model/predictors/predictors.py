"""The linear predictors of a model and its group terms, under brms's names."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from bayesd.arrays import Ints
from bayesd.design.layout import Design, Variable
from bayesd.model.frame import GroupRows
from bayesd.records import Record
from bayesd.terms.car import Neighbours
from bayesd.terms.kernels import ProcessKernel
from bayesd.terms.kinship import Kinship
from bayesd.terms.latent_residuals import SeriesKernel
from bayesd.terms.membership import Membership
from bayesd.terms.registry import SpecialTerms
from bayesd.terms.strata import Stratum
from bayesd.terms.structures import Kernel, Relatedness
from bayesd.terms.target import Target

HelperKind = Literal["slope", "latent", "effect", "shape"]


class Predictor(SpecialTerms, Target):
    kind: Literal["b", "cs", HelperKind] = "b"
    """The others are factors of products: a `slope` of a `latent` variable, and a group's `effect` of a
    monotonic `shape`."""
    design: Design
    columns: tuple[str, ...]
    """The name of each column, which is the `coef` of its prior: `Intercept`, `x`, `A1`."""
    terms: tuple[str, ...]
    """The term of each column: `Intercept`, `x`, `A`."""
    levels: tuple[str, ...]
    """The level or contrast of each column, and nothing for a number."""
    coefficients: tuple[str, ...]
    """The sampled parameter of each column: `Intercept`, `b_x`, `Intercept_sigma`, `bcs_x[2]`."""
    centered: bool
    """Whether the columns are centred. If so, a column of ones is of class Intercept, and not of class b."""
    centers: tuple[float, ...]
    """Subtracted from the columns; zeros where brms does not centre."""

    @property
    def sampled_width(self) -> int:
        """How many columns have coefficients with priors of their own. The others' are derived."""
        return self.design.width + sum(len(each.column_names) for each in self.special if not each.derived)


def helper_predictor(kind: HelperKind, dpar_name: str, coefficients: tuple[str, ...] = ()) -> Predictor:
    """One with no formula, whose coefficients get their priors elsewhere."""
    blank = ("",) * len(coefficients)
    return Predictor(
        dpar_name=dpar_name,
        kind=kind,
        design=Design(intercept=False),
        columns=coefficients,
        terms=blank,
        levels=blank,
        coefficients=coefficients,
        centered=False,
        centers=(0.0,) * len(coefficients),
    )


class GroupColumn(Target):
    coefficient: str
    sd: str
    by: str = ""
    """The stratum of `gr(by = )`."""

    @property
    def label(self) -> str:
        """Its part in the names of SDs and correlations: `sigma_x`, `Intercept:tA`."""
        return ":".join(filter(None, (self.qualified(self.coefficient), self.by)))


class GroupTerm(Record):
    group: str
    levels: tuple[str, ...]
    columns: tuple[GroupColumn, ...]
    correlated: bool
    """False for a single column."""
    factors: tuple[Variable, ...] = ()
    """What makes the groups: `a` and `b` for `a:b`, or for `mm(a, b)`."""
    combinations: tuple[tuple[int, ...], ...] = ()
    """For `a:b`: each level's position among the levels of each factor."""
    designs: tuple[Design, ...] = ()
    """Their columns, side by side, are the term's. There are several where `|ID|` joins terms."""
    membership: Membership | None = None
    stratum: Stratum | None = None
    """`gr(by = )` makes a term for each stratum, with some of the group's levels."""
    df: str | None = None
    """If a level's effects are Student's t and not normal, the parameter that is their degrees of freedom."""
    smooth: str | None = None
    """The smooth whose penalised block this is. It then has one level, and one SD for all its columns.
    For a `Process`, this is its term, and `group` is its stem."""
    structure: (
        Annotated[Kinship | Neighbours | ProcessKernel | SeriesKernel, Field(discriminator="kind")] | None
    ) = None
    latent: Literal["me", "mi"] | None = None
    """If its effects are the unknown parts of latent variables. It then has no formula."""

    @property
    def related(self) -> Relatedness | None:
        return self.structure if isinstance(self.structure, Relatedness) else None

    @property
    def kernel(self) -> Kernel | None:
        return self.structure if isinstance(self.structure, Kernel) else None

    @property
    def series(self) -> SeriesKernel | None:
        """If its effects are the latent residuals of series."""
        return self.structure if isinstance(self.structure, SeriesKernel) else None

    @property
    def structure_parameters(self) -> tuple[str, ...]:
        return self.structure.parameters if self.structure else ()

    @property
    def sd_class(self) -> str:
        return self.structure.sd_class if self.structure else "sds" if self.smooth else "sd"

    @property
    def sd_coef(self) -> str:
        """The `coef` of the prior on the one SD of a smooth's block, or of a process."""
        first = self.columns[0]
        own = first.sd.removeprefix(self.sd_class).removeprefix(f"_{first.prefix}").removeprefix("_")
        return own if self.structure else self.smooth or ""

    @property
    def level_variance(self) -> float:
        """A typical level's variance, over the square of its SD."""
        return self.structure.variance if isinstance(self.structure, Kinship) else 1.0

    @property
    def correlation_stem(self) -> str:
        return "_".join(filter(None, ("corme" if self.latent else "cor", self.group)))

    def adding_to(self, dpar_name: str, rows: GroupRows) -> Iterator[tuple[GroupRows, Ints]]:
        """Each member of its rows that adds to a linear predictor, with the columns that do."""
        for member in rows.members:
            own = np.flatnonzero([(member.dpar_name or each.dpar_name) == dpar_name for each in self.columns])
            if len(own):
                yield member, own

    def stem(self, column: Target) -> str:
        """How brms's names for a column's effects start: `r_g`, `r_g__sigma`, or for a smooth `s_sx_1`."""
        if self.latent:
            return f"deviation_{column.dpar_name}"
        if self.smooth:
            return self.group if self.structure else f"s_{self.group}"
        return f"r_{self.group}__{column.prefix}" if column.prefix else f"r_{self.group}"

    @property
    def variables(self) -> list[Variable]:
        """All that the term needs of a row."""
        weights = self.membership.weights if self.membership else ()
        by = [self.stratum.by] if self.stratum else []
        return [*self.factors, *weights, *by, *(each for design in self.designs for each in design.variables)]


def strata_of(term: GroupTerm, terms: Sequence[GroupTerm]) -> list[int]:
    """The positions of the terms that `by` made of one written term, this one among them."""

    def written(each: GroupTerm) -> tuple[str, str, str]:
        return each.group, each.columns[0].dpar_name, each.columns[0].coefficient

    return [at for at, each in enumerate(terms) if written(each) == written(term)]

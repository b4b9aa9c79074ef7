"""What makes the effects of a term covary, beyond correlations within a level.

A `Relatedness` is a covariance between its levels, and a `Kernel` one between its columns. Either multiplies
the term's variances, and may have parameters of its own.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from bayesd.arrays import Floats, Ints
from bayesd.records import Record


class Structure(Record):
    sd_class: ClassVar[str]
    """The class of the term's SD, in priors and in the summary."""

    parameters: tuple[str, ...] = ()
    """Those other than the SD."""


class Basis(NamedTuple):
    """The covariance between levels is B S² B', where S = diag((1 + parameter × slopes) ^ power)."""

    matrix: Floats  # B, (levels, levels)
    slopes: Floats | None = None  # None if there is no parameter, and S = I
    power: float = 0


class Relatedness(Structure):
    @abstractmethod
    def basis(self, levels: Sequence[str]) -> Basis: ...


class Kernel(Structure):
    template: ClassVar[str]
    """It declares the number of columns `M_t`, and the root `L_t`, or only its diagonal `sds_t`."""
    diagonal: ClassVar[bool] = False
    several_levels: ClassVar[bool] = False

    @abstractmethod
    def root(self, parameters: Floats, floor: float = 0) -> Floats:
        """Cholesky's factor of the covariance, (..., columns, columns), from (..., parameters).

        `floor` adds so much of the greatest variance to each, which keeps the inverse accurate.
        """

    @abstractmethod
    def stan_data(self) -> dict[str, Any]: ...


class Process(NamedTuple):
    """A function of space or of covariates with a normal prior. It is sampled as a group term with one SD."""

    label: str  # of its term, as it is written
    stem: str  # of the names of its draws
    sd: str
    levels: tuple[str, ...]
    width: int
    structure: Structure


class ProcessRows(NamedTuple):
    level: Ints  # (rows,)
    values: Floats  # (rows, columns)
    points: Floats | None = None
    """For rows where it was not sampled: what multiplies it there, and then their coordinates."""

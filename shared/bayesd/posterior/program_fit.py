"""The fit of a user's own Stan program. It has draws, and no rows, terms or priors that bayesd knows."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_cells
from bayesd.errors import InputError
from bayesd.model.plan import Note
from bayesd.posterior.fit import CELLS_AT_ONCE, Fit
from bayesd.posterior.sampled import SampledFit
from bayesd.sampling.sample import Sample
from bayesd.terms.target import Reported

LOG_LIK = "log_lik"
TITLE = "a Stan program"


@dataclass(frozen=True, eq=False)
class ProgramFit(SampledFit):
    variables: Mapping[str, Floats]  # (chains, draws, ...)
    sample: Sample  # its parameters are the `reported_elements`
    notes: tuple[Note, ...]

    @cached_property
    def reported(self) -> tuple[Reported, ...]:
        """An element's class is its variable, as in brms."""
        return tuple(
            Reported.model_validate({"name": name, "class": variable_name(name)}) for name in self.values
        )

    @property
    def observations(self) -> int:
        """The elements of `log_lik`, or 0."""
        return math.prod(self.variables[LOG_LIK].shape[2:]) if LOG_LIK in self.variables else 0

    @cached_property
    def rows(self) -> Ints:
        """The positions in `log_lik`, from 0. Its last index runs fastest."""
        self.require_log_lik()
        return np.arange(self.observations)

    def require_log_lik(self) -> None:
        if not self.observations:
            raise InputError(
                "no_log_lik",
                f"The program has no '{LOG_LIK}'.",
                hint=f"Put each observation's log-likelihood in a generated quantity, `vector[N] {LOG_LIK}`.",
            )

    def log_likelihoods(self) -> Iterator[Floats]:
        """(draws, rows), a few rows at a time."""
        self.require_log_lik()
        expect_cells(self.size * self.observations)
        whole, step = self.variables[LOG_LIK].reshape(self.size, -1), max(1, CELLS_AT_ONCE // self.size)
        return (whole[:, start : start + step] for start in range(0, self.observations, step))


AnyFit = Fit | ProgramFit


def elements(variables: Mapping[str, Floats]) -> dict[str, Floats]:
    """Each scalar, (chains, draws), under a name such as `L[2,1]`."""
    return {
        element_name(name, index): values[:, :, *index]
        for name, values in variables.items()
        for index in np.ndindex(values.shape[2:])
    }


def reported_elements(variables: Mapping[str, Floats]) -> dict[str, Floats]:
    """The elements that a summary has and a question can name."""
    return elements({name: values for name, values in variables.items() if name != LOG_LIK} or variables)


def variable_name(element: str) -> str:
    return element.partition("[")[0]


def element_name(name: str, index: tuple[int, ...]) -> str:
    return f"{name}[{','.join(str(at + 1) for at in index)}]" if index else name

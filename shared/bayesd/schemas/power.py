"""Power analyses."""

import math
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from bayesd.data.study_design import Count, StudyDesign
from bayesd.model.spec import ModelSpec
from bayesd.posterior.prior_draws import Source
from bayesd.power.decisions import Decider, Decision
from bayesd.power.tallies import PowerResults
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED, Sampler
from bayesd.schemas.jobs import JobState
from bayesd.schemas.resources import Name, Page
from bayesd.stats.estimates import Interval

MAX_SIMULATIONS = 100_000
MAX_SIZES = 30
MAX_POWER_ROWS = 120

ModelOrId = Annotated[ModelSpec | str, Field(title="ModelOrId")]


class PowerRequest(Record):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "design": {"groups": {"person": 40}, "between": {"person": {"arm": ["control", "drug"]}}},
                    "model": {"formula": "y ~ arm"},
                    "truth": {"b_Intercept": 0, "b_armdrug": 0.6, "sigma": 1},
                    "hypotheses": ["armdrug > 0"],
                    "sizes": {"person": [40, 80]},
                    "simulations": 20,
                }
            ]
        }
    )

    dataset: str | None = None
    """The design, as a data set's id or name. It needs no response. The default is the rows of `fit`."""
    version: int | None = Field(None, ge=1, le=2**31 - 1)
    """Of `dataset`. The default is the latest."""
    design: StudyDesign | None = None
    """The design as numbers of subjects and items, and factors, in place of a data set."""
    sizes: dict[str, Annotated[tuple[Count, ...], Field(min_length=1)]] = Field({})
    """By group, the numbers of its levels to try; or `repeats` of a design, or `rows` of a data set."""
    model: ModelOrId | None = None
    """What is fitted to each simulated data set. The default is the model of `fit`."""
    truth: dict[str, float] = Field({})
    """Values of parameters, under the summary's names."""
    fit: str | None = None
    """A fit whose model makes the data, with a draw of its posterior for all that `truth` leaves out."""
    true_model: ModelOrId | None = None
    """Without `fit`, the model that makes the data. The default is `model`."""
    source: Source = "posterior"
    """With `prior`, what `truth` leaves out is drawn from the priors."""
    hypotheses: tuple[Annotated[str | Decision, Field(title="HypothesisOrDecision")], ...] = Field(
        min_length=1
    )
    alpha: float = Field(0.05, ge=0.001, lt=0.5)
    """As for a fit's hypotheses: intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha."""
    interval: Interval = "equal_tailed"
    wanted_power: float = Field(0.8, gt=0, lt=1)
    simulations: int = Field(1000, ge=1, le=MAX_SIMULATIONS)
    """At each size."""
    seed: int | None = Field(None, ge=0, le=MAX_SEED)
    sampler: Sampler | None = None
    """For every fit. By default each has a brief run, and a usual fit only if that has trouble."""
    name: Name | None = None
    """A label for people."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.dataset is not None and self.design:
            raise ValueError("give only one of dataset and design")
        if self.version and self.dataset is None:
            raise ValueError("version needs a dataset")
        if self.fit is None and (self.model is None or (self.dataset is None and not self.design)):
            raise ValueError("give a fit, or a model with a dataset or a design")
        if self.fit is not None and self.true_model is not None:
            raise ValueError("give only one of fit and true_model")
        if self.sampler and self.sampler.seed is not None:
            raise ValueError("seed belongs at the top level, and gives each fit a seed of its own")
        if (sizes := math.prod(map(len, self.sizes.values()))) > MAX_SIZES:
            raise ValueError(f"sizes has {sizes:,} combinations, and the limit is {MAX_SIZES}")
        if sizes * len(self.hypotheses) > MAX_POWER_ROWS:
            raise ValueError(f"hypotheses times sizes can be at most {MAX_POWER_ROWS}")
        return self

    @property
    def deciders(self) -> list[Decider]:
        decisions = (Decision(hypothesis=each) if isinstance(each, str) else each for each in self.hypotheses)
        return [Decider(each, self.alpha, self.interval) for each in decisions]


class PowerState(JobState):
    name: str | None
    request: PowerRequest
    """With its seed, the data set's id and version, and any stored models written out."""


class PowerAnalysis(PowerResults, PowerState):
    """The results are of the simulations that are done, also after a cancellation."""


class PowerPage(Page[PowerState]):
    pass

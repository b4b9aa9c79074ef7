"""Saved analyses, their runs and their history."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, JsonValue

from bayesd.model.spec import ModelSpec, Units
from bayesd.posterior.effects.marginal import MarginalMeansRequest
from bayesd.records import Record
from bayesd.sampling.settings import Sampler
from bayesd.schemas.problems import Problem
from bayesd.schemas.resources import Name, Page
from bayesd.stats.estimates import Estimate

Trigger = Literal["created", "cron", "version", "manual"]
QuantityKind = Literal["parameter", "hypothesis", "effect"]

_EXAMPLE: dict[str, JsonValue] = {
    "name": "Stroop effect",
    "dataset": "stroop",
    "model": {"formula": "rt ~ condition + (condition | subject)", "family": "lognormal"},
    "watch": [{"hypothesis": "conditionincongruent > 0", "threshold": 0.99}],
    "cron": "0 6 * * mon",
    "timezone": "Europe/Berlin",
}


class Watch(Record):
    hypothesis: str
    threshold: float = Field(gt=0, lt=1)
    """Webhooks hear when the hypothesis's posterior probability crosses it, in either direction."""


class Questions(Record):
    """What each run works out, besides the model's parameters."""

    hypotheses: tuple[str, ...] = Field(default=(), max_length=100)
    effects: dict[Name, MarginalMeansRequest] = Field(default_factory=dict, max_length=20)
    """Under names of your choice, requests for marginal means, their contrasts, or slopes."""
    watch: tuple[Watch, ...] = Field(default=(), max_length=100)

    @property
    def all_hypotheses(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.hypotheses, *(each.hypothesis for each in self.watch)]))


class _Timed(Questions):
    name: Name | None = None
    cron: str | None = Field(default=None, max_length=200)
    """Minute, hour, day of the month, month and day of the week."""
    timezone: str = Field(default="UTC", max_length=100)
    """The IANA name of the time zone that `cron` is in."""
    fixed_units: bool = True
    """Keep the first run's centres, spreads and reference levels, so that the history is in one unit."""


class ScheduleRequest(_Timed):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    dataset: str
    """A data set's id or name."""
    model: Annotated[ModelSpec | str, Field(title="ModelOrId")]
    """A model, or the id of a stored one, which is copied."""
    sampler: Sampler = Field(default_factory=Sampler.model_construct)
    on_new_version: bool | None = None
    """Whether each new version of the data set starts a run. By default, only if there is no `cron`."""


class SavedAnalysis(_Timed):
    dataset: str
    model: ModelSpec
    sampler: Sampler
    """With one seed for all runs."""
    on_new_version: bool


class RunStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    UNCHANGED = "unchanged"
    FAILED = "failed"


class Flag(Record):
    code: Literal[
        "new_levels",
        "vanished_levels",
        "changed_reference",
        "changed_definition",
        "changed_prior",
        "threshold_crossed",
        "not_converged",
    ]
    message: str


class RunOutcome(Record):
    rows_used: int | None = None
    converged: bool | None = None
    flags: tuple[Flag, ...] = ()
    """What differs from the last run that had estimates."""
    error: Problem | None = None


class Run(RunOutcome):
    schedule: str
    number: int
    """Counted from 1."""
    trigger: Trigger
    status: RunStatus
    """`unchanged` if the data equals that of the last run, whose fit then stands."""
    version: int
    """Of the data set."""
    fit: str | None
    fit_deleted: bool = False
    """Whether `fit` has been deleted since. The history keeps its estimates."""
    created_at: datetime
    finished_at: datetime | None


class RunPage(Page[Run]):
    pass


class Schedule(SavedAnalysis):
    id: str
    paused: bool
    cron_in_words: str | None
    """Such as `At 06:00 on Monday`."""
    next_run_at: datetime | None
    """The next time of `cron`."""
    last_run: Run | None
    created_at: datetime


class SchedulePage(Page[Schedule]):
    pass


class Quantity(Estimate):
    kind: QuantityKind
    name: str
    probability: float | None
    """The share of the posterior between `lower` and `upper`."""
    post_prob: float | None
    """The posterior probability of a hypothesis."""


class Findings(Record):
    """What a run keeps of its fit, so that the history outlives the fit."""

    rows_used: int
    converged: bool
    quantities: tuple[Quantity, ...]
    levels: dict[str, tuple[str, ...]]
    """Of each factor and group, in the rows used."""
    groups: tuple[str, ...]
    priors: dict[str, str]
    """The default priors, by parameter."""
    units: Units | None = None
    """For the next run to keep."""
    definitions: dict[str, str] = Field({})
    """By transform or smooth, a digest of what it took from the data."""
    error: Problem | None
    """Why a question has no answer."""

    @property
    def probabilities(self) -> dict[str, float]:
        return {each.name: each.post_prob for each in self.quantities if each.post_prob is not None}


class Crossing(Watch):
    post_prob: float
    previous: float | None
    direction: Literal["above", "below"]
    message: str


class HistoryRequest(Record):
    schedule: str
    name: str | None
    kind: QuantityKind | None
    runs: int


class HistoryRow(Quantity):
    run: int
    version: int
    created_at: datetime
    converged: bool


class History(Record):
    results: list[HistoryRow]
    """Parameters and hypotheses have the mean and an equal-tailed interval; effects, what they ask for."""

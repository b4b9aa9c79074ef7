"""Stored models, fits, and batches of fits."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import ConfigDict, Field, JsonValue

from bayesd.model.plan import Note
from bayesd.model.spec import ModelSpec
from bayesd.records import Record
from bayesd.sampling.settings import Sampler
from bayesd.schemas.jobs import JobState, JobStatus
from bayesd.schemas.resources import Name, Page

MAX_BATCH = 1000

_EXAMPLE: dict[str, JsonValue] = {
    "dataset": "stroop",
    "model": {"formula": "rt ~ condition + (condition | subject)", "family": "lognormal"},
}
_PROGRAM_EXAMPLE: dict[str, JsonValue] = {
    "program": "data { int N; vector[N] y; } parameters { real mu; } model { y ~ normal(mu, 1); }",
    "data": {"N": 3, "y": [1.2, 0.4, 2.1]},
}


class StoredModel(ModelSpec):
    id: str
    created_at: datetime


class ModelPage(Page[StoredModel]):
    pass


class DryRunRequest(Record):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    dataset: str
    """A data set's id or name."""
    version: int | None = Field(None, ge=1)
    """The data set's version. The default is the latest."""
    model: Annotated[ModelSpec | str, Field(title="ModelOrId")]
    """A model, or the id of a stored one."""


class FitRequest(DryRunRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{**_EXAMPLE, "sampler": {"seed": 1}}]})

    sampler: Sampler = Field(default_factory=Sampler.model_construct)
    name: Name | None = None
    """A label for people."""


class ProgramRequest(Record):
    model_config = ConfigDict(json_schema_extra={"examples": [_PROGRAM_EXAMPLE]})

    program: str
    """The text of a Stan program."""
    data: dict[str, Any] = Field(default_factory=dict)
    """As in CmdStan's JSON files, with "NaN", "Inf" and "-Inf" in quotes."""
    sampler: Sampler = Field(default_factory=Sampler.model_construct)
    name: Name | None = None
    """A label for people."""


class ProgramDigests(Record):
    sha256: str
    """Of the text that /fits/{id}/program gives."""
    data_sha256: str
    """Of the JSON that /fits/{id}/program/data gives."""


class Order(Record):
    """A request as it is stored, with nothing left to look up or to chance."""

    sampler: Sampler
    """With the seed that the service drew, if none was given."""
    versions: dict[str, str]
    """Of the software that accepted it. The same seed gives the same draws under the same versions."""


class FitOrder(Order):
    model: ModelSpec
    model_id: str | None
    notes: tuple[Note, ...] = ()


class ProgramOrder(Order):
    program: ProgramDigests


class FitState(Order, JobState):
    name: str | None
    model: ModelSpec | None = None
    """Null for a Stan program, as are `dataset` and `version`."""
    model_id: str | None = None
    """The stored model that it was copied from."""
    notes: tuple[Note, ...] = ()
    """What to know before waiting for it: that only priors identify some parameters."""
    program: ProgramDigests | None = None
    """Null for a formula."""
    dataset: str | None
    version: int | None
    """The version of the data set."""
    converged: bool | None
    """Null until it has succeeded. If false, the summary's diagnostics say what to do."""


class FitPage(Page[FitState]):
    pass


class BatchRequest(Record):
    fits: list[FitRequest] = Field(min_length=1, max_length=MAX_BATCH, examples=[[_EXAMPLE]])
    """All are accepted, or none."""


class BatchMember(Record):
    id: str
    name: str | None
    status: JobStatus
    converged: bool | None


class Batch(Record):
    id: str
    created_at: datetime
    finished: bool
    """Whether every fit has ended, in whatever way."""
    fits: list[BatchMember]
    """In the order of the request, without any that have been deleted."""

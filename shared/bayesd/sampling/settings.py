"""What a caller may ask of the sampler, and what the service chooses when they do not."""

import math
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from bayesd.records import Record

MAX_SEED = 2**32 - 1

EngineName = Literal["interpreter", "cmdstan"]


class Sampler(Record):
    """Sampler settings. Those left out are chosen by the service, and made safer if the fit needs it."""

    chains: int = Field(4, ge=1, le=64)
    draws: int = Field(1000, ge=1, le=1_000_000)
    """Draws kept from each chain, after warm-up and thinning."""
    warmup: int | None = Field(None, ge=20, le=100_000)
    thin: int = Field(1, ge=1, le=1000)
    seed: int | None = Field(None, ge=0, le=MAX_SEED)
    adapt_delta: float | None = Field(None, gt=0, lt=1)
    max_treedepth: int | None = Field(None, ge=1, le=20)
    engine: EngineName | None = None
    """What runs the Stan program; by default the service's choice. `cmdstan` may wait for the compiler."""

    def own_tuning(self) -> dict[str, float]:
        """What the caller has set of the settings that the service would tune."""
        return self.model_dump(include={"warmup", "adapt_delta", "max_treedepth"}, exclude_none=True)


class Tuning(Record):
    """The settings of one run of the chains."""

    warmup: int
    thin: int
    adapt_delta: float
    max_treedepth: int
    adapt_metric: bool
    """Whether warm-up learns each parameter's scale, or only a step size."""


_SAFER = (
    Tuning(warmup=400, thin=1, adapt_delta=0.95, max_treedepth=10, adapt_metric=True),
    Tuning(warmup=1000, thin=3, adapt_delta=0.995, max_treedepth=12, adapt_metric=True),
    Tuning(warmup=1000, thin=3, adapt_delta=0.9999, max_treedepth=13, adapt_metric=True),
)
_AS_ASKED = Tuning(warmup=400, thin=1, adapt_delta=0.8, max_treedepth=10, adapt_metric=True)
_LEAST_WARMUP_FOR_METRIC = 150
_MANY_DIMENSIONS = 100
_MANY_ROWS, _PROCESSES, _SHORTEST_SUB_CHAIN = 50_000, 8, 250


def tunings(sampler: Sampler, dimensions: int, *, funnels: bool = True) -> Iterator[Tuning]:
    """The settings to try in turn. A caller who tunes the sampler gets one run, as asked.

    `funnels` is whether some parameters are the SDs of others.
    """
    if asked := sampler.own_tuning():
        long_enough = (sampler.warmup or _AS_ASKED.warmup) >= _LEAST_WARMUP_FOR_METRIC
        yield _AS_ASKED.model_copy(update={"thin": sampler.thin, "adapt_metric": long_enough, **asked})
        return
    fastest = _fastest(dimensions, funnels)
    shorter_steps = fastest.model_copy(
        update={"adapt_delta": 0.9, "max_treedepth": fastest.max_treedepth + 1}
    )
    for tuning in (fastest, shorter_steps, *_SAFER):
        yield tuning.model_copy(update={"thin": max(tuning.thin, sampler.thin)})


def sub_chains_of(sampler: Sampler, rows: int) -> int:
    """On large data, spare cores are worth a few more warm-ups.

    The number does not depend on the cores that there are, so that a seed gives the same draws anywhere.
    """
    most = (
        min(_PROCESSES // sampler.chains, sampler.draws // _SHORTEST_SUB_CHAIN) if rows >= _MANY_ROWS else 1
    )
    return max((count for count in range(1, most + 1) if sampler.draws % count == 0), default=1)


def _fastest(dimensions: int, funnels: bool) -> Tuning:
    """For a standard normal, whose trajectories grow as the fourth root of its dimensions.

    One that is eight times longer shows that the posterior is not, and is cut short to fail fast.
    """
    return Tuning(
        warmup=75,
        thin=1,
        # Few dimensions allow steps so long that they would diverge in what is left of a funnel.
        adapt_delta=0.72 if funnels and dimensions < _MANY_DIMENSIONS else 0.62,
        max_treedepth=4 + math.ceil(math.log2(max(dimensions, 2)) / 4),
        adapt_metric=False,
    )

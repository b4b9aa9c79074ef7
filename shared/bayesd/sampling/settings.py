"""What a caller may ask of the sampler, and what the service chooses when they do not."""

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
    treedepth: int | None = None
    """Set where the posterior is so close to normal that the trajectories' length is chosen beforehand."""
    step_size: float | None = None
    """Set where divergences called for shorter steps than `adapt_delta` gave."""


SAFER = (
    Tuning(warmup=100, thin=1, adapt_delta=0.88, max_treedepth=8, adapt_metric=False),
    Tuning(warmup=400, thin=1, adapt_delta=0.92, max_treedepth=10, adapt_metric=True),
    Tuning(warmup=1000, thin=1, adapt_delta=0.97, max_treedepth=12, adapt_metric=True),
)
"""For the runs under a change of variables that was fitted to the draws before them."""
_FASTEST = Tuning(warmup=60, thin=1, adapt_delta=0.65, max_treedepth=10, adapt_metric=False)
_AS_ASKED = Tuning(warmup=400, thin=1, adapt_delta=0.8, max_treedepth=10, adapt_metric=True)
_LEAST_WARMUP_FOR_METRIC = 150  # with less, Stan keeps the metric that it is given
_MANY_ROWS, _PROCESSES, _SHORTEST_SUB_CHAIN = 50_000, 8, 250


def first_tuning(sampler: Sampler) -> Tuning:
    if not (asked := sampler.own_tuning()):
        return _FASTEST.model_copy(update={"thin": sampler.thin})
    long_enough = (sampler.warmup or _AS_ASKED.warmup) >= _LEAST_WARMUP_FOR_METRIC
    return _AS_ASKED.model_copy(update={"thin": sampler.thin, "adapt_metric": long_enough, **asked})


def sub_chains_of(sampler: Sampler, rows: int) -> int:
    """On large data, spare cores are worth a few more warm-ups.

    The number does not depend on the cores that there are, so that a seed gives the same draws anywhere.
    """
    most = (
        min(_PROCESSES // sampler.chains, sampler.draws // _SHORTEST_SUB_CHAIN) if rows >= _MANY_ROWS else 1
    )
    return max((count for count in range(1, most + 1) if sampler.draws % count == 0), default=1)

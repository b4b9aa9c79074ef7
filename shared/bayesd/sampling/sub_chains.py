"""What is kept of one process's or thread's draws, and how those are put together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import SamplingError
from bayesd.model.draws import Draws
from bayesd.model.parameters.parameters import derive
from bayesd.model.plan import Plan
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.engines.engine import STATISTICS, ChainStart, sample_stats

_STUCK = 30
_NUMBERS_AT_ONCE = 2**18  # so that the map works within the cache


@dataclass(frozen=True)
class SubChain:
    statistics: Floats  # (draws, statistics)
    parameters: dict[str, Floats]
    group_effects: tuple[Floats, ...]
    scalars: Floats  # their z, (draws, scalars)
    variances: Floats  # of each z
    last: Floats  # the z at which it ended

    @classmethod
    def of(cls, transport: Transport, statistics: Floats, z: Floats, rng: np.random.Generator) -> "SubChain":
        """From the z that Stan sampled. The rest is standard normal."""
        plan, step = transport.scalars.plan, max(1, _NUMBERS_AT_ONCE // transport.size)
        effects = tuple(np.empty((len(z), len(term.levels), len(term.columns))) for term in plan.groups)
        parts = []
        for at in range(0, len(z), step):
            rest = rng.standard_normal((len(z[at : at + step]), transport.size - z.shape[1]))
            with np.errstate(all="ignore"):
                moved = transport.forward(np.hstack([z[at : at + step], rest]))
            parts.append(moved.parameters)
            for whole, part in zip(effects, moved.group_effects, strict=True):
                whole[at : at + step] = part
        parameters = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        if not all(np.isfinite(each).all() for each in (*parameters.values(), *effects)):
            raise SamplingError(
                "infinite_draws",
                "Some draws are too large to hold, so the posterior is probably improper.",
                hint="Replace the flat or very wide priors with informative ones.",
            )
        spaced = z[:: 1 + len(z) // 100]  # enough for a metric, and cheap where z is large
        scalars = z[:, : transport.scalars.size].copy()
        return cls(
            statistics.copy(),
            parameters,
            effects,
            scalars,
            spaced.var(axis=0),
            z[-1].copy(),
        )

    @property
    def step_size(self) -> float:
        return float(self.statistics[-1, STATISTICS.index("step_size")])

    def followed_by(self, later: "SubChain", thin: int) -> "SubChain":
        """`later` went on from here, `thin` times as thinned."""

        def both(first: Floats, second: Floats) -> Floats:
            return np.concatenate([first[::-thin][::-1], second])

        return replace(
            later,
            statistics=both(self.statistics, later.statistics),
            parameters={name: both(each, later.parameters[name]) for name, each in self.parameters.items()},
            group_effects=tuple(map(both, self.group_effects, later.group_effects)),
            scalars=both(self.scalars, later.scalars),
        )


def unstuck(sub_chains: Sequence[SubChain]) -> list[SubChain]:
    """With the median one in place of any whose steps are far shorter.

    Warm-up tries steps so long that a chain can land where the density is rounding noise, and stay there.
    """
    median = sorted(sub_chains, key=lambda each: each.step_size)[len(sub_chains) // 2]
    return [each if each.step_size * _STUCK > median.step_size else median for each in sub_chains]


def onward(sub_chains: Sequence[SubChain], variances: Floats) -> ChainStart:
    """The start from which they go on, with one step size."""
    step_size = np.exp(np.mean(np.log([each.step_size for each in sub_chains])))
    return ChainStart(float(step_size), variances, np.stack([each.last for each in sub_chains]))


def joined(plan: Plan, chains: int, sub_chains: Sequence[SubChain]) -> Draws:
    def by_chain(parts: Sequence[Floats]) -> Floats:
        return np.concatenate(parts).reshape(chains, -1, *parts[0].shape[1:])

    names = sub_chains[0].parameters
    return Draws(
        parameters=derive(
            plan, {name: by_chain([each.parameters[name] for each in sub_chains]) for name in names}
        ),
        group_effects=tuple(map(by_chain, zip(*(each.group_effects for each in sub_chains), strict=True))),
        sample_stats=sample_stats(by_chain([each.statistics for each in sub_chains])),
    )

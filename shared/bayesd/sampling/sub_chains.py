"""One process's or thread's draws of z, and how those become the model's draws."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import SamplingError
from bayesd.model.draws import Draws
from bayesd.model.parameters.parameters import derive
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.engines.engine import STATISTICS, ChainStart, sample_stats

_STUCK = 30
_NUMBERS_AT_ONCE = 2**18  # so that the map works within the cache


@dataclass(frozen=True)
class SubChain:
    statistics: Floats  # (draws, statistics)
    z: Floats  # (draws, those that Stan sampled)
    rng: np.random.Generator  # for the rest, which are standard normal

    @property
    def step_size(self) -> float:
        return float(self.statistics[-1, STATISTICS.index("step_size")])

    @property
    def variances(self) -> Floats:
        """Of each z, from enough draws for a metric."""
        return np.asarray(self.z[:: 1 + len(self.z) // 100].var(axis=0))

    def followed_by(self, later: "SubChain", thin: int) -> "SubChain":
        """`later` went on from here, `thin` times as thinned."""

        def both(first: Floats, second: Floats) -> Floats:
            return np.concatenate([first[::-thin][::-1], second])

        return SubChain(both(self.statistics, later.statistics), both(self.z, later.z), later.rng)


def unstuck(sub_chains: Sequence[SubChain]) -> list[SubChain]:
    """With the median one in place of any whose steps are far shorter.

    Warm-up tries steps so long that a chain can land where the density is rounding noise, and stay there.
    """
    median = sorted(sub_chains, key=lambda each: each.step_size)[len(sub_chains) // 2]
    return [each if each.step_size * _STUCK > median.step_size else median for each in sub_chains]


def onward(sub_chains: Sequence[SubChain], variances: Floats) -> ChainStart:
    """The start from which they go on, with one step size."""
    step_size = np.exp(np.mean(np.log([each.step_size for each in sub_chains])))
    return ChainStart(float(step_size), variances, np.stack([each.z[-1] for each in sub_chains]))


def joined(transport: Transport, chains: int, sub_chains: Sequence[SubChain], cores: int) -> Draws:
    def by_chain(whole: Floats) -> Floats:
        return whole.reshape(chains, -1, *whole.shape[2:])

    plan, shape = transport.scalars.plan, (len(sub_chains), len(sub_chains[0].z))
    # They may take gigabytes, so each is written where it stays.
    effects = [np.empty((*shape, len(term.levels), len(term.columns))) for term in plan.groups]
    places = ([each[at] for each in effects] for at in range(len(sub_chains)))
    with ThreadPoolExecutor(cores) as pool:
        parts = list(pool.map(partial(_mapped, transport), sub_chains, places))
    return Draws(
        derive(plan, {name: by_chain(np.stack([each[name] for each in parts])) for name in parts[0]}),
        tuple(map(by_chain, effects)),
        sample_stats(by_chain(np.stack([each.statistics for each in sub_chains]))),
    )


@np.errstate(all="ignore")
def _mapped(transport: Transport, sub_chain: SubChain, effects: Sequence[Floats]) -> dict[str, Floats]:
    """Gives its parameters, and fills in its effects."""
    step, parts = max(1, _NUMBERS_AT_ONCE // transport.size), []
    for at in range(0, len(sub_chain.z), step):
        z = sub_chain.z[at : at + step]
        rest = sub_chain.rng.standard_normal((len(z), transport.size - z.shape[1]))
        moved = transport.forward(np.hstack([z, rest]), with_jacobian=False)
        if not all(np.isfinite(each).all() for each in (*moved.parameters.values(), *moved.group_effects)):
            raise SamplingError(
                "infinite_draws",
                "Some draws are too large to hold, so the posterior is probably improper.",
                hint="Replace the flat or very wide priors with informative ones.",
            )
        parts.append(moved.parameters)
        for whole, part in zip(effects, moved.group_effects, strict=True):
            whole[at : at + step] = part
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

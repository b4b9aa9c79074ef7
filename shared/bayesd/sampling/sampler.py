"""From a planned model to its posterior draws, with a verdict on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import SamplingError
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame
from bayesd.model.parameters.parameters import derive
from bayesd.model.plan import Plan
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.attempts import sample_until_good
from bayesd.sampling.coordinates.transport import Transport, Transported
from bayesd.sampling.engines.choice import chosen_engine, refusal
from bayesd.sampling.engines.engine import Engine, Launcher, Resources, sample_stats
from bayesd.sampling.engines.interpreter import Interpreted
from bayesd.sampling.multimodal import sample_modes
from bayesd.sampling.program.program import program_of
from bayesd.sampling.progress import Progress
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import EngineName, Sampler, Tuning, sub_chains_of, tunings
from bayesd.sampling.verdict import Diagnostics, Mixing, judge
from bayesd.toolchain.builds import Build

_CHECKED_POINTS, _CHECKED_SPREAD = 4, 0.5
_ROUNDING = 1e-9  # of a log density, as a share of its size
_TOLERANCE = 1e-3  # far below what would move a posterior
_LAST_TOLERANCE = 0.05  # for the engine that has no other behind it


def sample(plan: Plan, frame: Frame, sampler: Sampler, resources: Resources) -> Sample:
    resources.on_progress(Progress(stage="preparing"))
    engines: list[EngineName] = []

    def at_mode(transport: Transport, rows: Frame, sampler: Sampler) -> Sample:
        # A build that ends between two modes must not change the engine, or no seed would repeat the fit.
        own = sampler.model_copy(update={"engine": engines[0]}) if engines else sampler
        found = _sample_mode(transport, frame, rows, own, resources)
        engines.append(found.engine)
        return found

    return sample_modes(plan, frame, sampler, at_mode)


def _sample_mode(
    transport: Transport, frame: Frame, rows: Frame, sampler: Sampler, resources: Resources
) -> Sample:
    program = program_of(transport, rows)
    # Under scale identification the rows lack the intercept of disc, which NumPy's density needs.
    gap_of = partial(_density_gap, transport, frame if transport.scalars.identification else rows)
    objection = partial(_objection, gap_of)
    funnels = bool(transport.terms or transport.scalars.centring.products)
    with chosen_engine(program, Build(program.source), sampler, resources, Launcher(), objection) as chosen:
        if chosen.fallback and _LAST_TOLERANCE < (gap := gap_of(chosen.engine)) < np.inf:
            raise SamplingError(
                "wrong_density",
                f"Under both engines, the log density of this model differs from NumPy's, by {gap:.2g}.",
                hint="Rescale any very large or small columns. Otherwise this is a fault in bayesd.",
            )
        return sample_until_good(
            chosen,
            sampler,
            tunings(sampler, transport.size, funnels=funnels),
            finish=partial(_transported, transport),
            join=partial(_joined, transport.scalars.plan, sampler.chains),
            verdict=partial(_verdict, transport),
            sub_chains=sub_chains_of(sampler, rows.size),
        )


def _objection(gap_of: Callable[[Engine], float], interpreted: Interpreted) -> str | None:
    """The interpreter is young, so its log density must be NumPy's."""
    status, printed = interpreted.load(seed=0)
    if status:
        return refusal(status, printed)
    if (gap := gap_of(interpreted)) == np.inf:
        return "The interpreter found no finite log density for this model."
    if gap > _TOLERANCE:
        return f"The interpreter's log density for this model differs from NumPy's by {gap:.2g}."
    return None


def _density_gap(transport: Transport, rows: Frame, engine: Engine) -> float:
    """How far an engine's log density is from NumPy's at a few points, beyond a constant and rounding."""
    z = np.random.default_rng(0).normal(0, _CHECKED_SPREAD, (_CHECKED_POINTS, transport.size))
    expected, found = log_density(transport, rows, z), engine.log_density(z)
    # Far out in a tail, Stan's faster formulas overflow where NumPy's do not.
    both = np.isfinite(expected) & np.isfinite(found)
    if not both.any():
        return np.inf if np.isfinite(expected).all() else 0
    return float(np.ptp(found[both] - expected[both]) - _ROUNDING * np.abs(expected[both]).max())


@dataclass(frozen=True)
class _SubChain:
    statistics: Floats  # (draws, statistics)
    transported: Transported


def _transported(transport: Transport, statistics: Floats, z: Floats) -> _SubChain:
    with np.errstate(all="ignore"):
        transported = transport.forward(z)
    if not all(
        np.isfinite(each).all() for each in (*transported.parameters.values(), *transported.group_effects)
    ):
        raise SamplingError(
            "infinite_draws",
            "Some draws are too large to hold, so the posterior is probably improper.",
            hint="Replace the flat or very wide priors with informative ones.",
        )
    return _SubChain(statistics.copy(), transported)


def _joined(plan: Plan, chains: int, sub_chains: list[_SubChain]) -> Draws:
    def by_chain(parts: Sequence[Floats]) -> Floats:
        return np.concatenate(parts).reshape(chains, -1, *parts[0].shape[1:])

    parts = [each.transported for each in sub_chains]
    return Draws(
        parameters=derive(
            plan, {name: by_chain([part.parameters[name] for part in parts]) for name in parts[0].parameters}
        ),
        group_effects=tuple(map(by_chain, zip(*(part.group_effects for part in parts), strict=True))),
        sample_stats=sample_stats(by_chain([each.statistics for each in sub_chains])),
    )


def _verdict(transport: Transport, draws: Draws, mixing: Mapping[str, Mixing], tuning: Tuning) -> Diagnostics:
    """Constants, and what is derived from them, are left out. A sampled parameter that never moved is not."""
    sampled = transport.scalars.coordinate_of
    varying = {
        name: each for name, each in mixing.items() if name in sampled or np.ptp(draws.parameters[name])
    }
    return judge(draws, varying, tuning)

"""From a planned model to its posterior draws, with a verdict on them."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesd.errors import SamplingError
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.attempts import Attempts, Keep
from bayesd.sampling.compression import on_log_scale
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.engines.choice import ChosenEngine, chosen_engine, refusal
from bayesd.sampling.engines.engine import Engine, Launcher, Resources
from bayesd.sampling.engines.interpreter import Interpreted
from bayesd.sampling.multimodal import sample_modes
from bayesd.sampling.program.program import program_of
from bayesd.sampling.progress import Progress
from bayesd.sampling.runs import runs
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import Sampler, sub_chains_of
from bayesd.sampling.verdict import judge
from bayesd.toolchain.builds import Build

_CHECKED_POINTS, _CHECKED_SPREAD = 4, 0.5
_ROUNDING = 1e-9  # of a log density, as a share of its size
_TOLERANCE = 1e-3  # far below what would move a posterior
_LAST_TOLERANCE = 0.05  # for the engine that has no other behind it


def sample(
    plan: Plan, frame: Frame, sampler: Sampler, resources: Resources, keep: Keep | None = None
) -> Sample:
    resources.on_progress(Progress(stage="preparing"))
    plan, frame = on_log_scale(plan, frame)
    engines = _Engines(frame, sampler, resources)

    def at_mode(transport: Transport, rows: Frame, sampler: Sampler, keep: Keep | None) -> Sample:
        verdict = partial(judge, sampled=transport.scalars.coordinate_of)
        attempts = Attempts(sampler, resources, verdict, sub_chains_of(sampler, rows.size))
        return attempts.until_good(runs(attempts, transport, partial(engines.checked, rows)), keep)

    return sample_modes(plan, frame, sampler, at_mode, keep)


@dataclass
class _Engines:
    """Gives all runs of a fit the first one's engine. Otherwise no seed would repeat it, if a build ended."""

    frame: Frame
    sampler: Sampler
    resources: Resources
    fallback: str | None = None

    @contextlib.contextmanager
    def checked(self, rows: Frame, transport: Transport) -> Iterator[ChosenEngine]:
        program = program_of(transport, rows)
        # Under scale identification the rows lack the intercept of disc, which NumPy's density needs.
        gap_of = partial(_density_gap, transport, self.frame if transport.scalars.identification else rows)
        build, objection = Build(program.source), partial(_objection, gap_of)
        with chosen_engine(program, build, self.sampler, self.resources, Launcher(), objection) as chosen:
            self.sampler = self.sampler.model_copy(update={"engine": chosen.engine.name})
            self.fallback = self.fallback or chosen.fallback
            if chosen.engine.name == "cmdstan" and _LAST_TOLERANCE < (gap := gap_of(chosen.engine)) < np.inf:
                raise _wrong_density(gap, both=bool(self.fallback))
            yield ChosenEngine(chosen.engine, self.fallback)


def _wrong_density(gap: float, *, both: bool) -> SamplingError:
    return SamplingError(
        "wrong_density",
        f"Under {'both engines' if both else 'CmdStan'}, "
        f"the log density of this model differs from NumPy's, by {gap:.2g}.",
        hint="Rescale any very large or small columns. Otherwise this is a fault in bayesd"
        f"{'.' if both else ', which the engine `interpreter` may not have.'}",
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
    z[:, transport.sampled_size :] = 0
    expected, found = log_density(transport, rows, z), engine.log_density(z[:, : transport.sampled_size])
    # Far out in a tail, Stan's faster formulas overflow where NumPy's do not.
    both = np.isfinite(expected) & np.isfinite(found)
    if not both.any():
        return np.inf if np.isfinite(expected).all() else 0
    return float(np.ptp(found[both] - expected[both]) - _ROUNDING * np.abs(expected[both]).max())

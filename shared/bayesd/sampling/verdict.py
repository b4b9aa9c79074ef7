"""Whether a fit's draws can be trusted and, if not, what to do about it."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import listed
from bayesd.model.draws import Draws
from bayesd.records import Record
from bayesd.sampling.settings import Sampler, Tuning
from bayesd.stats.convergence import convergence
from bayesd.stats.estimates import finite_or_none

MAX_RHAT = 1.01
MIN_ESS = 400
MIN_EBFMI = 0.3
# The largest of thousands of R-hats passes 1.01 by chance alone.
MAX_GROUP_EFFECT_RHAT = 1.05
MAX_SATURATED_SHARE = 0.01
_NUMBERS_AT_ONCE = 2**19


class Mixing(Record):
    """How well the chains explored one parameter. Null for a constant, or with too few draws."""

    rhat: float | None
    ess_bulk: float | None
    ess_tail: float | None


class SamplingProblem(Record):
    code: Literal["rhat", "ess", "divergences", "tree_depth", "ebfmi", "modes"]
    message: str
    advice: str


class ModeShare(Record):
    """One of several separate peaks of a posterior."""

    share: float
    """Of the posterior's mass."""
    parameters: dict[str, float]
    """The values there of those parameters in which the modes differ most."""


class ImputationVerdict(Record):
    """Of the chains of one imputed data set."""

    imputation: str
    ok: bool
    runs: int
    divergences: int
    max_rhat: float | None
    min_ess_bulk: float | None
    min_ess_tail: float | None


class Diagnostics(Record):
    ok: bool
    """True when there is no problem."""
    problems: tuple[SamplingProblem, ...]
    divergences: int
    saturated_trees: int
    """Iterations that stopped at the greatest tree depth."""
    max_rhat: float | None
    min_ess_bulk: float | None
    min_ess_tail: float | None
    min_ebfmi: float | None
    modes: tuple[ModeShare, ...] = ()
    """If there are several, heaviest first. The draws of a converged fit hold them in these shares."""
    imputations: tuple[ImputationVerdict, ...] = ()
    """If several are pooled. The extremes above are then those within any of them."""

    def only(self, *codes: str) -> bool:
        """Whether it has no other problems than these."""
        return all(problem.code in codes for problem in self.problems)

    @property
    def least_ess(self) -> float:
        return min(self.min_ess_bulk or 1, self.min_ess_tail or 1)

    def mendable(self, sampler: Sampler) -> bool:
        """Whether there is a problem that safer settings might remove. They cannot add draws."""
        return not self.ok and sampler.chains * sampler.draws >= 2 * MIN_ESS


def mixing_of(draws: Draws) -> dict[str, Mixing]:
    found = convergence(np.stack(list(draws.parameters.values()), axis=2))
    return {
        name: Mixing(rhat=finite_or_none(rhat), ess_bulk=finite_or_none(bulk), ess_tail=finite_or_none(tail))
        for name, rhat, bulk, tail in zip(
            draws.parameters, found.rhat, found.ess_bulk, found.ess_tail, strict=True
        )
    }


def judge(
    draws: Draws, mixing: Mapping[str, Mixing], tuning: Tuning, sampled: Container[str] = ()
) -> Diagnostics:
    """Parameters that never moved are taken for constants, unless they are `sampled` or all there are."""
    varying = {
        name: each for name, each in mixing.items() if name in sampled or np.ptp(draws.parameters[name])
    }
    mixing = varying or mixing
    divergences = int(draws.sample_stats["diverging"].sum())
    saturated = int((draws.sample_stats["tree_depth"] >= tuning.max_treedepth).sum())
    ebfmi = _least_ebfmi(draws.sample_stats["energy"])
    problems = (
        *_mixing_problems(draws, mixing),
        *_trajectory_problems(divergences, saturated, ebfmi, draws.sample_stats["energy"].size, tuning),
    )
    return Diagnostics(
        ok=not problems,
        problems=problems,
        divergences=divergences,
        saturated_trees=saturated,
        max_rhat=max((each.rhat for each in mixing.values() if each.rhat), default=None),
        min_ess_bulk=min((each.ess_bulk for each in mixing.values() if each.ess_bulk), default=None),
        min_ess_tail=min((each.ess_tail for each in mixing.values() if each.ess_tail), default=None),
        min_ebfmi=ebfmi,
    )


def with_modes(diagnostics: Diagnostics, modes: Sequence[ModeShare], *, mixed: bool) -> Diagnostics:
    """`mixed` is whether the draws hold the modes in their shares."""
    problems = diagnostics.problems
    if not mixed:
        problem = SamplingProblem(
            code="modes",
            message=f"{modes_text(modes)} The draws do not hold them in their shares.",
            advice="Give these parameters priors or bounds that leave one mode. "
            "With few draws, more may be enough to weigh the modes.",
        )
        problems = (problem, *problems)
    return diagnostics.model_copy(update={"ok": not problems, "problems": problems, "modes": tuple(modes)})


def modes_text(modes: Sequence[ModeShare]) -> str:
    def place(mode: ModeShare) -> str:
        return ", ".join(f"{name} = {at:.4g}" for name, at in mode.parameters.items())

    places = [f"{100 * mode.share:.3g}% at ({place(mode)})" for mode in modes]
    return f"The posterior has separate modes, with about {listed(places, 5)}."


def _mixing_problems(draws: Draws, mixing: Mapping[str, Mixing]) -> Iterator[SamplingProblem]:
    apart = [name for name, each in mixing.items() if (each.rhat or 0) > MAX_RHAT]
    if any(_greatest_rhat(effects) > MAX_GROUP_EFFECT_RHAT for effects in draws.group_effects):
        apart.append("some group effects")
    if apart:
        yield SamplingProblem(
            code="rhat",
            message=f"The chains disagree about {listed(apart, 5)} (R-hat above {MAX_RHAT}).",
            advice="Ask for more draws and warm-up. If they still disagree, the data may not identify "
            "these parameters: give them informative priors, or simplify the model.",
        )
    scarce = [name for name, each in mixing.items() if min(each.ess_bulk or 0, each.ess_tail or 0) < MIN_ESS]
    if scarce:
        yield SamplingProblem(
            code="ess",
            message=f"There are under {MIN_ESS} effective draws of {listed(scarce, 5)}, "
            "too few for reliable estimates and intervals.",
            advice="Ask for more draws.",
        )


def _trajectory_problems(
    divergences: int, saturated: int, ebfmi: float | None, iterations: int, tuning: Tuning
) -> Iterator[SamplingProblem]:
    if divergences:
        raise_delta = (
            ""
            if tuning.adapt_delta >= 0.99 or tuning.step_size
            else "Raise adapt_delta to 0.99. If they remain: "
        )
        yield SamplingProblem(
            code="divergences",
            message=f"{divergences:,} of {iterations:,} iterations diverged, "
            "so the sampler may have missed part of the posterior.",
            advice=f"{raise_delta}Narrower priors, above all on the SDs of terms with few groups, "
            "or fewer group-level coefficients usually cure them.",
        )
    if saturated > MAX_SATURATED_SHARE * iterations:
        yield SamplingProblem(
            code="tree_depth",
            message=f"{saturated:,} of {iterations:,} iterations were cut short "
            f"at a tree depth of {tuning.max_treedepth}.",
            advice="Raise max_treedepth, and look for parameters that neither data nor priors constrain.",
        )
    if ebfmi is not None and ebfmi < MIN_EBFMI:
        yield SamplingProblem(
            code="ebfmi",
            message=f"A chain explores the tails poorly: its E-BFMI is {ebfmi:.2f}, under {MIN_EBFMI}.",
            advice="Give the SDs priors with lighter tails, or lengthen the warm-up.",
        )


def _greatest_rhat(effects: Floats) -> float:
    """Plain R-hat over (chains, draws, levels, columns). Ranking them all would take as long as sampling."""
    chains, length, *_ = effects.shape
    if min(chains, length) < 2:
        return 0.0
    by_chain = effects.reshape(chains, length, -1)
    means = np.full(length, 1 / length) @ by_chain
    pieces = 1 + by_chain[0].size // _NUMBERS_AT_ONCE
    offsets = (
        part - mean
        for chain, mean in zip(by_chain, means, strict=True)
        for part in np.array_split(chain, pieces)
    )
    within = sum(np.einsum("de,de->e", each, each) for each in offsets) / (chains * (length - 1))
    between = means.var(axis=0, ddof=1)
    return float(np.sqrt(1 + np.max(between / np.maximum(within, np.finfo(float).tiny), initial=0)))


def _least_ebfmi(energy: Floats) -> float | None:
    if energy.shape[1] < 3 or not energy.var(axis=1).all():
        return None
    return finite_or_none(np.min(np.mean(np.diff(energy) ** 2, axis=1) / energy.var(axis=1)))

"""Sampling a posterior that has several modes: chains at each, and their draws mixed by the modes' masses.

Every point belongs to its nearest mode, so no mass is counted twice where chains cross from one to another.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from bayesd.arrays import Floats, Ints
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.approximation.modes import Mode, confined_density, nearest_mode, rough_shares
from bayesd.sampling.approximation.preconditioning import precondition_modes
from bayesd.sampling.attempts import Keep
from bayesd.sampling.compression import without_fixed_misfit
from bayesd.sampling.coordinates.transport import Transport, Transported
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import MAX_SEED, Sampler
from bayesd.sampling.verdict import MIN_ESS, ModeShare, judge, mixing_of, with_modes
from bayesd.stats.integrals import Drawn, LogEstimate, by_bridging, standard_normal

MOST_MODES = 8
_SLIGHT_SHARE = 0.005
_FEWEST_DRAWS, _MOST_DRAWS = 40, 4_000  # to bridge from
_GREATEST_ERROR = 0.5 / MIN_ESS**0.5  # of a share: that of as many independent draws as the verdict asks for
_NAMED_PARAMETERS = 3

Run = Callable[[Transport, Frame, Sampler, Keep | None], Sample]


def sample_modes(plan: Plan, frame: Frame, sampler: Sampler, run: Run, keep: Keep | None) -> Sample:
    """`run` samples under one change of variables. Only a run at the heaviest mode can stand for the fit."""
    modes, rows = precondition_modes(plan, frame)
    rows = without_fixed_misfit(plan, rows)
    first = run(modes[0].transport, rows, sampler, keep)
    if len(modes) == 1:
        return first
    samples, nearest = [first], [nearest_mode(modes, first.draws)]
    shares = rough_shares(modes)
    visits = np.bincount(nearest[0], minlength=len(modes)) / len(nearest[0])
    if first.diagnostics.ok and (visits > shares / 4).all():  # the chains move freely among them
        return first
    if shares[MOST_MODES:].sum() > _SLIGHT_SHARE:
        return _reported(first, modes, shares, mixed=False)
    assert sampler.seed is not None
    for position, mode in enumerate(modes[1:MOST_MODES], 1):
        seed = int(np.random.default_rng([sampler.seed, position]).integers(MAX_SEED))
        samples.append(run(mode.transport, rows, sampler.model_copy(update={"seed": seed}), None))
        nearest.append(nearest_mode(modes, samples[-1].draws))
    kept = np.flatnonzero(np.bincount(np.concatenate(nearest)) >= _FEWEST_DRAWS).tolist()
    if np.delete(shares, kept).sum() > _SLIGHT_SHARE:
        return _reported(first, modes, shares, mixed=False)
    rng = np.random.default_rng(sampler.seed)
    parts = [each.draws for each in samples]
    by_mode = [_gathered(parts, _draws_at(at, nearest)) for at in kept]
    masses = [_mass(modes, at, draws, rng) for at, draws in zip(kept, by_mode, strict=True)]
    bridged = special.softmax([each.log for each in masses])
    errors = np.abs(np.diag(bridged) - np.outer(bridged, bridged)) * [each.error for each in masses]
    if not (np.linalg.norm(errors, axis=1) < _GREATEST_ERROR).all():
        return _reported(first, modes, shares, mixed=False)
    # Mixing would hide a mode's own problems, unless they came of its chains' leaving it.
    at_home = [
        sample
        for at, sample in enumerate(samples)
        if shares[at] > _SLIGHT_SHARE and (nearest[at] == at).all()
    ]
    mixed = _judged(_mixed(by_mode, bridged, first.draws.shape, rng), samples, at_home)
    return _reported(mixed, [modes[at] for at in kept], bridged, mixed=True)


def _draws_at(position: int, nearest: list[Ints]) -> list[Ints]:
    """Which of each run's draws stand for a mode: its own run's and, if those are few, the strays."""
    found = [np.flatnonzero(each == position) for each in nearest]
    if position >= len(found) or len(found[position]) < MIN_ESS:
        return found
    return [each if run == position else each[:0] for run, each in enumerate(found)]


def _mass(modes: Sequence[Mode], position: int, draws: Draws, rng: np.random.Generator) -> LogEstimate:
    transport = modes[position].transport
    z = transport.backward(_gathered([draws], [_evenly(draws, min(draws.shape[1], _MOST_DRAWS))]))
    drawn = Drawn(
        partial(confined_density, modes, position), z, log_density(transport, modes[position].rows, z)
    )
    try:
        return by_bridging(drawn, standard_normal(len(z), transport.size, rng))
    except np.linalg.LinAlgError:  # the chains hardly moved
        return LogEstimate(log=np.nan, error=np.inf)


def _mixed(by_mode: list[Draws], shares: Floats, shape: tuple[int, int], rng: np.random.Generator) -> Draws:
    """Each mode's draws keep their order, in places chosen at random."""
    counts = np.diff(np.round(np.r_[0, np.cumsum(shares)] * np.prod(shape))).astype(np.int64)
    sources = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    gathered = _gathered(by_mode, list(map(_evenly, by_mode, counts)))
    order = np.argsort(np.argsort(sources, kind="stable")).reshape(shape)
    return _combined([gathered], lambda arrays: arrays[0][0, order])


def _judged(draws: Draws, samples: list[Sample], at_home: list[Sample]) -> Sample:
    first, mixing = samples[0], mixing_of(draws)
    verdict = judge(draws, mixing, first.attempts[-1].tuning)
    verdicts = (*(each.diagnostics for each in at_home), verdict)
    problems = {problem.code: problem for each in verdicts for problem in each.problems}
    verdict = verdict.model_copy(update={"ok": not problems, "problems": tuple(problems.values())})
    seconds = first.attempts[-1].seconds + sum(
        each.seconds for other in samples[1:] for each in other.attempts
    )
    last = first.attempts[-1].model_copy(update={"diagnostics": verdict, "seconds": seconds})
    return replace(first, draws=draws, mixing=mixing, attempts=(*first.attempts[:-1], last))


def _reported(sample: Sample, modes: Sequence[Mode], shares: Floats, *, mixed: bool) -> Sample:
    """With the modes in its verdict, each named by the parameters in which they differ most."""
    transport = modes[0].transport
    plan = transport.scalars.plan
    z = np.random.default_rng(0).standard_normal((_FEWEST_DRAWS, transport.size))
    places = [_by_name(plan, mode.center) for mode in modes]
    apart = {
        name: np.ptp([each[name] for each in places]) / draws.std()
        for name, draws in _by_name(plan, transport.forward(z)).items()
        if np.ptp(draws)
    }
    first, *others = sorted(apart, key=lambda name: -apart[name])[:_NAMED_PARAMETERS]
    names = [first, *(name for name in others if apart[name] > 1)]
    found = [
        ModeShare(share=float(share), parameters={name: float(place[name][0]) for name in names})
        for place, share in zip(places, np.nan_to_num(shares), strict=True)
    ]
    found.sort(key=lambda each: -each.share)
    last = sample.attempts[-1].model_copy(
        update={"diagnostics": with_modes(sample.diagnostics, found, mixed=mixed)}
    )
    return replace(sample, attempts=(*sample.attempts[:-1], last))


def _by_name(plan: Plan, moved: Transported) -> dict[str, Floats]:
    return moved.parameters | {
        f"{term.stem(column)}[{level},{column.coefficient}]": effects[:, row, at]
        for term, effects in zip(plan.group_terms, moved.group_effects, strict=False)
        for row, level in enumerate(term.levels)
        for at, column in enumerate(term.columns)
    }


def _evenly(chain: Draws, count: int) -> Ints:
    return np.arange(count) * chain.shape[1] // max(count, 1)


def _gathered(parts: Sequence[Draws], positions: Sequence[Ints]) -> Draws:
    """Some draws of each part, counted through its chains, as one chain."""

    def gather(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
        pairs = zip(arrays, positions, strict=True)
        return np.concatenate([each[np.divmod(at, each.shape[1])] for each, at in pairs])[None]

    return _combined(parts, gather)


def _combined(parts: Sequence[Draws], combine: Callable[[Sequence[NDArray[Any]]], NDArray[Any]]) -> Draws:
    return Draws(
        {name: combine([each.parameters[name] for each in parts]) for name in parts[0].parameters},
        tuple(map(combine, zip(*(each.group_effects for each in parts), strict=True))),
        {name: combine([each.sample_stats[name] for each in parts]) for name in parts[0].sample_stats},
    )

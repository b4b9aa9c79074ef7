"""Further starts for the search, for the kinds of posterior that can have several modes."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.model.frame import Frame
from bayesd.model.latent.density import at_measurements
from bayesd.model.parameters.parameters import derive
from bayesd.model.plan import Plan
from bayesd.priors.sampled import Sampled
from bayesd.sampling.approximation.mixture_starts import over_components
from bayesd.sampling.approximation.screening import Screen
from bayesd.sampling.approximation.starting import Start, reaching, starting_point
from bayesd.sampling.coordinates.scalars import Scalars

_PRIOR_STARTS, _SUBSET_STARTS, _MIXTURE_STARTS = 256, 32, 24
_BATCHES_WITHOUT_PRIORS = 6
_MOST_SCREENED, _MOST_FOR_SUBSETS = 200, 30  # coordinates
_CONFLICT = 3.0  # in log density below a prior's median
_MOST_CONFLICTS = 3
_HELD_BACK, _DISPLACED = 3.0, 0.3  # in a prior's standard deviations
_MOST_FROM_PRIOR = 0.95
_VAGUE = 0.25  # the standard deviation of a logarithm
_CLEAR_TREND = 3.0  # standard deviations
_SMALL_STEP = 0.25  # of the mean step
_NEGLIGIBLE = 12.0  # in log density


def screened_starts(scalars: Scalars, frame: Frame) -> Iterator[Start]:
    """The peaks that many scattered starts lead to, under a non-linear formula, a mixture or t errors."""
    plan, width = scalars.plan, scalars.size - scalars.n_covariance
    if any(each.nlpar for each in plan.predictors) and 0 < width <= _MOST_SCREENED:
        scatter, batch = _over_priors, _PRIOR_STARTS
    elif any(each.components for each in plan.responses) and 0 < width <= _MOST_SCREENED:
        scatter, batch = over_components, _MIXTURE_STARTS
    elif _student_responses(plan) and 0 < width <= _MOST_FOR_SUBSETS:
        scatter, batch = _through_subsets, _SUBSET_STARTS
    else:
        return
    # The seed is fixed, because Bayes factors find a fit's modes again.
    rng = np.random.default_rng(0)
    usual, units = starting_point(scalars, frame)
    screen = Screen(scalars, at_measurements(plan, frame), units, rng)

    def starts(count: int) -> Floats:
        named = scalars.named(np.tile(usual, (count, 1)))
        return scalars.unconstrain(named | scatter(plan, screen.rows, rng, count))

    nonlinear = {name for each in plan.predictors if each.nlpar for name in each.coefficients}
    unguided = any(each.name in nonlinear and not each.proper for each in _free(plan))
    peaks = screen.peaks(starts, batch, _BATCHES_WITHOUT_PRIORS if unguided else 1)
    covariances = set(scalars.coordinates[: scalars.n_covariance])
    for peak in peaks:
        yield Start(
            {name: float(each) for name, each in scalars.named(peak).items() if name not in covariances}
        )


def starts_at_priors(plan: Plan, mode: dict[str, float], spreads: dict[str, float]) -> Iterator[Start]:
    """With parameters held where their priors are, if the mode is far out in those priors' tails.

    A larger sigma or SD can explain the misfit away, and may cost less than the prior does.
    """
    # The fewer the rows or levels that such a scale is learned from, the less it resists.
    freedom = min([plan.rows.used, *(len(term.levels) for term in plan.groups)]) / 2
    conflicts = {}
    for each in (each for each in _free(plan) if each.proper):
        median, value = float(each.quantile(np.array(0.5))), mode[each.name]
        if (gain := _gain(each, median, value)) < _CONFLICT:
            continue
        if each.lower is each.upper is None and each.name in spreads:
            distance = abs(value - median) / spreads[each.name]
            if freedom / 2 * np.log1p(distance**2 / freedom) - np.log1p(distance) > gain + _NEGLIGIBLE:
                continue
        conflicts[each.name] = gain, median
    worst = sorted(conflicts, key=lambda name: -conflicts[name][0])[:_MOST_CONFLICTS]
    for held in dict.fromkeys([*((name,) for name in worst), tuple(conflicts)] if conflicts else []):
        yield Start(mode | {name: conflicts[name][1] for name in held}, held)


def starts_at_data(plan: Plan, mode: dict[str, float], spreads: dict[str, float]) -> Iterator[Start]:
    """With parameters freed of their priors, if those hold them back from the likelihood's maximum.

    A sigma or an SD may then be hiding a misfit that costs more than the prior would.
    """
    chosen = {row.parameter for row in plan.parameters.priors if row.source == "user"}
    freed = []
    for each in _free(plan):
        if not (each.proper and each.name in chosen and each.name in spreads):
            continue
        low, median, high = each.quantile(special.ndtr(np.array([-1.0, 0, 1])))
        z, spread = 2 * (mode[each.name] - median) / (high - low), spreads[each.name]
        if each.lower is each.upper is None:
            # If the prior has a share p of the precision, the likelihood peaks z p / (1 - p) further out.
            from_prior = min((2 * spread / (high - low)) ** 2, _MOST_FROM_PRIOR)
            held_back = abs(z) * from_prior / (1 - from_prior) > _HELD_BACK
        else:
            held_back = z > _DISPLACED and spread > _VAGUE
        if held_back:
            freed.append(each.name)
    if freed:
        yield Start(mode, freed=tuple(freed))


def reversed_trends(plan: Plan, mode: dict[str, float], spreads: dict[str, float]) -> Iterator[Start]:
    """With a monotonic effect held in another direction, if its steps may go both ways.

    Then one step is near zero, or else they cancel, at a saddle between a rising and a falling mode.
    """
    free = {each.name: each for each in _free(plan)}
    for name, steps in _monotonic(plan).items():
        if name not in free:
            continue
        values = derive(plan, {key: np.array(each) for key, each in mode.items()})
        shares = np.array([values[each] for each in steps])
        sizes = [-mode[name]] if shares.min() < _SMALL_STEP * shares.mean() else []
        if free[name].lower is free[name].upper is None and abs(mode[name]) < spreads[name]:
            sizes = [-_CLEAR_TREND * spreads[name], _CLEAR_TREND * spreads[name]]
        yield from (
            Start({name: size}, (name,)) for size in sizes if free[name].log_density(np.array(size)) > -np.inf
        )


def _monotonic(plan: Plan) -> dict[str, tuple[str, ...]]:
    """Each monotonic coefficient, with the names of its steps' shares."""
    parts = (each.vectors for each in plan.parameters.definitions)
    return {each["b"][0]: each["share"] for each in parts if each.keys() == {"b", "share"}}


def _free(plan: Plan) -> list[Sampled]:
    """Without the parts of joint priors: the change of variables already spans a horseshoe's two modes."""
    parts = {
        name
        for definition in plan.parameters.definitions
        for names in (*definition.vectors.values(), *definition.totals.values())
        for name in names
    } - _monotonic(plan).keys()
    return [each for each in plan.parameters.sampled if each.constant is None and each.name not in parts]


def _gain(sampled: Sampled, median: float, value: float) -> float:
    """In log prior, from a value to the median. Near a bound it must hold on the log scale too."""
    gain = float(np.subtract(*sampled.log_density(np.array([median, value]))))
    stretch = sum(np.log(np.divide(median - end, value - end)) for end in sampled.bounds if np.isfinite(end))
    return float(np.fmax(np.minimum(gain, gain + stretch), 0))


def _over_priors(plan: Plan, rows: Frame, rng: np.random.Generator, count: int) -> dict[str, Floats]:
    """A Latin hypercube of the priors of the non-linear coefficients.

    A wide or flat prior says little of a parameter's size, so some starts take theirs from the data.
    """
    free, drawn = {each.name: each for each in _free(plan)}, {}
    columns = [*rows.covariates.values(), *(each.y for each in rows.observed if each.y is not None)]
    sizes = np.array([1, *(np.abs(each).mean() or 1 for each in columns)])
    sizes = np.r_[sizes, 1 / sizes[1 : 1 + len(rows.covariates)], sizes[-1] / sizes[1:-1]]
    for predictor in (each for each in plan.predictors if each.nlpar):
        level = rng.choice(sizes, count) * rng.lognormal(0, 1, count) * rng.choice([-1, 1, 1], count)
        from_data = (np.arange(count) % 2 == 1) & (rng.random(count) < 0.7)
        shape = reaching(rows.matrices[predictor.dpar_name], np.ones(rows.size))
        for name, share in zip(predictor.coefficients, shape, strict=True):
            if (each := free.get(name)) is None:
                continue
            drawn[name] = share * level
            if each.proper:
                low, high = each.quantile(np.array([1e-3, 1 - 1e-3]))
                plausible = from_data & (low < drawn[name]) & (drawn[name] < high)
                spread = each.quantile((rng.permutation(count) + rng.random(count)) / count)
                drawn[name] = np.where(plausible, drawn[name], spread)
    return drawn


def _student_responses(plan: Plan) -> list[int]:
    return [at for at, each in enumerate(plan.responses) if each.family == "student"]


def _through_subsets(plan: Plan, rows: Frame, rng: np.random.Generator, count: int) -> dict[str, Floats]:
    """Exact fits to as few rows as there are coefficients, with heavy tails for the other rows.

    Robust regression finds its optima so (Rousseeuw and Leroy 1987).
    """
    drawn: dict[str, Floats] = {}
    for at in _student_responses(plan):
        response, y = plan.responses[at], rows.observed[at].y
        assert y is not None
        mean = response.dpar_name("mu")
        predictor = next(each for each in plan.predictors if each.dpar_name == mean)
        y = np.nan_to_num(response.link_of(mean).forward(y)) - rows.offsets.get(mean, 0)
        matrix = rows.matrices[mean]
        sizes = np.maximum(np.abs(matrix).max(axis=0), 1e-300)
        chosen = rng.integers(rows.size, size=(count, matrix.shape[1]))
        fits = (np.linalg.pinv(matrix[chosen] / sizes) @ y[chosen, None])[:, :, 0] / sizes
        drawn |= zip(predictor.coefficients, fits.T, strict=True)
        drawn[response.dpar_name("nu")] = np.full(count, 1.5)
        if response.link == "identity":
            drawn[response.dpar_name("sigma")] = np.quantile(np.abs(y - fits @ matrix.T), 0.4, axis=1)
    return {each.name: drawn[each.name] for each in _free(plan) if each.name in drawn}

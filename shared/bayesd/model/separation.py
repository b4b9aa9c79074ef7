"""Finds coefficients with flat priors that can grow without end at no cost to the likelihood.

Each row of the data forbids some moves of the coefficients. With those written as `limits @ move >= 0`, the
outcomes are separated if some move keeps every limit and is clear of at least one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.cost import expect, expect_numbers
from bayesd.errors import InputError, quoted
from bayesd.families.links import PROBABILITY_LINKS
from bayesd.model.frame import Frame
from bayesd.model.latent.density import completed
from bayesd.model.parameters.parameters import has_intercept, spacing_names
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import Predictor
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import LEFT, RIGHT
from bayesd.priors.sampled import Sampled
from bayesd.stats.cones import Constraints, find_move, move_by_products, overlap_is_proven

_MOST_IN_ONE_PROGRAM = 1_000_000
"""Limits times coefficients, of all categories together."""
_RAREST_CATEGORIES = 3


@dataclass(frozen=True)
class _Problem:
    limits: Constraints
    intercepts: tuple[str, ...]  # the first columns
    slopes: tuple[str, ...]


def refuse_separation(plan: Plan, frame: Frame) -> None:
    sampled = {each.name: each for each in plan.parameters.sampled}
    flat = set(plan.parameters.improper_names)
    for response, observed in zip(plan.responses, completed(plan, frame).observed, strict=True):
        counted = np.flatnonzero(observed.row_weights)
        likelihood = Likelihood(response, observed.take(counted))
        if response.definition.in_columns:  # a row counts for each category that it has any of
            rows, category = np.nonzero(likelihood.y)
            counted = counted[rows]
            likelihood = Likelihood(response, replace(observed.take(counted), y=category.astype(np.float64)))
        columns = {
            each.dpar_name: _Columns(each, frame.matrices[each.dpar_name], counted, flat)
            for each in plan.predictors
            if each.dpar_name in response.dpars
        }
        if not any(name in flat for each in columns.values() for name in each.names):
            continue
        for names in _findings(likelihood, columns, sampled):
            if names:
                raise _refusal(plan, response.name, names)


class _Columns:
    """Those of a predictor's columns that might run away: its intercept, and those with flat priors."""

    def __init__(self, predictor: Predictor, matrix: Floats, counted: Ints, flat: set[str]) -> None:
        first = int(has_intercept(predictor))
        self.kept = [i for i, name in enumerate(predictor.coefficients) if i < first or name in flat]
        self.matrix, self.counted = matrix, counted
        self.names = tuple(predictor.coefficients[i] for i in self.kept)
        self.intercepts, self.slopes = self.names[:first], self.names[first:]

    def times(self, rows: Ints, signs: Floats) -> Floats:
        """The chosen rows, each multiplied by -1, 0 or 1."""
        return self.matrix[self.counted[rows, None], self.kept] * signs[:, None]

    def problem(self, no_fall: Bools, no_rise: Bools) -> _Problem:
        rows, signs = _signed_rows(no_fall, no_rise)
        limits = Constraints(len(rows), len(self.kept), lambda at: self.times(rows[at], signs[at]))
        return _Problem(limits, self.intercepts, self.slopes)


def _findings(
    likelihood: Likelihood, columns: Mapping[str, _Columns], sampled: Mapping[str, Sampled]
) -> Iterator[list[str]]:
    """For each way in which coefficients might run away, those that do."""
    response, y = likelihood.response, likelihood.y
    if response.thresholds:
        if response.dpar_name("mu") in columns:  # a non-linear mean has no columns
            yield _runaways(_ordinal(likelihood, columns[response.dpar_name("mu")]), sampled)
    elif response.categories:
        if not columns.keys() >= set(response.mean_dpars):
            return
        by_category = [columns[dpar] for dpar in response.mean_dpars]
        if len(y) * len(by_category) * sum(len(each.kept) for each in by_category) <= _MOST_IN_ONE_PROGRAM:
            yield _runaways(_categorical(y, by_category), sampled)
            return
        # A category that can move by itself is a small problem, and a rare one is the likeliest to.
        counts = np.bincount(y.astype(np.int64), minlength=len(by_category) + 1)[1:]
        for at in np.argsort(counts, kind="stable")[:_RAREST_CATEGORIES]:
            yield _runaways(by_category[at].problem(y == at + 1, y != at + 1), sampled)
        yield _runaways_together(y.astype(np.int64), by_category, sampled)
    else:
        for name, (no_fall, no_rise) in _forbidden_moves(likelihood).items():
            if (found := columns.get(response.dpar_name(name))) and not (no_fall & no_rise).all():
                yield _runaways(found.problem(no_fall, no_rise), sampled)


def _signed_rows(no_fall: Bools, no_rise: Bools) -> tuple[Ints, Floats]:
    rows = np.concatenate([np.flatnonzero(no_fall), np.flatnonzero(no_rise)])
    return rows, np.repeat([1.0, -1.0], [no_fall.sum(), no_rise.sum()])


def _forbidden_moves(likelihood: Likelihood) -> dict[str, tuple[Bools, Bools]]:
    """By parameter: the rows that keep its predictor from falling for ever, and from rising."""
    response, observed, y = likelihood.response, likelihood.observed, likelihood.y
    family, ends = response.definition, (y == 0) | (y == 1)
    chances = {"zi": (y == 0, y != 0), "hu": (y == 0, y != 0), "zoi": (ends, ~ends), "coi": (y == 1, y == 0)}
    moves = {name: rows for name, rows in chances.items() if response.links.get(name) == "logit"}
    no_fall = no_rise = np.ones(len(y), dtype=np.bool_)
    if family.outcome == "binary" or observed.trials is not None:
        if response.link not in PROBABILITY_LINKS:
            return moves
        no_fall, no_rise = y > 0, y < (1 if observed.trials is None else observed.trials)
    elif family.support.discrete and response.link == "log":
        no_fall, no_rise = (y > 1, y > 0) if "hu" in family.by_name else (y > 0, no_rise)
    elif response.link not in ("identity", "log") or observed.censoring is None:
        return moves
    if observed.censoring is not None:
        no_fall = (no_fall | (observed.censoring == RIGHT)) & (observed.censoring != LEFT)
        no_rise = no_rise & (observed.censoring != RIGHT)
    return moves | {"mu": (no_fall, no_rise)}


def _ordinal(likelihood: Likelihood, mean: _Columns) -> _Problem:
    """The latent mean stays between the thresholds around each row's category. Empty ones close up."""
    response, size = likelihood.response, len(likelihood.response.categories)
    stratum, category = likelihood.observed.stratum, likelihood.y.astype(np.int64) - response.hurdles
    ordered = np.flatnonzero(category >= 0)
    present, y = np.unique(
        (category if stratum is None else size * stratum + category)[ordered], return_inverse=True
    )
    has_next = np.append(np.diff(present // size) == 0, False)  # among those of its stratum
    rows, signs = _signed_rows(np.roll(has_next, 1)[y], has_next[y])
    rows, crossed = ordered[rows], np.cumsum(has_next)[y[rows] - (signs > 0)] - 1
    (run, k), runs = np.divmod(present[has_next], size), response.threshold_runs
    names = tuple(runs[at][own] for at, own in zip(run, k, strict=True))
    thresholds: Floats = np.eye(len(names))
    if response.equidistant:
        names, own = spacing_names(response), np.eye(2 * len(runs))
        thresholds = own[2 * run] + k[:, None] * own[2 * run + 1]

    def take(at: Ints) -> Floats:
        return np.hstack([-signs[at, None] * thresholds[crossed[at]], mean.times(rows[at], signs[at])])

    return _Problem(Constraints(len(rows), len(names) + len(mean.slopes), take), names, mean.slopes)


def _categorical(y: Floats, by_category: Sequence[_Columns]) -> _Problem:
    """Each row's own category gains on every other."""
    rows, other = np.nonzero(y[:, None] != np.arange(len(by_category) + 1))
    names = [name for each in by_category for name in each.names]
    intercepts = tuple(name for each in by_category for name in each.intercepts)
    slopes = tuple(name for each in by_category for name in each.slopes)
    order = [names.index(name) for name in (*intercepts, *slopes)]

    def take(at: Ints) -> Floats:
        blocks = [
            each.times(rows[at], 1.0 * (y[rows[at]] == k) - (other[at] == k))
            for k, each in enumerate(by_category, 1)
        ]
        return np.hstack(blocks)[:, order]

    return _Problem(Constraints(len(rows), len(order), take), intercepts, slopes)


def _runaways(problem: _Problem, sampled: Mapping[str, Sampled]) -> list[str]:
    names, whole = (*problem.intercepts, *problem.slopes), problem.limits
    sizes, sums = np.zeros((2, whole.width))
    for block in whole.blocks():
        sizes, sums = sizes + np.abs(block).sum(axis=0), sums + block.sum(axis=0)
    one_sided = np.isclose(np.abs(sums), sizes, rtol=1e-12, atol=0)
    free = [
        i
        for i, name in enumerate(names)
        if sizes[i] and _gives_way(sampled[name], one_sided[i], len(problem.slopes))
    ]
    moving = [sampled[names[i]] for i in free]
    if all(each.proper for each in moving):
        return []
    limits = Constraints(
        whole.count, len(free), lambda at: whole.take(at)[:, free] * (whole.count / sizes[free])
    )
    if overlap_is_proven(limits):
        return []
    cost = np.array([1e-3 if each.name in problem.intercepts else 1.0 for each in moving])
    ends = [*(each.upper for each in moving), *(each.lower for each in moving)]
    usable = np.array([end is None for end in ends])  # a bound forbids any move towards it
    move = find_move(limits, sums[free] / sizes[free], cost, usable)
    return [] if move is None else _moved(moving, move, set(problem.slopes))


def _runaways_together(y: Ints, by_category: Sequence[_Columns], sampled: Mapping[str, Sampled]) -> list[str]:
    """As `_categorical`, without its matrix. Coefficients that have bounds stay where they are."""
    counted, categories = by_category[0].counted, len(by_category) + 1
    slopes = {name for each in by_category for name in each.slopes}
    expect_numbers(10 * len(y) * categories)
    # Categories mostly share one matrix, and then one product serves them all.
    shared: dict[tuple[int, tuple[int, ...]], list[int]] = {}
    for k, each in enumerate(by_category, 1):
        unbounded = ((i, sampled[name]) for i, name in zip(each.kept, each.names, strict=True))
        free = tuple(
            i
            for i, one in unbounded
            if one.lower is one.upper is None and _gives_way(one, False, len(slopes))
        )
        shared.setdefault((id(each.matrix), free), []).append(k)
    moving: list[Sampled] = []
    blocks = []
    for (_, free), members in shared.items():
        expect_numbers(2 * len(y) * len(free))
        matrix = by_category[members[0] - 1].matrix[np.ix_(counted, np.array(free, dtype=np.int64))]
        lengths = np.linalg.norm(matrix, axis=0)
        span = slice(len(moving), len(moving) + len(free) * len(members))
        blocks.append((matrix / np.where(lengths, lengths, 1), members, span))
        named = [dict(zip(by_category[k - 1].kept, by_category[k - 1].names, strict=True)) for k in members]
        moving += [sampled[names[i]] for i in free for names in named]
    if all(each.proper for each in moving):
        return []
    rows, others = np.arange(len(y)), y[:, None] != np.arange(categories)

    def times(move: Floats) -> Floats:
        expect(len(y) * (len(move) / 2e9 + categories / 2e7))
        linear = np.zeros((len(y), categories))
        for matrix, members, span in blocks:
            linear[:, members] = matrix @ move[span].reshape(-1, len(members))
        return np.asarray((linear[rows, y][:, None] - linear)[others])

    def transposed_times(weights: Floats) -> Floats:
        scores = np.zeros((len(y), categories))
        scores[others] = -weights
        scores[rows, y] = -scores.sum(axis=1)
        return np.concatenate([(matrix.T @ scores[:, members]).ravel() for matrix, members, _ in blocks])

    move = move_by_products(times, transposed_times, len(moving))
    return [] if move is None else _moved(moving, move, slopes)


def _moved(moving: Sequence[Sampled], move: Floats, slopes: set[str]) -> list[str]:
    moved = np.abs(move) > 1e-4 * np.abs(move).max()
    return [each.name for each, far in zip(moving, moved, strict=True) if far and each.name in slopes] or [
        each.name for each in moving if not each.proper
    ]


def _gives_way(parameter: Sampled, outcome_is_constant: bool, flat_slopes: int) -> bool:
    """Whether a prior is too weak to hold its parameter.

    A heavy-tailed prior on the intercept is, since it would be all that decides the size of the slopes. But
    where the outcome never varies it gives a usable posterior, until flat slopes outweigh its tail.
    """
    if not parameter.proper:
        return True
    tail = {"student_t": parameter.prior.arguments[:1], "cauchy": (1,)}.get(parameter.prior.kind)
    return bool(tail and tail[0] <= (flat_slopes if outcome_is_constant else 7))


def _refusal(plan: Plan, response: str, names: list[str]) -> InputError:
    named = set(names)
    rows = [row for row in plan.parameters.priors if row.parameter in named]
    columns = dict.fromkeys(row.coef or row.parameter for row in rows)
    dpars = dict.fromkeys(row.dpar for row in rows if row.dpar)
    return InputError(
        "separated_outcomes",
        f"The outcomes of '{response}' are separated by {quoted(columns)}: some rows are predicted "
        f"perfectly, so under a flat prior nothing limits the size of {quoted(names)}.",
        hint=f"Set a prior such as normal(0, 2.5) on class '{rows[0].class_}'"
        + (f" with dpar {quoted(dpars)}." if dpars else "."),
    )

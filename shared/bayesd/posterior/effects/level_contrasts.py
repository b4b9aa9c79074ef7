"""Contrasts between marginal means, as labelled weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.data.labels import label_of
from bayesd.errors import InputError, LimitError, quoted, suggest
from bayesd.posterior.predictions.covariates import Grid, Value

MAX_CONTRASTS = 50_000
_MOST_WEIGHTS = 20_000_000

ContrastMethod = Literal["pairwise", "revpairwise", "consecutive", "reference", "effect"]
CustomContrasts = Mapping[str, Sequence[float] | Mapping[str, float]]


@dataclass(frozen=True, eq=False)
class LevelContrasts:
    labels: Sequence[str]
    weights: Floats  # (contrasts, levels)

    def among(self, present: Ints) -> "LevelContrasts":
        """Those that need only these levels, with weights for just those."""
        if len(present) == self.weights.shape[1]:
            return self
        whole = np.flatnonzero(~np.delete(self.weights, present, axis=1).any(axis=1))
        return LevelContrasts([self.labels[at] for at in whole.tolist()], self.weights[whole][:, present])


class Condition(NamedTuple):
    values: dict[str, Value]  # of `by`
    cells: Ints
    contrasts: LevelContrasts


def conditions_of(
    cells: Grid, by: Sequence[str], choice: ContrastMethod | CustomContrasts, sign: str, interaction: bool
) -> list[Condition]:
    """Where factors are nested, each condition has only some levels, and the contrasts among those."""
    assert cells.chosen
    axes = {name: values for name, values in cells.axes.items() if name not in by}
    if interaction and axes and not isinstance(choice, str):
        raise InputError("bad_contrast", "`interaction` needs a method such as 'pairwise', and not weights.")
    levels = cells.chosen.summed(axes)
    labels = [" ".join(map(label_of, values.values())) for values in Grid(axes, {}, levels).rows()]

    @cache
    def among(present: tuple[int, ...]) -> LevelContrasts:
        if not isinstance(choice, str):
            return contrasts_among(labels, choice, sign).among(np.array(present))
        if not interaction or not axes:
            return contrasts_among([labels[at] for at in present], choice, sign)
        own = {name: np.unique(levels.positions[name][[*present]], return_inverse=True) for name in axes}
        parts = [
            contrasts_among([label_of(axes[name][at]) for at in used], choice, sign)
            for name, (used, _) in own.items()
        ]
        shape = [len(used) for used, _ in own.values()]
        return crossed(parts).among(np.ravel_multi_index([at for _, at in own.values()], shape, order="F"))

    level, condition = cells.chosen.ranks(axes), cells.chosen.ranks(by)
    values = Grid({name: cells.axes[name] for name in by}, {}, cells.chosen.summed(by)).rows()
    groups = np.split(np.arange(cells.size), np.flatnonzero(np.diff(condition)) + 1)
    found = [
        Condition(each, own, among(tuple(level[own].tolist())))
        for each, own in zip(values, groups, strict=True)
    ]
    if not any(each.contrasts.labels for each in found):
        if cells.size < Grid(cells.axes, {}).size:
            detail = "The factors are nested, so the means that these contrasts need do not exist."
            raise InputError(
                "bad_contrast", detail, hint="Put the inner one in `variables`, the outer in `by`."
            )
        hint = "Name a factor in `variables`, or give a number several values in `at`."
        raise InputError("bad_contrast", "A contrast needs at least two means.", hint=hint)
    return found


def contrasts_among(
    levels: Sequence[str], choice: ContrastMethod | CustomContrasts, sign: str
) -> LevelContrasts:
    """In emmeans's order. `sign` stands between the two sides of a label."""
    if not isinstance(choice, str):
        _check_count(len(choice), len(levels))
        rows = [_custom(name, weights, levels) for name, weights in choice.items()]
        return LevelContrasts(list(choice), np.reshape(rows, (-1, len(levels))))
    count = len(levels)
    if count < 2:
        return LevelContrasts([], np.zeros((0, count)))
    _check_count(count * (count - 1) // 2 if choice.endswith("pairwise") else count, count)
    levels = [f"({level})" if set(level) & set("+-*/") else level for level in levels]
    match choice:
        case "effect":
            return LevelContrasts([f"{level} effect" for level in levels], np.eye(count) - 1 / count)
        case "pairwise":
            pairs = list(combinations(range(count), 2))
        case "revpairwise":
            pairs = [(later, earlier) for later in range(count) for earlier in range(later)]
        case "consecutive":
            pairs = [(later, earlier) for earlier, later in pairwise(range(count))]
        case "reference":
            pairs = [(other, 0) for other in range(1, count)]
    weights = np.zeros((len(pairs), count))
    np.put_along_axis(weights, np.array(pairs), np.array([1.0, -1.0]), axis=1)
    return LevelContrasts([f"{levels[first]} {sign} {levels[second]}" for first, second in pairs], weights)


def crossed(parts: Sequence[LevelContrasts]) -> LevelContrasts:
    """Contrasts of contrasts, over the combinations of the parts' levels. The first part varies fastest."""

    def cross(faster: LevelContrasts, slower: LevelContrasts) -> LevelContrasts:
        _check_count(*np.multiply(faster.weights.shape, slower.weights.shape).tolist())
        labels = [f"{first} × {second}" for second in slower.labels for first in faster.labels]
        return LevelContrasts(labels, np.kron(slower.weights, faster.weights).astype(np.float64))

    if len(parts) == 1:
        return parts[0]
    return reduce(
        cross, (LevelContrasts([f"({label})" for label in part.labels], part.weights) for part in parts)
    )


def _custom(name: str, weights: Sequence[float] | Mapping[str, float], levels: Sequence[str]) -> list[float]:
    if not isinstance(weights, Mapping):
        if len(weights) != len(levels):
            detail = f"The contrast '{name}' has {len(weights)} weights, and there are {len(levels)} means."
            raise InputError("bad_contrast", detail, hint=f"They are, in order, {quoted(levels, 20)}.")
        return list(weights)
    for level in weights:
        if levels.count(level) != 1:
            detail = (
                f"The contrast '{name}' has a weight for '{level}', which does not name one of the means."
            )
            raise InputError("bad_contrast", detail, hint=suggest(level, levels))
    return [weights.get(level, 0.0) for level in levels]


def _check_count(contrasts: int, levels: int) -> None:
    if contrasts > MAX_CONTRASTS or contrasts * levels > _MOST_WEIGHTS:
        raise LimitError(
            "too_many_contrasts",
            f"{contrasts:,} contrasts among {levels:,} means are too many. "
            f"The limits are {MAX_CONTRASTS:,} contrasts and {_MOST_WEIGHTS:,} weights.",
            hint="Move a variable to `by`, or compare with a reference level.",
        )

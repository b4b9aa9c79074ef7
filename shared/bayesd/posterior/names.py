"""Everything that a question can name: parameters, group effects, and the levels of sum-coded factors."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from bayesd.arrays import Floats
from bayesd.design.layout import Design, Variable, respell
from bayesd.errors import InputError, Place, suggest
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import GroupColumn, GroupTerm
from bayesd.posterior.program_fit import AnyFit, ProgramFit, variable_name
from bayesd.terms.target import Target

COEFFICIENT_CLASSES = ("b", "bsp", "bcs", "bs")

_GROUP_EFFECT = re.compile(r"(r_[^\[]+)\[(.*),([^,]+)\]", re.DOTALL)
_MOST_SPELLINGS = 20_000

Key = TypeVar("Key")


class Effect(NamedTuple):
    """A place in `Fit.effects`."""

    term: int
    level: int
    column: int


Weights = Mapping[str | Effect, float]
"""A weighted sum of scalar parameters and group effects."""


def effect_name(term: GroupTerm, level: str, column: GroupColumn) -> str:
    """brms's name for one level's deviation: `r_g[a,Intercept]`, `r_g__sigma[a,x]`."""
    return f"{term.stem(column)}[{_dotted(level)},{column.coefficient}]"


def draws_of(fit: AnyFit, weights: Weights) -> Floats:
    """(draws,)."""
    total = np.zeros(fit.size)
    for key, weight in weights.items():
        total += weight * (fit.values[key] if isinstance(key, str) else fit.effects[key.term][key[1:]])
    return total


class Names:
    """Looks names up in a plan, so that a question can be checked before there are any draws."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._reported: dict[str, Weights] = {row.name: {row.name: 1.0} for row in plan.parameters.reported}
        for predictor in plan.predictors:
            keys: Sequence[str | Effect] = predictor.coefficients
            for name, weights in level_effects(predictor.design, keys):
                threshold = predictor.coefficients[0].rpartition("[")[2] if predictor.kind == "cs" else ""
                full = f"b_{predictor.qualified(name)}"
                self._reported.setdefault(f"bcs{full[1:]}[{threshold}" if threshold else full, weights)

    def find(self, name: str, prefix: str | None = None, place: Place | None = None) -> Weights:
        """`name` is a full name, or what follows `prefix`, which by default is that of any coefficient.

        With an empty prefix, `Intercept` is the sampled intercept of the centred columns, as in brms.
        """
        prefixes = [f"{class_}_" for class_ in COEFFICIENT_CLASSES] if prefix is None else [prefix]
        if prefix == "" and any(each.name == name for each in self._plan.parameters.sampled):
            return {name: 1.0}
        for full in (each + spelling for spelling in (name, respell(name)) for each in (*prefixes, "")):
            if found := self._reported.get(full) or self._group_effect(full, place):
                return found
        raise _unknown(name, (known.removeprefix(prefixes[0]) for known in self._reported), place)

    def _group_effect(self, name: str, place: Place | None) -> Weights | None:
        if not (parts := _GROUP_EFFECT.fullmatch(name)):
            return None
        stem, label, coefficient = parts.groups()
        known: dict[str, None] = {}
        for number, term in enumerate(self._plan.group_terms):
            for (target, own), weights in group_coefficients(term).items():
                if (term.stem(target), own) != (stem, coefficient):
                    continue
                known |= dict.fromkeys(term.levels)
                if (level := _level_position(term.levels, label)) is not None:
                    return {Effect(number, level, column): weight for column, weight in weights.items()}
        if known:
            detail = f"'{stem[2:]}' has no level '{label}'."
            raise InputError("unknown_level", detail, hint=suggest(label, known), place=place)
        examples = (
            effect_name(term, label, column) for term in self._plan.group_terms for column in term.columns
        )
        detail = f"The model has no group effect '{name}'."
        raise InputError("unknown_parameter", detail, hint=suggest(name, examples), place=place)


class ProgramNames:
    """The scalars of a Stan program, such as `mu` and `theta[2]`."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known

    def find(self, name: str, prefix: str | None = None, place: Place | None = None) -> Weights:
        spelt = "".join(name.split())
        for full in (f"{prefix or ''}{spelt}", spelt):
            if full in self._known:
                return {full: 1.0}
        error = _unknown(name, dict.fromkeys(map(variable_name, self._known)), place)
        if own := [known for known in self._known if known.startswith(f"{variable_name(spelt)}[")]:
            error.hint = f"Name one element, from {own[0]} to {own[-1]}."
        raise error


def names_of(fit: AnyFit) -> Names | ProgramNames:
    if isinstance(fit, ProgramFit):
        return ProgramNames(fit.values)
    return fit.remember(Names, lambda: Names(fit.plan))


def _unknown(name: str, known: Iterable[str], place: Place | None) -> InputError:
    detail = f"The model has no parameter '{name}'."
    return InputError("unknown_parameter", detail, hint=suggest(name, known), place=place)


def group_coefficients(term: GroupTerm) -> dict[tuple[Target, str], Mapping[int, float]]:
    """A term's coefficients and the levels of its sum-coded factors, as weights on its columns."""
    targets = [Target(**column.model_dump(include=set(Target.model_fields))) for column in term.columns]
    found: dict[tuple[Target, str], Mapping[int, float]] = {
        (target, column.coefficient): {position: 1.0}
        for position, (target, column) in enumerate(zip(targets, term.columns, strict=True))
    }
    start = 0
    for design in term.designs:
        for name, weights in level_effects(design, range(start, start + design.width)):
            found.setdefault((targets[start], name), weights)
        start += design.width
    return found


def level_effects(design: Design, keys: Sequence[Key]) -> Iterator[tuple[str, dict[Key, float]]]:
    """The effect of every level of a sum-coded factor, the omitted one too, by number and by label.

    If `A` has the levels a, b and c, then `A3` and `Ac` are both −(`A1` + `A2`), and `x:Ac` is the like.
    The weights are on `keys`, which has one for each column of the design.
    """
    for term, span in zip(design.terms, design.spans, strict=True):
        variables = [design.variables[position] for position in term.variables]
        parts = list(map(_spellings, variables, term.all_levels))
        sizes = [len(part) for part in parts]
        if np.prod(sizes, dtype=float) > _MOST_SPELLINGS or not any(map(_is_sum_coded, variables)):
            continue
        for chosen in product(*(part.items() for part in parts)):
            names, rows = zip(*chosen, strict=True)
            weights = reduce(lambda faster, slower: np.outer(slower, faster).ravel(), rows)
            yield (
                respell(":".join(names)),
                {keys[span.start + at]: float(weights[at]) for at in np.flatnonzero(weights).tolist()},
            )


def _spellings(variable: Variable, all_levels: bool) -> dict[str, Floats]:
    """The names that a variable can take within a term's name, each with weights on its columns."""
    if all_levels or not _is_sum_coded(variable):
        suffixes = variable.levels if all_levels else variable.suffixes
        return {variable.text + each: row for each, row in zip(suffixes, np.eye(len(suffixes)), strict=True)}
    by_number = {str(number): row for number, row in enumerate(variable.coding, 1)}
    # Labels that are numbers too would be mistaken for positions.
    by_label = (
        {} if by_number.keys() & variable.levels else zip(variable.levels, variable.coding, strict=True)
    )
    return {variable.text + suffix: row for suffix, row in (by_number | dict(by_label)).items()}


def _is_sum_coded(variable: Variable) -> bool:
    return variable.contrasts == "sum"


def _dotted(level: str) -> str:
    return re.sub(r"\s", ".", level)


def _level_position(levels: Sequence[str], label: str) -> int | None:
    """A label as it is, as brms writes it, or as the parser leaves it when it is not in backticks."""
    for spell in (str, _dotted, lambda level: "".join(level.split())):
        if len(found := [at for at, level in enumerate(levels) if spell(level) == label]) == 1:
            return found[0]
    return None

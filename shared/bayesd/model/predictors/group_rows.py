"""Group terms applied to rows: each row's level and values, for all of a term's effects or for some."""

from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np

from bayesd.arrays import Bools, Ints
from bayesd.data.table import Factor
from bayesd.design.layout import INTERCEPT, Design
from bayesd.design.linear import Placeholder
from bayesd.design.matrix import model_matrix
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, suggest
from bayesd.expr.parser import parse
from bayesd.expr.recoding import cross
from bayesd.expr.tree import Name, Unary, deparse
from bayesd.model.frame import GroupRows
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.terms.membership import values_by_member
from bayesd.terms.right_side import read_right_side

Effect = tuple[str, frozenset[str]]
"""A group's name and the variables of a term that varies by it. The intercept has none."""


def group_rows(term: GroupTerm, rows: ModelRows, effects: Collection[Effect] | None) -> GroupRows:
    """Has the effects that are among `effects`, or all."""
    values = np.zeros((len(term.columns), rows.size)).T
    start, needed = 0, False
    for design in term.designs:
        wanted = [effects is None or effect in effects for effect in _effects(term.group, design)]
        ones = design.intercept and wanted.pop(0)
        part = design.model_copy(update={"intercept": ones, "terms": tuple(compress(design.terms, wanted))})
        spans = compress(design.spans, wanted)
        columns = [0] * ones + [column for span in spans for column in range(span.start, span.stop)]
        values[:, [start + column for column in columns]] = model_matrix(
            part, rows.filled([term.columns[start].resp])
        )
        start, needed = start + design.width, needed or bool(columns)
    rows = rows.filled({column.resp for column in term.columns})
    if not needed:
        return GroupRows(np.zeros(rows.size, dtype=np.int64), values)
    if term.membership:
        shares = term.membership.shares(len(term.factors), rows)
    elif term.stratum:
        shares = term.stratum.holds(rows)[None].astype(np.float64)
    else:
        (index,), new = level_index(term, rows)
        return GroupRows(index, values, new)
    indexes, new = level_index(term, rows, counted=shares != 0)
    first, *others = (
        GroupRows(index, values_by_member(term.designs, values, member, rows) * share[:, None])
        for member, (index, share) in enumerate(zip(indexes, shares, strict=True))
    )
    return GroupRows(first.index, first.values, new, tuple(others))


def level_index(
    term: GroupTerm, rows: ModelRows, counted: Bools | None = None
) -> tuple[Ints, tuple[str | None, ...]]:
    """Each row's level, (memberships, rows), and the labels of new levels, which come after the fit's.

    Where a row is not `counted`, its label does not matter and it gets the first level.
    """
    factors = [rows.labels(parse(variable.text)) for variable in term.factors]
    if term.combinations:
        pairs = zip(factors, term.factors, strict=True)
        factors = [factor.with_levels([*variable.levels, *factor.levels]) for factor, variable in pairs]
        codes, combinations = cross(factors)
        known = {combination: position for position, combination in enumerate(term.combinations)}
        positions = [known.setdefault(tuple(each), len(known)) for each in combinations.tolist()]
        index = np.array([*positions, -1], dtype=np.int64)[codes][None]
        labels = [joined_label(factors, combination) for combination in list(known)[len(term.levels) :]]
    else:
        every = list(dict.fromkeys([*term.levels, *(level for factor in factors for level in factor.levels)]))
        index = np.array([factor.with_levels(every).codes for factor in factors])
        labels = every[len(term.levels) :]
    index[index < 0] = len(term.levels) + len(labels)
    if counted is not None:
        index[~counted] = 0
    is_new = index >= len(term.levels)
    met, numbers = np.unique(index[is_new] - len(term.levels), return_inverse=True)
    index[is_new] = len(term.levels) + numbers
    return index, tuple(labels[at] if at < len(labels) else None for at in met)


def joined_label(factors: Sequence[Factor], combination: Sequence[int]) -> str:
    return "_".join(factor.levels[code] for factor, code in zip(factors, combination, strict=True))


def new_level_error(term: GroupTerm, found: GroupRows) -> InputError:
    index = np.max([member.index for member in found.members], axis=0)
    row = int((index >= len(term.levels)).argmax())
    label = found.new_levels[int(index[row]) - len(term.levels)]
    near = suggest(label, term.levels[:2000]) if label else None
    within = f" in {term.stratum.name}" if term.stratum else ""
    return InputError(
        "new_group_level",
        f"Row {row + 1:,} has no value for '{term.group}'."
        if label is None
        else f"Row {row + 1:,} has '{label}' for '{term.group}', a level that the fit does not have{within}.",
        hint=f"{near or ''} For a new group, allow new levels or leave its terms out.".strip(),
    )


def _effects(group: str, design: Design) -> list[Effect]:
    terms = [(), *(term.variables for term in design.terms)][not design.intercept :]
    return [(group, frozenset(design.variables[position].text for position in term)) for term in terms]


def chosen_effects(
    terms: Sequence[GroupTerm], choice: bool | str | Sequence[str]
) -> Collection[Effect] | None:
    """Effects are matched by name, so the order in which a formula has them does not matter."""
    if isinstance(choice, bool):
        return None if choice else ()
    fitted = {effect for term in terms for design in term.designs for effect in _effects(term.group, design)}
    names = sorted({term.group for term in terms})
    if not isinstance(choice, str):
        for name in choice:
            if name not in names:
                raise InputError(
                    "unknown_group", f"The model has no group '{name}'.", hint=suggest(name, names)
                )
        return {effect for effect in fitted if effect[0] in choice}
    node = parse(choice, "formula of group terms")
    node = node.operand if isinstance(node, Unary) and node.operator == "~" else node
    if isinstance(node, Name) and node.name in ("NA", "NULL"):  # brms's words for none and all
        return () if node.name == "NA" else None
    right = read_right_side(node)
    if right.population.terms.terms:
        raise InputError("bad_term", "Only group terms, such as (1 | g), can be chosen.", place=node.place)
    chosen = set()
    for group in right.groups:
        parts = (part.terms for part in group.parts)
        for nodes in (own.nodes(term) for own in parts for term in [(), *own.terms][not own.intercept :]):
            texts = [node.name if isinstance(node, Placeholder) else deparse(node) for node in nodes]
            if (effect := (group.group, frozenset(texts))) not in fitted:
                raise InputError(
                    "unknown_group",
                    f"In the model, '{':'.join(texts) or INTERCEPT}' does not vary by '{group.group}'.",
                    hint=None if group.group in names else suggest(group.group, names),
                    place=group.place,
                )
            chosen.add(effect)
    return chosen

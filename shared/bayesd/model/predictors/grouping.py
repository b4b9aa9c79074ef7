"""Group terms: learning their levels and columns from the data of the fit."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bayesd.data.labels import sort_labels
from bayesd.data.limits import MAX_LEVELS
from bayesd.data.table import Factor
from bayesd.design.linear import unsupported
from bayesd.design.matrix import ContrastChoice, learn_design, plain_variable
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError
from bayesd.expr.recoding import cross
from bayesd.model.predictors.group_rows import joined_label, level_index
from bayesd.model.predictors.predictors import GroupColumn, GroupTerm, Predictor
from bayesd.terms.groups import GroupFormula
from bayesd.terms.kinship import Kinship
from bayesd.terms.membership import learn_membership
from bayesd.terms.strata import learn_strata
from bayesd.terms.target import Target

MAX_GROUP_TERMS = 100
MAX_CORRELATED_COLUMNS = 100

Written = tuple[Target, GroupFormula]


def learn_groups(
    written: Sequence[Written], predictors: Sequence[Predictor], rows: ModelRows, contrasts: ContrastChoice
) -> tuple[GroupTerm, ...]:
    """The terms in brms's order, by the name of the group and then as written; and then those of smooths."""
    joined: dict[str | int, list[Written]] = {}
    for number, (target, formula) in enumerate(written):
        joined.setdefault(number if formula.label is None else formula.label, []).append((target, formula))
    _check_count(len(joined))
    whole = [(_learn_term(parts, rows, contrasts), parts[0][1]) for parts in joined.values()]
    _refuse_clashes(whole)
    terms = [stratum for term, formula in whole for stratum in _by_stratum(term, formula, rows)]
    order = sort_labels({term.group for term in terms})
    terms.sort(key=lambda term: order.index(term.group))
    terms += [term for predictor in predictors for term in _penalized_terms(predictor)]
    terms += [term for predictor in predictors for term in _process_terms(predictor)]
    _check_count(len(terms))
    return tuple(terms)


def _learn_term(parts: Sequence[Written], rows: ModelRows, contrasts: ContrastChoice) -> GroupTerm:
    first = parts[0][1]
    designs = []
    columns = []
    for target, formula in parts:
        if formula.grouping != first.grouping:
            raise InputError(
                "bad_term",
                f"|{formula.label}| joins terms that differ in their group or its options.",
                hint="Give each group a label of its own.",
                place=formula.place,
            )
        designs += (
            own := [learn_design(each, rows.within([target.resp]), contrasts) for each in formula.parts]
        )
        columns += [
            GroupColumn(**dict(target), coefficient=name, sd=f"sd_{formula.group}__{target.qualified(name)}")
            for design in own
            for name, _, _ in design.columns
        ]
    if first.correlated and len(columns) > MAX_CORRELATED_COLUMNS:
        raise LimitError(
            "too_many_coefficients",
            f"This term has {len(columns):,} correlated effects, and the limit is {MAX_CORRELATED_COLUMNS}.",
            hint="Write || for effects that are not correlated, or (1 | g:f) for a factor with many levels.",
            place=first.place,
        )
    rows = rows.within({target.resp for target, _ in parts}) if first.by else rows
    factors = [rows.labels(name).drop_unused() for name in first.factors]
    if first.membership:
        shared = sort_labels({level for factor in factors for level in factor.levels})
        factors = [factor.with_levels(shared) for factor in factors]
    crossed = len(factors) > 1 and not first.membership
    levels, combinations = _combine(factors, first) if crossed else (factors[0].levels, ())
    return GroupTerm(
        group=first.group,
        levels=levels,
        columns=tuple(columns),
        correlated=first.correlated and len(columns) > 1,
        factors=tuple(
            plain_variable(name, rows).model_copy(update={"levels": factor.levels if crossed else ()})
            for name, factor in zip(first.factors, factors, strict=True)
        ),
        combinations=combinations,
        designs=tuple(designs),
        membership=first.membership and learn_membership(first.membership, rows),
        df=f"df_{first.group}" if first.student else None,
        structure=first.cov and Kinship.learn(first.cov, first.group, levels, rows),
    )


def _combine(
    factors: Sequence[Factor], formula: GroupFormula
) -> tuple[tuple[str, ...], tuple[tuple[int, ...], ...]]:
    """The levels of `a:b`. Labels that would be alike, from `x_y`, `z` and `x`, `y_z`, get a number."""
    combinations = cross(factors)[1]
    if len(combinations) > MAX_LEVELS:
        raise LimitError(
            "too_many_levels",
            f"'{formula.group}' has {len(combinations):,} levels, and the limit is {MAX_LEVELS:,}.",
            place=formula.place,
        )
    by_label: dict[str, tuple[int, ...]] = {}
    seen = Counter[str]()
    for combination in combinations.tolist():
        label = plain = joined_label(factors, combination)
        while label in by_label:
            seen[plain] += 1
            label = f"{plain}#{seen[plain] + 1}"
        by_label[label] = tuple(combination)
    levels = tuple(sort_labels(by_label))
    return levels, tuple(by_label[level] for level in levels)


def _by_stratum(term: GroupTerm, formula: GroupFormula, rows: ModelRows) -> Iterator[GroupTerm]:
    if formula.by is None:
        yield term
        return
    rows = rows.within({column.resp for column in term.columns})
    _check_count(len(rows.labels(formula.by).drop_unused().levels))
    for stratum, positions in learn_strata(formula.by, level_index(term, rows)[0][0], term.levels, rows):
        columns = (
            each.model_copy(update={"sd": f"{each.sd}:{stratum.name}", "by": stratum.name})
            for each in term.columns
        )
        yield term.model_copy(
            update={
                "levels": tuple(term.levels[at] for at in positions),
                "combinations": tuple(term.combinations[at] for at in positions if term.combinations),
                "columns": tuple(columns),
                "stratum": stratum,
            }
        )


def _penalized_terms(predictor: Predictor) -> Iterator[GroupTerm]:
    target = {name: getattr(predictor, name) for name in Target.model_fields}
    for term in predictor.special_by_column:
        for block, (label, size) in term.blocks_by_name.items():
            name = predictor.qualified(block)
            columns = (GroupColumn(**target, coefficient=str(k + 1), sd=f"sds_{name}") for k in range(size))
            yield GroupTerm(
                group=name, levels=(name,), columns=tuple(columns), correlated=False, smooth=label
            )


def _process_terms(predictor: Predictor) -> Iterator[GroupTerm]:
    target = {name: getattr(predictor, name) for name in Target.model_fields}
    for process in (each for term in predictor.special for each in term.processes(predictor)):
        columns = (GroupColumn(**target, coefficient=str(k + 1), sd=process.sd) for k in range(process.width))
        fields = {"group": process.stem, "levels": process.levels, "smooth": process.label}
        own = {"columns": tuple(columns), "correlated": False, "structure": process.structure}
        yield GroupTerm.model_validate(fields | own)


def _refuse_clashes(terms: Sequence[tuple[GroupTerm, GroupFormula]]) -> None:
    seen = set()
    counts = Counter(term.group for term, _ in terms)
    for term, formula in terms:
        if term.df and counts[term.group] > 1:
            raise unsupported(
                "Student-distributed effects in several terms of one group",
                formula.place,
                "Join them with |ID|.",
            )
        for column in term.columns:
            if column.sd in seen:
                raise InputError(
                    "repeated_group_effect",
                    f"'{column.label}' varies by '{term.group}' in two terms.",
                    hint="Each term has an intercept unless it starts with 0 +, as in (0 + x | g).",
                    place=formula.place,
                )
            seen.add(column.sd)


def _check_count(terms: int) -> None:
    if terms > MAX_GROUP_TERMS:
        raise LimitError(
            "too_many_terms",
            f"The model has {terms:,} group terms, and the limit is {MAX_GROUP_TERMS}.",
            hint="Each level of a `by` counts as one, and so does each penalised part of a smooth.",
        )

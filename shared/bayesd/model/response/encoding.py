"""Learns a response from the left side of a formula, and refuses values that its family cannot have."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.table import Column, Factor, Logical, Numeric, as_factor
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError, Place, quoted, suggest
from bayesd.families.choice import Choice, choose_family
from bayesd.families.family import COUNT, Family
from bayesd.families.registry import FAMILIES
from bayesd.model.response.additions import MAX_COUNT, is_set, numbers, refuse_rows, with_additions
from bayesd.model.response.columns import by_column, check_columns
from bayesd.model.response.formula import ABOUT_ROWS, LeftFormula, LeftSide, evaluate_left_side
from bayesd.model.response.missing import IMPUTABLE, in_subset
from bayesd.model.response.mixtures import check_equated, with_weights
from bayesd.model.response.response import Observed, Response
from bayesd.model.response.strata import (
    learn_baseline,
    learn_strata,
    stratum_of,
    threshold_counts,
    with_baseline,
)
from bayesd.model.spec import ResponseSpec

MAX_CATEGORIES = 200

# From the narrowest support to the widest: the first that holds a response is the one to suggest.
_SUGGESTIONS = (
    ("bernoulli",),
    ("poisson", "negbinomial"),
    ("beta",),
    ("zero_one_inflated_beta",),
    ("lognormal", "gamma"),
    ("hurdle_lognormal", "hurdle_gamma"),
    ("gaussian", "student"),
)


def family_of(spec: ResponseSpec) -> Choice:
    return choose_family(spec.family, spec.link, spec.links, spec.threshold)


def learn_response(
    spec: ResponseSpec,
    left: LeftSide,
    predicted: Mapping[str, Place],
    held: Mapping[str, float | str],
    resp: str = "",
) -> Response:
    """`predicted` names the parameters that have a formula, and `held` those set to a number or another."""
    choice = family_of(spec)
    family = choice.family
    if left.y is None:
        raise ValueError("a response cannot be learned without its values")
    check_columns(family, left)
    _check_additions(family, left)
    equated = {name: value for name, value in held.items() if isinstance(value, str)}
    constants = {name: value for name, value in held.items() if not isinstance(value, str)}
    check_equated(family, equated, (*predicted, *constants))
    means = tuple(f"mu{k + 1}" for k in range(len(family.components))) or ("mu",)
    if "se" in left.additions and not is_set(left, "se", "sigma"):
        sigmas = ["sigma" + name.removeprefix("mu") for name in means]
        if any(name in predicted or name in held for name in sigmas):
            raise InputError(
                "bad_addition",
                "se() takes the place of sigma, so sigma can have no formula.",
                hint="Write se(..., sigma = TRUE) to keep both.",
                place=left.additions["se"].place,
            )
        constants |= dict.fromkeys(sigmas, 0.0)
    link, *other_links = {choice.links[name] for name in means}
    response = Response(
        name=left.name,
        resp=resp,
        family=family.name,
        link="identity" if other_links else link,
        links={
            name: choice.links[name]
            for name in family.by_name
            if name in (*predicted, *means) and name != "mu"
        },
        constants=with_weights(family, predicted, constants),
        equated=equated,
        ordered_means=choice.ordered_means,
        strata=learn_strata(left),
        equidistant=choice.equidistant,
        additions=tuple(left.additions),
        weight_scale=_weight_scale(left),
        **{"mean_parameters": means} | _labels(choice, left, left.y),
    )
    _check_parameters(response, predicted)
    if "bhaz" in family.additions:
        baseline = learn_baseline(left, _numbers(family, left, left.y), len(response.strata))
        return with_baseline(response, baseline, observe(response, left))
    if (stratum := stratum_of(response, left)) is not None:
        counts = threshold_counts(response, left, _positions(response.categories, left, left.y), stratum)
        categories = response.categories[: max(counts) + 1 + response.hurdles]
        return response.model_copy(update={"threshold_counts": counts, "categories": categories})
    return response


def observe_rows(response: Response, left: LeftFormula, rows: ModelRows, *, with_y: bool) -> Observed:
    """On all the rows, also those outside its subset."""
    observed = observe(response, evaluate_left_side(left, rows.filled([response.resp]), with_y=with_y))
    return in_subset(observed, rows.subsets.get(response.resp))


def observe(response: Response, left: LeftSide) -> Observed:
    """The response and its additions on some rows, those of the fit or new ones."""
    y, stratum, labels = None, stratum_of(response, left), response.categories or response.outcomes
    if left.columns:
        y = by_column(response, left)
    elif left.y is not None:
        y = _positions(labels, left, left.y) if labels else _numbers(response.definition, left, left.y)
        if response.threshold_counts:
            beyond = y - response.hurdles > np.array(response.threshold_counts)[stratum]
            rule = f"'{left.name}' must be a category that its group has"
            refuse_rows(left, beyond, as_factor(left.y), rule)
    return replace(with_additions(response, left, y), stratum=stratum)


def _check_additions(family: Family, left: LeftSide) -> None:
    for name, addition in left.additions.items():
        if not _takes(family, name):
            able = [each.name for each in FAMILIES.values() if _takes(each, name)]
            raise InputError(
                "bad_addition",
                f"The {family.name} family does not take {name}().",
                hint=f"The families that do are {quoted(able)}.",
                place=addition.place,
            )
    if "trials" in family.additions and "trials" not in left.additions:
        single = "categorical" if family.in_columns else "bernoulli"
        raise InputError(
            "missing_trials",
            f"The {family.name} family needs the number of trials.",
            hint=f"Write {left.name} | trials(n), or use {single} if each row is one trial.",
            place=left.place,
        )
    if "dec" in family.additions and "dec" not in left.additions:
        raise InputError(
            "bad_addition",
            f"The {family.name} family needs to know which boundary each row reached.",
            hint=f"Write {left.name} | dec(choice).",
            place=left.place,
        )


def _takes(family: Family, addition: str) -> bool:
    return family.name in IMPUTABLE if addition == "mi" else addition in (*family.additions, *ABOUT_ROWS)


def _check_parameters(response: Response, predicted: Mapping[str, Place]) -> None:
    means = response.mean_parameters if "mu" not in response.mean_parameters else ()
    for name in (*predicted, *response.constants):
        if name in response.other_parameters or (name in means and name in predicted):
            continue
        if name in response.mean_parameters:
            detail, hint = f"'{name}' is what the main formula predicts.", "Change that formula instead."
        else:
            detail = f"The {response.family} family has no parameter '{name}'."
            hint = suggest(name, (*means, *response.other_parameters)) or "It has only its mean."
        raise InputError("unknown_parameter", detail, hint=hint, place=predicted.get(name))


def _weight_scale(left: LeftSide) -> float:
    if (weights := numbers(left, "weights", "x")) is None:
        return 1.0
    if not weights.any():
        raise InputError("bad_addition", "All weights are zero.", place=left.additions["weights"].place)
    mean = float(weights.mean())
    return 1 / mean if is_set(left, "weights", "scale") and 0 < mean < np.inf else 1.0


def _labels(choice: Choice, left: LeftSide, y: Column) -> dict[str, Any]:
    match choice.family.outcome:
        case "binary":
            return {"outcomes": _outcomes(left, y)}
        case "ordinal":
            return {"categories": _ordered_categories(choice.family, left, y)}
        case "categorical":
            categories = _unordered_categories(left, y, choice.reference)
            return {"categories": categories, "mean_parameters": _category_parameters(categories)}
    return {}


def _outcomes(left: LeftSide, y: Column) -> tuple[str, ...]:
    if isinstance(y, Numeric):
        values, counts = np.unique(y.values, return_counts=True)
        if np.isin(values, (0, 1)).all():
            return "0", "1"
        if len(values) > 2:
            usual = (0, 1) if np.isin((0, 1), values).any() else values[np.argsort(-counts)[:2]]
            rule = f"Under bernoulli, '{left.name}' can have only two values"
            refuse_rows(left, ~np.isin(y.values, usual), y.values, rule, hint=_fitting_families(y.values))
    factor = as_factor(y)
    levels = factor.levels if len(factor.levels) == 2 else factor.drop_unused().levels
    if len(levels) > 2:
        commonest = np.argsort(-factor.counts, kind="stable")[:2]
        rule = f"Under bernoulli, '{left.name}' can have only two values, and it has {quoted(levels)}"
        hint = "Use categorical, or cumulative if they are ordered, or filter out the other rows."
        refuse_rows(left, ~np.isin(factor.codes, commonest), factor, rule, hint=hint)
    if len(levels) < 2:
        raise InputError(
            "impossible_response",
            f"'{left.name}' is always {quoted(levels)}, and nothing says whether that is a success.",
            hint="Code it as 0 and 1, or name failure and then success in 'factors'.",
            place=left.place,
        )
    return levels


def _ordered_categories(family: Family, left: LeftSide, y: Column) -> tuple[str, ...]:
    lowest = 0 if family.base else 1  # the number of the first category
    if isinstance(y, Factor) and not y.ordered:
        raise InputError(
            "unordered_response",
            f"The {family.name} family needs to know the order of the levels of '{left.name}'.",
            hint=f"List {quoted(y.levels)} from lowest to highest in 'factors', or use categorical.",
            place=left.place,
        )
    if isinstance(y, Numeric):
        refuse_rows(
            left,
            ~COUNT.holds(y.values - lowest),
            y.values,
            f"Under {family.name}, '{left.name}' must be {family.support.description}",
            hint=f"List its values in order in 'factors'. {_fitting_families(y.values)}",
        )
    labels = () if isinstance(y, Numeric) else as_factor(y).levels
    count = int(y.values.max()) + 1 - lowest if isinstance(y, Numeric) else len(labels)
    if (stated := numbers(left, "thres", "x")) is not None:
        least = count - 2 + lowest
        grouped = "gr" in left.additions["thres"].arguments  # each group's is checked once they are known
        if not (grouped or (COUNT.holds(stated).all() and np.ptp(stated) == 0 and stated[0] >= least)):
            raise InputError(
                "bad_addition",
                f"thres() needs one whole number from {least}: '{left.name}' has {count} categories.",
                place=left.additions["thres"].place,
            )
        count += max(int(stated.max()) - least, 0)
    _check_category_count(left, count - 1 + lowest)
    added = (str(position + lowest) for position in range(len(labels), count))
    return (*labels, *(f"({label})" if label in labels else label for label in added))


def _unordered_categories(left: LeftSide, y: Column, reference: str | None) -> tuple[str, ...]:
    if isinstance(y, Numeric) and not left.columns:
        rule = f"Under categorical, '{left.name}' must be labels or whole numbers"
        refuse_rows(left, y.values != np.floor(y.values), y.values, rule, hint=_fitting_families(y.values))
    levels = tuple(left.columns) or as_factor(y, name=left.name, place=left.place).levels
    _check_category_count(left, len(levels))
    if reference is not None and reference not in levels:
        raise InputError(
            "unknown_level",
            f"refcat is '{reference}', which is not a category of '{left.name}'.",
            hint=suggest(reference, levels),
        )
    return tuple(sorted(levels, key=lambda level: level != reference))


def _check_category_count(left: LeftSide, count: int) -> None:
    if count < 2:
        raise InputError("impossible_response", f"'{left.name}' has only one category.", place=left.place)
    if count > MAX_CATEGORIES:
        raise LimitError(
            "too_many_categories",
            f"'{left.name}' has {count:,} categories, and a response can have at most {MAX_CATEGORIES}.",
            hint="Use a family for numbers, such as gaussian or negbinomial.",
            place=left.place,
        )


def _category_parameters(categories: tuple[str, ...]) -> tuple[str, ...]:
    """brms keeps only the letters and digits of a category. `+` and `-` are then told apart by position."""
    names = ["mu" + re.sub(r"[\W_]", "", category) for category in categories[1:]]
    if "mu" in names or len(set(names)) < len(names):
        return tuple(f"mu{position}x{name[2:]}" for position, name in enumerate(names, 2))
    return tuple(names)


def _positions(labels: tuple[str, ...], left: LeftSide, y: Column) -> Floats:
    if labels in (("0", "1"), ("FALSE", "TRUE")) and isinstance(y, Numeric | Logical):
        y, labels = Numeric(y.values), ("0", "1")
    factor = as_factor(y, name=left.name, place=left.place)
    codes = factor.with_levels(labels).codes
    refuse_rows(left, codes < 0, factor, f"'{left.name}' must be one of {quoted(labels)}")
    return codes.astype(np.float64)


def _numbers(family: Family, left: LeftSide, y: Column) -> Floats:
    if isinstance(y, Factor):
        levels = y.drop_unused().levels
        raise InputError(
            "impossible_response",
            f"The {family.name} family needs numbers, and '{left.name}' has the labels {quoted(levels)}.",
            hint="Use bernoulli."
            if len(levels) == 2
            else "Use categorical, or cumulative if they are ordered.",
            place=left.place,
        )
    if (wrong := ~family.support.holds(y.values)).any():
        rule = f"Under {family.name}, '{left.name}' must be {family.support.description}"
        refuse_rows(left, wrong, y.values, rule, hint=_fitting_families(y.values, family))
    if family.support.discrete:
        rule = f"A count can be at most {MAX_COUNT:,}"
        refuse_rows(left, y.values > MAX_COUNT, y.values, rule, hint="Use lognormal or gamma.")
    return y.values


def _fitting_families(y: Floats, tried: Family | None = None) -> str:
    """The tried family's own inflated or hurdle form comes first, if that would do."""
    kin = [
        each.name
        for each in FAMILIES.values()
        if tried and each.base is tried and each.support.holds(y).all()
    ]
    plain = next(names for names in _SUGGESTIONS if FAMILIES[names[0]].support.holds(y).all())
    return f"These values would fit {' or '.join(kin or plain)}."

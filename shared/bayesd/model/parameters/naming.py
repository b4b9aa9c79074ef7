"""Lists a model's parameters under brms's names, and gives each its prior."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bayesd.arrays import Floats
from bayesd.errors import InputError, quoted
from bayesd.model.latent.parameters import latent_rows, latent_slots
from bayesd.model.parameters.default_priors import DefaultPriors
from bayesd.model.parameters.parameters import (
    Parameters,
    correlation_names,
    correlation_pairs,
    has_intercept,
    intercept_name,
    spacings,
    threshold_names,
)
from bayesd.model.parameters.term_parameters import expand_joint, term_parameters
from bayesd.model.predictors.predictors import GroupTerm, Predictor
from bayesd.model.response.response import Observed, Response
from bayesd.model.spec import ModelSpec
from bayesd.priors.assignment import Address, PriorInForce, Slot, assign_priors
from bayesd.priors.domains import FROM_ZERO, UNIT
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.terms.target import Reported, Target, address_of, row_of


def name_parameters(
    spec: ModelSpec,
    responses: Sequence[Response],
    observed: Sequence[Observed],
    predictors: Sequence[Predictor],
    groups: Sequence[GroupTerm],
    offsets: Mapping[str, Floats],
    rescor: bool = False,
    spans: Sequence[Sampled] = (),
) -> Parameters:
    ys = {each.resp: _own_values(rows) for each, rows in zip(responses, observed, strict=True)}
    defaults = {each.resp: DefaultPriors(each, ys[each.resp]) for each in responses}
    slots: list[Slot] = []
    for response in responses:
        slots += _threshold_slots(response, defaults[response.resp])
        for predictor in predictors:
            if predictor.resp == response.resp:
                slots += _coefficient_slots(predictor, response, defaults[response.resp], offsets)
    for term in groups:
        slots += latent_slots(term) if term.latent else _group_slots(term, defaults)
    for response in responses:
        slots += _family_slots(response, defaults[response.resp], ys[response.resp])
    further = list(term_parameters(responses, predictors, groups, rescor))
    shared = {each.dpar_name("nu") for each in responses if rescor}  # those responses have one nu
    slots = [slot for slot in slots if slot.name not in shared] + [slot for slot, _ in further]
    reported = [row for row in _reported(responses, predictors, groups) if row.name not in shared]

    assigned = assign_priors(slots, spec.priors)
    sampled, definitions = expand_joint(assigned, responses, predictors, groups, observed[0].size)
    shapes = iter(each.prior.arguments[0] for each, _ in assigned if each.prior.kind == "lkj")
    parameters = Parameters(
        sampled=(*sampled, *spans),
        definitions=tuple(definitions),
        lkj=tuple(next(shapes) if term.correlated else 1.0 for term in groups),
        ordered=tuple(run for each in responses for run in _ordered(each, predictors)),
        reported=(*reported, *(row for _, rows in further for row in rows)),
        priors=tuple(row for _, row in assigned),
    )
    _check_names(parameters)
    _check_constants(responses, parameters.priors)
    for names in parameters.ordered:
        _check_order([each for each in sampled if each.name in names])
    if spec.prior_only:
        _check_proper(assigned)
    return parameters


def _own_values(observed: Observed) -> Floats:
    """Those of its subset. As in brms, a missing one leaves the priors with no location and no scale."""
    return observed.recorded if observed.in_subset is None else observed.recorded[observed.in_subset == 1]


def _threshold_slots(response: Response, defaults: DefaultPriors) -> Iterator[Slot]:
    if not response.thresholds:
        return
    default, groups = defaults.mean_intercept(None), response.stratum_names
    if not response.equidistant:
        for group, run in zip(groups, response.threshold_runs, strict=True):
            for k, name in enumerate(run, 1):
                yield Slot(name, Address("Intercept", response.resp, group=group, coef=str(k)), default)
        return
    for group, (first, step, run) in zip(groups, spacings(response), strict=True):
        if len(run) < 2:
            where = group and f" in '{group}'"
            raise InputError(
                "bad_family",
                f"Equidistant thresholds need three categories, and '{response.name}' has two{where}.",
            )
        yield Slot(first, Address("Intercept", response.resp, group=group), default)
        slot = Slot(step, Address("delta", response.resp, group=group))
        yield replace(slot, domain=FROM_ZERO) if response.definition.ordered_thresholds else slot


def _ordered(response: Response, predictors: Sequence[Predictor]) -> Iterator[tuple[str, ...]]:
    if response.definition.ordered_thresholds and not response.equidistant:
        yield from (run for run in response.threshold_runs if len(run) > 1)
    if response.ordered_means:
        intercepts = {each.dpar_name: each.coefficients[0] for each in filter(has_intercept, predictors)}
        if not intercepts.keys() >= set(response.mean_dpars):
            raise InputError(
                "bad_family",
                "The components of this mixture are ordered by their intercepts, and one has none.",
                hint='Give mixture() the argument order = "none", and tell them apart by their priors.',
            )
        yield tuple(intercepts[dpar] for dpar in response.mean_dpars)


def _coefficient_slots(
    predictor: Predictor, response: Response, defaults: DefaultPriors, offsets: Mapping[str, Floats]
) -> Iterator[Slot]:
    own = predictor.coefficients[: predictor.sampled_width]
    for position, (name, column) in enumerate(zip(own, predictor.columns, strict=False)):
        if position or not has_intercept(predictor):
            yield Slot(name, address_of("b", predictor, column))
        elif predictor.nlpar:
            yield Slot(name, address_of("Intercept", predictor))
        elif predictor.dpar_name in response.mean_dpars:
            yield Slot(
                name,
                address_of("Intercept", predictor),
                defaults.mean_intercept(offsets.get(predictor.dpar_name), predictor.dpar),
            )
        else:
            default = defaults.intercept(response.definition.by_name[predictor.dpar])
            yield Slot(name, address_of("Intercept", predictor), default)


def _group_slots(term: GroupTerm, defaults: Mapping[str, DefaultPriors]) -> Iterator[Slot]:
    for column in term.columns[: 1 if term.smooth else None]:
        address = address_of("sd", column, column.coefficient, term.group)
        address = address_of(term.sd_class, column, term.sd_coef) if term.smooth else address
        yield Slot(column.sd, address, defaults[column.resp].group_sd(), FROM_ZERO, closed=True)
    if term.correlated:
        yield Slot(f"cor_{term.group}", Address("cor", group=term.group), Prior(kind="lkj", arguments=(1,)))


def _family_slots(response: Response, defaults: DefaultPriors, y: Floats) -> Iterator[Slot]:
    for name in response.own_parameters:
        parameter, held = response.definition.by_name[name], response.constants.get(name)
        shift = "{least}" in parameter.prior
        yield Slot(
            response.dpar_name(name),
            Address(name, response.resp),
            defaults.scalar(parameter) if held is None else Prior(kind="constant", arguments=(held,)),
            (0, math.nextafter(y.min(), 0)) if shift else parameter.domain,
            parameter.default_lower,
            closed=shift
            or parameter.domain == UNIT
            or (name.startswith("sigma") and "se" in response.additions),
        )


def _reported(
    responses: Sequence[Response], predictors: Sequence[Predictor], groups: Sequence[GroupTerm]
) -> Iterator[Reported]:
    """In the order of brms's draws: intercepts, slopes, SDs, correlations, then the family's parameters."""
    for response in responses:
        for name in threshold_names(response):
            target, level = Target(dpar_name="", resp=response.resp), name.partition("[")[2][:-1]
            yield row_of(name, "b", target, coef=f"Intercept[{level}]", term="Intercept", level=level)
    for predictor in filter(has_intercept, predictors):
        yield row_of(intercept_name(predictor), "b", predictor, coef="Intercept", term="Intercept")
    for predictor in predictors:
        if predictor.kind != "cs":
            yield from _coefficient_rows(predictor)[has_intercept(predictor) :]
    for response in responses:
        by_threshold = [_coefficient_rows(each) for each in predictors if each.dpar_name in response.cs_dpars]
        for rows in zip(*by_threshold, strict=True):
            for k, row in enumerate(rows, 1):
                yield row.model_copy(update={"class_": "bcs", "coef": f"{row.coef}[{k}]"})
    for term in (each for each in groups if not each.latent):
        if term.smooth:
            first = term.columns[0]
            coef = (term.sd_coef and first.qualified(term.sd_coef)) if term.structure else term.group
            yield row_of(first.sd, term.sd_class, first, coef=coef, term=term.smooth)
            continue
        for column in term.columns:
            yield row_of(
                column.sd, "sd", column, coef=column.coefficient, term=column.coefficient, group=term.group
            )
    for term in (each for each in groups if not each.latent):
        names = [column.label for column in term.columns]
        for (i, j), name in zip(correlation_pairs(term), correlation_names(term), strict=True):
            pair = f"{names[i]},{names[j]}"
            yield Reported(name=name, class_="cor", coef=pair, term=pair, group=term.group)
    for response in responses:
        for name in (*response.own_parameters, *response.equated):
            class_ = "boundary" if name == "bs" else name  # the class bs is that of smooths
            yield Reported(name=response.dpar_name(name), class_=class_, resp=response.resp or None)
        for _, step, _ in spacings(response):
            yield Reported(name=step, class_="delta", resp=response.resp or None)
    for term in (each for each in groups if each.latent):
        yield from latent_rows(term)


def _coefficient_rows(predictor: Predictor) -> list[Reported]:
    classes = ["bsp" if predictor.kind == "slope" else "b"] * predictor.design.width
    classes += [each.class_ for each in predictor.special_by_column for _ in each.column_names]
    return [
        row_of(name, class_, predictor, coef=column, term=term, level=level)
        for name, class_, column, term, level in zip(
            predictor.coefficients, classes, predictor.columns, predictor.terms, predictor.levels, strict=True
        )
    ][: predictor.sampled_width]


def _check_names(parameters: Parameters) -> None:
    for names in (parameters.sampled, parameters.reported):
        if repeated := [name for name, count in Counter(each.name for each in names).items() if count > 1]:
            raise InputError(
                "duplicate_name",
                f"Two parameters would both be called {quoted(repeated)}.",
                hint="Rename the column or the level that the name comes from.",
            )


def _check_constants(responses: Sequence[Response], priors: Sequence[PriorInForce]) -> None:
    held = {response.dpar_name(name) for response in responses for name in response.constants}
    for row in priors:
        if row.source == "user" and row.parameter in held:
            raise InputError(
                "unmatched_prior",
                f"'{row.parameter}' is held fixed, by a formula or by se(), so it can have no prior.",
                hint="Remove the prior, or free the parameter. se(..., sigma = TRUE) keeps sigma free.",
            )


def _check_order(thresholds: Sequence[Sampled]) -> None:
    reached = -math.inf
    for each in thresholds:
        lower, upper = each.bounds if each.constant is None else (each.constant, each.constant)
        if upper <= reached:
            raise InputError(
                "bad_prior",
                f"Thresholds must increase, like ordered means, and '{each.name}' cannot pass {reached:g}.",
                hint="Give each that is fixed its own prior: a threshold with its number as coef.",
            )
        reached = max(reached, lower)


def _check_proper(assigned: Sequence[tuple[Sampled, PriorInForce]]) -> None:
    if improper := [row for each, row in assigned if not each.proper]:
        first = Address(improper[0].class_, improper[0].resp, improper[0].dpar, improper[0].nlpar)
        raise InputError(
            "improper_prior",
            "Sampling from the priors alone needs them all to be proper, "
            f"and the prior of {quoted(row.parameter for row in improper)} is flat.",
            hint=f"Set a prior such as normal(0, 1) on {first}.",
        )

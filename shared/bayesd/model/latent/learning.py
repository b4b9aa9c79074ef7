"""Finds a model's latent variables, and gives each its linear predictor and its group term."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bayesd.data.limits import MAX_LEVELS
from bayesd.design.layout import respell
from bayesd.design.linear import unsupported
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, LimitError, Place, quoted
from bayesd.expr.parser import parse
from bayesd.expr.tree import Node, backticked, deparse
from bayesd.model.formulas import Formulas
from bayesd.model.latent.latent import SPAN, Latent
from bayesd.model.predictors.predictors import GroupColumn, GroupTerm, Predictor, helper_predictor
from bayesd.model.response.formula import LeftFormula
from bayesd.model.response.response import Observed, Response
from bayesd.model.spec import ModelSpec
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.terms.latent import LatentCall, latent_calls

# In these, moving a value is moving the mean the other way: on its own scale, or on that of its logarithm.
_LOCATION = dict.fromkeys(("gaussian", "student", "skew_normal", "exgaussian", "asym_laplace"), "identity")
_SCALE = {"lognormal": "identity", "gamma": "log", "weibull": "log", "exponential": "log"}
_SPAN = 10  # in standard deviations of the known values


@dataclass
class Latents:
    by_key: dict[tuple[str, ...], Latent] = field(default_factory=dict)
    terms: list[GroupTerm] = field(default_factory=list)

    @property
    def predictors(self) -> list[Predictor]:
        means = {
            column.dpar_name: (f"meanme_{column.coefficient}",)
            for term in self.terms
            for column in term.columns
            if term.latent == "me"
        }
        names = (each.dpar_name for each in self.by_key.values())
        return [helper_predictor("latent", name, means.get(name, ())) for name in names]

    @property
    def spans(self) -> list[Sampled]:
        """The constant SDs of the terms of responses."""
        spans = {each.dpar_name: each.span for each in self.by_key.values() if each.span}
        return [
            Sampled(name=column.sd, prior=Prior(kind="constant", arguments=(spans[column.dpar_name],)))
            for term in self.terms
            for column in term.columns
            if term.latent == "mi"
        ]

    def value_of(self, call: LatentCall) -> Node:
        latent = self.by_key[call.key]
        return parse(("exp({})" if latent.logged else "{}").format(backticked(latent.dpar_name)))


def learn_latents(
    spec: ModelSpec,
    formulas: Formulas,
    responses: Sequence[Response],
    observed: Sequence[Observed],
    rows: ModelRows,
    rescor: bool,
) -> Latents:
    calls = [
        (position, call)
        for position, each in enumerate(formulas.responses)
        for right in each.right_sides
        for slope in right.slopes
        for factor in slope.factors
        for call in latent_calls(factor)
    ]
    if calls and any(each.autocorrelation for each in formulas.responses):
        raise unsupported("Models with both autocorrelation and me() or mi()", calls[0][1].call.place)
    if spec.imputations and (calls or any("mi" in each.additions for each in responses)):
        raise InputError("unsupported_syntax", "A model with `imputations` can have neither me() nor mi().")
    lefts, found = [each.left for each in formulas.responses], Latents()
    _add_measured(found, [call for _, call in calls if call.measured], rows, spec.mecor)
    uses = [(_source(call, position, lefts), call) for position, call in calls if not call.measured]
    for position, (left, response) in enumerate(zip(lefts, responses, strict=True)):
        if "mi" in left.additions:
            own = [call for source, call in uses if source == position]
            joint = rescor and not spec.prior_only
            _add_response(found, position, left, response, observed[position], own, joint)
    for key, latent in found.by_key.items():
        users = dict.fromkeys(responses[position].resp for position, call in calls if call.key == key)
        found.by_key[key] = latent.model_copy(update={"users": tuple(users)})
    if spec.prior_only and uses and any(term.latent == "mi" for term in found.terms):
        raise InputError(
            "prior_only",
            "The unknown values in mi() have no prior but the likelihood, which `prior_only` leaves out.",
            hint="Check the priors on the complete rows, with the column in place of mi().",
            place=uses[0][1].call.place,
        )
    return found


def _add_measured(found: Latents, calls: Sequence[LatentCall], rows: ModelRows, correlated: bool) -> None:
    """Variables of one group, or of none, share a term."""
    by_group: dict[str | None, list[GroupColumn]] = {}
    for call in calls:
        if rows.subsets:
            raise unsupported("Models with both me() and subset()", call.call.place, "Write mi(se) for me().")
        name, group = respell(f"me{deparse(call.x)}"), _text(call.gr)
        latent = Latent(dpar_name=f"Xme_{name}", variable=deparse(call.x), se=_text(call.sdx), group=group)
        if call.key not in found.by_key:
            column = GroupColumn(dpar_name=latent.dpar_name, coefficient=name, sd=f"sdme_{name}")
            by_group.setdefault(group, []).append(column)
        if found.by_key.setdefault(call.key, latent) != latent:
            detail = f"'{latent.variable}' is in two calls of me() that differ."
            raise InputError("bad_term", detail, place=call.call.place)
    for group, columns in by_group.items():
        levels = rows.labels(parse(group)).drop_unused().levels if group else range(1, rows.size + 1)
        _check_count(len(levels), calls[0].call.place)
        found.terms.append(
            GroupTerm(
                group=group or "",
                levels=tuple(map(str, levels)),
                columns=tuple(columns),
                correlated=correlated and len(columns) > 1,
                latent="me",
            )
        )


def _source(call: LatentCall, user: int, lefts: Sequence[LeftFormula]) -> int:
    """The position of the response that `mi()` names."""
    name, place = deparse(call.x), call.call.place
    position = next((at for at, left in enumerate(lefts) if deparse(left.y) == name), None)
    if position is None or "mi" not in (additions := lefts[position].additions):
        hint = f"Add {name} | mi() ~ 1 to `responses`, with the predictors of {name} in place of 1."
        raise InputError(
            "bad_term", f"mi() needs '{name}' to be a response with mi().", hint=hint, place=place
        )
    if position == user and not call.idx:
        raise InputError("bad_term", "The response cannot predict itself.", place=place)
    if ("subset" in additions and not call.idx) or (call.idx and "index" not in additions):
        detail = f"Nothing says which row of '{name}' goes with each row here."
        hint = f"Write mi({name}, idx = a), and give {name} index(b). The row whose b equals a is taken."
        raise InputError("bad_term", detail, hint=hint, place=place)
    return position


def _add_response(
    found: Latents,
    position: int,
    left: LeftFormula,
    response: Response,
    observed: Observed,
    uses: Sequence[LatentCall],
    rescor: bool,
) -> None:
    """Unknown values that nothing else depends on are integrated out where they can be, and not sampled."""
    place, arguments = left.additions["mi"]
    others = {*response.additions} - {"mi", "subset", "index"}
    if "sdy" in arguments:
        sampled = bool(uses or rescor or others) or response.family != "gaussian"
    else:
        sampled = bool(uses or rescor) and bool(observed.unknown.any())
    if not (sampled or uses):
        return
    own = Latent(
        dpar_name=response.dpar_name("Yl"),
        variable=deparse(left.y),
        se=_text(arguments.get("sdy")),
        response=position,
        logged=sampled and response.family in _SCALE,
    )
    found.by_key |= dict(_indexed(own, uses))
    if sampled:
        _check_family(response, others, place)
        known = own.linear(observed.recorded[np.isfinite(observed.recorded)])
        own = own.model_copy(update={"span": _SPAN * (float(known.std()) if len(known) else 1.0) or _SPAN})
        _check_count(len(levels := observed.unknown_numbers), place)
        column = GroupColumn(dpar_name=own.dpar_name, coefficient="value", sd=SPAN + own.dpar_name)
        found.terms.append(
            GroupTerm(
                group=own.dpar_name,
                levels=tuple(map(str, levels)),
                columns=(column,),
                correlated=False,
                latent="mi",
            )
        )
    found.by_key["mi", own.variable, ""] = own


def _indexed(own: Latent, uses: Sequence[LatentCall]) -> Iterator[tuple[tuple[str, ...], Latent]]:
    for call in uses:
        if idx := _text(call.idx):
            update = {"dpar_name": f"{own.dpar_name}[{idx}]", "idx": idx}
            yield call.key, own.model_copy(update=update)


def _check_family(response: Response, others: set[str], place: Place) -> None:
    why = f"The unknown values of '{response.name}' have to be sampled, and that"
    if (_LOCATION | _SCALE).get(response.family) != response.link:
        raise InputError(
            "unsupported_syntax",
            f"{why} is not supported under {response.family} with the {response.link} link.",
            hint=f"It is under {quoted(_LOCATION)} and 'lognormal' with the identity link, and under "
            "'gamma', 'weibull' and 'exponential' with the log link.",
            place=place,
        )
    if others - {"se"}:
        hint = "For values that must be positive, use lognormal or gamma." if "trunc" in others else None
        detail = f"{why} is not supported beside {min(others - {'se'})}()."
        raise InputError("unsupported_syntax", detail, hint=hint, place=place)


def _check_count(count: int, place: Place) -> None:
    if count > MAX_LEVELS:
        detail = (
            f"{count:,} unknown values of one variable would be sampled, and the limit is {MAX_LEVELS:,}."
        )
        raise LimitError("too_many_levels", detail, place=place)


def _text(node: Node | None) -> str | None:
    return None if node is None else deparse(node)

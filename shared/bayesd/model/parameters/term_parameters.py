"""The parameters that special terms, Student group terms, shrinkage priors and `rescor` bring to a model."""

import math
from collections.abc import Iterator, Sequence

from bayesd.errors import InputError
from bayesd.expr.definitions import Definition
from bayesd.model.parameters.simplexes import response_definitions, simplex_parameters
from bayesd.model.predictors.predictors import GroupTerm, Predictor
from bayesd.model.response.rescor import pair_names, rescor_parameters
from bayesd.model.response.response import Response
from bayesd.priors.assignment import Address, PriorInForce, Slot
from bayesd.priors.joint import Expansion, shrinkage
from bayesd.priors.joint_kinds import JOINT_KINDS
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.terms.target import Reported

Assigned = Sequence[tuple[Sampled, PriorInForce]]

_DEGREES_OF_FREEDOM = Prior(kind="gamma", arguments=(2, 0.1))


def term_parameters(
    responses: Sequence[Response], predictors: Sequence[Predictor], groups: Sequence[GroupTerm], rescor: bool
) -> Iterator[tuple[Slot, list[Reported]]]:
    """Each slot for a prior, with its rows of the summary. The SDs of smooths are with those of groups."""
    for predictor in predictors:
        for term in predictor.special:
            yield from term.parameters(predictor)
    for response in responses:
        yield from response.autocorrelation.slots() if response.autocorrelation else ()
        yield from simplex_parameters(response)
    for each in groups:
        yield from each.series.term.slots() if each.series else ()
    for name, group in {term.df: term.group for term in groups if term.df}.items():
        yield _degrees_slot(name, Address("df", group=group)), [Reported(name=name, class_="df", group=group)]
    if rescor and responses[0].family == "student":
        yield _degrees_slot("nu", Address("nu")), [Reported(name="nu", class_="nu")]
    if rescor:
        pairs = {
            name: f"{responses[i].resp},{responses[j].resp}" for (i, j), name in pair_names(responses).items()
        }
        rows = [Reported(name=name, class_="rescor", coef=pair, term=pair) for name, pair in pairs.items()]
        yield Slot("rescor", Address("rescor"), Prior(kind="lkj", arguments=(1,))), rows


def expand_joint(
    assigned: Assigned,
    responses: Sequence[Response],
    predictors: Sequence[Predictor],
    groups: Sequence[GroupTerm],
    rows: int,
) -> Expansion:
    """Scalars with priors of their own in place of the joint priors, and the way back from those."""
    priors = {each.name: each.prior for each, _ in assigned}
    parts = [part for predictor in predictors for part in _shrunk(assigned, predictor, responses, rows)]
    parts += [part for own in predictors for term in own.special for part in term.definitions(own, priors)]
    parts += [(each.autocorrelation.sampled(priors), []) for each in responses if each.autocorrelation]
    parts += [(term.series.term.sampled(priors), []) for term in groups if term.series]
    parts += [part for response in responses for part in response_definitions(response, priors)]
    if "rescor" in priors:
        parts.append(rescor_parameters(responses, priors["rescor"].arguments[0]))
    if "rescor" in priors and "nu" in priors:
        names = (each.dpar_name("nu") for each in responses)
        parts.append(
            ([], [Definition(names=(name,), expression="nu", vectors={"nu": ("nu",)}) for name in names])
        )
    plain = [each for each, _ in assigned if each.prior.kind not in ("lkj", *JOINT_KINDS)]
    return plain + [each for sampled, _ in parts for each in sampled], [
        each for _, made in parts for each in made
    ]


def _degrees_slot(name: str, address: Address) -> Slot:
    return Slot(name, address, _DEGREES_OF_FREEDOM, (0, math.inf), default_lower=1)


def _shrunk(
    assigned: Assigned, predictor: Predictor, responses: Sequence[Response], rows: int
) -> Iterator[Expansion]:
    if predictor.kind == "slope":  # its coefficients are shrunk with those of its formula
        return
    own = [
        each
        for each, row in assigned
        if JOINT_KINDS.get(each.prior.kind) == "b"
        and (row.resp, row.dpar, row.nlpar) == (predictor.resp, predictor.dpar, predictor.nlpar)
    ]
    if own and predictor.kind == "cs":
        raise InputError("bad_prior", f"{own[0].prior.kind}() cannot be used in a formula with cs().")
    if own:
        response = next(each for each in responses if each.resp == predictor.resp)
        has_noise = "sigma" in response.other_parameters and "sigma" not in response.links
        sigma = response.dpar_name("sigma") if has_noise and response.constants.get("sigma") != 0 else None
        suffix = f"_{predictor.prefix}" if predictor.prefix else ""
        yield shrinkage(own[0].prior, [each.name for each in own], suffix, sigma, rows)

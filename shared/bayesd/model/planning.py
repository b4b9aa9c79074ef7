"""From a spec and its data to a plan. All that can be refused without sampling is refused here."""

from collections.abc import Iterator

from bayesd.cost import expect_numbers, expect_records
from bayesd.data.matrices import Data2
from bayesd.data.table import Table
from bayesd.design.linear import unsupported
from bayesd.design.matrix import plain_variable
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError
from bayesd.expr.scope import derivation_order
from bayesd.expr.tree import deparse
from bayesd.model.autocorrelation.latent import latent_term
from bayesd.model.autocorrelation.learning import (
    check_together,
    learn_autocorrelation,
    timing_notes,
    with_series,
)
from bayesd.model.checks import check_contrast_names, check_knot_names, notes_on, refuse_collinear
from bayesd.model.formulas import Formulas, ResponseFormulas, read_formulas
from bayesd.model.frame import Frame
from bayesd.model.identification import identification_notes
from bayesd.model.imputations import frame_of, pooling_notes, within
from bayesd.model.latent.learning import learn_latents
from bayesd.model.latent.rows import LatentModel, with_fitted_latents
from bayesd.model.model_matrices import build_frame
from bayesd.model.parameters.naming import name_parameters
from bayesd.model.plan import Note, Plan
from bayesd.model.predictors.building import PredictorLearner
from bayesd.model.predictors.grouping import Written, learn_groups
from bayesd.model.predictors.predictors import GroupTerm, Predictor
from bayesd.model.predictors.products import learn_products
from bayesd.model.response.encoding import family_of, learn_response, observe_rows
from bayesd.model.response.formula import evaluate_left_side
from bayesd.model.response.rescor import has_rescor
from bayesd.model.response.response import Observed, Response
from bayesd.model.selection import describe_inputs, imputation_labels, select_rows, with_subsets
from bayesd.model.separation import refuse_separation
from bayesd.model.spec import ModelSpec
from bayesd.model.statements import NonlinearFormula
from bayesd.priors.assignment import read_priors
from bayesd.terms.autocorrelation import Autocorrelation
from bayesd.terms.nonlinear import Nonlinear
from bayesd.terms.right_side import RightSide
from bayesd.terms.target import Target

_NUMBERS_A_ROW = 8  # in choosing rows and encoding a response, beside the columns themselves


def check_spec(spec: ModelSpec) -> None:
    """Refuses what is wrong with a model whatever its data."""
    formulas = read_formulas(spec, ())
    derivation_order(formulas.derived)
    for response in formulas.responses:
        family_of(response.spec)
    read_priors(spec.priors)


def plan_model(
    spec: ModelSpec, table: Table, data2: Data2 | None = None, *, real_responses: bool = True
) -> tuple[Plan, Frame]:
    """Responses that only stand in for simulated ones are not checked for what they identify."""
    formulas = read_formulas(spec, list(table.columns))
    expect_numbers(table.rows * (_NUMBERS_A_ROW + 2 * len(spec.derived)))
    rows, account = select_rows(spec, formulas, table, planning=True)
    rows.data2 = data2 or {}
    lefts, resps = [each.left for each in formulas.responses], _response_names(formulas)
    rows = with_subsets(rows, lefts, resps, table.columns)
    responses: list[Response] = []
    observed: list[Observed] = []
    predictors: list[Predictor] = []
    written: list[Written] = []
    nonlinear: list[Nonlinear] = []
    correlated: list[Autocorrelation] = []
    latent: list[GroupTerm] = []
    for each, resp in zip(formulas.responses, resps, strict=True):
        if not (own := rows.within([resp])).size:
            raise InputError(
                "no_rows", "No complete row is in this subset.", place=each.left.additions["subset"][0]
            )
        learner, left = PredictorLearner(spec, own), evaluate_left_side(each.left, own, with_y=True)
        response = learn_response(each.spec, left, each.places, each.constants, resp)
        nonlinear += [
            _learn_nonlinear(name, formula, response, rows) for name, formula in each.nonlinear.items()
        ]
        if each.mean and each.mean.category_specific:
            response = response.model_copy(update={"category_specific": True})
        if each.autocorrelation:
            correlated.append(term := learn_autocorrelation(each.autocorrelation, response, rows))
            if not term.latent:
                response = response.model_copy(update={"autocorrelation": term})
            elif each.mean:
                latent.append(latent_term(term, response, rows, each.autocorrelation.call.place))
            else:
                raise unsupported("Latent residuals in a non-linear formula", each.autocorrelation.call.place)
        responses.append(response)
        observed.append(with_series(response, observe_rows(response, each.left, rows, with_y=True), rows))
        for target, right in _targets(each, response):
            predictors += learner.predictors(target, right, response)
            written += [(target, group) for group in right.groups]
    expect_records(3 * sum(len(each.coefficients) for each in predictors))  # sampled, reported, and a prior
    groups = (*learn_groups(written, predictors, rows, spec.contrasts), *latent)
    rescor = has_rescor(spec.rescor, responses)
    check_together(responses, rescor)
    latents = learn_latents(spec, formulas, responses, observed, rows, rescor)
    helpers, groups, products = learn_products(predictors, groups, latents.value_of)
    frame = build_frame([*predictors, *helpers], groups, nonlinear, tuple(observed), rows)
    model = LatentModel(tuple(latents.by_key.values()), latents.predictors, latents.terms, responses, lefts)
    frame, groups = with_fitted_latents(model, frame, rows), (*groups, *latents.terms)
    parameters = name_parameters(
        spec, responses, observed, predictors, groups, frame.offsets, rescor, latents.spans
    )
    plan = Plan(
        spec=spec,
        predictors=(*predictors, *helpers, *model.predictors),
        groups=groups,
        responses=tuple(responses),
        nonlinear=(*products, *nonlinear),
        latents=tuple(model.latents),
        rescor=rescor,
        parameters=parameters,
        inputs=describe_inputs(formulas, rows),
        learned=rows.scope.learned,
        rows=account,
        imputations=imputation_labels(spec, table),
        notes=(
            *notes_on(formulas, rows, predictors, parameters, spec.contrasts),
            *timing_notes(correlated, rows),
        ),
    )
    check_contrast_names(plan, [*table.columns, *spec.derived])
    check_knot_names(plan)
    found = _checked(plan, frame, real_responses)
    for label in plan.imputations[1:]:
        with within(label):
            found += _checked(plan, frame_of(plan, table, label), real_responses)
    notes = (*dict.fromkeys(found), *plan.notes, *pooling_notes(plan.imputations))
    return plan.model_copy(update={"notes": notes}), frame


def _checked(plan: Plan, frame: Frame, real_responses: bool) -> list[Note]:
    """Refuses rows that leave the posterior improper, and notes what they leave to the priors."""
    refuse_collinear(plan, frame)
    if plan.prior_only or not real_responses:
        return []
    refuse_separation(plan, frame)
    return list(identification_notes(plan, frame))


def _response_names(formulas: Formulas) -> list[str]:
    """What sets the parameters of several responses apart: `logrt` for `log(rt)`, `y2` for `y_2`."""
    if len(formulas.responses) == 1:
        return [""]
    names = ["".join(filter(str.isalnum, deparse(each.left.y))) for each in formulas.responses]
    for at, (name, each) in enumerate(zip(names, formulas.responses, strict=True)):
        if not name or name in names[:at]:
            raise InputError(
                "repeated_name",
                "Responses are told apart by the letters and digits in their names, and this one is not.",
                place=each.left.y.place,
            )
    return names


def _targets(formulas: ResponseFormulas, response: Response) -> Iterator[tuple[Target, RightSide]]:
    """Each parameter that has a formula, in the order that brms gives their correlations."""
    mean, resp = formulas.mean, response.resp
    means = {name: mean for name in response.mean_parameters if mean and name not in formulas.nonlinear}
    for name, right in (means | {**formulas.others}).items():
        yield Target(dpar_name=response.dpar_name(name), dpar="" if name == "mu" else name, resp=resp), right
    for name, right in formulas.nlpars.items():
        yield Target(dpar_name=response.dpar_name(name), resp=resp, nlpar=name), right


def _learn_nonlinear(
    target: str, formula: NonlinearFormula, response: Response, rows: ModelRows
) -> Nonlinear:
    return Nonlinear(
        dpar_name=response.dpar_name(target),
        expression=deparse(formula.expression),
        parameters={name: response.dpar_name(name) for name in formula.parameters},
        covariates={name: plain_variable(node, rows) for name, node in formula.covariates.items()},
        resp=response.resp,
    )

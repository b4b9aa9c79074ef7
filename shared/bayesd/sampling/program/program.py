"""From a model and its change of variables to a Stan program and its data.

The program depends on the kind of model alone: on its families, links and additions, its terms, and the kinds
of its priors. Names, predictors, rows and the priors' numbers are all data, and its indices go unchecked.
"""

from collections.abc import Iterator

import numpy as np
from pydantic_core import to_json

from bayesd.expr.parser import parse
from bayesd.expr.stan import in_stan
from bayesd.expr.tree import names_in
from bayesd.model.frame import Frame
from bayesd.model.joint import likelihoods_of
from bayesd.model.latent.density import completed
from bayesd.model.plan import Plan
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.rescor import conditioning, observed_name, root_names
from bayesd.model.response.response import Response
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.engines.engine import Program
from bayesd.sampling.program.autocorrelation import add_series, declared
from bayesd.sampling.program.categories import OrdinalLikelihood, add_categorical, add_dirichlet
from bayesd.sampling.program.effects import add_covariances, add_effects, add_transport
from bayesd.sampling.program.factors import WeightedRows
from bayesd.sampling.program.hazards import HazardLikelihood
from bayesd.sampling.program.latent import add_latents
from bayesd.sampling.program.mixtures import add_mixture
from bayesd.sampling.program.numeric import NumericLikelihood, unlinked
from bayesd.sampling.program.parts import Parts, Value
from bayesd.sampling.program.predictors import Predictors
from bayesd.sampling.program.scalars import Variables


def program_of(transport: Transport, rows: Frame) -> Program:
    """Both are from `precondition`."""
    parts = _Writer(transport).write(transport.rows_for_stan(rows))
    return Program(parts.source(), to_json(parts.data, fallback=lambda array: array.tolist()))


class _Writer:
    def __init__(self, transport: Transport) -> None:
        self._transport, self._plan = transport, transport.scalars.plan
        self._parts = Parts()
        self._variables = Variables(self._parts, transport)
        self._labels = dict(_labels(self._plan))
        self._values: dict[str, Value] = {}  # each dpar, and each parameter that the likelihood reads

    def write(self, rows: Frame) -> Parts:
        parts, plan, variables = self._parts, self._plan, self._variables
        add_transport(parts, self._transport)
        parts.comment("Where each parameter lies among the unconstrained ones, and its bounds.", "data")
        parts.comment(
            "The parameters, each bound with its Jacobian. sum() picks one element: free[i] would be slower.",
            "model",
        )
        covariances = add_covariances(parts, variables, self._transport)
        vectors = {each.name: self._add_scalars(each) for each in plan.responses}
        coefficients = [
            variables.coefficients(
                each.coefficients, f"b_{self._labels[each.dpar_name][0]}".removesuffix("_mu")
            )
            for each in plan.predictors
        ]
        for name in root_names(plan.responses) if plan.rescor else ():
            self._values[name] = variables.real(name, "L_rescor")
        lags = {
            each.name: declared(variables, each.autocorrelation, _suffix(plan, each))
            for each in plan.responses
            if each.autocorrelation
        }
        variables.add_priors()
        add_effects(parts, self._transport, covariances)
        if plan.prior_only:
            return parts

        predictors = Predictors(parts, self._transport, rows if plan.latents else _with_weight(rows))
        parts.comment("The rows. Those that are alike may have been merged, or rotated into fewer.", "data")
        parts.add("sampling/program/rows.stan", {"N": predictors.frame.size})
        parts.comment("The linear predictors.", "model")
        for predictor, b in zip(plan.predictors, coefficients, strict=True):
            label, name = self._labels[predictor.dpar_name]
            self._values[predictor.dpar_name] = predictors.add(predictor, name, label, b)
        self._add_nonlinear(predictors.frame)
        self._values.update(add_latents(parts, plan, predictors.frame, self._values))
        parts.add("families/links.stan")
        by_row = []
        for likelihood in likelihoods_of(plan, completed(plan, predictors.frame)):
            response = likelihood.response
            if term := response.autocorrelation:
                mean = add_series(
                    parts, likelihood, self._values, lags[response.name], _suffix(plan, response)
                )
                self._values[response.dpar_name("mu")] = mean
            by_row += [] if term and term.cov else [likelihood]
        self._add_conditioning(predictors.frame)
        for likelihood in by_row:
            self._add_likelihood(likelihood, vectors[likelihood.response.name])
        return parts

    def _add_scalars(self, response: Response) -> Value | None:
        """Its parameters that have no formula. Gives its thresholds, or the shares of its baseline hazard."""
        predicted = {each.dpar_name for each in self._plan.predictors} | {
            each.dpar_name for each in self._plan.nonlinear
        }
        suffix = _suffix(self._plan, response)
        if response.free_weights:
            self._variables.vector(list(map(response.dpar_name, response.free_weights)), f"theta{suffix}")
        for dpar in map(response.dpar_name, response.other_parameters):
            if dpar not in predicted and not self._is_one(response, dpar):
                self._values[dpar] = self._variables.real(dpar, self._labels[dpar][1])
        if response.ordered_means:
            intercepts = {
                each.dpar_name: each.coefficients[0] for each in self._plan.predictors if each.coefficients
            }
            self._variables.ordered([intercepts[dpar] for dpar in response.mean_dpars], f"intercepts{suffix}")
        if response.baseline:
            return self._variables.vector(response.baseline_dpars, f"sbhaz{suffix}")
        return (
            self._variables.ordered(response.threshold_dpars, f"thresholds{suffix}")
            if response.thresholds
            else None
        )

    def _is_one(self, response: Response, dpar: str) -> bool:
        """An ordinal model's `disc` mostly is, and is then left out."""
        sampled = self._plan.parameters.sampled
        return dpar == response.dpar_name("disc") and any(
            each.name == dpar and each.constant == 1 for each in sampled
        )

    def _add_nonlinear(self, frame: Frame) -> None:
        parts, known = self._parts, dict[str, Value]()
        for each in self._plan.nonlinear:
            for variable in each.covariates.values():
                if variable.text not in known:
                    known[variable.text] = parts.given(
                        f"C_{len(known) + 1}", frame.covariates[variable.text], "N"
                    )
            lookup = each.lookup(lambda dpar: self._values[dpar].text, lambda text: known[text].text)
            parts.add("terms/nonlinear.stan")
            what = "non-linear formula, in its parameters nlp and its covariates C"
            parts.comment(f"The {what if each.written else 'terms that are products of unknowns'}.", "model")
            formula = Value(in_stan(parse(each.expression), lookup), "N")
            self._values[each.dpar_name] = parts.let(self._labels[each.dpar_name][1], formula)

    def _add_conditioning(self, frame: Frame) -> None:
        if not self._plan.rescor:
            return
        parts, values, responses = self._parts, self._values, self._plan.responses
        for response, observed in zip(responses[:-1], frame.observed, strict=False):
            values[observed_name(response)] = parts.given(
                f"y{_suffix(self._plan, response)}", observed.y, "N"
            )
        parts.comment("Residuals are correlated, so each response is taken given those before it.", "model")
        for target, expression in conditioning(responses):
            node = parse(expression)
            size = next((values[each.name].size for each in names_in(node) if values[each.name].size), None)
            name = f"conditional_{values[target]}" if target in values else "residual"
            values[target] = parts.let(name, Value(in_stan(node, lambda each: values[each.name].text), size))

    def _add_likelihood(self, likelihood: Likelihood, vector: Value | None) -> None:
        response, observed, values = likelihood.response, likelihood.observed, self._values
        suffix = _suffix(self._plan, response)
        weights = observed.row_weights
        rows = WeightedRows(np.arange(observed.size), weights, whole=True)
        # A row may count for another response alone, or for a latent variable.
        if self._plan.latents or (suffix and {"weights", "mi", "subset"} & {*response.additions}):
            rows = rows.where(weights != 0)
        means = [values[dpar] for dpar in response.mean_dpars]
        given = {
            name: values[dpar]
            for name in response.definition.by_name
            if (dpar := response.dpar_name(name)) in values
        }

        def on_own_scale(name: str) -> Value:
            return unlinked(
                self._parts, given[name], response.link_of(response.dpar_name(name)).name, name + suffix
            )

        if vector and response.thresholds:
            disc, cs = (
                on_own_scale("disc") if "disc" in given else None,
                [values[dpar] for dpar in response.cs_dpars],
            )
            if response.hurdles:
                NumericLikelihood(self._parts, likelihood, given, suffix).add_hurdle(rows)
            OrdinalLikelihood(
                self._parts, likelihood, mu=means[0], thresholds=vector, disc=disc, cs=cs, suffix=suffix
            ).add(rows)
        elif vector:
            HazardLikelihood(self._parts, likelihood, given, suffix, vector).add(rows)
        elif response.components:
            add_mixture(self._parts, likelihood, rows, values, suffix)
        elif response.family == "dirichlet":
            add_dirichlet(self._parts, likelihood, rows, means, on_own_scale("phi"), suffix)
        elif response.categories:
            add_categorical(self._parts, likelihood, rows, means, suffix)
        else:
            NumericLikelihood(self._parts, likelihood, given, suffix).add(rows)


def _labels(plan: Plan) -> Iterator[tuple[str, tuple[str, str]]]:
    """For each dpar, a word of our own, and the name of its variable, which also says its link."""
    for response in plan.responses:
        means = response.mean_dpars
        words = {
            dpar: f"mu{k}" if means[1:] else "mu"
            for k, dpar in enumerate(means, 1 if response.components else 2)
        }
        words |= {response.dpar_name(name): name for name in response.other_parameters}
        words |= {dpar: f"cs{k}" for k, dpar in enumerate(response.cs_dpars, 1)}
        for dpar, word in words.items():
            label, link = (
                word + _suffix(plan, response),
                response.link_of(dpar).name.replace("1/mu^2", "inv_square"),
            )
            yield dpar, (label, label if link == "identity" else f"{link}_{label}")
    of_families = {dpar for response in plan.responses for dpar in response.dpars}
    words = {each.dpar_name: "nlp" if each.kind == "b" else each.kind for each in plan.predictors}
    words |= {each.dpar_name: "nlp" for each in plan.nonlinear}
    for k, dpar in enumerate((dpar for dpar in words if dpar not in of_families), 1):
        yield dpar, (f"{words[dpar]}{k}", f"{words[dpar]}{k}")


def _suffix(plan: Plan, response: Response) -> str:
    return f"_y{plan.responses.index(response) + 1}" if plan.responses[1:] else ""


def _with_weight(frame: Frame) -> Frame:
    """A row of no weight may have no finite density, and must not make the sum undefined."""
    weights = frame.observed[0].weights
    return (
        frame
        if weights is None or frame.observed[1:] or frame.has_series or weights.all()
        else frame.take(weights != 0)
    )

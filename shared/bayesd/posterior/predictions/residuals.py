"""How far predictions are from the response: residuals, and Bayesian R²."""

import math
from dataclasses import replace
from functools import partial, reduce
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from bayesd.arrays import Floats
from bayesd.data.table import Table
from bayesd.model.frame import Frame
from bayesd.model.response.response import Response
from bayesd.posterior.answer import SummarizedAnswer, heading
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.predictions.loo_r2 import loo_explained
from bayesd.posterior.predictions.predictions import Prediction, RowsRequest, rows_asked, tidy_rows
from bayesd.posterior.predictions.quantities import Predictand, by_category, quantity_of
from bayesd.stats.estimates import Estimate, estimates, finite_or_null


class ResidualsRequest(RowsRequest):
    kind: Literal["predictive", "expected"] = "predictive"
    """What is taken from the response: a simulated response, as in brms, or the mean."""
    pearson: bool = False
    """Divide by the standard deviation of the row's simulated responses."""


class Residual(Prediction):
    observed: float
    """The response. For a category, 1 if the row is in it and otherwise 0."""


class Residuals(SummarizedAnswer):
    kind: Literal["predictive", "expected"]
    pearson: bool
    seed: int
    residuals: tuple[Residual, ...]


class R2Request(RowsRequest):
    """With `groups` false, only what the population-level terms explain counts."""

    loo: bool = False
    """Predict each row from the others, by PSIS, as brms's `loo_R2` does. It does not reward overfitting."""

    @model_validator(mode="after")
    def _loo_is_of_the_fit(self) -> Self:
        if self.loo and (self.rows or self.dataset or self.groups is not True or self.draws):
            raise ValueError("loo is of the whole fit, so it takes no rows, dataset, groups or draws")
        return self


class R2(Estimate):
    response: str
    draws: tuple[float | None, ...] | None = None


class BayesR2(SummarizedAnswer):
    loo: bool = False
    results: tuple[R2, ...]
    """One for each response."""


def residuals(fit: Fit, request: ResidualsRequest, dataset: Table | None = None) -> Residuals:
    quantity = quantity_of(fit, request, request.kind)
    simulated = replace(quantity, kind="predictive")
    frame, numbers = rows_asked(quantity, request, dataset, response=True)
    observed, how = _observed(quantity, frame), quantity.summarizing(request)

    @np.errstate(all="ignore")
    def differences(block: Block) -> Floats:
        draws = quantity.of(block)
        difference: Floats = observed[block.rows] - draws
        if request.pearson:
            difference /= (draws if request.kind == "predictive" else simulated.of(block)).std(axis=0, ddof=1)
        return difference

    labels, kept = [{"row": number} for number in numbers], quantity.fit.size * request.include_draws
    found = tidy_rows(quantity, frame, labels, how, kept, differences)
    return Residuals(
        **heading(fit, how, _censoring_warnings(quantity, frame)),
        **request.model_dump(include={"kind", "pearson", "seed"}),
        residuals=tuple(
            Residual(**row, observed=y)
            for row, y in zip(found, observed[quantity.in_subsets(frame)].tolist(), strict=True)
            if not math.isnan(y)
        ),
    )


def bayes_r2(fit: Fit, request: R2Request, dataset: Table | None = None) -> BayesR2:
    """In each draw, var(expected) / (var(expected) + var(response − expected)) (Gelman et al. 2019)."""
    whole = quantity_of(fit, request, "expected")
    frame, _ = rows_asked(whole, request, dataset, response=True)
    warnings, results = _censoring_warnings(whole, frame), []
    for response in whole.responses:
        quantity = replace(whole, responses=(response,))
        if request.loo:
            observed = _scored(_observed(quantity, frame), response)
            shares, high = loo_explained(quantity, observed, partial(_scored_expected, quantity))
            if high:
                warnings.append(f"Pareto k is too high in {high:,} of the rows, so R² may be optimistic.")
        else:
            shares = _explained(quantity, frame)
        draws = tuple(finite_or_null(shares)) if request.include_draws else None
        results.append(R2(response=response.name, **estimates(shares, request)[0], draws=draws))
        if response.thresholds:
            warnings.append(f"The categories of '{response.name}' were counted as equally spaced numbers.")
        elif response.categories:
            coding = "" if response.definition.in_columns else ", each 0 or 1"
            warnings.append(f"Variances were summed over the categories of '{response.name}'{coding}.")
    return BayesR2(**heading(fit, request, dict.fromkeys(warnings)), loo=request.loo, results=tuple(results))


@np.errstate(all="ignore")
def _explained(quantity: Predictand, frame: Frame) -> Floats:
    """R² of one response, (draws,), from running sums."""
    (response,) = quantity.responses
    observed = _scored(_observed(quantity, frame), response)
    weights = quantity.fit.observed(response, frame).row_weights
    center = np.nanmean(observed, axis=0)  # taken off first, so that the squares keep their digits

    @np.errstate(all="ignore")
    def moments(block: Block) -> Floats:
        """Sums and sums of squares, of what is explained and what is left: (2, 2, draws, outcomes)."""
        expected = _scored_expected(quantity, block)
        counted = weights[block.rows] > 0
        own = weights[block.rows][counted]
        parts = [each[:, counted] for each in (expected - center, observed[block.rows] - expected)]
        return np.array(
            [
                [np.einsum("drk,r->dk", each, own) for each in parts],
                [np.einsum("drk,drk,r->dk", each, each, own) for each in parts],
            ]
        )

    sums, squares = reduce(np.add, quantity.fit.map_blocks(moments, frame, quantity.new_levels))
    explained, left = np.maximum(squares - sums**2 / weights.sum(), 0).sum(axis=2)
    return np.asarray(explained / (explained + left))


def _scored(values: Floats, response: Response) -> Floats:
    """Ordinal categories, along the last axis, as one number."""
    return (values @ np.arange(values.shape[-1]))[..., None] if response.thresholds else values


def _scored_expected(quantity: Predictand, block: Block) -> Floats:
    return _scored(quantity.of(block), *quantity.responses)


def _observed(quantity: Predictand, frame: Frame) -> Floats:
    """(rows, outcomes)."""
    return np.hstack(
        [by_category(quantity.fit.observed(each, frame).recorded, each) for each in quantity.responses]
    )


def _censoring_warnings(quantity: Predictand, frame: Frame) -> list[str]:
    return [
        f"{count:,} rows of '{response.name}' are censored, and their limit was taken as their value."
        for response, observed in zip(quantity.fit.plan.responses, frame.observed, strict=True)
        if response in quantity.responses and observed.censoring is not None
        if (count := np.count_nonzero(observed.censoring))
    ]

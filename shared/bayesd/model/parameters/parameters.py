"""The scalar parameters of a model: the sampled ones, those derived from them, and their joint prior."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from bayesd.arrays import Floats
from bayesd.expr.definitions import Definition, define
from bayesd.model.predictors.predictors import GroupTerm, Predictor
from bayesd.model.response.response import Response
from bayesd.priors.assignment import PriorInForce
from bayesd.priors.sampled import Sampled, lkj_log_density, log_chance_of_order
from bayesd.records import Record
from bayesd.terms.target import Reported

if TYPE_CHECKING:
    from bayesd.model.plan import Plan


class Parameters(Record):
    sampled: tuple[Sampled, ...]
    """Every scalar that has a prior, constants too. Correlations are not among them."""
    lkj: tuple[float, ...]
    """The shape of the prior on each group term's correlations."""
    ordered: tuple[tuple[str, ...], ...]
    """Runs of sampled parameters that must increase: cumulative thresholds, or a mixture's intercepts."""
    definitions: tuple[Definition, ...] = ()
    """Parameters that are functions of the sampled ones, such as a simplex or a shrunk coefficient."""
    reported: tuple[Reported, ...]
    priors: tuple[PriorInForce, ...]

    @property
    def free_names(self) -> list[str]:
        return [each.name for each in self.sampled if each.constant is None]

    @property
    def improper_names(self) -> list[str]:
        return [each.name for each in self.sampled if not each.proper]


def correlation_pairs(term: GroupTerm) -> list[tuple[int, int]]:
    """Positions among the term's columns, in brms's order: 1-2, 1-3, 2-3, 1-4..."""
    return [(i, j) for j in range(len(term.columns)) for i in range(j)] if term.correlated else []


def correlation_names(term: GroupTerm) -> list[str]:
    names = [column.label for column in term.columns]
    return [f"{term.correlation_stem}__{names[i]}__{names[j]}" for i, j in correlation_pairs(term)]


def correlation_matrices(term: GroupTerm, values: Mapping[str, Floats]) -> Floats:
    """(..., columns, columns), from values of shape (...)."""
    size = len(term.columns)
    matrices = np.tile(np.eye(size), (*np.shape(values[term.columns[0].sd]), 1, 1))
    for (i, j), name in zip(correlation_pairs(term), correlation_names(term), strict=True):
        matrices[..., i, j] = matrices[..., j, i] = values[name]
    return matrices


def covariance_roots(term: GroupTerm, values: Mapping[str, Floats]) -> Floats:
    """Cholesky's factors of the covariance within a level, (..., columns, columns)."""
    sds = np.stack([values[column.sd] for column in term.columns], axis=-1)
    # Rounding can leave a correlation matrix singular.
    correlations = correlation_matrices(term, values) + 1e-14 * np.eye(len(term.columns))
    return np.asarray(sds[..., None] * np.linalg.cholesky(correlations), dtype=np.float64)


def spacings(response: Response) -> list[tuple[str, str, tuple[str, ...]]]:
    """For each run of equidistant thresholds: the first threshold and the step behind it, and the run."""
    first, step = response.dpar_name("first_Intercept"), response.dpar_name("delta")
    suffixes = [f"_{at + 1}" for at in range(len(response.strata))] or [""]
    pairs = zip(suffixes, response.threshold_runs, strict=True) if response.equidistant else ()
    return [(first + suffix, step + suffix, run) for suffix, run in pairs]


def spacing_names(response: Response) -> tuple[str, ...]:
    return tuple(name for first, step, _ in spacings(response) for name in (first, step))


def has_intercept(predictor: Predictor) -> bool:
    """Whether the first column is of class Intercept: the intercept of the centred columns."""
    return predictor.centered and predictor.columns[:1] == ("Intercept",)


def intercept_name(predictor: Predictor) -> str:
    """The reported intercept, which belongs to the columns as they were before centring."""
    return f"b_{predictor.qualified('Intercept')}"


def derive(plan: "Plan", values: Mapping[str, Floats]) -> dict[str, Floats]:
    """The sampled values, with all that follow from them, such as the intercepts of the uncentred columns."""
    values = derived = define(plan.parameters.definitions, values)
    for term in (*plan.autocorrelations, *plan.latent_autocorrelations):
        derived |= term.derived(values)
    by_dpar = {predictor.dpar_name: predictor for predictor in plan.predictors}
    for predictor in filter(has_intercept, plan.predictors):
        derived[intercept_name(predictor)] = values[predictor.coefficients[0]] - center_shift(
            predictor, values
        )
    for response in plan.responses:
        if not response.thresholds:
            continue
        for first, step, run in spacings(response):
            derived |= {name: values[first] + k * values[step] for k, name in enumerate(run)}
        # mu is subtracted from a threshold, so the shift has the opposite sign.
        mean = by_dpar.get(response.dpar_name("mu"))
        shift = center_shift(mean, values) if mean else 0.0
        for name, dpar in zip(threshold_names(response), response.threshold_dpars, strict=True):
            derived[name] = derived[dpar] + shift
    return derived


def threshold_names(response: Response) -> list[str]:
    prefix = f"b_{response.resp}_" if response.resp else "b_"
    return [
        f"{prefix}Intercept[{group and group + ','}{k + 1}]"
        for group, run in zip(response.stratum_names, response.threshold_runs, strict=False)
        for k in range(len(run))
    ]


def center_shift(predictor: Predictor, values: Mapping[str, Floats]) -> Floats | float:
    pairs = zip(predictor.centers, predictor.coefficients, strict=True)
    return sum((center * values[name] for center, name in pairs if center), start=0.0)


def log_prior(plan: "Plan", values: Mapping[str, Floats]) -> Floats:
    """The normalised log prior of the sampled scalars and the correlations, but not of the group effects.

    It is a density over the correlations themselves. An improper prior and a constant count as zero.
    """
    parameters = plan.parameters
    by_name = {each.name: each for each in parameters.sampled}
    total = np.asarray(
        sum(each.log_density(values[name]) for name, each in by_name.items()), dtype=np.float64
    )
    for term, eta in zip(plan.groups, parameters.lkj, strict=True):
        if term.correlated:
            total = total + lkj_log_density(correlation_matrices(term, values), eta)
    for names in parameters.ordered:
        increasing = (np.diff(np.broadcast_arrays(*(values[name] for name in names)), axis=0) > 0).all(axis=0)
        total = np.where(increasing, total - log_chance_of_order([by_name[name] for name in names]), -np.inf)
    return total

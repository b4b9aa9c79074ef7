"""The model that a fit sampled, and the columns that questions about it can name."""

from typing import Literal

from bayesd.data.description import MAX_LEVELS_SHOWN
from bayesd.model.preview import Preview, preview_of
from bayesd.posterior.fit import Fit
from bayesd.posterior.predictions.covariates import Value, covariates_of
from bayesd.records import Record

Role = Literal["predictor", "addition", "group"]


class Covariate(Record):
    name: str
    role: Role
    """An `addition` stands on the left, as the column of `trials()` does. A `group` only names levels."""
    levels: tuple[Value, ...] | None
    """Of a column that the model takes as labels: the first 1,000 in the rows used."""
    typical: Value
    """The value at which conditional effects hold it. That of a date is in ISO 8601 form."""


class FittedModel(Preview):
    covariates: tuple[Covariate, ...]
    """The columns of the data that predictions depend on."""


def fitted_model(fit: Fit, _: Record) -> FittedModel:
    covariates, plan = covariates_of(fit), fit.plan
    roles: dict[str, Role] = dict.fromkeys(covariates.predictors, "predictor")
    for name in covariates.additions:
        roles.setdefault(name, "addition")
    for term in plan.group_terms:
        for name in covariates.behind(term.variables):
            roles.setdefault(name, "group")
    times = {each.name: each.time for each in plan.inputs if each.time}

    def described(name: str) -> Covariate:
        levels, typical = covariates.levels(name), covariates.typical(name)
        if name in times and isinstance(typical, float):
            typical = times[name].label(round(typical))
        return Covariate(
            name=name, role=roles[name], levels=levels and levels[:MAX_LEVELS_SHOWN], typical=typical
        )

    return FittedModel(**dict(preview_of(plan)), covariates=tuple(map(described, roles)))

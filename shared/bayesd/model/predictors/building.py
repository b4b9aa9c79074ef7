"""Learns each linear predictor of a response from its formula: its columns, their names and their centres."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from bayesd.data.table import Factor
from bayesd.design.layout import INTERCEPT, ColumnName, Design
from bayesd.design.matrix import learn_design, model_matrix
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, Place
from bayesd.expr.tree import Name
from bayesd.model.predictors.predictors import Predictor
from bayesd.model.response.response import Response
from bayesd.model.spec import ModelSpec
from bayesd.terms.registry import collect
from bayesd.terms.right_side import RightSide
from bayesd.terms.special import Training
from bayesd.terms.target import Target


class PredictorLearner:
    """Remembers what it has worked out, since the categories of a response share a formula."""

    def __init__(self, spec: ModelSpec, rows: ModelRows) -> None:
        self._contrasts, self._rows = spec.contrasts, rows
        self._means = cache(self._column_means)
        self._special = cache(lambda formula: formula.learn(Training(rows, spec.contrasts, spec.knots)))

    def predictors(self, target: Target, right: RightSide, response: Response) -> Iterator[Predictor]:
        ordinal = response.thresholds > 0 and target.dpar_name in response.mean_dpars
        uncentred = ordinal and response.strata  # as in brms
        yield self._main(target, replace(right, center=False) if uncentred else right, ordinal)
        for number, slope in enumerate(right.slopes, 1):
            own = target.model_copy(update={"dpar_name": f"slope {number} of {target.dpar_name}"})
            yield self._main(own, slope.right, False, "bsp").model_copy(update={"kind": "slope"})
        if right.category_specific is None:
            return
        if not (ordinal and response.allows_cs):
            raise InputError(
                "bad_term",
                "cs() belongs in the main formula of an ordinal family, such as sratio or acat.",
                place=right.category_specific.terms.variables[0].place,
            )
        if response.strata:
            place = right.category_specific.terms.variables[0].place
            raise InputError("bad_term", "cs() cannot be used with thres(gr = ), as in brms.", place=place)
        design = learn_design(right.category_specific, self._rows, self._contrasts, keep_ones=False)
        for number, dpar in enumerate(response.cs_dpars, 1):
            yield Predictor(
                **dict(target) | {"dpar_name": dpar},
                **_name_parts(design.columns),
                kind="cs",
                design=design,
                coefficients=tuple(f"bcs_{target.qualified(each.name)}[{number}]" for each in design.columns),
                centered=False,
                centers=(0.0,) * design.width,
            )

    def _main(self, target: Target, right: RightSide, ordinal: bool, class_: str = "b") -> Predictor:
        if ordinal and not right.population.terms.intercept:
            raise InputError(
                "bad_term",
                "An ordinal model cannot lose its intercept: its thresholds take that place.",
                place=right.place,
            )
        if right.population.own_intercept:
            _check_ones(self._rows, right.place)
        design = learn_design(right.population, self._rows, self._contrasts, keep_ones=not ordinal)
        centered = right.population.terms.intercept and (
            not target.nlpar if right.center is None else right.center
        )
        columns = [(class_, column) for column in design.columns]
        special = collect([self._special(formula) for formula in right.special])
        columns += [(each.class_, name) for each in special.special_by_column for name in each.column_names]
        coefficients = [f"{prefix}_{target.qualified(column.name)}" for prefix, column in columns]
        if design.intercept and centered:
            coefficients[0] = f"{INTERCEPT}_{target.prefix}" if target.prefix else INTERCEPT
        centers = self._means(design) if centered else ()
        return Predictor(
            **dict(target),
            **_name_parts([column for _, column in columns]),
            **dict(special),
            design=design,
            coefficients=tuple(coefficients),
            centered=centered,
            centers=centers + (0.0,) * (len(columns) - len(centers)),
        )

    def _column_means(self, design: Design) -> tuple[float, ...]:
        means = model_matrix(design, self._rows).mean(axis=0)
        means[: design.intercept] = 0
        return tuple(means.tolist())


def _check_ones(rows: ModelRows, place: Place) -> None:
    if INTERCEPT in rows.scope.table.columns:
        column = rows.data_column(Name(INTERCEPT, place))
        if isinstance(column, Factor) or (column.values != 1).any():
            raise InputError(
                "bad_term",
                "After 0 +, Intercept stands for a column of ones, but the data has another of that name.",
                hint="Give it a new name in `derived`, and use that.",
                place=place,
            )


def _name_parts(columns: Sequence[ColumnName]) -> dict[str, Any]:
    return {
        "columns": tuple(column.name for column in columns),
        "terms": tuple(column.term for column in columns),
        "levels": tuple(column.level for column in columns),
    }

"""Residuals that are correlated within series, as parts of a program. Only Cholesky factors need a loop."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bayesd.arrays import Ints
from bayesd.model.autocorrelation.covariances import is_factored, known_whitener
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.model.response.likelihood import Likelihood
from bayesd.sampling.program.numeric import unlinked
from bayesd.sampling.program.parts import Parts, Value
from bayesd.sampling.program.scalars import Variables
from bayesd.stats.series import Series, squaring
from bayesd.terms.autocorrelation import Autocorrelation

_TEMPLATE = "sampling/program/autocorrelation.stan"

Parameters = Mapping[str, Value | None]


def declared(variables: Variables, term: Autocorrelation, suffix: str) -> Parameters:
    """The term's parameters, by the names that the templates have for them."""
    names = {"ar": term.ar, "ma": term.ma, "shares": term.parameter_names * (term.kind == "unstr")}
    found = {label: variables.vector(own, label + suffix) if own else None for label, own in names.items()}
    return found | {
        "cosy": variables.real(term.name("cosy"), f"cosy{suffix}") if term.kind == "cosy" else None
    }


def add_series(
    parts: Parts, likelihood: Likelihood, values: Mapping[str, Value], parameters: Parameters, suffix: str
) -> Value:
    """Under `cov`, adds the whole likelihood. Otherwise gives each row's mean given the past."""
    response, observed = likelihood.response, likelihood.observed
    term, series, has_errors = response.autocorrelation, observed.layout, observed.se is not None
    assert term
    assert series
    mean = Value(parts.name(f"mu_given_past{suffix}"), "N")
    context: dict[str, Any] = {"s": suffix, "term": term, **parameters}
    data: dict[str, Any] = {"response": likelihood.y}
    order, lengths, form = series.order, series.lengths, "filtered"
    if term.matrix:
        form, data["whitener"] = "known", known_whitener(term.matrix, series)
    elif is_factored(term, series, has_errors=has_errors):
        form, data = "factored", data | term.stan_data(series.steps.max() + 1)
        blocks = [each for rows in series.patterns for each in (rows[:, None] if has_errors else [rows])]
        order = order[np.concatenate([rows.ravel() for rows in blocks])]
        lengths = np.concatenate([np.full(*rows.shape) for rows in blocks])
        data |= _block_data(term, series, blocks) | (
            {} if observed.se is None else {"se_squared": observed.se**2}
        )
    else:
        data |= _filter_data(term, series)
    if term.cov:
        data |= {"N_series": len(lengths), "order": order + 1, "ends": np.cumsum(lengths), "lengths": lengths}
        context |= _scales(parts, likelihood, values, suffix)
    parts.add(
        _TEMPLATE,
        _suffixed(data, suffix),
        **context,
        form=form,
        cov=term.cov,
        sderr=None,
        errors=has_errors,
        mu=values[response.dpar_name("mu")],
        conditional=mean,
    )
    return mean


def add_joining(
    parts: Parts, t: int, term: GroupTerm, levels: Ints, sd: Value, shape: Sequence[Value]
) -> None:
    """As in coordinates/joining.py. `levels` has the plan's position of each of the program's levels."""
    assert term.series
    written, whole, width = term.series.term, term.series.series, len(term.columns)
    if not written.cov:
        follows = whole.positions[::width][levels] > 0
        data: dict[str, Any] = {
            "before": np.argsort(levels)[levels - follows] + 1,
            "follows": follows.astype(np.int64),
        }
        parts.add("sampling/coordinates/joining.stan", _suffixed(data, f"_level_{t}"), t=t, ar=shape[0])
        return
    vectors = [parts.let(f"lag_{t}", each.spread("1")) for each in shape]
    ar, ma = (
        vectors[at] if order else None for at, order in zip((0, -1), (written.p, written.q), strict=True)
    )
    cells = np.argsort(levels)[:, None] + len(levels) * np.arange(width)
    data = _filter_data(written, whole) | {"N_steps": cells.size, "order": cells.ravel() + 1}
    data |= {"N_series": len(whole.lengths), "ends": np.cumsum(whole.lengths)}
    context = {"s": f"_{t}", "term": written, "ar": ar, "ma": ma, "cosy": None, "nu": None}
    parts.add(_TEMPLATE, _suffixed(data, f"_{t}"), **context, form="filtered", cov=True, sderr=sd)


def _scales(parts: Parts, likelihood: Likelihood, values: Mapping[str, Value], suffix: str) -> Parameters:
    response = likelihood.response
    sigma, link = values[name := response.dpar_name("sigma")], response.link_of(name).name
    if link != "log":
        sigma = unlinked(parts, sigma, link, f"sigma{suffix}")
        sigma = parts.let(f"log_sigma{suffix}", Value(f"log({sigma})", sigma.size))
    return {
        "log_sigma": sigma,
        "nu": values[response.dpar_name("nu")] if response.family == "student" else None,
    }


def _filter_data(term: Autocorrelation, series: Series) -> dict[str, Any]:
    if term.kind == "cosy":
        return {"norms": series.lengths}
    passes = range((series.longest - 1).bit_length())
    lags = np.array([*range(1, term.p + 1), *(k << at for at in passes for k in range(1, term.q + 1))])
    within = series.positions >= lags.reshape(-1, 1)
    earlier = np.arange(len(series.order)) - within * lags.reshape(-1, 1)
    if not term.cov:  # the rows stay in the program's order
        ranks = np.argsort(series.order)
        earlier, within = series.order[earlier][:, ranks], within[:, ranks]
    data = {"N_lags": len(lags), "earlier": earlier + 1, "within": within.astype(np.int64)}
    if term.q:
        data |= {"signs": (-1) ** np.arange(1, term.q + 1), "squaring": squaring(term.q)}
    if term.cov and term.q:
        return data | {
            "N_longest": series.longest,
            "positions": series.positions + 1,
            "sizes": series.lengths,
        }
    return data | ({"starts": series.starts + 1} if term.cov else {})


def _block_data(term: Autocorrelation, series: Series, blocks: list[Ints]) -> dict[str, Any]:
    """Each block is (series, rows of one). Its covariance picks `cells` of the template's `covariances`."""
    cells = [term.cells(series.steps[rows[0]]).ravel() + 1 for rows in blocks]
    return {
        "N_blocks": len(blocks),
        "N_cells": sum(map(len, cells)),
        "block_ends": np.cumsum([0, *(rows.size for rows in blocks)]),
        "cell_ends": np.cumsum([0, *map(len, cells)]),
        "block_sizes": [rows.shape[1] for rows in blocks],
        "cells": np.concatenate(cells),
    }


def _suffixed(data: Mapping[str, Any], suffix: str) -> dict[str, Any]:
    return {name + suffix: value for name, value in data.items()}

"""Latent variables applied to rows. Those of the fit have sampled values, and new rows only their own."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from zlib import crc32

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.design.rows import ModelRows
from bayesd.errors import InputError, listed
from bayesd.expr.parser import parse
from bayesd.expr.tree import Node, deparse
from bayesd.expr.values import as_numbers
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.latent.latent import Latent
from bayesd.model.predictors.predictors import GroupTerm, Predictor
from bayesd.model.response.formula import LeftFormula
from bayesd.model.response.response import Observed, Response


@dataclass(frozen=True)
class LatentModel:
    """The parts of a plan that framing needs, which planning has before it has a plan."""

    latents: Sequence[Latent]
    predictors: Sequence[Predictor]
    terms: Sequence[GroupTerm]  # those of the latent variables
    responses: Sequence[Response]
    lefts: Sequence[LeftFormula]


@dataclass
class _Columns:
    offsets: dict[str, Floats] = field(default_factory=dict)
    covariates: dict[str, Floats] = field(default_factory=dict)

    def add(self, latent: Latent, **columns: Floats) -> None:
        self.covariates |= {latent.column(role): values for role, values in columns.items()}


def with_fitted_latents(model: LatentModel, frame: Frame, rows: ModelRows) -> Frame:
    found = _Columns()
    groups = [_measured(model, term, rows, found) for term in model.terms if term.latent == "me"]
    for latent in model.latents:
        if latent.response is not None and not latent.idx:
            groups += _imputed(model, latent, frame.observed[latent.response], rows, found)
    return _extended(model, frame, found, groups, means=1)


def with_new_latents(model: LatentModel, frame: Frame, rows: ModelRows, columns: Collection[str]) -> Frame:
    """A value is exact unless the rows, which have these `columns`, give its standard error."""

    def given(node: Node) -> bool:
        return all(name in columns for name in rows.scope.inputs(node))

    found, observed = _Columns(), list(frame.observed)
    for position, left in enumerate(model.lefts):
        sdy = left.additions["mi"][1].get("sdy") if "mi" in left.additions else None
        if sdy and given(sdy) and observed[position].y is None:
            observed[position] = replace(
                observed[position], noise=np.nan_to_num(as_numbers(rows.raw(sdy), sdy))
            )
    for latent in model.latents:
        if not latent.users:
            found.offsets[latent.dpar_name] = np.zeros(rows.size)
            continue
        own = rows.filled(latent.users)
        if latent.idx and given(parse(latent.idx)) and given(_index(model, latent)):
            own = rows.at(_looked_up(model, latent, rows))
        values = own.numbers(variable := parse(latent.variable))
        if latent.logged:
            _require_positive(values, own, variable)
        found.offsets[latent.dpar_name] = latent.linear(values)
        if latent.se and given(parse(latent.se)):
            seeds = own.row_numbers
            if latent.group and given(parse(latent.group)):
                labels = own.labels(parse(latent.group))
                seeds = np.array([*(crc32(ascii(each).encode()) for each in labels.levels), 0])[labels.codes]
            found.add(latent, measured=values, se=_errors(latent.se, own), seed=seeds.astype(np.float64))
    none = np.zeros(rows.size, dtype=np.int64)
    groups = [GroupRows(none, np.zeros((rows.size, len(term.columns)))) for term in model.terms]
    return _extended(model, replace(frame, observed=tuple(observed)), found, groups, means=0)


def _extended(
    model: LatentModel, frame: Frame, found: _Columns, groups: list[GroupRows], means: int
) -> Frame:
    """The errors of a response whose true values are not sampled add to its sigma, as those of se() do."""
    sampled = {latent.response for latent in model.latents if latent.span}
    own = (each for each in model.predictors if each.kind == "latent")
    matrices = {each.dpar_name: np.full((frame.size, len(each.coefficients)), float(means)) for each in own}
    return replace(
        frame,
        matrices={**frame.matrices, **matrices},
        offsets={**frame.offsets, **found.offsets},
        covariates={**frame.covariates, **found.covariates},
        groups=(*frame.groups, *groups),
        observed=tuple(
            each if each.noise is None or at in sampled else replace(each, se=each.noise, noise=None)
            for at, each in enumerate(frame.observed)
        ),
    )


def _measured(model: LatentModel, term: GroupTerm, rows: ModelRows, found: _Columns) -> GroupRows:
    index = np.arange(rows.size)
    if term.group:
        index = rows.labels(parse(term.group)).with_levels(term.levels).codes.astype(np.int64)
    first = np.unique(index, return_index=True)[1][index]
    by_name = {each.dpar_name: each for each in model.latents}
    for latent in (by_name[column.dpar_name] for column in term.columns):
        assert latent.se
        values, errors = rows.numbers(parse(latent.variable)), _errors(latent.se, rows)
        if (differing := (values != values[first]) | (errors != errors[first])).any():
            row = differing.argmax()
            raise InputError(
                "bad_term",
                f"me() needs one value of '{latent.variable}' and of '{latent.se}' for each level of "
                f"'{term.group}'. Rows {listed(rows.row_numbers[[first[row], row]].tolist())} differ.",
            )
        found.add(latent, measured=values, se=errors, counted=1.0 * (first == np.arange(rows.size)))
    return GroupRows(index, np.ones((rows.size, len(term.columns))))


def _imputed(
    model: LatentModel, latent: Latent, observed: Observed, rows: ModelRows, found: _Columns
) -> Iterator[GroupRows]:
    """Its term's rows, if it has a term. Those that `idx` points to go to predictors of their own."""
    assert observed.y is not None
    found.offsets[latent.dpar_name] = stand_ins = latent.linear(observed.y)
    unknown = observed.unknown.astype(np.float64)
    own, others = GroupRows(np.maximum(np.cumsum(observed.unknown) - 1, 0), unknown[:, None]), []
    for use in (each for each in model.latents if each.idx and each.response == latent.response):
        positions = _looked_up(model, use, rows)
        found.offsets[use.dpar_name] = stand_ins[positions]
        others.append(replace(own.take(positions), dpar_name=use.dpar_name))
    if latent.span:
        found.add(latent, counted=unknown)
        if observed.noise is not None:
            found.add(latent, measured=observed.y, se=np.where(observed.noise > 0, observed.noise, 1))
        yield replace(own, others=tuple(others))


def _looked_up(model: LatentModel, latent: Latent, rows: ModelRows) -> Ints:
    """For each row, the position of the row whose index() is its `idx`."""
    assert latent.idx
    assert latent.response is not None
    candidates = rows.positions([model.responses[latent.response].resp])
    index = rows.at(candidates).labels(node := _index(model, latent))
    if index.missing.any() or index.counts.max() > 1:
        wrong = index.missing | (index.counts[index.codes] > 1)
        detail = f"index() needs another value in each row of '{latent.variable}', and row "
        detail += f"{rows.row_numbers[candidates[wrong.argmax()]]:,} has none of its own."
        raise InputError("bad_addition", detail, hint="subset() can keep one row of each.", place=node.place)
    users = rows.filled(latent.users)
    codes = users.labels(parse(latent.idx)).with_levels([index.levels[at] for at in index.codes]).codes
    if (codes < 0).any():
        raise InputError(
            "unknown_level",
            f"'{latent.idx}' in row {users.row_numbers[codes.argmin()]:,} is the '{deparse(node)}' of no row "
            f"of '{latent.variable}'.",
        )
    return candidates[codes]


def _index(model: LatentModel, latent: Latent) -> Node:
    assert latent.response is not None
    return model.lefts[latent.response].additions["index"][1]["x"]


def _errors(text: str, rows: ModelRows) -> Floats:
    _require_positive(errors := rows.numbers(node := parse(text)), rows, node)
    return errors


def _require_positive(values: Floats, rows: ModelRows, node: Node) -> None:
    if (wrong := values <= 0).any():
        row = rows.row_numbers[wrong.argmax()]
        raise InputError("bad_term", f"'{deparse(node)}' must be above 0, and in row {row:,} it is not.")

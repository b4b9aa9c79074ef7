"""The true values behind `mi()` and `me()`, under brms's names."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.errors import InputError, suggest
from bayesd.model.latent.density import sampled_responses
from bayesd.model.latent.latent import Latent
from bayesd.model.response.likelihood import Likelihood
from bayesd.posterior.answer import SummarizedAnswer, check_result_size, heading
from bayesd.posterior.fit import Block, Fit
from bayesd.records import Record
from bayesd.stats.estimates import Estimate, Summarizing, estimates, finite_or_null


class ImputedRequest(Summarizing):
    variable: str | None = None
    """One of the variables in `mi()` or `me()`. The default is all."""


class _Value(Record):
    name: str
    """As in the draws: `Ymi_x[3]`, `Yl_x[3]` or `Xme_mex[3]`."""
    variable: str
    row: int
    """Counted from 1 in the data. For a level, its first row."""
    level: str | None
    """Of the group in `me(gr = )`."""
    observed: float | None
    """What was measured. Null if it is missing."""


class ImputedValue(Estimate, _Value):
    pass


class Imputed(SummarizedAnswer):
    results: tuple[ImputedValue, ...]


@dataclass(frozen=True, eq=False)
class Unknowns:
    """The unknown values of one variable."""

    fit: Fit
    stem: str
    variable: str
    labels: list[str]  # brms's indices: levels, or positions among the variable's rows
    rows: Ints  # among the rows of the fit
    observed: Floats
    of_block: Callable[[Block], Floats]
    grouped: bool = False

    @property
    def names(self) -> list[str]:
        return [f"{self.stem}[{'.'.join(label.split(' '))}]" for label in self.labels]

    def blocks(self) -> Iterator[Floats]:
        """Each is (draws, some values)."""
        return map(self.of_block, self.fit.blocks(self.fit.frame.take(self.rows)))

    def draws(self) -> Floats:
        """(draws, values)."""
        expect_numbers(2 * self.fit.size * len(self.rows))
        return np.hstack(list(self.blocks()))


def unknowns_of(fit: Fit) -> Iterator[Unknowns]:
    plan, frame = fit.plan, fit.frame
    sampled = sampled_responses(plan)
    for position, (response, observed) in enumerate(zip(plan.responses, frame.observed, strict=True)):
        if "mi" not in response.additions:
            continue
        latent = sampled.get(position)
        integrated = not latent and observed.se is not None and "se" not in response.additions
        observed = replace(observed, noise=observed.se) if integrated else observed
        if len(rows := np.flatnonzero(observed.unknown)):
            yield Unknowns(
                fit,
                response.dpar_name("Ymi" if observed.noise is None else "Yl"),
                response.name,
                list(map(str, observed.unknown_numbers)),
                rows,
                observed.recorded[rows],
                partial(_sampled, latent) if latent else partial(_drawn, position, integrated),
            )
    by_name = {each.dpar_name: each for each in plan.latents}
    for term, group in zip(plan.groups, frame.groups, strict=True):
        for own in (by_name[column.dpar_name] for column in term.columns if term.latent == "me"):
            rows = np.unique(group.index, return_index=True)[1]
            measured, of_block = frame.covariates[own.column("measured")][rows], partial(_sampled, own)
            yield Unknowns(
                fit, own.dpar_name, own.variable, list(term.levels), rows, measured, of_block, bool(own.group)
            )


def imputed(fit: Fit, request: ImputedRequest) -> Imputed:
    if not (fit.plan.latents or any("mi" in each.additions for each in fit.plan.responses)):
        raise InputError("nothing_imputed", "The model has neither mi() nor me(), so it imputes nothing.")
    every = list(unknowns_of(fit))
    chosen = [each for each in every if request.variable in (None, each.variable)]
    if request.variable and not chosen:
        hint = suggest(request.variable, (each.variable for each in every))
        raise InputError("unknown_column", f"The model imputes no values of '{request.variable}'.", hint=hint)
    check_result_size(sum(len(each.rows) for each in chosen), "Ask for one variable.")
    results = tuple(row for each in chosen for row in _summarized(each, request))
    return Imputed(**heading(fit, request), results=results)


def _summarized(own: Unknowns, how: Summarizing) -> Iterator[ImputedValue]:
    found = (each for draws in own.blocks() for each in estimates(draws, how))
    rows, observed = (own.fit.rows[own.rows] + 1).tolist(), finite_or_null(own.observed)
    for name, label, row, value, estimate in zip(own.names, own.labels, rows, observed, found, strict=True):
        level = label if own.grouped else None
        yield ImputedValue(name=name, variable=own.variable, row=row, level=level, observed=value, **estimate)


def _sampled(latent: Latent, block: Block) -> Floats:
    return latent.values(block.dpars[latent.dpar_name])


def _drawn(position: int, measured: bool, block: Block) -> Floats:
    """Values that were integrated out, each from its distribution given a draw of the parameters."""
    response, observed = block.plan.responses[position], block.frame.observed[position]
    rng = np.random.default_rng([position, block.rows.start])
    if not measured:
        return Likelihood(response, observed).simulate(block.dpars, rng)
    assert observed.y is not None
    assert observed.se is not None
    # Matheron's rule: a draw from the model, moved by its share of what a measurement of it would miss.
    true = Likelihood(response, replace(observed, se=None)).simulate(block.dpars, rng)
    sigma = response.link_of(dpar := response.dpar_name("sigma")).inverse(block.dpars[dpar])
    share = (observed.known == 1) * sigma**2 / (sigma**2 + observed.se**2)
    return np.asarray(true + share * (observed.y - rng.normal(true, observed.se)))

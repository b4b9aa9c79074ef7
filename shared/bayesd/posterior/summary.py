"""The summary of a fit: the table of parameters, with the model, the rows and the verdict."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bayesd.model.outcomes import outcome_notes
from bayesd.model.plan import Note, Plan, RowAccount
from bayesd.posterior.answer import SummarizedAnswer, heading
from bayesd.posterior.program_fit import AnyFit, ProgramFit
from bayesd.records import Record
from bayesd.sampling.sample import Attempt
from bayesd.sampling.settings import EngineName
from bayesd.sampling.verdict import Diagnostics, Mixing, modes_text
from bayesd.stats.estimates import Estimate, Summarizing, estimates
from bayesd.terms.target import Reported

NO_MIXING = "The draws are constant or too few, so they have no R-hat or effective sample size."


class Parameter(Mixing, Estimate, Reported):
    """One row of the summary."""


class ResponseModel(Record):
    response: str
    family: str
    links: dict[str, str]
    """By parameter of the family."""
    categories: tuple[str, ...] = ()
    """Of an ordinal or categorical response, in order; of a binary one, failure and success."""


class Summary(SummarizedAnswer):
    formulas: tuple[str, ...]
    """Empty for a Stan program, whose rows are the elements of its `log_lik`."""
    responses: tuple[ResponseModel, ...]
    rows_used: int
    rows_dropped: int
    """Rows that lack a value. Those that the filter left out are not among them."""
    rows: RowAccount
    groups: dict[str, int]
    """The number of levels of each group."""
    engine: EngineName = "cmdstan"  # the only one when summaries began to be stored
    """What ran the Stan program. A seed gives the same draws on one engine."""
    chains: int
    draws: int
    """In each chain."""
    parameters: tuple[Parameter, ...]
    diagnostics: Diagnostics
    attempts: tuple[Attempt, ...]
    """Each run of the sampler. There are several if the first settings did not serve."""
    notes: tuple[Note, ...]


def summary(fit: AnyFit, how: Summarizing) -> Summary:
    reported = fit.reported if isinstance(fit, ProgramFit) else fit.plan.parameters.reported
    draws = np.reshape([fit.values[row.name] for row in reported], (-1, fit.size)).T
    parameters = []
    for row, estimate in zip(reported, estimates(draws, how), strict=True):
        mixing = fit.sample.mixing[row.name]
        if None in dict(mixing).values():
            estimate["reason"] = estimate["reason"] or NO_MIXING
        parameters.append(Parameter(**dict(row), **estimate, **dict(mixing)))
    about = _about_program(fit) if isinstance(fit, ProgramFit) else _about_model(fit.plan)
    about["notes"] = (*_mode_notes(fit.sample.diagnostics), *about["notes"])
    if fallback := fit.sample.attempts[-1].fallback:
        about["notes"] += (Note(code="engine_changed", message=f"{fallback} CmdStan sampled it instead."),)
    return Summary(
        **heading(fit, how),
        **about,
        engine=fit.sample.engine,
        chains=fit.chains,
        draws=fit.draws.shape[1],
        parameters=tuple(parameters),
        diagnostics=fit.sample.diagnostics,
        attempts=fit.sample.attempts,
    )


def _mode_notes(diagnostics: Diagnostics) -> Iterator[Note]:
    if diagnostics.modes and not any(problem.code == "modes" for problem in diagnostics.problems):
        caution = "The draws hold them in these shares, so a mean or an interval may fall between them."
        yield Note(code="several_modes", message=f"{modes_text(diagnostics.modes)} {caution}")


def _about_model(plan: Plan) -> dict[str, Any]:
    responses = (
        ResponseModel(
            response=each.name,
            family=each.family,
            links=each.all_links,
            categories=each.categories or each.outcomes,
        )
        for each in plan.responses
    )
    return _about_rows(plan.rows) | {
        "formulas": plan.spec.all_formulas,
        "responses": tuple(responses),
        "groups": {group: len(levels) for group, levels in group_levels(plan).items()},
        "notes": (*outcome_notes(plan), *plan.notes),
    }


def _about_program(fit: ProgramFit) -> dict[str, Any]:
    rows = RowAccount(total=fit.observations, filtered=0, dropped=0, used=fit.observations, missing={})
    return _about_rows(rows) | {"formulas": (), "responses": (), "groups": {}, "notes": fit.notes}


def _about_rows(rows: RowAccount) -> dict[str, Any]:
    return {"rows_used": rows.used, "rows_dropped": rows.dropped, "rows": rows}


def group_levels(plan: Plan) -> dict[str, tuple[str, ...]]:
    """The levels of each group, over all of its terms."""
    levels: dict[str, tuple[str, ...]] = {}
    for term in plan.group_terms:
        levels[term.group] = tuple(dict.fromkeys((*levels.get(term.group, ()), *term.levels)))
    return levels

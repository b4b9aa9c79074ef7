"""What every result says about itself: whether its fit can be trusted, and how its draws were summarised."""

from collections.abc import Iterable
from typing import Any

from bayesd.cost import expect_records
from bayesd.errors import LimitError
from bayesd.posterior.fit import Fit
from bayesd.posterior.program_fit import AnyFit
from bayesd.records import Record
from bayesd.stats.estimates import Center, Interval, Summarizing

MAX_RESULT_ROWS = 1_000_000
MAX_RESULT_DRAWS = 5_000_000
_DRAWS_A_RECORD = 40  # that cost as much as a row

PRIOR_ONLY = "The fit ignored the response, so this describes the priors."


class Answer(Record):
    converged: bool
    """False if the sampler's diagnostics found a problem. The result is then not to be relied on."""
    warnings: tuple[str, ...]
    """What to know before using the result."""


class SummarizedAnswer(Answer):
    center: Center
    """What `estimate` is. `est_error` is the standard deviation for a mean, and the MAD for a median."""
    interval: Interval
    probability: float
    """The share of the posterior between `lower` and `upper`."""


def caveats(fit: AnyFit, warnings: Iterable[str] = ()) -> dict[str, Any]:
    """The fields of an `Answer`, with the question's own warnings after those about the fit."""
    diagnostics = fit.sample.diagnostics
    about_fit = [f"The fit did not converge. {problem.message}" for problem in diagnostics.problems]
    prior_only = isinstance(fit, Fit) and fit.plan.prior_only
    return {
        "converged": diagnostics.ok,
        "warnings": (*about_fit, *[PRIOR_ONLY] * prior_only, *warnings),
    }


def heading(fit: AnyFit, how: Summarizing, warnings: Iterable[str] = ()) -> dict[str, Any]:
    """The fields of a `SummarizedAnswer`."""
    return caveats(fit, warnings) | {name: getattr(how, name) for name in Summarizing.model_fields}


def check_result_size(rows: int, hint: str, draws_each: int = 0) -> None:
    for count, most, what in (
        (rows, MAX_RESULT_ROWS, "rows"),
        (rows * draws_each, MAX_RESULT_DRAWS, "draws"),
    ):
        if count > most:
            detail = f"The result would have {count:,} {what}, and the limit is {most:,}."
            raise LimitError("result_too_large", detail, hint=hint)
    expect_records(rows + rows * draws_each / _DRAWS_A_RECORD)

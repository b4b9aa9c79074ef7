"""Sums over simulations, which are all that is kept of them, and the figures that follow from those."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from pydantic import Field
from scipy import special

from bayesd.power.decisions import Decider, Finding
from bayesd.records import Record

_Z = 1.959964  # of a 95% interval


class Tally(Record):
    """Of one decision at one size."""

    simulations: int = 0
    successes: int = 0
    failed: int = 0
    not_converged: int = 0
    estimated: int = 0
    widths: float = 0
    compared: int = 0
    """Estimates whose true value is known. The sums that follow are over those."""
    true_values: float = 0
    errors: float = 0
    covered: int = 0
    signed: int = 0
    """Successes whose true value is not zero. The sums that follow are over those."""
    wrong_signs: int = 0
    estimated_sizes: float = 0
    true_sizes: float = 0

    @classmethod
    def of(cls, finding: Finding, true: float | None, converged: bool) -> Self:
        sums: dict[str, float] = {
            "simulations": 1,
            "successes": finding.success,
            "not_converged": not converged,
        }
        if finding.estimate:
            estimate, lower, upper = finding.estimate
            sums |= {"estimated": 1, "widths": upper - lower}
            if true is not None:
                sums |= {"compared": 1, "true_values": true, "errors": estimate - true}
                sums["covered"] = lower <= true <= upper
            if true and finding.success:
                sums |= {"signed": 1, "wrong_signs": (estimate > 0) != (true > 0)}
                sums |= {"estimated_sizes": abs(estimate), "true_sizes": abs(true)}
        return cls.model_validate(sums)

    @classmethod
    def total(cls, tallies: Sequence[Self]) -> Self:
        return cls(**{name: sum(getattr(each, name) for each in tallies) for name in cls.model_fields})


class SizeTallies(Record):
    size: dict[str, int]
    rows: int
    tallies: tuple[Tally, ...]
    """One for each decision."""


class Simulated(Record):
    """What a run of simulations leaves."""

    sizes: tuple[SizeTallies, ...]
    warnings: tuple[str, ...] = ()
    failures: dict[str, str] = Field({})
    """By the code of an error, the first one's text."""


class _Decided(Record):
    hypothesis: str
    decision: str
    """What counts as a success: `star`, or the rule in words."""


class Power(_Decided):
    """Shares are from 0 to 1. A figure that needs the true value is null if the true model lacks it."""

    size: dict[str, int]
    """One combination of the request's `sizes`."""
    rows: int
    simulations: int
    """Those that are done."""
    power: float
    """The share of the simulations that succeeded."""
    power_error: float
    """Its Monte Carlo standard error."""
    power_lower: float
    """Wilson's 95% interval."""
    power_upper: float
    sign_error: float | None
    """The share of the successes whose estimate has the wrong sign (type S)."""
    exaggeration: float | None
    """The successes' mean absolute estimate, over their mean absolute true value (type M)."""
    true_value: float | None
    """Its mean. Like the estimate, it is of a hypothesis's left side less its right."""
    bias: float | None
    """The mean of the estimate less the true value."""
    probability: float
    """The share of the posterior in each simulation's interval."""
    coverage: float | None
    """The share of the intervals that hold the true value."""
    mean_width: float | None
    not_converged: float
    """The share of the simulations whose fit did not converge. They count by what they found."""
    failed: float
    """The share that could not be fitted or decided. They count as no success."""


class LeastSize(_Decided):
    size: dict[str, int] | None
    """Along the first of `sizes`, the least from which on the power is reached. Null if none is."""
    held: dict[str, int]
    """The other sizes."""
    interpolated: int | None
    """Where the power is reached between that size and the one before it."""


class PowerResults(Record):
    results: tuple[Power, ...]
    least_sizes: tuple[LeastSize, ...]
    warnings: tuple[str, ...]


def power_results(runs: Iterable[Simulated], deciders: Sequence[Decider], wanted: float) -> PowerResults:
    by_size: dict[tuple[int, ...], list[SizeTallies]] = {}
    warnings: dict[str, None] = {}
    failures: dict[str, str] = {}
    for run in runs:
        warnings |= dict.fromkeys(run.warnings)
        failures = run.failures | failures
        for each in run.sizes:
            by_size.setdefault(tuple(each.size.values()), []).append(each)
    curves = [
        [
            _power(decider, parts[0], Tally.total([each.tallies[at] for each in parts]))
            for _, parts in sorted(by_size.items())
        ]
        for at, decider in enumerate(deciders)
    ]
    results = tuple(row for curve in curves for row in curve)
    said = [f"Some simulations failed, and count as no success. {text}" for text in failures.values()]
    if worst := max((row.not_converged for row in results), default=0):
        said.append(f"Up to {100 * worst:.2g}% of the fits at a size did not converge.")
    least = tuple(each for curve in curves for each in _least_sizes(curve, wanted))
    return PowerResults(results=results, least_sizes=least, warnings=(*warnings, *said))


def _power(decider: Decider, at: SizeTallies, tally: Tally) -> Power:
    def mean(total: float, count: float) -> float | None:
        return total / count if count else None

    count, power = tally.simulations, tally.successes / tally.simulations
    error, shrunk = math.sqrt(power * (1 - power) / count), _Z**2 / count
    middle, reach = power + shrunk / 2, math.hypot(_Z * error, shrunk / 2)
    return Power(
        hypothesis=decider.decision.hypothesis,
        decision=decider.decision.rule,
        size=at.size,
        rows=at.rows,
        simulations=count,
        power=power,
        power_error=error,
        power_lower=max(0, min(power, (middle - reach) / (1 + shrunk))),
        power_upper=min(1, max(power, (middle + reach) / (1 + shrunk))),
        sign_error=mean(tally.wrong_signs, tally.signed),
        exaggeration=mean(tally.estimated_sizes, tally.true_sizes),
        true_value=mean(tally.true_values, tally.compared),
        bias=mean(tally.errors, tally.compared),
        probability=decider.probability,
        coverage=mean(tally.covered, tally.compared),
        mean_width=mean(tally.widths, tally.estimated),
        not_converged=tally.not_converged / count,
        failed=tally.failed / count,
    )


def _least_sizes(curve: Sequence[Power], wanted: float) -> Iterator[LeastSize]:
    by_others: dict[tuple[tuple[str, int], ...], list[Power]] = {}
    for row in (row for row in curve if row.size):
        by_others.setdefault(tuple(row.size.items())[1:], []).append(row)
    for others, rows in by_others.items():
        first = max((at + 1 for at, row in enumerate(rows) if row.power < wanted), default=0)
        yield LeastSize(
            hypothesis=rows[0].hypothesis,
            decision=rows[0].decision,
            size=rows[first].size if first < len(rows) else None,
            held=dict(others),
            interpolated=_between(rows[first - 1], rows[first], wanted) if 0 < first < len(rows) else None,
        )


def _between(short: Power, enough: Power, wanted: float) -> int:
    """The probit of a test's power is nearly linear in the root of its sample size."""
    (low, start), (high, end) = (
        (next(iter(row.size.values())), special.ndtri(min(max(row.power, half), 1 - half)))
        for row in (short, enough)
        for half in [0.5 / row.simulations]
    )
    share = (special.ndtri(wanted) - start) / (end - start) if end > start else 1
    return int(min(high, max(low + 1, math.ceil((low**0.5 + share * (high**0.5 - low**0.5)) ** 2))))

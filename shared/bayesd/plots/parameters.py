"""Which parameters a plot shows, and their draws."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.errors import InputError, LimitError, quoted
from bayesd.plots.chart import cut_note
from bayesd.posterior.names import COEFFICIENT_CLASSES, draws_of, names_of
from bayesd.posterior.program_fit import AnyFit, ProgramFit
from bayesd.stats.density import kernel_density
from bayesd.stats.estimates import Summarizing
from bayesd.terms.target import Reported

ParameterPlotName = Literal["trace", "rank", "density", "half_eye", "intervals", "pairs"]

# How many parameters each plot shows by default, and at most.
_ROOM: dict[ParameterPlotName, tuple[int, int]] = {
    "trace": (9, 24),
    "rank": (9, 24),
    "density": (12, 24),
    "half_eye": (20, 40),
    "intervals": (40, 200),
    "pairs": (4, 6),
}
_DENSITY_POINTS = 120


class ParameterPlot(Summarizing):
    """The draws of some parameters."""

    plot: ParameterPlotName
    parameters: tuple[str, ...] = Field((), max_length=200)
    """Names as in a hypothesis (`x`, `b_x`, `r_g[a,Intercept]`), or whole classes (`b`, `sd`, `cor`)."""


@dataclass(frozen=True, eq=False)
class Chosen:
    names: Sequence[str]
    draws: Floats  # (parameters, chains, draws)
    bounds: Sequence[tuple[float, float]]
    note: str  # says so if some were left out

    @property
    def pooled(self) -> Floats:
        """(parameters, draws of all chains)."""
        return self.draws.reshape(len(self.names), -1)

    def density(self, position: int) -> tuple[Floats, Floats]:
        """Points and heights, without the far ends of a long tail."""
        draws, (lower, upper) = self.pooled[position], self.bounds[position]
        first, last = np.quantile(draws, [0.002, 0.998])
        margin = (last - first) / 10
        points = np.linspace(max(lower, first - margin), min(upper, last + margin), _DENSITY_POINTS)
        return points, kernel_density(draws, points, lower, upper)


def choose(fit: AnyFit, request: ParameterPlot) -> Chosen:
    usual, most = _ROOM[request.plot]
    names, note = _named(fit, request.parameters), ""
    if len(names) > most:
        raise LimitError(
            "too_many_parameters",
            f"The {request.plot} plot shows up to {most} parameters, not {len(names):,}.",
        )
    if not names:
        names, note = _by_default(fit, request.plot, usual)
    if len(names) < (least := 2 if request.plot == "pairs" else 1):
        raise InputError("too_few_parameters", f"The {request.plot} plot needs {least} or more parameters.")
    lookup = names_of(fit)
    draws = np.reshape([draws_of(fit, lookup.find(name)) for name in names], (len(names), *fit.draws.shape))
    if undefined := [name for name, own in zip(names, draws, strict=True) if not np.isfinite(own).all()]:
        raise InputError("undefined_draws", f"Some draws of {quoted(undefined)} are infinite or undefined.")
    return Chosen(names, draws, [_bounds(fit, name) for name in names], note)


def _named(fit: AnyFit, asked: Sequence[str]) -> list[str]:
    """A coefficient that has the name of a class comes before that class."""
    reported = _varying(fit)
    found: list[str] = []
    for name in asked:
        members = [row.name for row in reported if row.class_ == name]
        found += members if members and f"b_{name}" not in fit.values else [name]
    return list(dict.fromkeys(found))


def _by_default(fit: AnyFit, plot: ParameterPlotName, room: int) -> tuple[list[str], str]:
    rows = _varying(fit)
    if plot in ("half_eye", "intervals"):  # on one axis, an intercept or a smooth would dwarf the effects
        coefficients = [row for row in rows if row.class_ in COEFFICIENT_CLASSES]
        effects = [row for row in coefficients if not row.is_baseline and row.class_ != "bs"]
        rows = effects or coefficients or rows
    names = [row.name for row in rows]
    if len(names) <= room:
        return names, ""
    if plot in ("trace", "rank") or (plot == "pairs" and not fit.sample.diagnostics.ok):
        worst = set(sorted(names, key=lambda name: _effective_draws(fit, name))[:room])
        note = f" These are the {room} of {len(names):,} parameters with the fewest effective draws."
        return [name for name in names if name in worst], note
    return names[:room], cut_note(room, len(names), "parameters")


def _varying(fit: AnyFit) -> list[Reported]:
    if isinstance(fit, ProgramFit):
        pairs = zip(fit.reported, fit.values.values(), strict=True)
        return [row for row, draws in pairs if -math.inf < draws.min() < draws.max() < math.inf]
    held = {each.name for each in fit.plan.parameters.sampled if each.constant is not None}
    return [row for row in fit.plan.parameters.reported if row.name not in held]


def _effective_draws(fit: AnyFit, name: str) -> float:
    mixing = fit.sample.mixing[name]
    return min(mixing.ess_bulk or 0, mixing.ess_tail or 0)


def _bounds(fit: AnyFit, name: str) -> tuple[float, float]:
    if isinstance(fit, ProgramFit):  # its declarations are not known, but the usual bounds show in the draws
        draws = draws_of(fit, names_of(fit).find(name))
        return (0, 1 if draws.max() <= 1 else math.inf) if draws.min() >= 0 else (-math.inf, math.inf)
    parameters = fit.plan.parameters
    if any(row.name == name and row.class_ in ("cor", "rescor", "cortime") for row in parameters.reported):
        return -1, 1
    # A bare `Intercept` is b_Intercept here, and not the sampled one that has bounds.
    own = f"b_{name}" if f"b_{name}" in fit.values else name
    return next((each.bounds for each in parameters.sampled if each.name == own), (-math.inf, math.inf))

"""A Bayes factor along the scale of its coefficient's prior."""

import math
from typing import Literal

import numpy as np

from bayesd.errors import InputError
from bayesd.plots.chart import BLUE, INK, Chart, along, colors, layer, number, panel, reference_line
from bayesd.posterior.evidence.across_priors import AcrossPriors, AcrossPriorsRequest, PriorEvidence

_POWERS_OF_TEN = "abs(datum.value) > 4 ? '1e' + datum.value : format(pow(10, datum.value), '.1~r')"


class AcrossPriorsPlot(AcrossPriorsRequest):
    """A coefficient's Bayes factor against the null, along the scale of its prior."""

    plot: Literal["prior_bayes_factors"]


def across_priors_plot(found: AcrossPriors) -> Chart:
    rows = [row for row in found.results if row.scale and row.log_bf is not None]
    if not rows:
        detail = "None of these priors has both a scale and a Bayes factor."
        raise InputError("no_bayes_factor", detail, hint=found.results[0].reason)
    curves, fitted = list(dict.fromkeys(row.curve for row in rows)), [row for row in rows if row.fitted]
    color = colors("curve", curves) if len(curves) > 1 else {"value": BLUE}
    title = f"Scale of the prior{f', {curves[0]}' * (len(curves) == 1)}"
    across = number("scale", title, axis={"grid": False}, type="log", nice=False)
    # The factor's logarithm is drawn, since the factor itself may be too large for a number.
    up = number(
        "log10", "Bayes factor against the null", axis={"labelExpr": _POWERS_OF_TEN, "tickMinStep": 0.5}
    )
    style = {"strokeWidth": 2, "point": len(rows) < 10 * len(curves)}
    layers = [
        layer("line", [_series(rows)], style, x=across, y=up, color=color),
        reference_line("y", 0),
        layer("circle", [_series(fitted)], {"color": INK, "size": 70, "opacity": 1}, x=along("scale"), y=up),
    ]
    note = f"Above 1, the data favour an effect over {found.parameter} = {found.null:g}."
    ends = [f"{word} {end:g}" for word, end in (("above", found.lb), ("below", found.ub)) if end is not None]
    note += f" The priors are kept {' and '.join(ends)}." * bool(ends)
    note += " The point is the fit's own prior." * bool(fitted)
    reasons = dict.fromkeys(
        row.reason for row in found.results if row.reason and (row.bf or row.log_bf is None)
    )
    return Chart("Bayes factor across priors", note, panel(layers), [*found.warnings, *reasons])


def _series(rows: list[PriorEvidence]) -> dict[str, object]:
    logs = np.array([row.log_bf for row in rows], dtype=np.float64)
    return {
        "scale": [row.scale for row in rows],
        "log10": logs / math.log(10),
        "curve": [row.curve for row in rows],
    }

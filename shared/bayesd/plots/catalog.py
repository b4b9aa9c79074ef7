"""Every plot of one fit, by the name in its request."""

from dataclasses import replace

from bayesd.classical.classical import classical
from bayesd.plots.chains import pairs_plot, rank_plot, trace_plot
from bayesd.plots.chart import Chart
from bayesd.plots.checks import CheckPlot, StatisticsPlot, check_plot, statistics_plot
from bayesd.plots.classical import ClassicalPlot, classical_plot
from bayesd.plots.effects import EffectsPlot, effects_plot
from bayesd.plots.groups import GroupEffectsPlot, group_effects_plot
from bayesd.plots.marginals import density_plot, half_eye_plot, intervals_plot
from bayesd.plots.parameters import ParameterPlot, choose
from bayesd.plots.smooths import SmoothsPlot, smooths_plot
from bayesd.posterior.answer import caveats
from bayesd.posterior.fit import Fit
from bayesd.posterior.program_fit import AnyFit

PlotOfDraws = (
    ParameterPlot | GroupEffectsPlot | EffectsPlot | SmoothsPlot | CheckPlot | StatisticsPlot | ClassicalPlot
)
"""Those that need no cross-validation, which on a large fit is a job."""

_OF_CHAINS = {"trace": trace_plot, "rank": rank_plot, "pairs": pairs_plot}
_OF_MARGINALS = {"density": density_plot, "half_eye": half_eye_plot, "intervals": intervals_plot}


def parameter_plot(fit: AnyFit, request: ParameterPlot) -> Chart:
    chosen, plot = choose(fit, request), request.plot
    chart = _OF_CHAINS[plot](fit, chosen) if plot in _OF_CHAINS else _OF_MARGINALS[plot](chosen, request)
    return replace(chart, warnings=caveats(fit)["warnings"])


def plot_of_draws(fit: Fit, request: PlotOfDraws) -> Chart:
    match request:
        case ParameterPlot():
            return parameter_plot(fit, request)
        case GroupEffectsPlot():
            return group_effects_plot(fit, request)
        case EffectsPlot():
            return effects_plot(fit, request)
        case SmoothsPlot():
            return smooths_plot(fit, request)
        case ClassicalPlot():
            return classical_plot(classical(fit, request))
        case CheckPlot():
            return check_plot(fit, request)
        case StatisticsPlot():
            return statistics_plot(fit, request)

"""Plots of averages, marginal means and shares of variance."""

import pytest

from bayesd.data.table import table_from
from bayesd.plots.averages import averages_plot, means_plot, variances_plot
from bayesd.posterior.effects.averages import AveragesRequest, averages
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from bayesd.posterior.variances import VariancesRequest, variances
from tests.plots.examples import AWKWARD, drawn_texts, layers_of
from tests.posterior.examples import DATA, made_up_fit


def test_many_values_of_a_number_make_a_curve_for_each_level():
    found = averages(made_up_fit("y ~ x * h"), AveragesRequest(at={"x": (0, 1, 2, 3, 4)}, by=["h"]))
    ((line,),) = layers_of(averages_plot(found).view, "line")
    assert (line["x"][::2], line["curve"][:2]) == ([0, 1, 2, 3, 4], ["h = u", "h = v"])
    assert line["estimate"] == [row.estimate for row in found.results]


def test_levels_are_rows_under_their_own_text():
    fit = made_up_fit("y ~ label", DATA.with_columns(table_from({"label": AWKWARD * 6}).columns))
    drawn = drawn_texts(means_plot(marginal_means(fit, MarginalMeansRequest(variables=["label"]))))
    assert {f"label = {each}" for each in AWKWARD} <= set(drawn)


def test_the_shares_that_are_drawn_make_up_the_whole():
    chart = variances_plot(variances(made_up_fit("y ~ x + (1 | g)"), VariancesRequest()))
    ((points,),) = layers_of(chart.view, "circle")
    assert (len(points["estimate"]), sum(points["estimate"])) == (3, pytest.approx(1))

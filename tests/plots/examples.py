"""Fits with made-up draws, awkward text, and ways to read a plot."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from bayesd.plots.rendering import render
from tests.posterior.examples import made_up_fit
from tests.posterior.test_every_model import TABLE

AWKWARD = [
    "<img src=x onerror=alert(1)>",
    "a.b[0] \\ \"c\" 'd'",
    "**e** _f_ `g` [h](i) $j$ | k &amp;",
    "constructor",
    "__proto__",
    "größe 大 {{ 7 * 7 }}",
]


def fit_of(formula, table=TABLE, *, diverging=(), **options):
    """`diverging` are positions among the draws of the first chain."""
    fit = made_up_fit(formula, table, **options)
    diverged = np.zeros(fit.draws.shape, dtype=bool)
    diverged[0, list(diverging)] = True
    return fit.with_draws(replace(fit.draws, sample_stats={"diverging": diverged}))


def layers_of(view, mark=None):
    """The data of each layer that draws `mark`, in order."""
    if "mark" in view:
        return [view["data"]["values"]] if mark in (None, view["mark"]["type"]) else []
    parts = next(view[key] for key in ("layer", "concat", "vconcat") if key in view)
    return [data for part in parts for data in layers_of(part, mark)]


def texts_of(svg):
    return [
        "".join(each.itertext())
        for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    ]


def drawn_texts(chart):
    return texts_of(render(chart.spec(), "svg"))

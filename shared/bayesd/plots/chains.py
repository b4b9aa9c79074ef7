"""Plots that show how the sampler fared: traces, ranks and pairs."""

import numpy as np

from bayesd.arrays import Bools, Floats, Ints
from bayesd.plots.chart import (
    BLUE,
    PALE,
    RED,
    Chart,
    Spec,
    along,
    colors,
    evenly,
    grid,
    layer,
    number,
    panel,
    panel_size,
    reference_line,
)
from bayesd.plots.parameters import Chosen
from bayesd.posterior.sampled import SampledFit

_TRACE_POINTS = 1600  # in a panel, over all chains
_RANK_BINS = 20
_PAIR_POINTS = 500
_MOST_DIVERGENCES = 200
_PAIR_SIDE = 130


def trace_plot(fit: SampledFit, chosen: Chosen) -> Chart:
    columns, width, height = panel_size(len(chosen.names))
    diverged = np.unique(np.nonzero(_diverged(fit))[1]) + 1
    panels = []
    for name, chains in zip(chosen.names, chosen.draws, strict=True):
        kept = (_outline(chain, max(50, _TRACE_POINTS // fit.chains // 2)) for chain in chains)
        lines = layer(
            "line",
            ({"chain": at + 1, "draw": own + 1, "value": chains[at, own]} for at, own in enumerate(kept)),
            {"strokeWidth": 0.7, "opacity": 0.7},
            x=_counting_axis("draw", chains.shape[1]),
            y=number("value", axis={"tickCount": 4}),
            color=_chain_colors(fit),
        )
        ticks = layer(
            "rule",
            [{"draw": diverged[evenly(len(diverged), _MOST_DIVERGENCES)]}],
            {"color": RED, "y": height - 7, "y2": height},
            x=along("draw"),
        )
        panels.append(panel([lines, ticks] if len(diverged) else [lines], width, height, name))
    note = "Each chain's draws in turn. Chains that mix well overlap, and do not drift."
    note += " Red ticks mark divergences." * bool(len(diverged))
    return Chart("Traces", note + chosen.note, grid(panels, columns, ["color"]))


def rank_plot(fit: SampledFit, chosen: Chosen) -> Chart:
    columns, width, height = panel_size(len(chosen.names))
    edges = np.linspace(0, fit.size, _RANK_BINS + 1)
    panels = []
    for name, chains in zip(chosen.names, chosen.draws, strict=True):
        ranks = chains.ravel().argsort().argsort().reshape(chains.shape)
        counts = (np.histogram(chain, edges)[0] for chain in ranks)
        steps = layer(
            "line",
            (
                {"chain": at, "rank": edges, "count": np.append(own, own[-1])}
                for at, own in enumerate(counts, 1)
            ),
            {"interpolate": "step-after", "strokeWidth": 1.3},
            x=_counting_axis("rank", fit.size),
            y=number("count", axis={"tickCount": 4}, zero=True),
            color=_chain_colors(fit),
        )
        panels.append(panel([steps, reference_line("y", chains.shape[1] / _RANK_BINS)], width, height, name))
    note = (
        "Each chain's draws, counted by their rank among all. Chains that mix well stay near the dashed line."
    )
    return Chart("Ranks", note + chosen.note, grid(panels, columns, ["color"]))


def pairs_plot(fit: SampledFit, chosen: Chosen) -> Chart:
    count, side = len(chosen.names), max(_PAIR_SIDE, 440 // len(chosen.names))
    diverged = np.flatnonzero(_diverged(fit))
    shown = [
        (evenly(fit.size, _PAIR_POINTS), BLUE, 0.3),
        (diverged[evenly(len(diverged), _MOST_DIVERGENCES)], RED, 0.9),
    ]
    densities = [chosen.density(position) for position in range(count)]
    drawn = chosen.pooled[:, np.concatenate([draws for draws, _, _ in shown])]

    def axis(field: str, position: int, titled: bool) -> Spec:
        ends = np.concatenate([drawn[position], densities[position][0]])
        look = {"labels": titled, "tickCount": 4, "grid": False, "titleLimit": side}
        domain = [float(ends.min()), float(ends.max())]
        return number(field, chosen.names[position] if titled else None, axis=look, domain=domain, nice=False)

    def cell(row: int, column: int) -> Spec:
        if column > row:
            return panel([layer("point", [])], side, side)
        across = axis("x", column, row == count - 1)
        if row == column:
            curve = [dict(zip("xy", densities[row], strict=True))]
            height = number("y", axis=False, zero=True)
            return panel([layer("area", curve, {"color": PALE}, x=across, y=height)], side, side)
        clouds = [
            layer(
                "circle",
                [{"x": chosen.pooled[column, draws], "y": chosen.pooled[row, draws]}],
                {"size": 12, "color": color, "opacity": opacity},
                x=across,
                y=axis("y", row, column == 0),
            )
            for draws, color, opacity in shown
            if len(draws)
        ]
        return panel(clouds, side, side)

    cells = [cell(row, column) for row in range(count) for column in range(count)]
    note = f"{len(shown[0][0]):,} of the {fit.size:,} draws." + " Divergences are red." * bool(len(diverged))
    return Chart(
        "Pairs of parameters", note + chosen.note, grid(cells, count) | {"spacing": 12, "bounds": "flush"}
    )


def _outline(chain: Floats, stretches: int) -> Ints:
    """The positions of the lowest and highest draw in each stretch. Thinning would lose the spikes."""
    length = -(-len(chain) // stretches)
    starts = np.arange(0, len(chain), length)
    padded = np.pad(chain, (0, -len(chain) % length), mode="edge").reshape(-1, length)
    return np.union1d(starts + padded.argmin(axis=1), starts + padded.argmax(axis=1))


def _diverged(fit: SampledFit) -> Bools:
    """(chains, draws)."""
    return fit.draws.sample_stats["diverging"].astype(np.bool_)


def _counting_axis(field: str, count: int) -> Spec:
    return number(
        field, axis={"grid": False, "values": [0, count // 2, count]}, domain=[0, count], nice=False
    )


def _chain_colors(fit: SampledFit) -> Spec:
    return colors("chain", range(1, fit.chains + 1), "Chain")

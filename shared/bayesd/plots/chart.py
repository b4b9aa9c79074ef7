"""The few shapes of Vega-Lite that every plot is built from, and the look that they share.

Fields have fixed names. Users' text appears only as values, titles and quoted strings, never where Vega-Lite
would read it as a path.
"""

import json
import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

from bayesd.arrays import Ints
from bayesd.plots.sizing import fitted, label_limit, letters_in, overhang
from bayesd.posterior.answer import SummarizedAnswer
from bayesd.stats.estimates import Estimate, Summarizing

Spec = dict[str, Any]
Row = TypeVar("Row")

INK, GREY, BLUE, PALE, RED = "#1f2933", "#6b7580", "#0b64a0", "#a9cce6", "#c2401b"
# Okabe and Ito's colours, which stay apart under colour blindness.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#444444", "#b8a900")
WIDTH, HEIGHT = 520, 300
ROW_HEIGHT = 22
MOST_PANELS = 24

_NOTE_WIDTH = 110
_SCREEN_PADDING = 8
_LETTERS_ACROSS = 30  # in the narrowest panel
_MOST_LEVEL_LABELS = 12
_NOT_IN_XML = dict.fromkeys([*range(0x20), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], " ")
# Vega groups rows in JavaScript objects, which all have these keys already.
_INHERITED = re.compile(
    r"constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__\w+__"
)
_PLAIN = {"fontWeight": "normal", "color": INK}
_CONFIG: Spec = {
    "font": "Arial, Liberation Sans, sans-serif",
    "background": "white",
    "padding": {"top": 12, "bottom": 12, "left": 30, "right": 20},  # a viewer's font may be wider
    "aria": False,  # a description of every mark would double the SVG; the chart has one of its own
    "view": {"stroke": None},
    "axis": {
        "domainColor": "#aab2ba",
        "tickColor": "#aab2ba",
        "gridColor": "#edf0f2",
        "labelColor": "#3e4c59",
        "labelFontSize": 11,
        "labelLimit": 260,
        "labelSeparation": 6,
        "titleColor": INK,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titleLimit": WIDTH,
        "titlePadding": 8,
    },
    # Four digits may be a year.
    "axisQuantitative": {"labelExpr": "abs(datum.value) < 1e4 ? replace(datum.label, ',', '') : datum.label"},
    "axisY": {"labelFlush": True},  # or a label would lift its panel's title out of line
    "legend": {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": "normal", "symbolOpacity": 1},
    "range": {"category": PALETTE},
    "title": {"color": INK, "subtitleColor": GREY, "subtitleFontSize": 11, "subtitleLineHeight": 14},
}


@dataclass(frozen=True)
class Chart:
    title: str
    note: str  # how to read it
    view: Spec
    warnings: Sequence[str] = ()

    def spec(self, width: int | None = None) -> Spec:
        """Without a `width` in pixels, its size suits a page of a paper."""
        view, config, letters = self.view, _CONFIG, _NOTE_WIDTH
        if width:
            left = _SCREEN_PADDING + overhang(view, width)
            inner = width - left - _SCREEN_PADDING
            view, config, letters = fitted(view, inner), _screen_config(inner, left), letters_in(inner)
        heading = {
            "text": self.title,
            "subtitle": _wrapped([self.note], letters),
            "fontSize": 14,
            "offset": 14,
        }
        if self.warnings:  # in the picture itself, which travels without its response
            warned = {
                "text": _wrapped(self.warnings, letters),
                "fontSize": 11,
                "lineHeight": 14,
                "offset": 12,
            }
            view = {"vconcat": [view], "title": {**_PLAIN, **warned, "color": RED, "anchor": "start"}}
        whole = {
            "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
            "description": f"{self.title}. {self.note}",
            "title": {**heading, "anchor": "start", "limit": width or 1.5 * WIDTH},
            "vconcat": [view],
        }
        return {**_drawable(whole), "config": config}


def _screen_config(width: int, left: int) -> Spec:
    """Legends go below, so that the panels can have all the width."""
    legend = {
        "orient": "bottom",
        "columns": max(2, width // 140),
        "columnPadding": 24,
        "labelLimit": 130,
        "titleLimit": width,
    }
    return _CONFIG | {
        "padding": dict.fromkeys(_CONFIG["padding"], _SCREEN_PADDING) | {"left": left},
        "axis": _CONFIG["axis"] | {"labelLimit": label_limit(width), "titleLimit": min(WIDTH, 0.62 * width)},
        "legend": _CONFIG["legend"] | legend | {"layout": {"bottom": {"direction": "vertical"}}},
    }


def layer(kind: str, series: Iterable[Mapping[str, Any]], style: Spec | None = None, **encoding: Any) -> Spec:
    """One kind of mark. In each of `series` a field is a list or array of values, or one value for all."""
    values = [{name: _sendable(cells) for name, cells in each.items()} for each in series]
    lists = [name for name, cells in values[0].items() if isinstance(cells, list)] if values else []
    return {
        "data": {"values": values},
        **({"transform": [{"flatten": lists}]} if lists else {}),
        "mark": {"type": kind, **(style or {})},
        "encoding": encoding,
    }


def number(field: str, title: str | None = None, *, axis: Spec | bool = True, **scale: Any) -> Spec:
    """A field on a numeric axis. The layers of a panel share the first axis and scale that they are given."""
    drawn = {"tickCount": 6, **(axis if isinstance(axis, dict) else {})} if axis else None
    scale = {"zero": False, **scale}
    return {"field": field, "type": "quantitative", "title": title, "axis": drawn, "scale": scale}


def category(field: str, levels: Iterable[str | int], title: str | None = None, **more: Any) -> Spec:
    """A field of labels, in the order given."""
    return {"field": field, "type": "nominal", "title": title, "scale": {"domain": list(levels)}, **more}


def row_axis(
    field: str, labels: Sequence[str], *, labelled: bool = True, above: float = 0.5, below: float = 0.5
) -> Spec:
    """Rows 0, 1, 2... from the top. As numbers, their labels may repeat and marks may rise between."""
    look = {
        **_labelled(labels),
        "labels": labelled,
        "labelFlush": False,
        "labelPadding": 6,
        "ticks": False,
        "domain": False,
    }
    domain = [-above, len(labels) - 1 + below]
    return number(field, axis=look, domain=domain, nice=False, reverse=True)


def label_axis(field: str, labels: Sequence[str], title: str | None) -> Spec:
    """Places 0, 1, 2... from the left. They are numbers, so that marks may be set beside them."""
    look = {**_labelled(labels), "grid": False, "labelFlush": False, "labelLimit": 110}
    if len(labels) > _MOST_LEVEL_LABELS:
        look["labelOverlap"] = "greedy"
    if (longest := max(map(len, labels))) > 3 and longest * len(labels) > _LETTERS_ACROSS:
        look |= {"labelAngle": -40, "labelSeparation": 0}
    return number(field, title, axis=look, domain=[-0.6, len(labels) - 0.4], nice=False)


def along(field: str) -> Spec:
    """A numeric field on an axis that another layer or channel has set up."""
    return {"field": field, "type": "quantitative"}


def colors(
    field: str, levels: Iterable[str | int], title: str | None = None, *, ordered: bool = False
) -> Spec:
    coded = category(field, levels, title)
    if ordered or len(coded["scale"]["domain"]) > len(PALETTE):
        coded["scale"]["scheme"] = {"name": "viridis", "extent": [0, 0.85]}
    return coded


def reference_line(channel: str, value: float, color: str = GREY) -> Spec:
    style = {"color": color, "strokeDash": [4, 3]}
    return layer("rule", [{"at": value}], style, **{channel: along("at")})


def panel(layers: Sequence[Spec], width: float = WIDTH, height: float = HEIGHT, title: str = "") -> Spec:
    heading = (
        {"title": {**_PLAIN, "text": title, "fontSize": 12, "limit": width + 20, "offset": 6}}
        if title
        else {}
    )
    return {"layer": list(layers), "width": width, "height": height, **heading}


def grid(panels: Sequence[Spec], columns: int, shared: Iterable[str] = ()) -> Spec:
    """Panels in rows, with one scale for each of the `shared` channels."""
    resolve = {"scale": dict.fromkeys(shared, "shared")}
    return {"concat": list(panels), "columns": columns, "spacing": 20, "resolve": resolve}


def panel_size(count: int) -> tuple[int, int, int]:
    """The columns, width and height that suit so many panels."""
    if count == 1:
        return 1, WIDTH, HEIGHT
    if count in (2, 4):
        return 2, 300, 190
    return (3, 200, 140) if count <= 12 else (6, 105, 100)


def estimate_columns(rows: Sequence[Estimate]) -> dict[str, Any]:
    names = ("estimate", "lower", "upper")
    return {name: np.array([getattr(row, name) for row in rows], dtype=np.float64) for name in names}


def split_by(rows: Iterable[Row], *fields: str) -> list[list[Row]]:
    """The rows that share the values of some fields, in the order of their first appearance."""
    parts: dict[object, list[Row]] = {}
    key = attrgetter(*fields)
    for row in rows:
        parts.setdefault(key(row), []).append(row)
    return list(parts.values())


def evenly(count: int, most: int) -> Ints:
    """Up to `most` positions, from the first of `count` to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def summarized(how: Summarizing | SummarizedAnswer) -> str:
    """`means with 95% intervals`."""
    kind = "highest-density intervals" if how.interval == "highest_density" else "intervals"
    return f"{how.center}s with {100 * how.probability:g}% {kind}"


def cut_note(shown: int, total: int, things: str) -> str:
    """A sentence to add to a note, after a space, if a plot had no room for all."""
    return f" These are the first {shown} of {total:,} {things}." * (shown < total)


def _labelled(labels: Sequence[str]) -> Spec:
    # JSON is the syntax of Vega's own strings, so a label cannot end the one that it is in.
    expression = f"{json.dumps(_drawable(list(labels)))}[datum.value]"
    return {
        "values": list(range(len(labels))),
        "tickCount": len(labels),
        "labelExpr": expression,
        "labelOverlap": False,
    }


def _drawable(part: Any) -> Any:
    """Part of a specification, without the text that would stop Vega or the reading of its SVG."""
    match part:
        case dict():
            return {name: _drawable(each) for name, each in part.items()}
        case list():
            return [each if isinstance(each, float) else _drawable(each) for each in part]
        case str():
            return f"{part} " if _INHERITED.fullmatch(part) else part.translate(_NOT_IN_XML)
    return part


def _wrapped(paragraphs: Iterable[str], letters: int) -> list[str]:
    most = math.ceil(4 * _NOTE_WIDTH / letters)
    return [line for each in paragraphs for line in textwrap.wrap(each, letters, max_lines=most)]


def _sendable(cells: Any) -> Any:
    """Arrays lose the digits that no screen could show. What is not finite becomes null, and is not drawn."""
    if not isinstance(cells, np.ndarray | np.generic):
        return cells
    if (cells := np.asarray(cells)).dtype.kind != "f":
        return cells.tolist()
    finite = np.isfinite(cells)
    spread = np.ptp(np.quantile(cells[finite], [0.1, 0.9])) if finite.sum() > 20 else 0
    if 1e-15 < spread < 1e15:
        with np.errstate(over="ignore", invalid="ignore"):
            cells = cells.round(3 - math.floor(math.log10(spread)))
    return np.where(np.isfinite(cells), cells, np.array(None)).tolist()

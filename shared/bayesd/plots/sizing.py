"""Lays a plot's panels out again for a width on a screen, where its text keeps its size."""

import json
import math
from collections.abc import Iterator
from typing import Any

Spec = dict[str, Any]

_LETTER = 5.4  # the mean width in a label, in pixels
_WIDER_FONT = 0.16  # by how much a viewer's font may be wider than the one that was measured

_NUMBERS, _TITLE = 36, 22  # beside a panel
_NARROWEST_PANEL = 130
_SPACING = 20


def fitted(view: Spec, width: int) -> Spec:
    """`width` is for the panels and their axes."""
    if "layer" in view:
        return _resized(view, width - _label_room(view, width))
    if "vconcat" in view:
        return view | {"vconcat": [fitted(each, width) for each in view["vconcat"]]}
    panels, columns = view["concat"], view["columns"]
    if view.get("bounds") == "flush":  # a matrix, whose panels keep their places
        side = max(30, (width - _NUMBERS - _TITLE + view["spacing"]) // columns - view["spacing"])
        return view | {"concat": [_resized(each, side) | {"height": side} for each in panels]}
    room, columns = max(_label_room(each, width) for each in panels), min(columns, len(panels))
    if width < columns * (_NARROWEST_PANEL + room + _SPACING):
        columns = max(1, width // (_NARROWEST_PANEL + room + _SPACING))
        panels = list(map(_with_row_labels, panels))  # any of them may now start a row
    rooms = sum(max(_label_room(each, width) for each in panels[at::columns]) for at in range(columns))
    each_width = (width - rooms - _SPACING * (columns - 1)) // columns
    return view | {"concat": [_resized(each, each_width) for each in panels], "columns": columns}


def overhang(view: Spec, width: int) -> int:
    """How far the labels of rows may reach out to the left in another font."""
    if "layer" in view:
        return round(_WIDER_FONT * _label_room(view, width)) * any(_row_axes(view))
    return max(overhang(each, width) for each in view.get("concat") or view["vconcat"])


def letters_in(width: int) -> int:
    return int(width / _LETTER / (1 + _WIDER_FONT))


def label_limit(width: int) -> int:
    return min(320, round(0.42 * width))


def _resized(panel: Spec, width: int) -> Spec:
    """Its height follows a wider panel a little, unless it depends on a number of rows."""
    stretch = 1 if any(_row_axes(panel)) else min(1.6, max(0.8, math.sqrt(width / panel["width"])))
    titled = {"title": panel["title"] | {"limit": width + _SPACING}} if "title" in panel else {}
    return panel | titled | {"width": width, "height": round(stretch * panel["height"])}


def _vertical_channels(panel: Spec) -> Iterator[Spec]:
    """Those that have an axis."""
    channels = (each["encoding"].get("y", {}) for each in panel["layer"])
    return (channel for channel in channels if channel.get("axis"))


def _names_rows(channel: Spec) -> bool:
    """Such an axis looks its labels up in a list. One of numbers may have an expression too."""
    return str((channel.get("axis") or {}).get("labelExpr")).startswith("[")


def _row_axes(panel: Spec) -> Iterator[Spec]:
    return (each["axis"] for each in _vertical_channels(panel) if _names_rows(each))


def _label_room(panel: Spec, width: int) -> int:
    for axis in _row_axes(panel):
        labels, _ = json.JSONDecoder().raw_decode(axis["labelExpr"])
        longest = min(label_limit(width), round(_LETTER * max(map(len, labels))) + 4)
        return 10 + (longest if axis["labels"] else 0)
    return next((_NUMBERS + _TITLE * bool(each.get("title")) for each in _vertical_channels(panel)), 6)


def _with_row_labels(panel: Spec) -> Spec:
    def labelled(layer: Spec) -> Spec:
        if not _names_rows(y := layer["encoding"].get("y", {})):
            return layer
        return layer | {"encoding": layer["encoding"] | {"y": y | {"axis": y["axis"] | {"labels": True}}}}

    return panel | {"layer": list(map(labelled, panel["layer"]))}

"""Plotly figures for what stands still: axes, hover and zoom.

Figures are plain dictionaries, because building `graph_objects` costs more than a whole rerun;
the tests validate them against Plotly's schema. The browser replots a figure only when it differs,
so ranges are rounded outwards and whatever a control changes belongs in marks.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.locale.formats import shorten

from .marks import Channel, Texts, Tip
from .palette import FAINT, INK, MUTED, PAPER
from .scene import Figure

Range = tuple[float, float]
Spec = dict[str, Any]


def padded(values: ArrayLike, share: float = 0.06) -> Range:
    """The range of the finite values with a margin; never empty."""
    finite = np.asarray(values, dtype=float)
    finite = finite[np.isfinite(finite)].clip(-1e307, 1e307)  # so that the width is finite
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    margin = share * (high - low) if high - low > 1e-12 * abs(high) else max(abs(high) / 10, 0.5)
    return low - margin, high + margin


def round_up(value: float) -> float:
    """The next of 1, 1.5, 2, 3, 5, 7.5 times a power of ten."""
    if not 1e-300 < value < 1e300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return power * next(step for step in (1, 1.5, 2, 3, 5, 7.5, 10, 15) if step * power >= value)


def rounded(limits: Range) -> Range:
    """A slightly wider range with round ends, which similar runs share."""
    step = round_up((limits[1] - limits[0]) / 14)
    return step * math.floor(limits[0] / step), step * math.ceil(limits[1] / step)


def axis(title: str, limits: Range, *, log: bool = False, grid: bool = True, **more: Any) -> Spec:
    """A number axis; `limits` are in the data's units, also on a log axis."""
    logarithmic: Spec = {"type": "log", "range": [math.log10(end) for end in limits]} if log else {}
    if log and max(limits) / min(limits) >= 10:
        logarithmic["dtick"] = math.ceil(math.log10(max(limits) / min(limits)) / 5)
    readable_in_si = 1e-3 < max(map(abs, limits)) < 1e9 and not (log and min(limits) < 1e-3)
    return {
        "title": {"text": shorten(title, 44), "standoff": 4, "font": {"size": 13}},
        "type": "linear",
        "range": [float(end) for end in limits],
        "showgrid": grid,
        "gridcolor": "rgba(128,136,155,0.16)",
        "zeroline": False,
        "ticklabeloverflow": "allow",  # spares Plotly from measuring every label
        "tickangle": 0,
        "showline": True,
        "linecolor": FAINT,
        "exponentformat": "SI" if readable_in_si else "power",
        **logarithmic,
        **more,
    }


def named_axis(title: str, names: Sequence[str], *, longest: int = 16, **more: Any) -> Spec:
    """An axis with name i at position i. Of many names, only every so many is written."""
    every = math.ceil(len(names) / 24) or 1
    ticks = {
        "tickvals": list(range(0, len(names), every)),
        "ticktext": [shorten(name, longest) for name in names[::every]],
        "automargin": True,
        "tickangle": None,
    }
    return axis(title, (-0.5, len(names) - 0.5), grid=False) | ticks | more


def hidden_axis(limits: Range, **more: Any) -> Spec:
    return {"range": [float(end) for end in limits], "visible": False, **more}


def trace(mode: str, x: ArrayLike, y: ArrayLike, texts: Sequence[str] = (), **style: Any) -> Spec:
    """A Plotly scatter trace, or bars. Each point says its text on hover."""
    kind = {"type": "bar"} if mode == "bar" else {"type": "scatter", "mode": mode}
    said = {"hovertext": list(texts), "hoverinfo": "text"} if texts else {"hoverinfo": "skip"}
    return {"x": np.asarray(x), "y": np.asarray(y), **kind, **said, **style}


def hover(x: ArrayLike, y: ArrayLike, texts: Sequence[str]) -> Spec:
    """An invisible trace that only answers the pointer."""
    return trace("none", x, y, texts)


def tip(text: Texts, *readings: tuple[Spec, Channel]) -> Tip:
    """A mark's values along some axes, under their titles and as percentages where they are."""
    numbers: dict[str, Channel] = {}
    shares: dict[str, Channel] = {}
    for spec, values in readings:
        is_share = spec.get("tickformat", "").endswith("%")
        (shares if is_share else numbers)[spec["title"]["text"]] = values
    return Tip(text, numbers, shares)


def figure(x: Spec, y: Spec, traces: Sequence[Spec] = (), **layout: Any) -> Figure:
    """Axes, and any traces, on a clear background. `layout` overrides Plotly's layout keys."""
    left, bottom = (
        0 if not spec.get("visible", True) else titled if spec["title"]["text"] else untitled
        for spec, titled, untitled in ((y, 54, 40), (x, 38, 21))
    )
    return {
        "data": list(traces),
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "margin": {"l": left, "r": 14, "t": 7, "b": bottom},
            "font": {"size": 12, "color": MUTED},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "showlegend": False,
            "hovermode": "closest",
            "hoverlabel": {
                "bgcolor": PAPER,
                "bordercolor": MUTED,
                "font": {"size": 13, "color": INK},
            },
            **layout,
        },
        "config": {
            "displayModeBar": False,
            "doubleClick": False,  # the player resets the axes itself
            "showAxisDragHandles": False,
            "typesetMath": False,
        },
    }

"""Small charts that several pages share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.locale.formats import joined
from engine.arrays import Floats

from . import axes
from .marks import Channel, Line, Mark, Segments, Tip
from .palette import ACCENT, INK
from .scene import Chart, Key, Words


class Series(NamedTuple):
    name: str
    values: Floats
    color: int


def curves(
    title: Words,
    x: axes.Spec,
    y: axes.Spec,
    along: ArrayLike,
    series: Sequence[Series],
    *,
    upto: ArrayLike | None = None,
    ahead: bool = False,
    within: axes.Range = (-np.inf, np.inf),
    labels: Sequence[str] = (),
    under: Sequence[Mark] = (),
    keys: Sequence[Key] = (),
    **panel: Any,
) -> Chart:
    """Lines that grow as the scene plays: frame f reaches vertex upto[f], by default vertex f.

    With `ahead`, what is still to come shows faintly. Values are drawn no further out than
    `within`. Tips give the true ones, and any `labels` in place of `along`.
    `panel` must give `alt`.
    """
    along = np.asarray(along)
    last = (np.arange(len(along)) if upto is None else np.asarray(upto))[:, None]
    marks = list(under)
    for each in series:
        tip = axes.tip(each.name, (x, along), (y, each.values))
        if labels:
            places = [f"{each.name}\n{x['title']['text']}: {label}" for label in labels]
            tip = axes.tip(places, (y, each.values))
        line = Line(along, each.values.clip(*within), color=each.color, tip=tip)
        marks += [replace(line, opacity=0.25, width=1.5)] * ahead
        marks.append(replace(line, upto=last, head=True))
    legend = [*(Key(each.name, each.color) for each in series), *keys]
    panel.setdefault("scrub", along[last[:, 0]])
    panel.setdefault("legend", legend)
    return Chart(title, axes.figure(x, y), marks, **panel)


def bars(
    title: str,
    names: Sequence[str],
    values: ArrayLike,
    texts: Sequence[str],
    color: int | Sequence[int] = ACCENT,
    spans: tuple[Floats, Floats] | None = None,
    **panel: Any,
) -> Chart:
    """Named bars that stand still, the first on top. `spans` are each one's lowest and highest."""
    lengths, places = np.asarray(values, dtype=float), np.arange(len(names))
    low, high = spans or (lengths, lengths)
    said = [f"{name}: {text}" for name, text in zip(names, texts, strict=True)]
    marker = {"color": color, "cornerradius": 2}
    bar = axes.trace("bar", lengths, places, said, orientation="h", marker=marker)
    if spans:
        bar["error_x"] = {"array": high - lengths, "arrayminus": lengths - low, "color": INK}
    labels = axes.trace("text", np.maximum(high, 0), places, textposition="middle right")
    labels |= {"text": [f" {text}" for text in texts], "textfont": {"color": INK}}
    left = min(low.min(), 0)
    right = left + 1.4 * ((max(high.max(), 0) - left) or 1)
    figure = axes.figure(
        axes.hidden_axis((left, right), fixedrange=True),
        axes.named_axis("", names, longest=24, range=[len(names) - 0.5, -0.5], fixedrange=True),
        [bar, labels],
    )
    return Chart(title, figure, [], f"{title}. {joined(said)}", **panel)


def line(series: Series, x: ArrayLike, **style: Any) -> axes.Spec:
    """A curve that stands still, for `lines`."""
    return {
        "x": x,
        "y": series.values,
        "mode": "lines" if len(series.values) > 1 else "markers",
        "line": {"color": series.color, **style},
        "name": series.name,
        "hoverinfo": "name+x+y",
    }


def lines(title: str, x: axes.Spec, y: axes.Spec, traces: list[axes.Spec], **panel: Any) -> Chart:
    """The pointer reads all curves at once. `panel` must give `alt`."""
    keys = [Key(t["name"], t["line"]["color"], dashed="dash" in t["line"]) for t in traces]
    panel.setdefault("legend", keys)
    return Chart(title, axes.figure(x, y, traces, hovermode="x unified"), [], **panel)


def level(y: Channel, color: int, tip: Tip) -> Segments:
    """A dashed line across a chart whose x-axis is linear."""
    return Segments(-np.inf, y, np.inf, y, color=color, dashed=True, tip=tip)

"""A run's path over the contours of its loss."""

from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.linear import coefficient_plane, loss_surface, path_plane
from engine.prepare import thinned_rows

from . import axes
from .marks import HOLLOW, Contours, Line, Mark, Points
from .palette import ACCENT, INK
from .scene import Chart, Words

SIDE = 33
SURFACE_CELLS = 3000  # rows times outputs; the contours of more look no different


def landscape(
    title: Words,
    path: Floats,
    X: Floats,
    y: Ints,
    names: list[str],
    *,
    l1: float = 0.0,
    l2: float = 0.0,
    multiclass: str = "softmax",
    color: int = ACCENT,
    **panel: Any,
) -> Chart:
    """`path` is (frames, outputs, 1 + features), and `names` names the features."""
    outputs, width = path.shape[1:]
    notes = []
    if outputs == 1 and width <= 3:
        plane = coefficient_plane(path[-1], width - 2, width - 1)
        titles = ["intercept", *(f"weight of {name}" for name in names)][-2:]
    else:
        plane = path_plane(path)
        titles = ["weights, from start to end", "sideways"]
        notes.append(f"A slice through {outputs * width:,} weights.")
    u, v = plane.project(path).T
    least = max(np.ptp(u), np.ptp(v), 1e-9) / 4
    limits = [axes.rounded((along.min() - least, along.max() + least)) for along in (u, v)]
    rows = thinned_rows(y, max(SURFACE_CELLS // outputs, 200))
    if len(rows) < len(y):
        notes.append(f"Contours from {len(rows):,} rows.")
    # Thinning spares rare classes, so each class is weighted back to its true size.
    weights = np.bincount(y)[y[rows]] / np.bincount(y[rows])[y[rows]]
    across, up = (np.linspace(*ends, SIDE) for ends in limits)
    heights = loss_surface(
        plane, across, up, X[rows], y[rows], l1, l2, multiclass, weights
    ).penalised
    levels = np.quantile(heights, np.linspace(0.1, 0.97, 10) ** 2)
    marks: list[Mark] = [
        Contours(heights[None], (*limits[0], *limits[1]), levels=levels, opacity=0.6),
        Points(u[0], v[0], hollow=HOLLOW, color=INK, size=7),
        Line(u, v, upto=np.arange(len(u))[:, None], head=True, color=color),
    ]
    figure = axes.figure(
        axes.axis(titles[0], limits[0], grid=False), axes.axis(titles[1], limits[1], grid=False)
    )
    panel.setdefault("note", " ".join(notes))
    alt = "The weights' path over the contour lines of the training loss."
    return Chart(title, figure, marks, alt, **panel)

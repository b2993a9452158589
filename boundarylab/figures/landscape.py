"""A run's path over the contours of its loss."""

import numpy as np

from boundarylab.locale import _, quantities
from boundarylab.locale.formats import sentences
from engine.arrays import Floats, Ints
from engine.linear import CoefficientPlane, coefficient_plane, loss_surface, path_plane
from engine.prepare import thinned_rows

from . import axes
from .marks import HOLLOW, Contours, Line, Mark, Points
from .palette import ACCENT, INK
from .scene import Chart

SIDE = 27
SURFACE_CELLS = 1500  # rows times outputs; the contours of more look no different


def weighted_sample(y: Ints, most: int) -> tuple[Ints, Floats]:
    """Rows to draw a loss from, and how many rows of its class each stands for."""
    rows = thinned_rows(y, most)
    return rows, np.bincount(y)[y[rows]] / np.bincount(y[rows])[y[rows]]


def loss_contours(
    plane: CoefficientPlane,
    limits: list[axes.Range],
    X: Floats,
    y: Ints,
    l1: float = 0.0,
    l2: float = 0.0,
    multiclass: str = "softmax",
) -> tuple[Contours, str]:
    """The contours, and a note if they are from only some of the rows."""
    rows, weights = weighted_sample(y, max(SURFACE_CELLS // len(plane.origin), 200))
    across, up = (np.linspace(*ends, SIDE) for ends in limits)
    surface = loss_surface(plane, across, up, X[rows], y[rows], l1, l2, multiclass, weights)
    levels = np.quantile(surface.penalised, np.linspace(0.1, 0.97, 10) ** 2)
    note = _("Contours from {rows}.", rows=quantities.rows(len(rows))) if len(rows) < len(y) else ""
    extent = (*limits[0], *limits[1])
    return Contours(surface.penalised[None], extent, levels=levels, opacity=0.6), note


def landscape(
    path: Floats, X: Floats, y: Ints, names: list[str], l1: float, l2: float, multiclass: str
) -> Chart:
    """`path` is (frames, outputs, 1 + features), and `names` names the features."""
    outputs, width = path.shape[1:]
    if outputs == 1 and width <= 3:
        plane = coefficient_plane(path[-1], width - 2, width - 1)
        note = _("Contours are for the last intercept.") if width == 3 else ""
        titles = [_("intercept"), *(_("weight of {name}", name=name) for name in names)][-2:]
    else:
        plane, titles = path_plane(path), [_("from start to end"), _("detour")]
        note = _("A flat slice through {weights}.", weights=quantities.weights(outputs * width))
    u, v = plane.project(path).T
    least = max(np.ptp(u), np.ptp(v), 1e-9) / 4
    limits = [axes.rounded((along.min() - least, along.max() + least)) for along in (u, v)]
    contours, sampled = loss_contours(plane, limits, X, y, l1, l2, multiclass)
    across, up = (axes.axis(*each, grid=False) for each in zip(titles, limits, strict=True))
    tip = axes.tip("", (across, u), (up, v))
    marks: list[Mark] = [
        contours,
        Points(u[0], v[0], hollow=HOLLOW, color=INK, size=7),
        Line(u, v, upto=np.arange(len(u))[:, None], head=True, color=ACCENT, tip=tip),
    ]
    alt = _("The weights' path over the contour lines of the training loss.")
    figure, note = axes.figure(across, up), sentences(note, sampled)
    return Chart(_("Path down the loss"), figure, marks, alt, note=note, span=3, tall=1)

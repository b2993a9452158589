"""The five scalings side by side: the rows as each sees them, above the loss that it descends.

All ten windows share one pair of hidden axes, which never needs replotting. Within a window, a
unit across is as long as a unit up, so a squashed cloud or a narrow ravine looks it.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.maps import CERTAIN_LEAD
from boundarylab.figures.marks import (
    HOLLOW,
    RING,
    Boxes,
    Line,
    Mark,
    Points,
    Regions,
    Segments,
    Text,
    Tip,
)
from boundarylab.figures.palette import BAD, CIRCLE, CROSS, FAINT, INK, MUTED, class_shape
from boundarylab.figures.plane import class_keys
from boundarylab.figures.scene import Chart, Key
from boundarylab.locale import _
from boundarylab.locale.formats import sentences, shorten
from engine.arrays import Floats, Progress
from engine.linear import predictions, scores
from engine.linear.ravine import Ravine, ravine

from .narration import compact, penalty_note, steps_needed
from .training import COLORS, NAMES, STANDARD, Descents, ScaledProblem

PITCH = 1.06  # from one window's left edge to the next one's
TALL, LOW = 1.25, 0.7  # a window's height; its width is 1. A projector's panel is wide and low.
BETWEEN = 0.45  # room for the labels between the upper and the lower windows
HEIGHTS = np.array([0.02, 0.12, 0.4, 1, 2.5, 6, 14])  # 1 is the contour through the start
TINTS = tuple((0.25 * np.tanh(np.linspace(0, 3, 48))).round(3))


@dataclass(frozen=True)
class Window:
    """A view of some plane, placed in the gallery."""

    centre: Floats
    width: float  # in the plane's units
    corner: tuple[float, float]
    tall: float

    @property
    def size(self) -> Floats:
        return np.array([1, self.tall])

    def place(self, points: Floats, margin: float = 0.0) -> Floats:
        """(2, ...) from points (..., 2). Those outside are held at the edge."""
        within = (points - self.centre) / self.width + self.size / 2
        return np.moveaxis(within.clip(margin, self.size - margin) + self.corner, -1, 0)


def ravines(scaled: ScaledProblem, progress: Progress | None = None) -> list[Ravine]:
    shapes = []
    for k in range(len(NAMES)):
        if progress:
            progress(k / len(NAMES))
        shapes.append(ravine(scaled.loss, k, HEIGHTS, scaled.sample))
    return shapes


def gallery(descents: Descents, shapes: list[Ravine], projected: bool) -> Chart:
    tall = LOW if projected else TALL
    top = 2 * tall + BETWEEN
    scaled, lefts = descents.scaled, np.arange(len(NAMES), dtype=np.float64) * PITCH
    marks: list[Mark] = []
    for k, shape in enumerate(shapes):
        marks += [*_rows_seen(descents, k, tall), *_descent(descents, k, shape, tall)]
    for floor in (0, top - tall):
        marks.append(Boxes(lefts, floor, lefts + 1, floor + tall, color=FAINT, fill=0, width=1.5))
    label = partial(Text, lefts + 0.5, size=0.1, color=MUTED, zooms=True, room=1.03, halo=False)
    conditions = [f"κ = {compact(each.condition)}" for each in scaled.loss.curvatures]
    marks += [
        label(top + 0.13, list(map(_, NAMES)), size=0.125, bold=True, color=np.array(COLORS)),
        label(tall - 0.12, conditions, color=INK, halo=True),
    ]
    if not projected:  # its low windows have no room
        needed = [
            [
                _("steps: {count}", count=steps_needed(descents.runs, k, f))
                for k in range(len(NAMES))
            ]
            for f in range(len(descents.runs.steps))
        ]
        marks.append(label(0.12, needed, color=INK, halo=True))
    for line, term in enumerate(scaled.shown_terms):
        marks.append(label(top - tall - 0.12 - 0.2 * line, _spans(scaled, term)))
    figure = axes.figure(
        axes.hidden_axis((-0.02, lefts[-1] + 1.02), constrain="domain"),
        axes.hidden_axis((-0.02, top + 0.26), scaleanchor="x", constrain="domain"),
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )
    legend = class_keys(scaled.problem.dataset.classes)
    if scaled.outlier_term in scaled.shown_terms:
        legend.append(Key(_("outlier"), INK, CIRCLE, RING))
    legend += [Key(_("start"), INK, CIRCLE, HOLLOW), Key(_("minimum"), INK, CROSS)]
    title = _("Scaled rows, and the way down the loss")
    names = [shorten(scaled.names[term], 24) for term in scaled.shown_terms]
    across, up = [*names, shorten(scaled.problem.dataset.target, 24)][:2]
    notes = [
        _("Top: {across} across and {up} up, to scale, with their ranges.", across=across, up=up),
        _("Below: the loss's contours and condition number κ."),
    ]
    if len(scaled.names) > 2:
        legend.append(Key(_("wrong"), BAD, CIRCLE, RING))
        title = _("2 of {count} terms, and the loss", count=len(scaled.names))
        notes.append(_("No boundary is drawn, since other terms count too."))
    if len(scaled.dotted_rows) < len(scaled.ordinary_y):
        notes.append(_("The pictures use a sample; all training rows are learnt from."))
    note = sentences(*notes, penalty_note(scaled))
    alt = _("For each scaling, the scaled rows and the path of descent over contours of the loss.")
    return Chart(title, figure, marks, alt, legend=legend, note=note, span=8)


def _spans(scaled: ScaledProblem, term: int) -> list[str]:
    columns = [scaled.ordinary(k, term) for k in range(len(NAMES))]
    return [_("{low} to {high}", low=compact(c.min()), high=compact(c.max())) for c in columns]


def _rows_seen(descents: Descents, k: int, tall: float) -> list[Mark]:
    scaled = descents.scaled
    terms, rows = scaled.shown_terms, scaled.dotted_rows
    y, points = scaled.problem.y_train[rows], np.zeros((len(rows), 2))
    points[:, : len(terms)] = scaled.seen[k][rows]
    low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
    side = 1.15 * (high - low).max() / min(tall, 1) or 1.0
    if len(terms) == 1:
        points[:, 1] = (y / (scaled.problem.classes - 1) - 0.5) * side / 2
    window = Window((low + high) / 2, side, (PITCH * k, tall + BETWEEN), tall)
    (left, floor), (x0, y0) = window.corner, window.place(np.zeros(2))
    classes, top = [scaled.problem.dataset.classes[code] for code in y.tolist()], floor + tall
    tip = Tip(classes, {scaled.names[j]: points[:, side] for side, j in enumerate(terms)})
    marks: list[Mark] = [
        _model(descents, k, window, points),
        Segments([left, x0], [y0, floor], [left + 1, x0], [y0, top], color=MUTED, width=0.7),
        Points(*window.place(points), color=y, shape=class_shape(y), size=5, tip=tip),
    ]
    if scaled.outlier_term in terms:
        outlier, code = np.zeros(2), scaled.problem.y_train[-1]
        outlier[: len(terms)] = scaled.seen[k][-1]
        across, up = window.place(outlier, margin=0.08)
        value = compact(outlier[terms.index(scaled.outlier_term)])
        beside = left + (0.76 if across <= left + 0.5 else 0.24)
        marks += [
            Points(across, up, color=int(code), shape=int(class_shape(code)), size=6),
            Points(across, up, hollow=RING, size=13),
            Text(beside, up, value, size=0.1, zooms=True, room=0.46),
        ]
    return marks


def _model(descents: Descents, k: int, window: Window, points: Floats) -> Mark:
    """Its regions, if the window has all its terms. Otherwise rings around its mistakes."""
    scaled, runs, problem = descents.scaled, descents.runs, descents.scaled.problem
    if len(scaled.names) > 2:
        Z = scaled.prepared[STANDARD].design.transform(problem.X_train[scaled.dotted_rows])
        wrong = predictions(runs.thetas[:, k], Z) != problem.y_train[scaled.dotted_rows]
        x, y = window.place(points)
        return Points(x, y, opacity=wrong, color=BAD, hollow=RING, size=11, glide=False)
    signs = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])
    corners = window.centre + window.width / 2 * window.size * signs
    layers = scores(runs.weights[:, k], corners[:, np.argsort(scaled.shown_terms)]).swapaxes(1, 2)
    (left, floor), colors = window.corner, tuple(range(problem.classes))
    extent = left, left + 1, floor, floor + window.tall
    layers = layers.reshape(*layers.shape[:2], 2, 2)
    return Regions(layers, extent, colors=colors, ramp=TINTS, reach=CERTAIN_LEAD, width=1.5)


def _descent(descents: Descents, k: int, shape: Ravine, tall: float) -> list[Mark]:
    path = shape.plane.project(descents.runs.weights[:, k])
    reach = max(np.abs(path[0]).max(), 1e-3 * np.abs(shape.rings[0]).max())
    window = Window(0.3 * path[0], 2 * reach, (PITCH * k, 0), tall)
    across, up = window.place(path, margin=0.03)
    tip = Tip(_(NAMES[k]), {_("steps"): descents.runs.steps, _("loss"): descents.runs.losses[:, k]})
    marks: list[Mark] = [
        Line(x, y, color=COLORS[k], width=0.6, opacity=0.55, fill=0.1)
        for x, y in zip(*window.place(_smoothed(shape.rings)), strict=True)
    ]
    return [
        *marks,
        Points(*window.place(np.zeros(2)), shape=CROSS, size=8),
        Points(across[0], up[0], hollow=HOLLOW, size=8),
        Line(across, up, upto=np.arange(len(path))[:, None], head=True, width=1.4, tip=tip),
    ]


def _smoothed(rings: Floats) -> Floats:
    """Closed curves with their corners cut twice, so that they meet the window's edge neatly."""
    for _cut in range(2):
        following = np.roll(rings, -1, axis=1)
        rings = np.dstack([3 * rings + following, rings + 3 * following]) / 4
        rings = rings.reshape(len(rings), -1, 2)
    return np.hstack([rings, rings[:, :1]])

"""The five scalings side by side: the rows as each sees them, above the loss that it descends.

All ten windows share one pair of hidden axes, which never needs replotting. Within a window, a
unit across is as long as a unit up, so a squashed cloud or a narrow ravine looks it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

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
)
from boundarylab.figures.palette import BAD, CIRCLE, CROSS, FAINT, INK, MUTED, class_shape
from boundarylab.figures.plane import class_keys
from boundarylab.figures.scene import Chart, Key
from boundarylab.locale.formats import shorten
from engine.arrays import Floats, Progress
from engine.linear.ravine import Ravine, ravine

from .contest import COLORS, NAMES, Contest, Outcome
from .narration import compact, small_print

PITCH = 1.06  # from one window's left edge to the next one's
TALL, LOW = 1.25, 0.8  # a window's height; its width is 1. A projector's panel is wide and low.
BETWEEN = 0.46  # room for the labels between the upper and the lower windows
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


def ravines(contest: Contest, progress: Progress | None = None) -> list[Ravine]:
    shapes = []
    for lane in range(len(NAMES)):
        if progress:
            progress(lane / len(NAMES))
        shapes.append(ravine(contest.scaled_loss, lane, HEIGHTS, contest.sample))
    return shapes


def gallery(outcome: Outcome, shapes: list[Ravine], projected: bool) -> Chart:
    tall = LOW if projected else TALL
    top = 2 * tall + BETWEEN
    contest, lefts = outcome.contest, np.arange(len(NAMES), dtype=np.float64) * PITCH
    marks: list[Mark] = []
    for lane, shape in enumerate(shapes):
        marks += [*_rows_seen(outcome, lane, tall), *_descent(outcome, lane, shape, tall)]
    for floor in (0, top - tall):
        marks.append(Boxes(lefts, floor, lefts + 1, floor + tall, color=FAINT, fill=0, width=1.5))
    conditions = [
        f"condition {compact(curvature.condition)}" for curvature in contest.scaled_loss.curvatures
    ]
    marks += [
        _label(lefts, top + 0.11, NAMES, size=0.125, bold=True, color=np.array(COLORS)),
        *(
            _label(lefts, top - tall - 0.09 - 0.115 * line, _spans(contest, term))
            for line, term in enumerate(contest.shown_terms)
        ),
        _label(lefts, tall + 0.08, conditions, color=INK),
    ]
    figure = axes.figure(
        axes.hidden_axis((-0.02, lefts[-1] + 1.02), constrain="domain"),
        axes.hidden_axis((-0.02, top + 0.2), scaleanchor="x", constrain="domain"),
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )
    legend = class_keys(contest.problem.dataset.classes)
    if contest.outlier_term in contest.shown_terms:
        legend.append(Key("outlier", BAD, CIRCLE, RING))
    legend += [Key("start", INK, CIRCLE, HOLLOW), Key("minimum", INK, CROSS)]
    alt = "For each scaling, the scaled rows and the path of descent over contours of the loss."
    title = "The rows as each sees them, and its way down the loss"
    return Chart(title, figure, marks, alt, legend=legend, note=small_print(contest), span=8)


def _label(lefts: Floats, y: float, words: Sequence[str], **style: Any) -> Text:
    usual: dict[str, Any] = {
        "size": 0.092,
        "color": MUTED,
        "zooms": True,
        "room": 1.03,
        "halo": False,
    }
    return Text(lefts + 0.5, y, list(words), **usual | style)


def _spans(contest: Contest, term: int) -> list[str]:
    columns = [contest.ordinary(lane, term) for lane in range(len(NAMES))]
    spans = [f"{compact(column.min())} to {compact(column.max())}" for column in columns]
    return [f"{shorten(contest.names[term], max(6, 22 - len(span)))}: {span}" for span in spans]


def _rows_seen(outcome: Outcome, lane: int, tall: float) -> list[Mark]:
    contest = outcome.contest
    terms, rows = contest.shown_terms, contest.dotted_rows
    y, points = contest.problem.y_train[rows], np.zeros((len(rows), 2))
    points[:, : len(terms)] = contest.seen[lane][rows]
    low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
    side = 1.15 * (high - low).max() / min(tall, 1) or 1.0
    if len(terms) == 1:
        points[:, 1] = (y / (contest.problem.classes - 1) - 0.5) * side / 2
    window = Window((low + high) / 2, side, (PITCH * lane, tall + BETWEEN), tall)
    (left, floor), (x0, y0) = window.corner, window.place(np.zeros(2))
    marks: list[Mark] = [
        _regions(outcome, lane, window),
        Segments(
            [left, x0], [y0, floor], [left + 1, x0], [y0, floor + tall], color=MUTED, width=0.7
        ),
        Points(*window.place(points), color=y, shape=class_shape(y), size=5),
    ]
    if contest.outlier_term in terms:
        outlier, code = np.zeros(2), contest.problem.y_train[-1]
        outlier[: len(terms)] = contest.seen[lane][-1]
        across, up = window.place(outlier, margin=0.08)
        value = f"at {compact(outlier[terms.index(contest.outlier_term)])}"
        marks += [
            Points(across, up, color=int(code), shape=int(class_shape(code)), size=6),
            Points(across, up, color=BAD, hollow=RING, size=13),
            Text(
                across + (0.25 if across < left + 0.5 else -0.25),
                up,
                value,
                color=BAD,
                size=0.095,
                zooms=True,
            ),
        ]
    return marks


def _regions(outcome: Outcome, lane: int, window: Window) -> Regions:
    """The model over the window, with the features that are not shown held at their means."""
    contest = outcome.contest
    corners = window.centre + window.width / 2 * window.size * np.array(
        [[-1, -1], [1, -1], [-1, 1], [1, 1]]
    )
    rows = np.tile(contest.scaled_loss.scalings.shift[lane], (4, 1))
    rows[:, np.add(contest.shown_terms, 1)] = corners[:, : len(contest.shown_terms)]
    scores = outcome.race.weights[:, lane] @ rows.T
    left, floor = window.corner
    return Regions(
        scores.reshape(*scores.shape[:2], 2, 2),
        (left, left + 1, floor, floor + window.tall),
        colors=tuple(range(contest.problem.classes)),
        ramp=TINTS,
        reach=CERTAIN_LEAD,
        width=1.5,
    )


def _descent(outcome: Outcome, lane: int, shape: Ravine, tall: float) -> list[Mark]:
    path = shape.plane.project(outcome.race.weights[:, lane])
    reach = max(np.abs(path[0]).max(), 1e-3 * np.abs(shape.rings[0]).max())
    window = Window(0.3 * path[0], 2 * reach, (PITCH * lane, 0), tall)
    across, up = window.place(path, margin=0.03)
    marks: list[Mark] = [
        Line(x, y, color=COLORS[lane], width=0.6, opacity=0.55, fill=0.1)
        for x, y in zip(*window.place(_smoothed(shape.rings)), strict=True)
    ]
    return [
        *marks,
        Points(*window.place(np.zeros(2)), shape=CROSS, size=8),
        Points(across[0], up[0], hollow=HOLLOW, size=8),
        Line(across, up, upto=np.arange(len(path))[:, None], head=True, color=INK, width=1.4),
    ]


def _smoothed(rings: Floats) -> Floats:
    """Closed curves with their corners cut twice, so that they meet the window's edge neatly."""
    for _ in range(2):
        following = np.roll(rings, -1, axis=1)
        rings = np.dstack([3 * rings + following, rings + 3 * following]) / 4
        rings = rings.reshape(len(rings), -1, 2)
    return np.hstack([rings, rings[:, :1]])

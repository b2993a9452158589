"""Single trees of a forest on the map, each with the rows that it drew."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from boundarylab.figures.marks import Boxes, Mark, Points
from boundarylab.figures.palette import CIRCLE, CROSS, INK, MUTED, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Words
from boundarylab.figures.tree_map import tree_regions
from engine.arrays import Ints
from engine.trees import Tree

MOST_BOXES = 600  # of each tree, where a picture holds many trees


def leaves(tree: Tree, plane: Plane, frame: int = 0) -> list[Mark]:
    """A tree's regions, shown in that frame alone."""
    marks = tree_regions(tree, plane, most_boxes=MOST_BOXES)
    return [replace(mark, start=frame, end=frame + 1) for mark in marks if isinstance(mark, Boxes)]


def one_a_frame(trees: Iterable[Tree], plane: Plane) -> list[Mark]:
    return [mark for frame, tree in enumerate(trees) for mark in leaves(tree, plane, frame)]


def on_drawn_rows(plane: Plane, values: Ints) -> Ints:
    """Values (..., training rows) as (..., the map's rows). Those of test rows mean nothing."""
    place = np.zeros(len(plane.problem.dataset.y), np.intp)
    place[plane.problem.train] = np.arange(len(plane.problem.train))
    return values[..., place[plane.rows]]


def sample_chart(
    plane: Plane, title: Words, under: Sequence[Mark], draws: Ints, **panel: Any
) -> Chart:
    """`draws` is how often each of the map's rows was drawn: (rows,), or (frames, rows)."""
    training = ~plane.is_test
    times, y, usual = draws[..., training], plane.y[training], plane.marker_size
    dots = Points(
        *plane.positions[:, training],
        color=np.where(times, y, MUTED),
        shape=np.where(times, class_shape(y), CROSS),
        size=np.array([usual - 2, usual - 1, usual + 2, usual + 5])[np.minimum(times, 3)],
    )
    legend = [Key("drawn", INK, CIRCLE), Key("out of bag", MUTED, CROSS)]
    note = "Larger marks were drawn more than once."
    if len(plane.columns) < len(plane.problem.dataset.features):
        note += " Only the leaves that this slice cuts through show."
    return plane.chart(title, under, dots=dots, legend=legend, note=note, **panel)

"""Single trees of a forest on the map, each with the rows that it drew."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from boundarylab.figures import maps
from boundarylab.figures.marks import Mark, Points
from boundarylab.figures.palette import CIRCLE, CROSS, INK, MUTED, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Key, Words
from boundarylab.figures.tree_map import lines_note, split_lines, tree_regions
from boundarylab.locale import _
from boundarylab.locale.formats import sentences
from engine.arrays import Floats, Ints
from engine.trees import Rectangles, Tree

MOST_BOXES = 600  # of each tree, where a picture holds many trees


def tree_maps(
    trees: Sequence[Tree], plane: Plane, predicted: Ints, regions: Sequence[Rectangles] = ()
) -> list[Mark]:
    """Each tree in a frame of its own. `predicted` is (trees, drawn rows).

    `regions` are the trees' own, if they are at hand.
    """
    pairs = list(zip_longest(trees, regions))

    def exact() -> list[Mark]:
        drawn = [tree_regions(tree, plane, None, MOST_BOXES, own) for tree, own in pairs]
        return maps.one_a_frame(drawn)

    lines = maps.one_a_frame([split_lines(tree, plane, None, own) for tree, own in pairs])
    return [*maps.regions(plane, predicted, exact), *lines]


def on_drawn_rows(plane: Plane, values: Ints) -> Ints:
    """Values (..., training rows) as (..., the map's rows). Those of test rows mean nothing."""
    place = np.zeros(len(plane.problem.dataset.y), np.intp)
    place[plane.problem.train] = np.arange(len(plane.problem.train))
    return values[..., place[plane.rows]]


def sample_chart(
    plane: Plane, title: Words, under: Sequence[Mark], draws: Ints, opacity: Floats | float = 1.0
) -> Chart:
    """`draws` is how often each of the map's rows was drawn: (rows,), or (frames, rows)."""
    training = ~plane.is_test
    times, y, usual = draws[..., training], plane.y[training], plane.marker_size
    dots = Points(
        *plane.positions[:, training],
        color=np.where(times, y, MUTED),
        shape=np.where(times, class_shape(y), CROSS),
        size=np.array([usual - 2, usual - 1, usual + 2, usual + 5])[np.minimum(times, 3)],
        opacity=np.broadcast_to(opacity, training.shape)[training],
    )
    legend = [Key(_("in the sample"), INK, CIRCLE), Key(_("out of bag"), MUTED, CROSS)]
    note = sentences(_("Larger marks were drawn more than once."), plane.meaning, lines_note(plane))
    return plane.chart(title, under, dots=dots, legend=legend, note=note, span=4, name="sample")

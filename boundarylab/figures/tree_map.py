"""A tree on the map: its regions as the rectangles that they are."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from boundarylab.locale import _
from boundarylab.locale.formats import sentences
from engine.arrays import Bools, Floats, Ints
from engine.trees import Ensemble, Rectangles, Tree, node_regions, rows_at
from engine.trees.splits import walk

from . import maps
from .marks import Boxes, Mark, Points, Regions, Segments
from .palette import ACCENT, INK, class_shape
from .plane import Plane
from .tree_timing import Timing

Trees = TypeVar("Trees", Tree, Ensemble)
MOST_BOXES = 3000


def tree_map(tree: Tree, plane: Plane, predicted: Ints, timing: Timing | None = None) -> list[Mark]:
    """Marks to go under the rows. `predicted` is as in `maps.regions`."""
    regions = maps.regions(plane, predicted, lambda: tree_regions(tree, plane, timing))
    if plane.shows_neighbours and set(plane.columns) <= set(plane.problem.dataset.categorical):
        # Each cell has one colour, and a traced border would only double the splits' lines.
        regions = [replace(each, width=0) for each in regions if isinstance(each, Regions)]
    return [*regions, *split_lines(tree, plane, timing)]


def map_note(plane: Plane, tree: Tree | None = None) -> str:
    """With the tree, it speaks of lines only if there are any."""
    if tree and tree.feature[0] not in plane.columns:
        return plane.note
    return sentences(plane.note, lines_note(plane))


def lines_note(plane: Plane) -> str:
    lines = _("Straight lines: the splits that depend on these axes alone.")
    return lines if plane.shows_neighbours else ""


def tree_regions(
    tree: Tree,
    plane: Plane,
    timing: Timing | None = None,
    most_boxes: int = MOST_BOXES,
    regions: Rectangles | None = None,
) -> list[Mark]:
    """The tree itself on the plane. The purer a leaf, the stronger its tint."""
    node, boxes, final = _largest(tree, regions or _regions(tree, plane), most_boxes)
    timing = timing or Timing.still(tree)
    start, end = np.where(final, timing.present(node), timing.as_leaf(node))
    seen = start < end
    node, even = node[seen], 1 / max(tree.classes, 2)
    purity = (tree.frequencies[node].max(axis=1) - even) / (1 - even)
    return [
        Boxes(
            *_corners(boxes[seen]),
            color=tree.label[node],
            fill=0.06 + 0.3 * purity,
            edge=INK,
            width=1.0 if len(node) < 150 else 0.4,
            start=start[seen],
            end=end[seen],
        )
    ]


def split_lines(
    tree: Tree, plane: Plane, timing: Timing | None = None, regions: Rectangles | None = None
) -> list[Mark]:
    """Over the predictions for nearby rows, the splits that hold whatever the other columns are."""
    if not plane.shows_neighbours or tree.feature[0] not in plane.columns:
        return []
    node, boxes, _final = regions or _regions(tree, plane)
    drawn = (_on_axes_alone(tree, plane) & np.isin(tree.feature, plane.columns))[node]
    node, boxes = node[drawn][:MOST_BOXES], boxes[drawn][:MOST_BOXES]
    at, edge = np.arange(len(node)), np.where(tree.feature[node] == plane.columns[0], 0, 2)
    # Each category has a box. Its upper edge is a split if the next category goes another way.
    high, is_category = boxes[at, edge + 1], tree.is_category[tree.feature[node]]
    own, following = (tree.branch_taken(node, (high + half) * is_category) for half in (-0.5, 0.5))
    boxes[at, edge] = boxes[at, edge + 1] = np.where(is_category, high, tree.threshold[node])
    is_inside = high < np.take(plane.extent, edge + 1)
    cuts, timing = ~is_category | ((own != following) & is_inside), timing or Timing.still(tree)
    start, end = timing.start[node[cuts]], timing.end[node[cuts]]
    return [Segments(*_corners(boxes[cuts]), color=INK, width=1.0, start=start, end=end)]


def _on_axes_alone(tree: Tree, plane: Plane) -> Bools:
    """The nodes whose path from the root asks only about the map's columns."""
    alone = np.append(True, np.isin(tree.feature[tree.parent[1:]], plane.columns))
    for level in tree.levels[1:]:
        alone[level] &= alone[tree.parent[level]]
    return alone


def node_marks(tree: Tree, plane: Plane, places: Ints) -> list[Mark]:
    """The drawn nodes' regions, and the rows. An id is the node's entry in `places`."""
    node, boxes, _final = _regions(tree, plane)
    is_drawn = np.append(True, places[1:] != places[tree.parent[1:]])
    shown = (is_drawn & _on_axes_alone(tree, plane) if plane.shows_neighbours else is_drawn)[node]
    ids = places[node[shown]]
    regions = Boxes(*_corners(boxes[shown]), color=ACCENT, fill=0.0, width=3.0, ids=ids)
    if not len(plane.rows):
        return [regions]
    # A row with a gap ends in several nodes.
    parts = list(
        walk(tree, plane.X, np.arange(len(plane.rows)), np.zeros(len(plane.rows), np.intp))
    )
    row = np.concatenate([part.walker for part in parts])
    ends, y = np.concatenate([part.node for part in parts]), plane.y[row]
    rows = Points(
        *plane.positions[:, row],
        color=y,
        shape=class_shape(y),
        hollow=(plane.is_test | plane.is_validation)[row],
        size=plane.marker_size,
        ids=places[ends],
    )
    return [regions, rows]


def node_opacity(tree: Tree, plane: Plane, node: int) -> Floats:
    """For the drawn rows: those that do not reach the node are faint."""
    opacity = np.full(len(plane.rows), 0.18)
    opacity[rows_at(tree, plane.X, node)[0]] = 1
    return opacity


def region_outline(tree: Tree, plane: Plane, node: int, timing: Timing | None = None) -> Boxes:
    """A frame around one node's region. It is empty for the root, or if it would be inexact."""
    regions = _regions(tree, plane)
    is_exact = not plane.shows_neighbours or _on_axes_alone(tree, plane)[node]
    is_its = (regions.node == node) & is_exact & (node > 0)
    start, end = (timing or Timing.still(tree)).present(np.array([node]))
    corners = _corners(regions.boxes[is_its])
    return Boxes(*corners, color=ACCENT, fill=0.0, width=4.0, start=start, end=end)


def _corners(boxes: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    left, right, bottom, top = boxes.T
    return left, bottom, right, top


def sliced(model: Trees, plane: Plane) -> tuple[Trees, tuple[int, int], Floats]:
    """The map's two columns, and where the others are held."""
    across, *others = plane.columns
    if others:
        return model, (across, others[0]), plane.known_reference
    # The upward axis is then one more column, which no tree asks about.
    wider = replace(model, is_category=np.append(model.is_category, False))
    return wider, (across, model.columns), np.append(plane.known_reference, 0)


def _regions(tree: Tree, plane: Plane) -> Rectangles:
    return node_regions(*sliced(tree, plane), plane.extent[:2], plane.extent[2:])


def _largest(tree: Tree, regions: Rectangles, most: int) -> Rectangles:
    """Of a huge tree's rectangles, the smallest stay undivided and show their mix of classes."""
    node, boxes, final = regions
    if len(node) <= most:
        return regions
    area = np.zeros(tree.nodes)
    np.add.at(area, node, (boxes[:, 1] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 2]))
    divided = area >= np.sort(area[tree.parent[node]])[-most]
    divided[0] = True
    kept = divided[tree.parent[node]] | (node == 0)
    return Rectangles(node[kept], boxes[kept], (final | ~divided[node])[kept])

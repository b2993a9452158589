"""A tree on the map: its regions as the rectangles that they are."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.trees import Rectangles, Tree, node_regions

from .marks import Boxes, Mark
from .palette import ACCENT, INK
from .plane import Plane
from .tree_timing import Timing

MOST_BOXES = 3000


def tree_regions(
    tree: Tree, plane: Plane, timing: Timing | None = None, most_boxes: int = MOST_BOXES
) -> list[Mark]:
    """Marks to go under the rows, as in `plane.chart(title, tree_regions(tree, plane))`.

    The purer a leaf, the stronger its tint.
    """
    node, boxes, final = _largest(tree, _regions(tree, plane), most_boxes)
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


def region_outline(tree: Tree, plane: Plane, node: int, timing: Timing | None = None) -> Boxes:
    """A frame around one node's region. It is empty unless the map shows that region."""
    regions = _regions(tree, plane)
    is_its = (regions.node == node) & (not plane.shows_neighbours)
    start, end = (timing or Timing.still(tree)).present(np.array([node]))
    corners = _corners(regions.boxes[is_its])
    return Boxes(*corners, color=ACCENT, fill=0.0, width=4.0, start=start, end=end)


def _corners(boxes: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    left, right, bottom, top = boxes.T
    return left, bottom, right, top


def _regions(tree: Tree, plane: Plane) -> Rectangles:
    left, right, bottom, top = plane.extent
    columns, reference = plane.columns, plane.known_reference
    if len(columns) == 1:  # the upward axis is then a column that the tree never asks about
        columns, reference = (*columns, tree.columns), np.append(reference, 0)
        tree = replace(tree, is_category=np.append(tree.is_category, False))
    return node_regions(tree, (columns[0], columns[1]), reference, (left, right), (bottom, top))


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

"""Maps through two columns, with the others held at a reference row.

A tree divides such a slice into rectangles, so rectangles go down the tree instead of points.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from .checks import checked_rows, whole_number
from .ensemble import Ensemble
from .segments import Numbers
from .splits import Splits
from .tree import Tree


class Rectangles(NamedTuple):
    """Rectangles, parents before children. A node outside the slice has none.

    Along a categorical column there is one for each code, from code − 0.5 to code + 0.5.
    """

    node: Ints
    boxes: Floats  # (rectangle, 4): left, right, bottom, top; a box owns its right and top edges
    final: Bools  # no child takes it over: a leaf's, or a category that the node never saw


def node_regions(
    tree: Tree,
    columns: tuple[int, int],
    reference: ArrayLike,
    x_range: tuple[float, float],
    y_range: tuple[float, float],
) -> Rectangles:
    """Every node's rectangles within the ranges.

    Children are drawn over their parents, so any stage of growth or pruning is the rectangles of
    the nodes that exist at that stage, in order.
    """
    row = _checked_slice(tree.is_category, columns, reference)
    strips = _strips_within(tree.is_category, columns, (x_range, y_range))
    return _send_down(tree, np.zeros(1, np.intp), tree.is_category, columns, row, strips, True)


def forest_regions(
    forest: Ensemble,
    trees: Sequence[int],
    columns: tuple[int, int],
    reference: ArrayLike,
    x_range: tuple[float, float],
    y_range: tuple[float, float],
) -> list[Rectangles]:
    """`node_regions` of each of these trees, in one pass."""
    row = _checked_slice(forest.is_category, columns, reference)
    strips = _strips_within(forest.is_category, columns, (x_range, y_range))
    nodes, roots = forest.nodes, forest.roots[list(trees)]
    node, boxes, final = _send_down(nodes, roots, forest.is_category, columns, row, strips, True)
    owner, found = nodes.tree.take(node), []
    for tree in trees:
        own, numbers = owner == tree, np.flatnonzero(nodes.tree == tree)
        found.append(Rectangles(numbers.searchsorted(node[own]), boxes[own], final[own]))
    return found


def vote_grids(
    forest: Ensemble,
    columns: tuple[int, int],
    reference: ArrayLike,
    xs: ArrayLike,
    ys: ArrayLike,
    after: Sequence[int] | None = None,
) -> Numbers:
    """Weighted votes at each grid point after each number of trees, shaped (after, y, x, class).

    xs, ys and `after` rise; by default `after` is the whole forest. Along a categorical column a
    point stands for the nearest code.
    """
    row = _checked_slice(forest.is_category, columns, reference)
    stages = [forest.trees] if after is None else list(after)
    axes, strips = [], []
    for column, points in zip(columns, (xs, ys), strict=True):
        axis = np.asarray(points, float)
        if forest.is_category[column]:
            axis = axis.round()
            strips.append(_strips(np.unique(axis)))
        else:
            strips.append(np.array([[np.nextafter(axis[0], -np.inf), axis[-1]]]))
        axes.append(axis)
    roots = forest.roots[: stages[-1]]
    node, boxes, _ = _send_down(
        forest.nodes, roots, forest.is_category, columns, row, strips, False
    )

    # A rectangle is +1 at two opposite corners of a difference image and −1 at the other two.
    # Summing along both axes fills it in.
    left, right = axes[0].searchsorted(boxes[:, :2].T, side="right")
    bottom, top = axes[1].searchsorted(boxes[:, 2:].T, side="right")
    height, width = len(axes[1]) + 1, len(axes[0]) + 1
    stage = np.searchsorted(stages, np.arange(forest.trees), side="right")
    tree = forest.nodes.tree.take(node)
    image = stage.take(tree) * forest.classes + forest.nodes.label.take(node)
    weight = forest.vote_weights.take(tree)
    votes = np.zeros((len(stages), forest.classes, height, width), weight.dtype)
    for y, x, sign in ((bottom, left, 1), (top, right, 1), (bottom, right, -1), (top, left, -1)):
        np.add.at(votes.ravel(), (image * height + y) * width + x, sign * weight)
    votes.cumsum(axis=3, out=votes)
    votes.cumsum(axis=2, out=votes)
    for later in range(1, len(votes)):
        votes[later] += votes[later - 1]
    return np.moveaxis(votes[:, :, :-1, :-1], 1, -1)


def _checked_slice(is_category: Bools, columns: tuple[int, int], reference: ArrayLike) -> Floats:
    if len({whole_number("a map column", c, 0, len(is_category) - 1) for c in columns}) != 2:
        raise ValueError("a map needs two different columns")
    row = checked_rows(np.reshape(reference, (1, -1)), is_category)[0].copy()
    row[list(columns)] = 0
    return row


def _strips_within(
    is_category: Bools, columns: tuple[int, int], ranges: Sequence[tuple[float, float]]
) -> list[Floats]:
    return [
        _strips(np.arange(np.ceil(low), np.floor(high) + 1))
        if is_category[column]
        else np.array([[low, high]], float)
        for column, (low, high) in zip(columns, ranges, strict=True)
    ]


def _strips(codes: Floats) -> Floats:
    return np.column_stack([codes - 0.5, codes + 0.5])


def _send_down(
    splits: Splits,
    roots: Ints,
    is_category: Bools,
    columns: tuple[int, int],
    row: Floats,
    strips: list[Floats],
    passing: bool,
) -> Rectangles:
    """The final rectangles, or with `passing` all, that begin as x strips crossed with y strips."""
    xs, ys = strips
    start = np.hstack([xs.repeat(len(ys), axis=0), np.tile(ys, (len(xs), 1))])
    node, boxes = roots.repeat(len(start)), np.tile(start, (len(roots), 1))
    # Where in a box each column's lower edge is; −1 for held columns and, last, for a leaf.
    edge_of = np.full(len(row) + 1, -1)
    edge_of[list(columns)] = 0, 2
    is_cut = (edge_of >= 0) & ~np.append(is_category, False)
    found = [Rectangles(node[:0], boxes[:0], np.zeros(0, bool))]
    while len(node):
        feature = splits.feature.take(node).astype(np.intp)
        edge = 4 * np.arange(len(node)) + edge_of.take(feature)
        low, high, cut = boxes.take(edge), boxes.take(edge + 1), is_cut.take(feature)
        # A box follows its upper edge (or its code), and leaves behind what is below the threshold.
        on_map = np.where(cut, high, high - 0.5)
        values = np.where(edge_of.take(feature) >= 0, on_map, row.take(feature))
        if (unknown := np.isnan(values) & (feature >= 0)).any():
            raise ValueError(f"the reference row needs a value in column {feature[unknown][0]}")
        branch = splits.branch_taken(node, values)
        final = (feature < 0) | (branch < 0)
        kept = np.arange(len(node)) if passing else final.nonzero()[0]
        found.append(Rectangles(node.take(kept), boxes.take(kept, axis=0), final.take(kept)))

        threshold = splits.threshold.take(node)
        halved = cut & (low < threshold) & (threshold < high)
        whole, halves = (~final & ~halved).nonzero()[0], halved.nonzero()[0]
        source = np.concatenate([whole, halves, halves])
        child = splits.first_child.take(node) + branch
        node, boxes = child.take(source), boxes.take(source, axis=0)
        upper = len(whole) + np.arange(len(halves))
        lower, side = upper + len(halves), edge.take(halves) % 4
        node[lower] -= 1
        boxes[upper, side] = boxes[lower, side + 1] = threshold.take(halves)
    node, boxes, final = (np.concatenate(parts) for parts in zip(*found, strict=True))
    return Rectangles(node, boxes, final)

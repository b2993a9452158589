"""A forest or boosted trees on the map: each place tinted by how the trees vote."""

from collections.abc import Sequence

import numpy as np

from engine.trees import Ensemble, Rectangles, vote_grids
from engine.trees.maps import forest_regions

from .marks import Regions
from .plane import Plane
from .tree_map import sliced

MAP_VALUES = 600_000  # in all frames of one map
FINEST, COARSEST = 97, 17  # grid points a side
FULL = 100  # a unanimous vote; a lead travels as FULL + its whole percentage, in one byte
ROUNDING = 1e-4  # sums of weighted votes are inexact; a smaller percentage is a tie
TINTS = tuple(np.linspace(0.03, 0.42, 64).round(3).tolist())


def regions_of_trees(forest: Ensemble, trees: Sequence[int], plane: Plane) -> list[Rectangles]:
    forest, columns, reference = sliced(forest, plane)
    return forest_regions(forest, trees, columns, reference, plane.extent[:2], plane.extent[2:])


def vote_map(forest: Ensemble, plane: Plane, after: Sequence[int] | None = None) -> Regions:
    """The wider the lead, the stronger the tint. `after` is the number of trees in each frame."""
    trees = np.array([forest.trees] if after is None else after)
    layers = 1 if forest.classes == 2 else forest.classes
    side = int(np.clip((MAP_VALUES / (len(trees) * layers)) ** 0.5, COARSEST, FINEST))
    forest, columns, reference = sliced(forest, plane)
    xs, ys, *_spare = *plane.ticks(side), np.arange(2.0)
    votes = vote_grids(forest, columns, reference, xs, ys, trees.tolist())
    votes = np.moveaxis(votes, -1, 1)
    leads = votes[:, 1:] - votes[:, :1] if layers == 1 else votes - votes.max(1, keepdims=True)
    # Rounding away from zero keeps a lead of one vote on the right side.
    cast = forest.vote_weights.cumsum(dtype=np.float32)[trees - 1].clip(ROUNDING)
    scaled = np.abs(leads).astype(np.float32) * FULL / cast[:, None, None, None] - ROUNDING
    shares = (FULL + np.copysign(np.ceil(scaled), leads, dtype=np.float32)).astype(np.uint8)
    return Regions(
        shares[0] if after is None else shares,
        plane.extent,
        colors=tuple(range(forest.classes)),
        ramp=TINTS,
        reach=FULL,
        levels=np.array([FULL]),
        width=1.5,
        glide=False,
    )

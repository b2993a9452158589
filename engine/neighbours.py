"""Averages over the nearest rows, which show a model of many features on a map of two."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints

Singles = NDArray[np.float32]
SOFTENING = 0.006  # rows closer than this share of the map count about equally
TILE = 9  # grid points a side


class Neighbours:
    """Each point of a grid weighs its √n nearest rows, and any that tie, by 1 / distance².

    The grid is taken in tiles, each with only the rows that can be near to one of its points.
    """

    def __init__(self, across: Floats, up: Floats, rows: Floats) -> None:
        """`rows` is shaped (2, rows)."""
        k = round(rows.shape[1] ** 0.5) - 1
        self.nearest = np.empty((len(up), len(across)), np.float32)  # the squared distance
        self._tiles: list[tuple[slice, slice, Ints, Singles]] = []
        for (ys, dy, y_least, y_most), (xs, dx, x_least, x_most) in product(
            _strips(up, rows[1]), _strips(across, rows[0])
        ):
            # No point of the tile has its kth row further off than this.
            bound = np.partition(x_most + y_most, k)[k]
            near = np.flatnonzero(x_least + y_least <= bound)
            squared = dy.take(near, axis=1)[:, None] + dx.take(near, axis=1)
            ordered = np.sort(squared)
            is_near = (squared <= ordered[..., k, None]).astype(np.float32)
            weights = np.divide(is_near, squared + SOFTENING**2, dtype=np.float32)
            weights /= weights.sum(axis=-1, keepdims=True)
            self.nearest[ys, xs] = ordered[..., 0]
            self._tiles.append((ys, xs, near, weights))

    def shares(self, predicted: Ints, classes: Ints) -> Singles:
        """(..., classes, y, x): the share of each point's neighbours predicted as each class."""
        is_class = predicted[..., None, :] == classes[:, None]
        by_row = is_class.reshape(-1, is_class.shape[-1]).T.astype(np.float32, order="C")
        shares = np.empty((*self.nearest.shape, by_row.shape[1]), np.float32)
        for ys, xs, near, weights in self._tiles:
            shares[ys, xs] = np.tensordot(weights, by_row[near], axes=1)
        return np.moveaxis(shares, -1, 0).reshape(*is_class.shape[:-1], *self.nearest.shape)


def _strips(ticks: Floats, values: Floats) -> list[tuple[slice, Singles, Singles, Singles]]:
    """For each few ticks, the squared distances (ticks, rows), and each row's least and most."""
    squared = np.subtract.outer(ticks, values, dtype=np.float32) ** 2
    strips = (slice(first, first + TILE) for first in range(0, len(ticks), TILE))
    return [(s, squared[s], squared[s].min(axis=0), squared[s].max(axis=0)) for s in strips]

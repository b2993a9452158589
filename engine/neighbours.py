"""Averages over the nearest rows, which show a model of many features on a map of two."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints

Weights = NDArray[np.float32]
SOFTENING = 0.006  # rows closer than this share of the map count about equally


def squared_distances(places: Floats, rows: Floats) -> Weights:
    """(places, rows), from points shaped (2, places) and (2, rows)."""
    across, up = (
        np.subtract.outer(*pair, dtype=np.float32) for pair in zip(places, rows, strict=True)
    )
    return across**2 + up**2


def neighbour_weights(squared: Weights) -> Weights:
    """Each place weighs its √n nearest rows, and any that tie with them, by 1 / distance²."""
    k = round(squared.shape[1] ** 0.5) - 1
    furthest = np.partition(squared, k, axis=1)[:, k, None]
    weights = (squared <= furthest) / (squared + np.float32(SOFTENING**2))
    return weights / weights.sum(axis=1, keepdims=True)


def neighbour_shares(weights: Weights, predicted: Ints, classes: Ints) -> Weights:
    """(..., classes, places): the share of each place's neighbours predicted as each class."""
    is_class = (predicted[..., None, :] == classes[:, None]).astype(np.float32)
    shares = is_class.reshape(-1, is_class.shape[-1]) @ weights.T
    return shares.reshape(*is_class.shape[:-1], -1)

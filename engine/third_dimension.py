"""Lifting two features into a third dimension, where a flat plane may separate the classes."""

from itertools import combinations, product

import numpy as np

from .arrays import Floats

HEIGHTS = ("bowl", "saddle")


def with_height(points: Floats, height: str) -> Floats:
    """(rows, 2) becomes (rows, 3): the third column is u² + v² or u·v."""
    u, v = points.T
    return np.column_stack([u, v, u * u + v * v if height == "bowl" else u * v])


def plane_in_box(coefficients: Floats, low: Floats, high: Floats) -> Floats:
    """The corners (corners, 3), in order, of the polygon where b + w·x = 0 cuts a box."""
    intercept, normal = coefficients[0], coefficients[1:]
    corners = np.array(list(product(*zip(low, high, strict=True))))
    sides = intercept + corners @ normal
    cuts = np.array(
        [
            corners[i] + (corners[j] - corners[i]) * sides[i] / (sides[i] - sides[j])
            for i, j in combinations(range(8), 2)
            if (i ^ j).bit_count() == 1 and (sides[i] > 0) != (sides[j] > 0)
        ]
    ).reshape(-1, 3)
    if not len(cuts):
        return cuts
    # Seen along the axis that the plane faces most, the corners sort by their angle.
    a, b = np.delete(cuts - cuts.mean(axis=0), np.abs(normal).argmax(), axis=1).T
    return cuts[np.argsort(np.arctan2(b, a))]

"""Seeded two-feature datasets. Each takes (rows, noise, seed), with noise from 0 to 1.

Each returns X shaped (rows, 2) and class codes y, in shuffled order.
"""

import numpy as np

from .arrays import Floats, Ints

Sample = tuple[Floats, Ints]


def two_blobs(rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
    """Two clouds that a line separates at low noise."""
    rng, y = _start(rows, seed)
    centres = np.array([[-0.9, -0.7], [0.9, 0.7]])
    return _blur(centres[y], 0.15 + noise, rng), y


def overlapping_blobs(rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
    """Two clouds that share some ground, so that even the best line makes mistakes."""
    rng, y = _start(rows, seed)
    centres = np.array([[-0.55, -0.4], [0.55, 0.4]])
    return _blur(centres[y], 0.4 + 0.6 * noise, rng), y


def three_classes(rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
    """Three clouds at the corners of a triangle."""
    rng, y = _start(rows, seed, classes=3)
    return _blur(_polar(1.1, np.pi / 2 + 2 * np.pi * y / 3), 0.2 + 0.8 * noise, rng), y


def moons(rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
    """Two interlocking half circles."""
    rng, y = _start(rows, seed)
    upper = _polar(1.0, rng.uniform(0, np.pi, rows)) - [0.5, 0.25]
    return _blur(upper * (1 - 2 * y)[:, None], 0.6 * noise, rng), y


def circles(rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
    """Class 1 in a small ring, inside a large ring of class 0."""
    rng, y = _start(rows, seed)
    rings = _polar(np.where(y == 1, 0.5, 1.4), rng.uniform(0, 2 * np.pi, rows))
    return _blur(rings, 0.65 * noise, rng), y


def xor(rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
    """Class 1 where the two coordinates differ in sign."""
    rng, quadrant = _start(rows, seed, classes=4)
    signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[quadrant]
    return _blur(signs * rng.uniform(0.15, 1.4, (rows, 2)), 0.5 * noise, rng), quadrant % 2


def spiral(rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
    """Two arms that wind around each other for a turn and a quarter."""
    rng, y = _start(rows, seed)
    along = np.sqrt(rng.uniform(0.01, 1, rows))  # the root spreads rows evenly along an arm
    return _blur(_polar(1.7 * along, 2.5 * np.pi * along + np.pi * y), 0.3 * noise, rng), y


def screening(
    rows: int = 2000, noise: float = 0.3, seed: int = 0, prevalence: float = 0.05
) -> Sample:
    """Two blood measurements, both raised in the ill (class 1).

    The ill are a share `prevalence` of the rows, but never fewer than two.
    """
    rng = np.random.default_rng(seed)
    y = (rng.permutation(rows) < max(2, round(prevalence * rows))).astype(np.intp)
    levels = _blur(np.outer(y, [1.7, 1.4]), 0.7 + noise, rng)
    return [100, 50] + levels * [10, 5], y


def habitat(rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
    """A handful of tigers and tens of thousands of sparrows; class 1 is a healthy habitat."""
    rng, y = _start(rows, seed)
    levels = _blur(np.outer(y - 0.5, [1.5, 1.3]), 0.7 + noise, rng)
    # Four rows at the corners of a small square, labelled crosswise, defeat every line,
    # so the best weights are finite for any seed.
    corners = np.concatenate([np.flatnonzero(y == 0)[:2], np.flatnonzero(y == 1)[:2]])
    levels[corners] = 0.5 * np.array([[-1, -1], [1, 1], [-1, 1], [1, -1]])[: len(corners)]
    counts = np.round([7, 45_000] + levels * [1.8, 9_000])
    return np.maximum(counts, [1, 1_000]), y


def _start(rows: int, seed: int, classes: int = 2) -> tuple[np.random.Generator, Ints]:
    """A random generator, and shuffled classes of equal size."""
    rng = np.random.default_rng(seed)
    return rng, rng.permutation(rows) % classes


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blur(points: Floats, deviation: float, rng: np.random.Generator) -> Floats:
    return points + deviation * rng.standard_normal(points.shape)

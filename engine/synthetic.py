"""Seeded two-feature datasets, and the true probabilities behind them.

Calling one with (rows, noise, seed), where noise runs from 0 to 1, gives X shaped (rows, 2) and
class codes y, in shuffled order. Its `true_probabilities` are Bayes' rule on the way it is drawn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .linear.link import activate

Sample = tuple[Floats, Ints]
SMALLEST_DEVIATION = 1e-3  # stands in for none: a place then belongs to the nearest shape


@dataclass(frozen=True)
class Blurred:
    """Shapes of equally many rows, with Gaussian noise. Shape k is of class k modulo `classes`."""

    # Points (rows, 2), from each row's shape and its `dimensions` uniform draws between 0 and 1.
    place: Callable[..., Floats]
    deviation: Callable[[float], float]  # at this noise
    dimensions: int = 0
    shapes: int = 2
    classes: int = 2
    nodes: int = 64  # along each dimension, to integrate over a shape

    def __call__(self, rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
        rng, shape = _start(rows, seed, self.shapes)
        points = self.place(shape, *rng.random((rows, self.dimensions)).T)
        return _blur(points, self.deviation(noise), rng), shape % self.classes

    def true_probabilities(self, X: Floats, rows: int = 200, noise: float = 0.3) -> Floats:
        """P(class | x), shaped (len(X), classes), for a row of a sample of that size and noise."""
        midpoints = (np.arange(self.nodes) + 0.5) / self.nodes
        shape, *draws = np.meshgrid(
            np.arange(self.shapes), *[midpoints] * self.dimensions, indexing="ij"
        )
        centres = self.place(shape.ravel(), *(each.ravel() for each in draws))
        nearness = _nearness(X, centres, self.deviation(noise))
        joint = nearness.reshape(self.shapes, -1, len(X)).sum(axis=1) * _sizes(rows, self.shapes)
        return _posterior(joint.reshape(-1, self.classes, len(X)).sum(axis=0))


def _moon(y: Ints, along: Floats) -> Floats:
    return (_polar(1.0, np.pi * along) - [0.5, 0.25]) * (1 - 2 * y)[:, None]


def _ring(y: Ints, along: Floats) -> Floats:
    return _polar(np.where(y == 1, 0.5, 1.4), 2 * np.pi * along)


def _square(quadrant: Ints, across: Floats, up: Floats) -> Floats:
    signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])[quadrant]
    return signs * (0.15 + 1.25 * np.column_stack([across, up]))


def _arm(y: Ints, share: Floats) -> Floats:
    along = np.sqrt(0.01 + 0.99 * share)  # the root spreads rows evenly along an arm
    return _polar(1.7 * along, 2.5 * np.pi * along + np.pi * y)


# Two clouds that a line separates at low noise.
two_blobs = Blurred(lambda y: np.outer(2 * y - 1, [0.9, 0.7]), lambda noise: 0.15 + noise)
# Two clouds that share some ground, so that even the best line makes mistakes.
overlapping_blobs = Blurred(
    lambda y: np.outer(2 * y - 1, [0.55, 0.4]), lambda noise: 0.4 + 0.6 * noise
)
# Three clouds at the corners of a triangle.
three_classes = Blurred(
    lambda y: _polar(1.1, np.pi / 2 + 2 * np.pi * y / 3),
    lambda noise: 0.2 + 0.8 * noise,
    shapes=3,
    classes=3,
)
# Two interlocking half circles.
moons = Blurred(_moon, lambda noise: 0.6 * noise, 1, nodes=48)
# Class 1 in a small ring, inside a large ring of class 0.
circles = Blurred(_ring, lambda noise: 0.65 * noise, 1)
# Class 1 where the two coordinates differ in sign.
xor = Blurred(_square, lambda noise: 0.5 * noise, 2, shapes=4, nodes=16)
# Two arms that wind around each other for a turn and a quarter.
spiral = Blurred(_arm, lambda noise: 0.3 * noise, 1, nodes=128)


class Screening:
    """Two blood measurements, both raised in the ill (class 1).

    The ill are a share `prevalence` of the rows, but never fewer than two.
    """

    centres = np.array([[0, 0], [1.7, 1.4]])
    origin, unit = np.array([100, 50]), np.array([10, 5])

    def __call__(
        self, rows: int = 2000, noise: float = 0.3, seed: int = 0, prevalence: float = 0.05
    ) -> Sample:
        rng = np.random.default_rng(seed)
        y = (rng.permutation(rows) < self._ill(rows, prevalence)).astype(np.intp)
        return self.origin + _blur(self.centres[y], 0.7 + noise, rng) * self.unit, y

    def true_probabilities(
        self, X: Floats, rows: int = 2000, noise: float = 0.3, prevalence: float = 0.05
    ) -> Floats:
        nearness = _nearness((X - self.origin) / self.unit, self.centres, 0.7 + noise)
        ill = self._ill(rows, prevalence)
        return _posterior(nearness * [[rows - ill], [ill]])

    def _ill(self, rows: int, prevalence: float) -> int:
        return max(2, round(prevalence * rows))


class Habitat:
    """A handful of tigers and tens of thousands of sparrows; class 1 is a healthy habitat."""

    centres = np.outer([-0.5, 0.5], [1.5, 1.3])
    origin, unit, fewest = np.array([7, 45_000]), np.array([1.8, 9_000]), np.array([1, 1_000])
    # Four rows at the corners of a small square, labelled crosswise, defeat every line,
    # so the best weights are finite for any seed.
    corners = 0.5 * np.array([[-1, -1], [1, 1], [-1, 1], [1, -1]])

    def __call__(self, rows: int = 200, noise: float = 0.3, seed: int = 0) -> Sample:
        rng, y = _start(rows, seed)
        levels = _blur(self.centres[y], 0.7 + noise, rng)
        planted = np.concatenate([np.flatnonzero(y == 0)[:2], np.flatnonzero(y == 1)[:2]])
        levels[planted] = self.corners[: len(planted)]
        return self._counts(levels), y

    def true_probabilities(self, X: Floats, rows: int = 200, noise: float = 0.3) -> Floats:
        """A count stands for all the levels that round to it, and the lowest for those below."""
        edges = np.array([np.where(self.fewest < X, X - 0.5, -np.inf), X + 0.5])
        z = ((edges - self.origin) / self.unit - self.centres[:, None, None]) / (0.7 + noise)
        above = np.vectorize(math.erfc)(z / math.sqrt(2)) / 2  # (class, edge, row, feature)
        drawn = (above[:, 0] - above[:, 1]).prod(axis=-1) * (_sizes(rows, 2) - 2)
        planted = (self._counts(self.corners)[:, None] == X).all(axis=-1)
        return _posterior(drawn + planted.reshape(2, 2, -1).sum(axis=1))

    def _counts(self, levels: Floats) -> Floats:
        return np.maximum(np.round(self.origin + levels * self.unit), self.fewest)


screening, habitat = Screening(), Habitat()
Source = Blurred | Screening | Habitat


def _start(rows: int, seed: int, classes: int = 2) -> tuple[np.random.Generator, Ints]:
    """A random generator, and shuffled classes of equal size."""
    rng = np.random.default_rng(seed)
    return rng, rng.permutation(rows) % classes


def _sizes(rows: int, classes: int) -> Ints:
    """(classes, 1): the rows that `_start` gives each."""
    return np.bincount(np.arange(rows) % classes, minlength=classes)[:, None]


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blur(points: Floats, deviation: float, rng: np.random.Generator) -> Floats:
    return points + deviation * rng.standard_normal(points.shape)


def _nearness(X: Floats, centres: Floats, deviation: float) -> Floats:
    """(centres, rows): the Gaussian density about each centre, up to a factor for each row."""
    scaled = centres / max(deviation, SMALLEST_DEVIATION) ** 2
    return activate(scaled @ X.T - np.vecdot(scaled, centres)[:, None] / 2, softmax=True)


def _posterior(joint: Floats) -> Floats:
    """Bayes' rule: (rows, classes), from each class's size × density, shaped (classes, rows)."""
    return (joint / joint.sum(axis=0)).T

"""Deliberate damage to a table, to show how a model copes. Inputs are left unchanged."""

import numpy as np

from ..arrays import Floats, Ints
from .design import learn_design

# Under a shared seed, plain default_rng(seed) would repeat the numbers that generated the data.
NOISE_STREAM, FLIP_STREAM = 1, 2


def add_noise_columns(X: Floats, count: int, seed: int = 0) -> Floats:
    """Append standard normal columns. Raising `count` keeps the earlier ones."""
    noise = np.random.default_rng([seed, NOISE_STREAM]).standard_normal((count, len(X)))
    return np.column_stack([X, noise.T])


def add_id_column(X: Floats) -> Floats:
    """Append the codes 0, 1, 2, ...: a category of its own for every row."""
    return np.column_stack([X, np.arange(len(X))])


def add_outlier(X: Floats, y: Ints, column: int, ranges: float = 20.0) -> tuple[Floats, Ints]:
    """Append a copy of the row that is highest in a number column, moved `ranges` ranges higher."""
    # The unscaled design fills the gaps and caps huge values.
    values = learn_design(X[:, [column]], scaling="none").transform(X[:, [column]])[:, 0]
    source = values.argmax()
    outlier = X[source].copy()
    outlier[column] = values[source] + ranges * (np.ptp(values) or 1.0)
    return np.vstack([X, outlier]), np.append(y, y[source])


def flip_labels(y: Ints, share: float, seed: int = 0) -> Ints:
    """Give a share of the rows, at least one if the share is above 0, another class of `y`."""
    classes, flipped = np.unique(y, return_inverse=True)
    if share > 0 and len(classes) > 1:
        rng = np.random.default_rng([seed, FLIP_STREAM])
        rows = rng.permutation(len(y))[: max(1, round(share * len(y)))]
        flipped[rows] += rng.integers(1, len(classes), size=len(rows))
    return classes[flipped % len(classes)]

"""Three ways to balance the classes. Use them on training rows only, after the split."""

import numpy as np

from ..arrays import Floats, Ints


def oversample(y: Ints, seed: int = 0) -> Ints:
    """Row numbers: every row once, then random copies until each class equals the largest."""
    rng = np.random.default_rng(seed)
    classes = _rows_by_class(y)
    largest = max(map(len, classes))
    copies = [rng.choice(rows, largest - len(rows)) for rows in classes]
    return np.concatenate([np.arange(len(y)), *copies])


def undersample(y: Ints, seed: int = 0) -> Ints:
    """Rising row numbers: of each class, as many random rows as the smallest class has."""
    rng = np.random.default_rng(seed)
    classes = _rows_by_class(y)
    smallest = min(map(len, classes))
    return np.sort(np.concatenate([rng.choice(rows, smallest, replace=False) for rows in classes]))


def balanced_weights(y: Ints) -> Floats:
    """A weight for each row, rows / (classes · rows of its class). Their mean is 1."""
    counts = np.bincount(y)
    return len(y) / (np.count_nonzero(counts) * counts[y])


def _rows_by_class(y: Ints) -> list[Ints]:
    return [np.flatnonzero(y == code) for code in np.flatnonzero(np.bincount(y))]

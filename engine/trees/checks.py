"""Refuse bad input with a message that names the cause."""

from collections.abc import Iterable
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints

CODE_LIMIT = 2**31


def whole_number(name: str, value: object, least: int, most: float = np.inf) -> int:
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f"at least {least}" if most == np.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number, {span}, not {value!r}")
    return int(value)


def checked_table(X: ArrayLike) -> Floats:
    table = np.ascontiguousarray(X, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"X must be shaped (rows, features), not {table.shape}")
    return table


def checked_rows(X: ArrayLike, is_category: Bools) -> Floats:
    """Rows to predict. A category that is not a whole number becomes −1, which no tree has seen."""
    table = checked_table(X)
    if table.shape[1] != len(is_category):
        raise ValueError(f"X has {table.shape[1]} columns, but the model has {len(is_category)}")
    if is_category.any():
        table = np.where(is_category & (np.floor(table) < table), -1, table)
    return table


def checked_labels(y: ArrayLike, rows: int, classes: int | None = None) -> Ints:
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise ValueError(f"y must hold one class for each of {rows} rows, not {labels.shape}")
    if labels.dtype.kind not in "biuf" or not _is_code(labels.astype(float)).all():
        raise ValueError("y must hold class codes 0, 1, 2, ...")
    if classes is not None and rows and labels.max() >= classes:
        raise ValueError(f"y holds class {labels.max()}, but there are only {classes} classes")
    return labels.astype(np.intp)


class TrainingSet(NamedTuple):
    X: Floats
    y: Ints
    is_category: Bools
    classes: int


def checked_training_set(
    X: ArrayLike, y: ArrayLike, categorical: Iterable[int], classes: int | None
) -> TrainingSet:
    table = checked_table(X)
    if table.size == 0:
        raise ValueError("X needs at least one row and one column")
    if np.isinf(table).any():
        raise ValueError("X holds an infinite value; use NaN for a missing one")
    if classes is not None:
        whole_number("classes", classes, 1)
    labels = checked_labels(y, len(table), classes)
    is_category = np.zeros(table.shape[1], bool)
    for column in categorical:
        is_category[whole_number("a categorical column", column, 0, table.shape[1] - 1)] = True
    codes = table[:, is_category]
    if len(bad := is_category.nonzero()[0][~(_is_code(codes) | np.isnan(codes)).all(axis=0)]):
        raise ValueError(f"categorical column {bad[0]} must hold codes 0, 1, 2, ... or NaN")
    return TrainingSet(table, labels, is_category, classes or int(labels.max()) + 1)


def _is_code(values: Floats) -> Bools:
    return (values >= 0) & (values < CODE_LIMIT) & (values == np.floor(values))

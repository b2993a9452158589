"""Refuse bad input with a message that names the cause."""

from collections.abc import Collection
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints

MOST_CLASSES = 1000


def as_table(X: ArrayLike, features: int | None = None) -> Floats:
    table = np.asarray(X, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"X must be shaped (rows, features), not {table.shape}.")
    if features is not None and table.shape[1] != features:
        raise ValueError(f"X has {table.shape[1]} features, but the model has {features}.")
    if not np.isfinite(table).all():
        raise ValueError("X holds missing or infinite values. Fill them in first.")
    return table


def as_codes(y: ArrayLike, rows: int, classes: int | None = None) -> Ints:
    given = np.asarray(y)
    if given.shape != (rows,):
        raise ValueError(f"y must hold one class for each of X's {rows} rows, not {given.shape}.")
    if rows == 0:
        raise ValueError("X has no rows.")
    whole = given.dtype.kind in "biu" or (
        given.dtype.kind == "f" and (given == given.round()).all()
    )
    if not whole or given.min() < 0 or given.max() >= MOST_CLASSES:
        raise ValueError(f"y must hold class codes 0, 1, 2 and so on, below {MOST_CLASSES:,}.")
    if classes is not None and given.max() >= classes:
        raise ValueError(f"y holds the code {given.max()}, but there are only {classes} classes.")
    return given.astype(np.intp, copy=False)


def as_shares(sample_weight: ArrayLike | None, rows: int) -> Floats:
    """Each row's share of the loss; they sum to 1."""
    if sample_weight is None:
        return np.full(rows, 1 / rows)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight must hold one number for each of the {rows} rows.")
    if not np.isfinite(weights).all() or weights.min() < 0 or weights.max() == 0:
        raise ValueError("sample_weight must be finite, not negative, and not all zero.")
    weights = weights / weights.max()
    return weights / weights.sum()


def require_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def require_count(least: int, **named: object) -> None:
    for name, value in named.items():
        if not isinstance(value, Integral) or int(value) < least:
            raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def require_amount(*, positive: bool = False, **named: float) -> None:
    for name, value in named.items():
        if not 0 <= value < np.inf or (positive and value == 0):
            bound = "above 0" if positive else "0 or more"
            raise ValueError(f"{name} must be a finite number, {bound}, not {value!r}.")

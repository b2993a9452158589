"""Small steps on arrays whose entries fall into groups."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints

Numbers = NDArray[Any]  # in whatever type is narrow enough and exact


def sum_by(group: Ints, values: Numbers | None, groups: int = 0) -> Floats:
    """The sum of each group's values, or with None its number of entries."""
    return np.bincount(group, values, groups).astype(float, copy=False)


def spans(starts: Ints, lengths: Ints) -> Ints:
    """start, start + 1, ... for `length` steps, for each pair in turn."""
    lengths = lengths.astype(np.intp, copy=False)
    ends = lengths.cumsum()
    return (starts - ends + lengths).repeat(lengths) + np.arange(ends[-1] if len(ends) else 0)


def running_total(values: Numbers) -> Numbers:
    """0, then the cumulative sum of whole numbers; in 32 bits unless they have 64."""
    totals = np.empty(len(values) + 1, np.int32 if values.itemsize <= 4 else np.intp)
    totals[0] = 0
    totals[1:] = values
    return np.add.accumulate(totals, out=totals, dtype=totals.dtype)


def starts_of_runs(values: Ints) -> Bools:
    new = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return new

"""Small steps on arrays that hold many segments end to end."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..arrays import Bools, Floats, Ints

Numbers = NDArray[Any]  # in whatever type is narrow enough and exact


def sum_by(group: Ints, values: Numbers | None, groups: int = 0) -> Floats:
    """The sum of each group's values, or with None its number of entries."""
    return np.bincount(group, values, groups).astype(float, copy=False)


def bounds_of(lengths: Numbers, kind: DTypeLike = np.intp) -> Numbers:
    """Where each segment starts, and then where the last one ends: a running total from 0."""
    bounds = np.empty(len(lengths) + 1, kind)
    bounds[0] = 0
    np.add.accumulate(lengths, out=bounds[1:], dtype=kind)
    return bounds


def spans(starts: Ints, lengths: Ints) -> Ints:
    """start, start + 1, ... for `length` steps, for each pair in turn."""
    bounds = bounds_of(lengths)
    return (starts - bounds[:-1]).repeat(lengths) + np.arange(bounds[-1])


def runs_up_to(lengths: Ints, most: int) -> list[slice]:
    """Consecutive segments in runs with a total length of about `most`."""
    ends = np.add.accumulate(lengths)
    if ends[-1] <= most:
        return [slice(0, len(lengths))]
    firsts = starts_of_runs(ends // most).nonzero()[0].tolist()
    return [slice(*pair) for pair in pairwise([*firsts, len(lengths)])]


def starts_of_runs(values: Ints) -> Bools:
    new = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return new

"""Names for the array types and callbacks that the whole engine shares."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

# Long jobs report the share done, from 0 to 1. Raising from the callback abandons the job.
Progress = Callable[[float], None]


def stage(progress: Progress | None, index: int, stages: int, length: int = 1) -> Progress | None:
    """The callback for one of several equal stages of a job, or for `length` of them in a row."""
    if progress is None:
        return None
    return lambda share: progress((index + length * share) / stages)

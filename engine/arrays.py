"""Names for the array types and callbacks that the whole engine shares."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

# Long jobs report the share done, from 0 to 1. Raising from the callback abandons the job.
Progress = Callable[[float], None]

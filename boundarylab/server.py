"""What the server process does for all visitors at once."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import numpy  # noqa: F401  (loads the BLAS that is limited below)
from threadpoolctl import threadpool_limits


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Each visitor has a thread; BLAS threads on top of those only fight over the same cores.
    with threadpool_limits(1):
        yield

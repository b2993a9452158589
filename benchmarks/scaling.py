"""How each page's time and memory grow with ten times the rows."""

import time
import tracemalloc
from collections.abc import Iterator

from threadpoolctl import threadpool_limits

from boundarylab.topics import PAGES
from boundarylab.visit.visit import Visit

from .uploads import messy_csv

# Defaults that would fall on a larger table are held where they are.
SAME_WORK = "data=upload&trees=10&depth=8&min_leaf=5&steps=100&degree=1&quick=0"


def report(quick: bool) -> Iterator[str]:
    sizes = (2000, 20_000) if quick else (10_000, 100_000)
    yield f"| From {sizes[0]:,} to {sizes[1]:,} rows | Time | Peak memory |"
    yield "|---|--:|--:|"
    tables = [messy_csv(rows) for rows in sizes]
    for name in (name for name, page in PAGES.items() if page.dataset):
        (fast, small), (slow, large) = (_cost(name, table) for table in tables)
        yield f"| `/{name}` | {slow / fast:.1f}x | {large / small:.1f}x |"


def _cost(page: str, table: bytes) -> tuple[float, int]:
    """CPU seconds and peak bytes, in separate runs since tracing is slow."""

    def show() -> None:
        visit = Visit()
        visit.open(f"/{page}?{SAME_WORK}")
        visit.work.table.receive(visit.work.store, "table.csv", table)
        visit.show().finish()

    tracemalloc.start()
    show()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    with threadpool_limits(1):
        start = time.process_time()
        show()
        return time.process_time() - start, peak

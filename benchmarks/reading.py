"""Reading a clean CSV, beside pandas.read_csv. The goal is at most 0.3 s."""

import csv
import io
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.harness import Result, best_time
from boundarylab.tables import read_table

COLUMNS = 20
GOAL_SECONDS = 0.3


def measure(quick: bool) -> Iterator[Result]:
    rows = 100_000
    rng = np.random.default_rng(0)
    decimals = pd.DataFrame(rng.normal(50, 20, (rows, COLUMNS)).round(4)).add_prefix("x")
    words = np.array(["north", "south", "east", "west", "far away"])
    mixed = decimals.assign(**{name: rng.choice(words, rows) for name in decimals.columns[::3]})
    yield _compare("decimals", decimals)
    yield _compare("numbers and text", mixed)
    if not quick:
        yield _compare("small integers", (decimals // 10).astype(int))
        yield _compare("quoted text", mixed, quote_text=True)
        yield _compare("5% empty", mixed.mask(rng.random(mixed.shape) < 0.05))


def _compare(kind: str, frame: pd.DataFrame, quote_text: bool = False) -> Result:
    data = frame.to_csv(
        index=False, quoting=csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL
    ).encode()
    ours = read_table(data, "clean.csv").frame
    same = (ours.astype(object) == frame.astype(object)) | (ours.isna() & frame.isna())
    peer_seconds = best_time(lambda: pd.read_csv(io.BytesIO(data)))
    return Result(
        job="Read a CSV",
        case=f"{len(frame):,} x {COLUMNS}, {kind}",
        seconds=best_time(lambda: read_table(data, "clean.csv")),
        peer="pandas.read_csv",
        peer_seconds=peer_seconds,
        goal=round(peer_seconds / GOAL_SECONDS, 2),
        accuracy=f"{same.size - same.to_numpy().sum()} cells differ",
    )

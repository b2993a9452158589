"""What every benchmark shares: a timer, test tables, a bridge to R and the report."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from sklearn.datasets import load_breast_cancer
from threadpoolctl import threadpool_limits

from engine.arrays import Bools, Floats, Ints

STANDARD_SHAPES = ((569, 30), (10_000, 20), (100_000, 20))
CATEGORY_COUNTS = (3, 5, 2, 8)


@dataclass(frozen=True)
class Result:
    """One job timed beside one peer. `peer_seconds` is None when `skipped` gives a reason."""

    job: str
    case: str
    seconds: float
    peer: str
    peer_seconds: float | None
    goal: float
    accuracy: str = ""
    skipped: str = ""

    @property
    def ratio(self) -> float | None:
        """How many times faster we are than the peer."""
        return None if self.peer_seconds is None else self.peer_seconds / self.seconds


@dataclass(frozen=True)
class Table:
    """A classification problem. Category columns hold codes 0, 1, ...; missing cells are NaN."""

    name: str
    X: Floats
    y: Ints
    categorical: Bools


def best_time(job: Callable[[], object], repeats: int = 7, budget: float = 1.0) -> float:
    """The least CPU seconds of `repeats` runs on one thread, or of as many as `budget` allows."""
    times: list[float] = []
    with threadpool_limits(limits=1):
        while len(times) < repeats and sum(times) <= budget:
            start = time.process_time()
            job()
            times.append(time.process_time() - start)
    return max(min(times), time.get_clock_info("process_time").resolution)


def make_table(
    rows: int,
    features: int,
    classes: int = 2,
    *,
    correlation: float = 0.5,
    label_noise: float = 0.05,
    categories: int = 0,
    missing: float = 0.0,
    seed: int = 0,
) -> Table:
    """Correlated columns in unequal units, half of them informative, with noisy labels.

    The last `categories` columns are categories, and a share `missing` of all cells is NaN.
    """
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, features))
    for column in range(1, features):
        X[:, column] = correlation * X[:, column - 1] + np.sqrt(1 - correlation**2) * X[:, column]

    weights = rng.standard_normal((features, classes))
    weights[1::2] = 0
    scores = X @ weights
    scores *= 3 / scores.std()
    scores[:, 0] += X[:, 0] * X[:, -1]  # an interaction, which only trees can use
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    relabelled = rng.random(rows) < label_noise
    y[relabelled] = rng.integers(classes, size=relabelled.sum())

    numbers = features - categories
    X[:, :numbers] += rng.uniform(-3, 3, numbers)
    X[:, :numbers] *= 10 ** rng.uniform(-1, 2, numbers)
    for position, column in enumerate(range(numbers, features)):
        count = CATEGORY_COUNTS[position % len(CATEGORY_COUNTS)]
        edges = np.quantile(X[:, column], rng.dirichlet(np.full(count, 4.0)).cumsum()[:-1])
        X[:, column] = rng.permutation(count)[np.searchsorted(edges, X[:, column])]
    X[rng.random(X.shape) < missing] = np.nan

    name = f"{rows:,} x {features}"
    name += f", {classes} classes" if classes > 2 else ""
    name += f", {categories} category columns" if categories else ""
    name += f", {missing:.0%} missing" if missing else ""
    return Table(name, X, y, np.arange(features) >= numbers)


def standard_tables(max_rows: int = 100_000) -> Iterator[Table]:
    """The Wisconsin breast cancer data, then generated tables of the larger standard shapes."""
    X, y = load_breast_cancer(return_X_y=True)
    yield Table("569 x 30 (breast cancer)", X, y.astype(np.intp), np.zeros(X.shape[1], dtype=bool))
    for rows, features in STANDARD_SHAPES[1:]:
        if rows <= max_rows:
            yield make_table(rows, features)


class PeerAbsent(Exception):
    """R or one of its packages is not installed. The message suits `Result.skipped`."""


R_ABSENT_STATUS = 77
R_HELPERS = """
load_array <- function(name, shape) {
  values <- readBin(name, "double", prod(shape))
  if (length(shape) > 1) array(values, shape) else values
}
report <- function(name, values) writeBin(as.double(values), paste0(name, ".out"))
best_time <- function(job, repeats = 7, budget = 1) {
  cpu <- function() sum(proc.time()[1:2])
  times <- c()
  began <- cpu()
  while (length(times) < repeats && cpu() - began <= budget) {
    # R's clock counts milliseconds, so a quick job is run several times over.
    runs <- 0
    start <- cpu()
    while (cpu() - start < 0.03) { job(); runs <- runs + 1 }
    times <- c(times, (cpu() - start) / runs)
  }
  min(times)
}
"""


def run_r(
    script: str, arrays: Mapping[str, ArrayLike], packages: Sequence[str] = ()
) -> dict[str, Floats]:
    """Run an R script with `packages` loaded and each array as a variable of the same name.

    The script may call `best_time(function() ...)`. It hands back numbers with
    `report("name", values)`, which arrive flat, a matrix column by column.
    """
    if shutil.which("Rscript") is None:
        raise PeerAbsent("R is not installed")
    lines = [R_HELPERS]
    lines += [f"if (!require({name})) quit(status = {R_ABSENT_STATUS})" for name in packages]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for variable, values in arrays.items():
            array = np.atleast_1d(np.asarray(values, dtype=float))
            array.ravel(order="F").tofile(folder / f"{variable}.in")
            shape = ", ".join(map(str, array.shape))
            lines.append(f'{variable} <- load_array("{variable}.in", c({shape}))')
        (folder / "job.R").write_text("\n".join([*lines, script]))
        command = ["env", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "Rscript", "job.R"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode == R_ABSENT_STATUS:
            raise PeerAbsent(f"R lacks {' or '.join(packages)}")
        if done.returncode:
            raise RuntimeError(f"R failed:\n{done.stderr}")
        return {path.stem: np.fromfile(path) for path in folder.glob("*.out")}


def markdown_table(results: Iterable[Result]) -> str:
    """The results as a Markdown table, with missed goals marked."""
    lines = [
        "| Job | Case | Ours | Peer | Peer's time | Ratio | Goal | Accuracy |",
        "|---|---|--:|---|--:|--:|---|---|",
    ]
    for result in results:
        goal = f"{result.goal:g}x"
        if result.ratio is None or result.peer_seconds is None:
            peer_time, ratio = f"skipped: {result.skipped}", ""
        else:
            peer_time, ratio = _duration(result.peer_seconds), f"{result.ratio:.2f}x"
            goal += " met" if result.ratio >= result.goal else " **missed**"
        ours = _duration(result.seconds)
        cells = (
            result.job,
            result.case,
            ours,
            result.peer,
            peer_time,
            ratio,
            goal,
            result.accuracy,
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"

"""Which features the forest relies on, measured in two ways."""

from dataclasses import dataclass

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes, Mark, Segments, Text
from boundarylab.figures.palette import ACCENT, INK, MUTED, TEAL
from boundarylab.figures.scene import Chart, Scene
from boundarylab.locale.formats import counted, fixed, percent, quoted
from engine.arrays import Floats, Progress
from engine.trees import Forest, permutation_importances

MOST_BARS = 12
MOST_ROWS = 2500
MOST_SHUFFLES = 10
QUICK_VOTES, QUICK_PASSES = 80_000, 300  # trees × rows × shuffles, and features × shuffles


@dataclass(frozen=True, eq=False)
class Importances:
    problem: Problem
    impurity: Floats  # (features,)
    lost: Floats  # (shuffles, features): accuracy
    rows: int


def measure(forest: Forest, problem: Problem, progress: Progress | None = None) -> Importances:
    rows = np.arange(len(problem.scored))
    if len(rows) > MOST_ROWS:
        rows = np.random.default_rng(problem.seed).choice(rows, MOST_ROWS, replace=False)
    quick = min(QUICK_VOTES // (forest.trees * len(rows)), QUICK_PASSES // forest.columns)
    shuffles = int(np.clip(quick, 1, MOST_SHUFFLES))
    X, y = problem.X_scored[rows], problem.y_scored[rows]
    lost = permutation_importances(forest, X, y, shuffles, problem.seed, progress)
    return Importances(problem, forest.importances, lost, len(rows))


def importance_scene(found: Importances) -> Scene:
    problem, points = found.problem, 100 * found.lost
    mean = points.mean(axis=0)
    # The best few by either measure, so that neither chart hides its own leader.
    rank = np.minimum(*(np.argsort(np.argsort(-each)) for each in (found.impurity, mean)))
    best = np.lexsort((-found.impurity, rank))[:MOST_BARS]
    order = best[np.argsort(found.impurity[best], kind="stable")]
    names = [problem.dataset.names[j] for j in order]
    shares = found.impurity[order]
    spread = f" Lines span {len(points)} shuffles." * (len(points) > 1)
    panels = [
        _bars(
            "Impurity: share of the fall in Gini, %",
            names,
            100 * shares[None],
            ACCENT,
            "From the training rows. It flatters features with many values, even useless ones.",
        ),
        _bars(
            "Permutation: points of accuracy lost",
            names,
            points[:, order],
            TEAL,
            f"When the feature is shuffled among {counted(found.rows, f'{problem.judged_on} row')}."
            f"{spread} Related features cover for each other.",
        ),
    ]
    return Scene(panels, caption=_caption(found, mean))


def _bars(title: str, names: list[str], runs: Floats, color: int, note: str) -> Chart:
    at, mean = np.arange(len(names)), runs.mean(axis=0)
    low, high = runs.min(axis=0), runs.max(axis=0)
    labels = [fixed(value, 1) for value in mean.tolist()]
    marks: list[Mark] = [
        Boxes(0, at - 0.35, mean, at + 0.35, color=color, radius=2),
        Segments(0, -np.inf, 0, np.inf, color=MUTED, width=1),
        Segments(low, at, high, at, color=INK),
        Text(np.maximum(high, 0), at, labels, align="left", dx=5),
    ]
    limits = axes.rounded((min(low.min(), 0), max(1.15 * high.max(), 1)))
    figure = axes.figure(axes.axis("", limits), axes.named_axis("", names, longest=24))
    alt = ", ".join(
        f"{name} {label}" for name, label in zip(names[::-1], labels[::-1], strict=True)
    )
    return Chart(title, figure, marks, alt, tall=1 if len(names) <= 5 else 2, note=note)


def _caption(found: Importances, points: Floats) -> str:
    names = found.problem.dataset.names
    if not found.impurity.any():
        return "No tree has a split that lowers the impurity, so no feature matters to this forest."
    first, needed = int(found.impurity.argmax()), int(points.argmax())
    caption = (
        f"{quoted(names[first])} brings the most of the fall in impurity, "
        f"{percent(found.impurity[first])}. "
    )
    if points[needed] > 0:
        which = "it" if needed == first else quoted(names[needed])
        caption += f"Shuffling {which} costs the most accuracy, {fixed(points[needed], 1)} points."
    else:
        caption += "No single feature costs any accuracy when it is shuffled."
    if len(names) > MOST_BARS:
        caption += f" The leading {MOST_BARS} of {len(names):,} features are shown."
    return caption

"""Which features the trees rely on, measured in two ways."""

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures.charts import bars
from boundarylab.figures.palette import TEAL
from boundarylab.figures.scene import Scene
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import fixed, percent, quoted, sentences
from boundarylab.topics.tree.views_rules import MOST_BARS, impurity_chart
from engine.arrays import Floats, Progress
from engine.trees import Ensemble, permutation_importances

MOST_ROWS = 2500
MOST_SHUFFLES = 10
QUICK_VOTES, QUICK_PASSES = 80_000, 300  # trees × rows × shuffles, and features × shuffles


def accuracy_lost(forest: Ensemble, problem: Problem, progress: Progress | None = None) -> Floats:
    """(shuffles, features)."""
    rows = np.arange(len(problem.scored))
    if len(rows) > MOST_ROWS:
        rows = np.random.default_rng(problem.seed).choice(rows, MOST_ROWS, replace=False)
    quick = min(QUICK_VOTES // (forest.trees * len(rows)), QUICK_PASSES // forest.columns)
    shuffles = int(np.clip(quick, 1, MOST_SHUFFLES))
    X, y = problem.X_scored[rows], problem.y_scored[rows]
    return permutation_importances(forest, X, y, shuffles, problem.seed, progress)


def importance_scene(forest: Ensemble, problem: Problem, progress: Progress | None = None) -> Scene:
    impurity, points = forest.importances, 100 * accuracy_lost(forest, problem, progress)
    mean = points.mean(axis=0)
    # The best few by either measure, so that neither chart hides its own leader.
    rank = np.minimum(*(np.argsort(np.argsort(-each)) for each in (impurity, mean)))
    best = np.lexsort((-impurity, rank))[:MOST_BARS]
    order = best[np.argsort(-impurity[best], kind="stable")]
    names = [problem.dataset.names[j] for j in order]
    count = quantities.test_rows if len(problem.test) else quantities.training_rows
    rows = count(min(len(problem.scored), MOST_ROWS))
    note = sentences(
        _("When the feature is shuffled among {rows}.", rows=rows),
        _("Lines span {count} shuffles.", count=len(points)) if len(points) > 1 else "",
        _("Related features cover for each other."),
    )
    left = impurity_chart(names, impurity[order], 6)
    texts = [fixed(each, 1) for each in mean[order]]
    title = _("Importance by permutation: points of accuracy lost")
    spans = (points.min(axis=0)[order], points.max(axis=0)[order]) if len(points) > 1 else None
    right = bars(
        title, names, mean[order], texts, TEAL, spans, tall=left.tall, note=note, name="permutation"
    )
    return Scene([left, right], caption=_caption(problem, impurity, mean))


def _caption(problem: Problem, impurity: Floats, points: Floats) -> str:
    if not impurity.any():
        return _(
            "No tree has a split that lowers the impurity, so no feature matters to this model."
        )
    names = problem.dataset.names
    name, share = quoted(names[impurity.argmax()]), percent(impurity.max())
    first = _(
        "{name} has the largest share of the fall in impurity, {share}.", name=name, share=share
    )
    second = _("No single feature costs as much as 0.1 points of accuracy when it is shuffled.")
    if points.max() > 0.05:
        name, most = quoted(names[points.argmax()]), fixed(points.max(), 1)
        second = _(
            "No feature costs more accuracy when shuffled than {name}: {points} points.",
            name=name,
            points=most,
        )
    shown = _(
        "The leading {shown} of {total} features are shown.", shown=MOST_BARS, total=len(names)
    )
    return sentences(first, second, shown if len(names) > MOST_BARS else "")

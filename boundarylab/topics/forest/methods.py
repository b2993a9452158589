"""Bagging, the random forest and boosting: their errors on one chart."""

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures import axes
from boundarylab.figures.palette import ACCENT, GOLD, MUTED, TEAL
from boundarylab.figures.scene import Chart, Key, Scene, TablePanel
from boundarylab.figures.scores import guess_label
from boundarylab.locale import _
from boundarylab.locale.formats import UNDEFINED, listed, percent, sentences
from engine.arrays import Floats, Ints
from engine.metrics import accuracy_by_row, compare_rows

from .settings import METHOD
from .timeline import count_axis
from .training import ScoredBoosting, ScoredForest

METHODS = tuple(METHOD.options)
COLORS = (GOLD, TEAL, ACCENT)
SIGNIFICANCE = 0.05
MARGIN = 0.005  # above and below the curves


def methods_scene(bagging: ScoredForest, forest: ScoredForest, boosted: ScoredBoosting) -> Scene:
    problem, names = forest.problem, [_(name) for name in METHOD.options.values()]
    errors = [bagging.scored.forest, forest.scored.forest, boosted.scored / len(problem.scored)]
    title = _("Test error") if len(problem.test) else _("Training error")
    out_of_bag = [bagging.out_of_bag.forest[-1], forest.out_of_bag.forest[-1], np.nan]
    rows = [
        [name, f"{len(curve):,}", percent(curve[-1]), percent(unseen)]
        for name, curve, unseen in zip(names, errors, out_of_bag, strict=True)
    ]
    rows.append([_("Baseline"), UNDEFINED, percent(1 - problem.baseline), UNDEFINED])
    table = TablePanel(
        _("With all their trees"),
        [[_("method"), _("trees"), _("error"), _("out of bag")], *rows],
        note=_("Boosting draws no samples, so no row is out of its bag."),
        span=4,
        name="totals",
    )
    models = bagging.forest, forest.forest, boosted.boosting
    verdict = _verdict(problem, names, [each.predict(problem.X_scored) for each in models])
    same = _(
        "With every feature at each split, the random forest is bagging: their lines coincide."
    )
    caption = sentences(verdict, same if bagging.options == forest.options else "")
    return Scene([_chart(title, problem, names, errors), table], caption=caption)


def _chart(title: str, problem: Problem, names: list[str], errors: list[Floats]) -> Chart:
    most = max(map(len, errors))
    every = np.concatenate(errors)
    low, high = axes.rounded((every.min() - MARGIN, every.max() + MARGIN))
    limits = max(low, -0.02 * high), min(high, 1.02)
    x, y = count_axis(most), axes.axis("", limits, tickformat=".1~%", hoverformat=".1%")
    legend = [Key(name, color) for name, color in zip(names, COLORS, strict=True)]
    # Earlier lines are wider, so that each still shows where a later one lies on it.
    lines: list[axes.Spec] = [{"width": width} for width in (4, 2.8, 1.8)]
    if low < (guess := 1 - problem.baseline) < high:
        legend.append(Key(guess_label(problem), MUTED, dashed=True))
        errors, lines = [*errors, np.full(most, guess)], [*lines, {"width": 1.5, "dash": "dash"}]
    traces = [
        {
            "x": np.arange(1, len(curve) + 1),
            "y": curve,
            "mode": "lines" if len(curve) > 1 else "markers",
            "line": {"color": key.color, **line},
            "name": key.label,
            "hoverinfo": "name+x+y",
        }
        for key, curve, line in zip(legend, errors, lines, strict=True)
    ]
    figure = axes.figure(x, y, traces, hovermode="x unified")
    alt = _("The error of bagging, the random forest and boosting, as their trees join.")
    note = _("All are scored on the same {rows}.", rows=problem.scored_rows)
    return Chart(title, figure, [], alt, span=8, legend=legend, note=note, name="methods")


def _verdict(problem: Problem, names: list[str], predicted: list[Ints]) -> str:
    y = problem.y_scored
    bagging, forest, boosting = wrong = [int((each != y).sum()) for each in predicted]
    counts = _(
        "Wrong, of {rows}: {bagging} by bagging, {forest} by the random forest and {boosting} by "
        "boosting.",
        rows=problem.scored_rows,
        bagging=bagging,
        forest=forest,
        boosting=boosting,
    )
    if not len(problem.test):
        return sentences(
            counts, _("They learnt these rows. Set test rows aside to compare them fairly.")
        )
    best, scores = int(np.argmin(wrong)), [accuracy_by_row(y, each) for each in predicted]
    behind = [
        name
        for name, score in zip(names, scores, strict=True)
        if compare_rows(scores[best], score).p_value < SIGNIFICANCE / len(names)
    ]
    if not behind:
        return sentences(counts, _("On these rows, no lead is more than noise (McNemar's test)."))
    lead = _(
        "The lead of {best} over {others} is more than noise (McNemar's test).",
        best=listed([names[best]]),
        others=listed(behind),
    )
    return sentences(counts, lead)

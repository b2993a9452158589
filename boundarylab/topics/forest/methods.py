"""Bagging, the random forest and boosting: their errors on one chart."""

from typing import Any

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures import axes
from boundarylab.figures.charts import Series, line, lines
from boundarylab.figures.palette import ACCENT, GOLD, MUTED, TEAL
from boundarylab.figures.scene import Chart, Scene, TablePanel, named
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
WIDTHS = (4, 2.8, 1.8)  # so that a line still shows where a later one lies on it
SIGNIFICANCE = 0.05
MARGIN = 0.005  # above and below the curves


def methods_scene(bagging: ScoredForest, forest: ScoredForest, boosted: ScoredBoosting) -> Scene:
    problem, names = forest.problem, [_(name) for name in METHOD.options.values()]
    errors = [bagging.scored.forest, forest.scored.forest, boosted.scored / len(problem.scored)]
    out_of_bag = [bagging.out_of_bag.forest, forest.out_of_bag.forest]
    last = [percent(curve[-1]) for curve in out_of_bag]
    rows = [
        [name, f"{len(curve):,}", percent(curve[-1]), unseen]
        for name, curve, unseen in zip(names, errors, [*last, UNDEFINED], strict=True)
    ]
    rows.append([_("Baseline"), UNDEFINED, percent(1 - problem.baseline), UNDEFINED])
    header = [_("method"), _("trees"), _("error"), _("out of bag")]
    title = _("Test error") if len(problem.test) else _("Training error")
    scored = _("All are scored on the same {rows}.", rows=problem.scored_rows)
    no_bag = _("Boosting leaves no row out.")
    guess = Series(guess_label(problem), np.array([1 - problem.baseline]), MUTED)
    panels = named(
        methods=_chart(title, names, errors, guess, note=scored, span=7),
        totals=TablePanel(_("With all their trees"), [header, *rows], span=5, tall=1),
        bag=_chart(
            _("Out-of-bag error"), names, out_of_bag, note=no_bag, legend=(), span=5, tall=1
        ),
    )
    models = bagging.forest, forest.forest, boosted.boosting
    verdict = _verdict(problem, names, [each.predict(problem.X_scored) for each in models])
    same = _(
        "With every feature at each split, the random forest is bagging: their lines coincide."
    )
    return Scene(panels, caption=sentences(verdict, same * (bagging.options == forest.options)))


def _chart(
    title: str, names: list[str], errors: list[Floats], level: Series | None = None, **panel: Any
) -> Chart:
    """The `level` is drawn only if it lies among the curves."""
    most = max(map(len, errors))
    every = np.concatenate(errors)
    low, high = axes.rounded(axes.padded([every - MARGIN, every + MARGIN], 0))
    limits = max(low, -0.02 * high), min(high, 1.02)
    traces = [
        line(Series(name, curve, color), np.arange(1, len(curve) + 1), width=width)
        for name, curve, color, width in zip(names, errors, COLORS, WIDTHS, strict=False)
    ]
    if level and low < level.values[0] < high:
        across = level._replace(values=level.values.repeat(most))
        traces.append(line(across, np.arange(1, most + 1), dash="dash"))
    y = axes.axis("", limits, tickformat=".1~%", hoverformat=".1%")
    alt = _("Each method's error as its trees join.")
    return lines(title, count_axis(most), y, traces, alt=alt, **panel)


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

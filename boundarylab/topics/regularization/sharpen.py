"""Multiplying all the weights: the same boundary, sharper probabilities, a costlier outlier."""

from dataclasses import replace

import numpy as np

from boundarylab.errors import DataError
from boundarylab.figures import axes
from boundarylab.figures.charts import Series, curves
from boundarylab.figures.marks import RING, Line, Points, Text, Tip
from boundarylab.figures.palette import BAD, INK, MUTED, TRAINING, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Key, Scene, Score, named
from boundarylab.figures.scores import accuracy_scores
from boundarylab.locale import _
from boundarylab.locale.formats import fixed, number, sentences
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import loss_and_errors, sigmoid, true_class_log_odds

from .paths import ValidatedPath
from .timeline import probability_map

FACTORS = np.arange(1, 10.1, 0.25)
ROWS_ON_CURVE = 120


def sharpen(
    fit: ValidatedPath, frame: int, plane: Plane, progress: Progress | None = None
) -> Scene:
    terms, problem = fit.terms, fit.terms.problem
    if not fit.survivors[frame]:
        raise DataError(_("Every weight is zero at this λ. Drag λ to the right to have some."))
    stack = FACTORS[:, None, None] * fit.path.coefficients[frame]
    first, second = stage(progress, 0, 2), stage(progress, 1, 2)
    losses, errors = loss_and_errors(stack, terms.X_train, problem.y_train, progress=first)
    scored_errors = loss_and_errors(stack, terms.X_scored, problem.y_scored, progress=second)[1]

    rows = np.sort(plane.rows[np.isin(plane.rows, problem.train)])
    rows = rows if len(rows) else problem.train[:ROWS_ON_CURVE]
    X, y = terms.of(rows), problem.dataset.y[rows]
    odds = true_class_log_odds(stack, X, y)
    worst = int(odds[0].argmin())
    costs, wrong = loss_and_errors(stack, X[[worst]], y[[worst]])
    name = _("outlier") if wrong[0] else _("closest row")

    across, up = plane.place(rows[[worst]])
    chart = probability_map(terms, plane, stack, span=5)
    pointer = [
        Points(across, up, color=INK, hollow=RING, size=24),
        Text(across, up, name, dy=-21, bold=True),
    ]
    panels = named(
        map=replace(chart, marks=[*chart.marks, *pointer]),
        sigmoid=_confidence(odds, y, worst, name, problem.classes),
        loss=_costs(losses, costs, name),
    )
    scores = [
        *accuracy_scores(problem, scored_errors, errors)[:2],
        Score(_("training loss"), [fixed(each) for each in losses.tolist()], _("mean of all rows")),
        Score(_("loss ({row})", row=name), [number(each, 3) for each in costs], _("one row")),
    ]
    labels = [_("weights × {factor}", factor=number(factor)) for factor in FACTORS.tolist()]
    captions = _captions(float(fit.path.strengths[frame]), losses, costs)
    return Scene(panels, Axis(_("Factor"), FACTORS, labels, seconds=4.0), captions, scores)


def _confidence(odds: Floats, y: Ints, worst: int, name: str, classes: int) -> Chart:
    """Each row keeps its place along the bottom, and moves up or down."""
    reach = axes.round_up(min(max(1.3 * abs(odds[0, worst]), 3.0), 30.0))
    along, p = odds[0].clip(-reach, reach), sigmoid(odds)
    some = np.arange(0, len(y), 1 + len(y) // ROWS_ON_CURVE)
    curve = np.linspace(-reach, reach, 161)
    # With more classes a row's probability depends on all its scores, so no one curve holds them.
    tip = Tip("", {_("log-odds"): odds[:, some], _("P(true class)"): p[:, some]})
    sigmoids = [
        Line(curve, sigmoid(curve), color=MUTED, width=1, dashed=True),
        *[Line(curve, sigmoid(FACTORS[:, None] * curve), color=MUTED)] * (classes == 2),
    ]
    marks = [
        *sigmoids,
        Points(along[some], p[:, some], color=y[some], shape=class_shape(y[some]), size=7, tip=tip),
        Points(along[worst], p[:, [worst]], color=BAD, hollow=RING, size=15),
        Text(along[worst], p[:, [worst]], name, dy=-17, bold=True),
    ]
    figure = axes.figure(
        axes.axis(_("log-odds of the true class, as fitted"), (-1.04 * reach, 1.04 * reach)),
        axes.axis(_("P(true class)"), (-0.08, 1.08), tickvals=[0, 0.5, 1]),
    )
    alt = _("The probability of each training row's true class, which moves towards 0 or 1.")
    title, legend = _("Training rows' probabilities"), [Key(_("as fitted"), MUTED, dashed=True)]
    return Chart(title, figure, marks, alt, legend=legend, span=7, tall=1)


def _costs(losses: Floats, costs: Floats, name: str) -> Chart:
    highest = axes.round_up(1.05 * max(losses.max(), costs.max()))
    return curves(
        _("What it costs"),
        axes.axis(_("factor"), (0.9, FACTORS[-1] + 0.1)),
        axes.axis(_("log loss"), (0, highest)),
        FACTORS,
        [Series(_("mean of the training rows"), losses, TRAINING), Series(name, costs, BAD)],
        alt=_("The mean loss and the marked row's loss, against the factor."),
        span=7,
        tall=1,
    )


def _captions(strength: float, losses: Floats, costs: Floats) -> list[str]:
    first = _(
        "The model at λ = {strength}, as fitted. Play to multiply its weights and its intercept."
    )
    text = _(
        "With the weights and the intercept times {factor}, the boundary and every prediction "
        "stay as they were. The marked row's loss goes from {before} to {after}."
    )
    lower = _(
        "The training loss is lower than as fitted, so only the penalty holds the weights back."
    )
    no_lower = _("The training loss is no lower than as fitted: confident mistakes cost more.")
    lines = [first.format(strength=number(strength, 3))]
    for factor, cost, loss in zip(FACTORS[1:], costs[1:], losses[1:], strict=True):
        said = text.format(factor=number(factor), before=number(costs[0], 3), after=number(cost, 3))
        lines.append(sentences(said, lower if loss < losses[0] else no_lower))
    return lines

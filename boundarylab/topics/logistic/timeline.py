"""The main scene: views of one training run, step by step."""

from dataclasses import replace

import numpy as np

from boundarylab.figures import axes, linear
from boundarylab.figures.charts import Series, curves
from boundarylab.figures.landscape import landscape
from boundarylab.figures.marks import RING, Line, Mark, Points, Segments, Tip
from boundarylab.figures.palette import INK, MUTED, TEST, TRAINING, class_shape
from boundarylab.figures.plane import Plane, row_labels
from boundarylab.figures.scene import Axis, Chart, Key, Scene, named
from boundarylab.figures.scores import accuracy_scores
from boundarylab.locale import _
from boundarylab.locale.formats import sentences, shorten
from engine.linear import loss_and_errors, scores, sigmoid, true_class_log_odds

from .curve import SCurve, reading
from .narration import captions
from .s_curve import curve_chart, spread_chart
from .training import TrainingRun
from .worksheet import update_panel

SCORE_REACH = 7.0
ROWS_ON_SIGMOID = 80
MOST_RINGS = 64
LINES, PROJECTED_LINES = 7, 4  # as many coefficients as fit the update table


def timeline(
    run: TrainingRun, plane: Plane, projected: bool = False, curve: SCurve | None = None
) -> Scene:
    problem, settings, history = plane.problem, run.settings, run.fit.history
    path, X, y = history.coefficients, run.prepared.X_train, problem.y_train
    surface = landscape(path, X, y, run.terms, settings.l1, settings.l2, settings.multiclass)
    labels = [_("step {step} of {last}", step=step, last=run.fit.steps) for step in history.steps]
    loss, said = _losses(run), captions(run)
    update = update_panel(run, PROJECTED_LINES if projected else LINES)
    if curve is None:
        panels = named(map=_map(run, plane), loss=loss, sigmoid=_sigmoid(run, plane))
        panels += named(landscape=surface, update=update)
    else:
        log_odds = curve.log_odds(run.prepared, path, settings.multiclass)
        is_straight = run.prepared.design.degree == 1
        said = [
            sentences(text, reading(curve, log_odds[:, f], is_straight))
            for f, text in enumerate(said)
        ]
        beside = {"landscape": surface}
        if curve.by is not None and not curve.is_category:
            beside = {"spread": spread_chart(curve, span=3, tall=1)}
        chart = curve_chart(curve, log_odds, span=6)
        panels = named(curve=chart, loss=loss, **beside, update=replace(update, span=6))
    accuracy = accuracy_scores(problem, run.test_scores(path)[1], loss_and_errors(path, X, y)[1])
    axis = Axis(_("Training step"), history.steps.astype(float), labels)
    return Scene(panels, axis, said, accuracy)


def _map(run: TrainingRun, plane: Plane) -> Chart:
    design, history = run.prepared.design, run.fit.history
    predicted = linear.drawn_predictions(plane, design, history.coefficients)
    under = [
        linear.linear_map(plane, design, history.coefficients, predicted),
        *linear.own_boundaries(plane, design, history.coefficients, run.settings.multiclass),
    ]
    over: list[Mark] = []
    keys = []
    if run.settings.is_stochastic:
        used = np.full((2, len(history), min(max(map(len, history.rows)), MOST_RINGS)), np.nan)
        for frame, rows in enumerate(history.rows):
            shown = plane.problem.train[rows[:MOST_RINGS]]
            used[:, frame, : len(shown)] = plane.place(shown)
        over.append(Points(used[0], used[1], hollow=RING, size=22, glide=False))
        keys.append(Key(_("just used"), INK, 0, RING))
    if plane.problem.classes > 2 and len(under) > 1:
        rival = _("against the rest") if run.settings.multiclass == "ovr" else _("two classes tie")
        keys.append(Key(rival, MUTED))
    return plane.chart(plane.title, under, predicted, over, keys=keys, span=5)


def _losses(run: TrainingRun) -> Chart:
    """Each frame adds the loss before its update and after it, so that swings show."""
    history = run.fit.history
    steps = np.column_stack([history.steps - 1, history.steps]).ravel().clip(0)
    losses = np.column_stack([history.previous_losses, history.losses])
    series = [Series(_("training"), losses.ravel(), TRAINING)]
    if len(run.problem.test):
        pairs = np.stack([history.previous, history.coefficients], axis=1)
        series.append(Series(_("test"), run.test_scores(pairs)[0].ravel(), TEST))
    # Frames thin out as a run goes on, and so does a logarithmic axis. It has no place for step 0.
    log = bool(steps[-1] > 60)
    highest = max(each.values[steps >= log].max() for each in series)
    return curves(
        _("Loss"),
        axes.axis(_("steps"), (float(log), axes.round_up(1.04 * steps[-1])), log=log),
        axes.axis(_("log loss"), (0, axes.round_up(1.02 * highest))),
        np.where(steps >= log, steps, np.nan),
        series,
        upto=np.arange(1, len(steps), 2),
        alt=_("Log loss by step."),
        span=3,
        tall=1,
    )


def _sigmoid(run: TrainingRun, plane: Plane) -> Chart:
    problem, coefficients = plane.problem, run.fit.history.coefficients
    rows = np.flatnonzero(~plane.is_test)
    rows = rows[:: 1 + len(rows) // ROWS_ON_SIGMOID]
    X, y = run.prepared.design.transform(plane.X[rows]), plane.y[rows]
    if problem.classes == 2:
        z, wanted = scores(coefficients, X)[..., 0], y.astype(float)
        titles = _("score"), f"P({shorten(problem.dataset.classes[1], 12)})"
    else:
        z = true_class_log_odds(coefficients, X, y, run.settings.multiclass)
        wanted, titles = np.ones(len(y)), (_("log-odds of the true class"), _("P(true class)"))
    p, labels = sigmoid(z), row_labels(problem, plane.rows[rows])
    tip, z = Tip(labels, {titles[0]: z, titles[1]: p}), z.clip(-SCORE_REACH, SCORE_REACH)
    curve = np.linspace(-SCORE_REACH, SCORE_REACH, 57)
    on_curve = Tip("", {titles[0]: curve, titles[1]: sigmoid(curve)})
    marks = [
        Segments(0, -np.inf, 0, np.inf, color=MUTED, width=1, dashed=True),
        Line(curve, sigmoid(curve), color=MUTED, width=1.5, tip=on_curve),
        Segments(z, p, z, wanted, color=y, opacity=0.45, width=1),
        Points(z, p, color=y, shape=class_shape(y), size=7, tip=tip),
    ]
    figure = axes.figure(
        axes.axis(titles[0], (-SCORE_REACH - 0.4, SCORE_REACH + 0.4), grid=False),
        axes.axis(titles[1], (-0.07, 1.07), tickvals=[0, 0.5, 1]),
    )
    alt = _("Training rows on the sigmoid curve, each with a line as long as its error.")
    title = _("Each row's probability, and its error")
    return Chart(title, figure, marks, alt, span=4, tall=1)

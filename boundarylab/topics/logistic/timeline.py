"""The main scene: five views of one training run, step by step."""

import numpy as np

from boundarylab.figures import axes, linear
from boundarylab.figures.landscape import landscape
from boundarylab.figures.marks import RING, Line, Mark, Points, Segments
from boundarylab.figures.palette import INK, MUTED, TEST, TRAINING, class_shape
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Axis, Chart, Key, Scene
from boundarylab.figures.scores import accuracy_scores
from boundarylab.locale.formats import shorten
from engine.linear import scores, sigmoid, true_class_log_odds

from .narration import captions, update_rule
from .training import Training

SCORE_REACH = 7.0
ROWS_ON_SIGMOID = 80
MOST_RINGS = 64


def timeline(training: Training, plane: Plane) -> Scene:
    prepared, plan, history = training.prepared, training.plan, training.fit.history
    problem = prepared.problem
    names = linear.term_names(problem.dataset, prepared.design)
    small = {"span": 3, "tall": 1}
    panels = [
        _map(training, plane),
        _losses(training),
        _sigmoid(training, plane),
        landscape(
            "Path down the loss",
            history.coefficients,
            prepared.X_train,
            problem.y_train,
            names,
            l1=plan.l1,
            l2=plan.l2,
            multiclass=plan.multiclass,
            **small,
        ),
        update_rule(training, names),
    ]
    labels = [f"step {step:,} of {training.fit.steps:,}" for step in history.steps.tolist()]
    return Scene(
        panels,
        Axis("Training step", history.steps.astype(float), labels),
        captions(training),
        accuracy_scores(problem, training.on_scored[1], training.on_training[1]),
    )


def _map(training: Training, plane: Plane) -> Chart:
    design, history = training.prepared.design, training.fit.history
    predicted = linear.drawn_predictions(plane, design, history.coefficients)
    under = [
        linear.linear_map(plane, design, history.coefficients, predicted),
        *linear.own_boundaries(plane, design, history.coefficients, training.plan.multiclass),
    ]
    over: list[Mark] = []
    keys = []
    if training.plan.uses_few_rows:
        used = np.full((2, len(history), min(max(map(len, history.rows)), MOST_RINGS)), np.nan)
        for frame, rows in enumerate(history.rows):
            shown = plane.problem.train[rows[:MOST_RINGS]]
            used[:, frame, : len(shown)] = plane.place(shown)
        over.append(Points(used[0], used[1], hollow=RING, size=22, glide=False))
        keys.append(Key("just used", INK, 0, RING))
    if plane.problem.classes > 2 and len(under) > 1:
        rival = "against the rest" if training.plan.multiclass == "ovr" else "pair ties"
        keys.append(Key(rival, MUTED))
    return plane.chart(plane.title, under, predicted, over, keys=keys, span=5)


def _losses(training: Training) -> Chart:
    problem, steps = training.prepared.problem, training.fit.history.steps
    curves = {"training": (training.on_training[0], TRAINING)}
    if len(problem.test):
        curves["test"] = (training.on_scored[0], TEST)
    # Frames thin out as a run goes on, and so does a logarithmic axis. It has no place for step 0.
    log = steps[-1] > 60
    along = np.where(steps > 0, steps, np.nan) if log else steps
    highest = axes.round_up(1.02 * max(loss[int(log) :].max() for loss, _ in curves.values()))
    figure = axes.figure(
        axes.axis("step", (float(log), axes.round_up(1.04 * steps[-1])), log=log),
        axes.axis("log loss", (0, highest)),
    )
    upto = np.arange(len(steps))[:, None]
    marks = [
        Line(along, loss, upto=upto, head=True, color=color) for loss, color in curves.values()
    ]
    legend = [Key(name, color) for name, (_, color) in curves.items()]
    return Chart("Loss", figure, marks, "Log loss by step.", legend=legend, span=3, tall=1)


def _sigmoid(training: Training, plane: Plane) -> Chart:
    problem, coefficients = plane.problem, training.fit.history.coefficients
    rows = np.flatnonzero(~plane.is_test)
    rows = rows[:: 1 + len(rows) // ROWS_ON_SIGMOID]
    X, y = training.prepared.design.transform(plane.X[rows]), plane.y[rows]
    if problem.classes == 2:
        z, wanted = scores(coefficients, X)[..., 0], y.astype(float)
        titles = "score", f"P({shorten(problem.dataset.classes[1], 12)})"
    else:
        z = true_class_log_odds(coefficients, X, y, training.plan.multiclass)
        wanted, titles = np.ones(len(y)), ("log-odds of the true class", "P(true class)")
    z = z.clip(-SCORE_REACH, SCORE_REACH)
    p = sigmoid(z)
    curve = np.linspace(-SCORE_REACH, SCORE_REACH, 60)
    marks = [
        Segments(0, -np.inf, 0, np.inf, color=MUTED, width=1, dashed=True),
        Line(curve, sigmoid(curve), color=MUTED, width=1.5),
        Segments(z, p, z, wanted, color=y, opacity=0.45, width=1),
        Points(z, p, color=y, shape=class_shape(y), size=7),
    ]
    figure = axes.figure(
        axes.axis(titles[0], (-SCORE_REACH - 0.4, SCORE_REACH + 0.4), grid=False),
        axes.axis(titles[1], (-0.07, 1.07), tickvals=[0, 0.5, 1]),
    )
    alt = "Training rows on the sigmoid curve, each with a stem as long as its error."
    return Chart("Rows on the sigmoid; stems are errors", figure, marks, alt, span=4, tall=1)

"""The main scene: one fit, twenty refits and their errors, as the model grows more flexible."""

from dataclasses import replace
from typing import Any

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.charts import Series, curves
from boundarylab.figures.marks import RING, Mark, Points, Segments, Tip
from boundarylab.figures.palette import ACCENT, BAD, CIRCLE, GOLD, INK, MUTED, ROSE, TEAL, TRAINING
from boundarylab.figures.plane import class_keys
from boundarylab.figures.scene import Axis, Chart, Key, Panel, Scene, Score, TablePanel, named
from boundarylab.figures.scores import guess_label
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import number, percent, sentences
from engine.arrays import Floats

from .maps import MOST_OUTLINED, Canvas
from .narration import caption
from .refits import REFITS, Refits
from .results import Study, Validation


def timeline(validation: Validation, canvas: Canvas, refits: Refits | None) -> Scene:
    """`refits` is None while they are still being fitted."""
    study, family = validation.study, validation.study.family
    waiting = TablePanel(_("Refits"), [[_("Being fitted…")]], header=False, span=4)
    panels: list[Panel] = named(
        map=_one_fit(validation, canvas),
        refits=_refits_map(canvas, refits) if refits else waiting,
        error=_errors(validation, refits),
        variance=_bias_and_variance(study, refits) if refits else replace(waiting, tall=1),
    )
    values, home = np.array(family.values, float), validation.curve.best
    return Scene(
        panels,
        Axis(_(study.axis.name), values, family.labels, home, seconds=0.8 * study.steps),
        [caption(validation, refits, step) for step in range(study.steps)],
        _headline(validation),
        story=study.axis.code,
    )


def _headline(validation: Validation) -> list[Score]:
    problem, folds = validation.study.problem, len(validation.folds)
    mean = ngettext("mean of {count} fold", "mean of {count} folds", folds)
    wrong = [
        _("{wrong} wrong of {rows}", wrong=each, rows=len(problem.train))
        for each in validation.training_wrong
    ]
    return [
        Score(_("validation error"), list(map(percent, validation.curve.mean)), mean),
        Score(guess_label(problem), percent(validation.baseline), _("error in the same folds")),
        Score(_("training error"), list(map(percent, validation.training)), wrong),
    ]


def _one_fit(validation: Validation, canvas: Canvas) -> Chart:
    """Test rows stay out of sight, since this page is about choosing without them."""
    plane, study = canvas.plane, validation.study
    is_used = np.isin(plane.rows, study.problem.train)
    predicted = np.where(is_used, canvas.decide(validation.fitted(plane.X)), plane.y)
    return plane.chart(
        _("Fitted to the training rows"),
        [canvas.regions(validation.fitted(canvas.X))],
        predicted,
        dots=plane.dots(opacity=is_used),
        legend=[*class_keys(plane.problem.dataset.classes), Key(_("wrong"), BAD, CIRCLE, RING)],
        note=canvas.note,
        span=4,
    )


def _refits_map(canvas: Canvas, refits: Refits) -> Chart:
    plane, average = canvas.plane, canvas.regions(refits.average, width=2.5)
    marks: list[Mark] = [replace(average, width=0, ramp=tuple(tint / 2 for tint in average.ramp))]
    for outline in refits.outlines:
        marks += canvas.lines(outline, color=ACCENT, opacity=0.45)
    legend = [Key(_("a refit"), ACCENT), Key(_("their average"), INK)]
    title = _("{count} refits on bootstrap samples", count=REFITS)
    if refits.truth:
        marks += canvas.lines(refits.truth.outline, color=GOLD, width=3)
        legend.append(Key(_("Bayes boundary"), GOLD))
        title = _("{count} refits on fresh samples", count=REFITS)
    marks.append(replace(average, ramp=(0.0, 0.0)))
    note = _("Each line parts the answers for nearby rows.") * plane.shows_neighbours
    if plane.problem.classes > MOST_OUTLINED + 1:
        outlined = _("The refits outline the {count} commonest classes.", count=MOST_OUTLINED)
        note = sentences(note, outlined)
    alt = _("The boundary of each refit, and of their average probability.")
    return Chart(title, plane.figure | {"data": []}, marks, alt, legend=legend, note=note, span=4)


def step_axis(study: Study) -> axes.Spec:
    names = [number(value) for value in study.family.values]
    return axes.named_axis(_(study.axis.name), names, tickangle=0)


def error_axis(*errors: Floats) -> axes.Spec:
    top = axes.round_up(max(*(1.05 * each.max() for each in errors), 0.001))
    return axes.axis(_("error"), (-0.03 * top, top), tickformat=".2~%")


def _along_steps(
    title: str, study: Study, y: axes.Spec, series: list[Series], **more: Any
) -> Chart:
    labels = [number(value) for value in study.family.values]
    steps, more = np.arange(float(study.steps)), more | {"span": 4, "tall": 1}
    return curves(title, step_axis(study), y, steps, series, ahead=True, labels=labels, **more)


def _level(name: str, y: axes.Spec, value: float) -> Mark:
    tip = axes.tip(name, (y, value))
    return Segments(-np.inf, value, np.inf, value, color=GOLD, dashed=True, tip=tip)


def _errors(validation: Validation, refits: Refits | None) -> Chart:
    curve, truth = validation.curve, refits and refits.truth
    series = [
        Series(_("training"), validation.training, TRAINING),
        Series(_("validation"), curve.mean, ACCENT),
        *([Series(_("true"), truth.error, TEAL)] if truth else []),
    ]
    y = error_axis(*(each.values for each in series))
    lowest = Tip(_("The lowest validation error"))
    under: list[Mark] = [
        Points(curve.best, curve.mean[curve.best], color=ACCENT, size=15, hollow=RING, tip=lowest)
    ]
    keys = []
    if truth:
        under.append(_level(_("Bayes error: the least that is possible"), y, truth.bayes_error))
        keys.append(Key(_("Bayes"), GOLD, dashed=True))
    alt = _("Training and validation error, from the least flexible model to the most.")
    return _along_steps(_("Error"), validation.study, y, series, under=under, keys=keys, alt=alt)


def _bias_and_variance(study: Study, refits: Refits) -> Chart:
    series = [Series(_("variance"), refits.variance, ROSE)]
    if parts := refits.truth and refits.truth.parts:
        series = [
            Series(_("bias²"), parts.bias_squared, TEAL),
            *series,
            Series(_("sum"), parts.total, MUTED),
        ]
    top = axes.round_up(max(1.05 * series[-1].values.max(), 0.001))
    y = axes.axis(_("squared error"), (-0.03 * top, top), exponentformat="none")
    if not parts:
        note = _("Bias and noise need the true probabilities, which a table does not give.")
        alt = _("How much the refits' probabilities vary, as the model grows more flexible.")
        return _along_steps(_("Variance of the refits"), study, y, series, note=note, alt=alt)
    return _along_steps(
        _("Bias and variance"),
        study,
        y,
        series,
        under=[_level(_("noise"), y, parts.noise)],
        keys=[Key(_("noise"), GOLD, dashed=True)],
        alt=_("Bias², variance, noise and their sum, as the model grows more flexible."),
    )

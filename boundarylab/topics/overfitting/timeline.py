"""The main scene: one fit, twenty refits and their errors, as the model grows more flexible."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.charts import Series, level
from boundarylab.figures.marks import RING, Line, Mark, Points, Segments, Text, Tip
from boundarylab.figures.palette import ACCENT, GOLD, INK, MUTED, ROSE, TEAL, TRAINING
from boundarylab.figures.scene import Axis, Chart, Key, Panel, Scene, Score, TablePanel, named
from boundarylab.figures.scores import guess_label
from boundarylab.locale import _, ngettext, quantities
from boundarylab.locale.formats import number, sentences
from engine.arrays import Floats

from .maps import MOST_OUTLINED, MapGrid
from .narration import caption
from .refits import REFITS, Refits
from .results import Study, Validation

MOST_TICK_LETTERS = 20  # along a small chart; with more, some values go unlabelled


def timeline(validation: Validation, grid: MapGrid, refits: Refits | None) -> Scene:
    """`refits` is None while they are still being fitted."""
    study, family = validation.study, validation.study.family
    waiting = TablePanel(_("Refits"), [[_("Being fitted…")]], header=False, span=4)
    panels: list[Panel] = named(
        map=_one_fit(validation, grid),
        refits=_refits_map(grid, refits) if refits else waiting,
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
    rows, percent = len(problem.train), validation.study.percent
    wrong = [_("{wrong} wrong of {rows}", wrong=n, rows=rows) for n in validation.training_wrong]
    return [
        Score(_("validation error"), list(map(percent, validation.curve.mean)), mean),
        Score(guess_label(problem), percent(validation.baseline), _("error in the same folds")),
        Score(_("training error"), list(map(percent, validation.training)), wrong),
    ]


def _one_fit(validation: Validation, grid: MapGrid) -> Chart:
    predicted = validation.study.family.decide(validation.fitted(grid.plane.X))
    return grid.chart(_("One fit"), validation.fitted(grid.X), predicted, span=4)


def _refits_map(grid: MapGrid, refits: Refits) -> Chart:
    plane, average = grid.plane, grid.regions(grid.smoothed(refits.average), width=2.5)
    marks: list[Mark] = []
    for outline in refits.outlines:
        marks += grid.lines(outline, color=ACCENT, opacity=0.45)
    legend = [Key(_("refit"), ACCENT), Key(_("average"), INK)]
    note = _("Each is fitted to a bootstrap sample of {rows}.")
    if refits.truth:
        marks += grid.lines(refits.truth.outline, color=GOLD, width=3)
        legend.append(Key(_("Bayes"), GOLD))
        note = _("Each is fitted to a fresh sample of {rows}.")
    marks.append(replace(average, ramp=tuple(tint / 2 for tint in average.ramp)))
    note = note.format(rows=quantities.rows(len(grid.study.problem.train)))
    if plane.shows_neighbours:
        note = sentences(note, _("Lines follow its answers for the rows nearby."))
    if plane.problem.classes > MOST_OUTLINED + 1:
        outlined = _("The refits outline the {count} commonest classes.", count=MOST_OUTLINED)
        note = sentences(note, outlined)
    alt = _("The boundary of each refit, and of their average probability.")
    title = _("{count} refits", count=REFITS)
    return Chart(title, plane.figure | {"data": []}, marks, alt, legend=legend, note=note, span=4)


def step_axis(study: Study) -> axes.Spec:
    names = [number(value) for value in study.family.values]
    every = 1 + len("".join(names)) // MOST_TICK_LETTERS
    ticks = {"tickvals": list(range(0, len(names), every)), "ticktext": names[::every]}
    return axes.named_axis(_(study.axis.name), names, tickangle=0) | ticks


def error_axis(*errors: Floats) -> axes.Spec:
    """From zero, unless the curves would then lie flat along the top."""
    every = np.concatenate(errors)
    top = axes.round_up(max(1.05 * every.max(), 0.001))
    is_flat = every.min() > 0.7 * every.max() and np.ptp(every) > 0
    limits = axes.rounded(axes.padded(every, 0.2)) if is_flat else (-0.03 * top, top)
    return axes.axis(_("error"), limits, tickformat=".2~%")


def _along_steps(
    title: str,
    study: Study,
    y: axes.Spec,
    series: list[Series],
    under: Sequence[Mark] = (),
    keys: Sequence[Key] = (),
    **panel: Any,
) -> Chart:
    """Whole curves, since their shape is the point, with a dot on each at the model on show."""
    steps, marks = np.arange(float(study.steps)), list(under)
    for each in series:
        tip = axes.tip([f"{each.name}\n{label}" for label in study.family.labels], (y, each.values))
        marks.append(Line(steps, each.values, color=each.color, tip=tip))
        marks.append(Points(steps[:, None], each.values[:, None], color=each.color, size=9))
    cursor = Segments(steps[:, None], -np.inf, steps[:, None], np.inf, color=MUTED, opacity=0.4)
    legend = [*(Key(each.name, each.color) for each in series), *keys]
    figure = axes.figure(step_axis(study), y)
    return Chart(
        title, figure, [cursor, *marks], legend=legend, scrub=steps, span=4, tall=1, **panel
    )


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
        tip = axes.tip(_("Bayes error: the least that is possible"), (y, truth.bayes_error))
        under.append(level(truth.bayes_error, GOLD, tip))
        keys.append(Key(_("Bayes"), GOLD, dashed=True))
    alt = _("Training and validation error, from the least flexible model to the most.")
    return _along_steps(_("Error"), validation.study, y, series, under=under, keys=keys, alt=alt)


def _bias_and_variance(study: Study, refits: Refits) -> Chart:
    series = [Series(_("variance"), refits.variance, ROSE)]
    if parts := refits.truth and refits.truth.parts:
        bias = Series(_("bias²"), parts.bias_squared, TEAL)
        series = [bias, *series, Series(_("sum"), parts.total, MUTED)]
    top = axes.round_up(max(1.05 * series[-1].values.max(), 0.001))
    y = axes.axis(_("MSE"), (-0.03 * top, top), exponentformat="none")
    if not parts:
        note = _("Bias and noise are known only for generated data.")
        alt = _("How much the refits' probabilities vary, as the model grows more flexible.")
        return _along_steps(_("Variance of the refits"), study, y, series, note=note, alt=alt)
    under = [
        level(parts.noise, GOLD, axes.tip(_("noise"), (y, parts.noise))),
        Text(-0.4, parts.noise, _("noise"), color=GOLD, align="left", dy=-8),
    ]
    alt = _("Bias², variance, noise and their sum, as the model grows more flexible.")
    return _along_steps(_("Bias and variance"), study, y, series, under=under, alt=alt)

"""Cross-validation fold by fold: the rows held out, the fit without them, its score, the mean."""

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes, Line, Mark, Points, Text, Tip
from boundarylab.figures.palette import ACCENT, INK, MUTED
from boundarylab.figures.scene import Axis, Chart, Key, Scene, named
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import sentences
from boundarylab.models.flexibility import Fitted
from engine.arrays import Floats, Progress

from .maps import MapGrid
from .results import Validation
from .timeline import step_axis

MOST_WRITTEN = 10  # folds whose scores are written out, and whose curves are drawn


def fold_scene(
    validation: Validation, grid: MapGrid, step: int, progress: Progress | None = None
) -> Scene:
    count = len(validation.folds)
    labels = [_("fold {fold} of {count}", fold=fold + 1, count=count) for fold in range(count)]
    panels = named(
        fold_map=_map(validation, grid, step, progress),
        fold_rows=_parts(validation, step),
        fold_curves=_curves(validation, step),
    )
    return Scene(
        panels,
        Axis(_("Fold"), np.arange(1.0, count + 1), labels, seconds=1.5 * min(count, 8)),
        [_caption(validation, step, fold) for fold in range(count)],
    )


def _caption(validation: Validation, step: int, fold: int) -> str:
    problem, errors = validation.folds[fold], validation.curve.losses[:, step]
    percent = validation.study.percent
    this = _(
        "Fold {fold} is fitted to {rows}, and gets {wrong} wrong of the {held} held out: {error}.",
        held=len(problem.test),
        fold=fold + 1,
        rows=quantities.rows(len(problem.train)),
        wrong=validation.fold_wrong[fold, step],
        error=percent(errors[fold]),
    )
    if fold + 1 < len(errors):
        so_far = _("The mean so far is {mean}.", mean=percent(errors[: fold + 1].mean()))
        return sentences(this, so_far)
    mean = _(
        "The mean of all {count} folds is the validation error, {mean}. One fold alone could have "
        "said anything from {low} to {high}.",
        count=len(errors),
        mean=percent(validation.curve.mean[step]),
        low=percent(errors.min()),
        high=percent(errors.max()),
    )
    return sentences(this, mean)


def _map(validation: Validation, grid: MapGrid, step: int, progress: Progress | None) -> Chart:
    plane, study, folds = grid.plane, validation.study, validation.folds

    def evaluate(_fold: Problem, fitted: Fitted) -> Floats:
        return fitted(np.concatenate([plane.X, grid.X]))[step].copy()

    on_rows, on_map = np.split(
        np.array(study.each_fit(evaluate, folds, progress)), [len(plane.X)], 1
    )
    held_out = np.array([np.isin(plane.rows, fold.test) for fold in folds])
    title = _("Fitted without the fold, at {model}", model=study.family.labels[step])
    return grid.chart(title, on_map, study.family.decide(on_rows), held_out)


def _parts(validation: Validation, step: int) -> Chart:
    """The textbook's picture: a bar of the shuffled rows for each fold, with its part held out."""
    sizes, errors = [len(fold.test) for fold in validation.folds], validation.curve.losses[:, step]
    count, rows, ends = len(sizes), len(validation.study.problem.train), np.cumsum(sizes)
    folds, starts = np.arange(count), ends - sizes
    low, high = folds + 0.62, folds + 1.38
    said = [
        _("Fold {fold}: {wrong} wrong of {rows}", fold=fold, wrong=wrong, rows=size)
        for fold, wrong, size in zip(folds + 1, validation.fold_wrong[:, step], sizes, strict=True)
    ]
    reached = np.where(folds <= folds[:, None], 1, 0.25)
    marks: list[Mark] = [
        Boxes(0, low, rows, high, color=MUTED, fill=0.25, opacity=reached, glide=False),
        Boxes(starts, low, ends, high, color=ACCENT, opacity=reached, glide=False, tip=Tip(said)),
    ]
    if count <= MOST_WRITTEN:
        texts = list(map(validation.study.percent, errors))
        marks.append(Text(rows, folds + 1, texts, align="left", dx=6, color=INK, start=folds))
    x = axes.hidden_axis((0, 1.2 * rows))
    y = axes.axis(_("Fold"), (count + 0.6, 0.4), grid=False, dtick=-(-count // 5), tick0=1)
    return Chart(
        _("The training rows, shuffled, and each fold's error"),
        axes.figure(x, y),
        marks,
        _("Each fold holds out another part of the rows."),
        legend=[Key(_("fitted to"), MUTED), Key(_("held out"), ACCENT)],
        tall=1,
    )


def _curves(validation: Validation, step: int) -> Chart:
    """Each fold alone is the validation set approach."""
    study, errors = validation.study, validation.curve.losses
    folds, steps = np.arange(len(errors)), np.arange(study.steps)
    so_far = errors.cumsum(axis=0) / (folds[:, None] + 1)
    drawn = errors[: len(errors) * (len(errors) <= MOST_WRITTEN)]
    low, high = axes.rounded(axes.padded(np.append(drawn, so_far[len(errors) // 2 :])))
    x, y = step_axis(study), axes.axis(_("error"), (max(low, -0.01), high), tickformat=".2~%")

    def tip(name: str, values: Floats) -> Tip:
        return axes.tip([f"{name}\n{label}" for label in study.family.labels], (y, values))

    marks: list[Mark] = [
        Line(
            steps,
            values,
            color=MUTED,
            width=1.5,
            opacity=np.select([folds == fold, folds > fold], [1, 0.4])[:, None],
            glide=False,
            tip=tip(_("Fold {fold}", fold=fold + 1), values),
        )
        for fold, values in enumerate(drawn)
    ]
    marks += [
        Line(steps, so_far, color=ACCENT, width=3, glide=False, tip=tip(_("mean so far"), so_far)),
        Points(step, so_far[:, step, None], color=ACCENT, size=10, glide=False),
    ]
    legend = [*[Key(_("a fold"), MUTED)] * bool(len(drawn)), Key(_("mean so far"), ACCENT)]
    alt = _("Each fold's error, and their mean, as the model grows more flexible.")
    return Chart(_("Held-out error"), axes.figure(x, y), marks, alt, legend=legend, tall=1)

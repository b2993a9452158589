"""The tabs: the numbers behind the picture, the folds, and the learning curve."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.charts import Series, line, lines
from boundarylab.figures.palette import ACCENT, TRAINING
from boundarylab.figures.scene import Scene
from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import fixed, number, sentences
from boundarylab.views.blocks import Blocks, Paragraph, TextTable, notes
from boundarylab.views.context import Context

from . import narration, settings
from .folds import fold_scene
from .maps import MapGrid
from .refits import Refits
from .results import LearningCurve, Study, Validation, count_test_mistakes, learning_curve
from .timeline import error_axis


def scores(validation: Validation, refits: Refits | None, ctx: Context) -> Blocks:
    study, curve = validation.study, validation.curve
    yield Paragraph(sentences(narration.choice(validation), _tested(validation, ctx)))
    columns = {
        _(study.axis.name): list(map(number, study.family.values)),
        _("training error"): list(map(study.percent, validation.training)),
        _("validation error"): list(map(study.percent, curve.mean)),
        _("standard error"): list(map(study.percent, curve.standard_error)),
    }
    squares = {_("variance"): refits.variance} if refits else {}
    remarks = [study.family.description]
    if truth := refits and refits.truth:
        columns[_("true error")] = list(map(study.percent, truth.error))
        noise = np.full(study.steps, truth.parts.noise)
        squares = {_("bias²"): truth.parts.bias_squared, **squares, _("noise"): noise}
        squares[_("squared error")] = truth.parts.total
        remarks += [
            _(
                "True error is the refits' mean error on new rows. It cannot go below the Bayes "
                "error, about {error}. Validation error only estimates it, so with luck it can.",
                error=study.percent(truth.bayes_error),
            ),
            _("The mean squared error (MSE) of a probability is bias² + variance + noise."),
        ]
    for name, values in squares.items():
        columns[name] = [fixed(each, 4 if truth else 5) for each in values]
    yield TextTable(list(columns), list(zip(*columns.values(), strict=True)), strong=[curve.best])
    yield notes(remarks)


def _tested(validation: Validation, ctx: Context) -> str:
    if not (rows := len(validation.study.problem.test)):
        return ""
    wrong = ctx.remember(count_test_mistakes, validation)
    return ngettext(
        "At {best}, the model gets {wrong} wrong of the {count} test row ({error}), which played "
        "no part in the choice.",
        "At {best}, the model gets {wrong} wrong of the {count} test rows ({error}), which played "
        "no part in the choice.",
        rows,
        best=validation.study.family.labels[validation.curve.best],
        wrong=wrong,
        error=validation.study.percent(wrong / rows),
    )


def folds(validation: Validation, grid: MapGrid, step: int, ctx: Context) -> Blocks:
    yield ctx.play(ctx.remember(fold_scene, validation, grid, step), settings.FOLD)


def more_rows(study: Study, count: int, step: int, ctx: Context) -> Blocks:
    curve = ctx.remember(learning_curve, study, count)
    yield Paragraph(narration.more_rows(study, curve, step))
    yield ctx.show(ctx.remember(_learning_scene, study, curve, step), "learning")


def _learning_scene(study: Study, curve: LearningCurve, step: int) -> Scene:
    training, validation = curve.training[:, step], curve.validation[:, step]
    series = [Series(_("training error"), training, TRAINING)]
    series.append(Series(_("validation error"), validation, ACCENT))
    chart = lines(
        _("Learning curve at {model}", model=study.family.labels[step]),
        axes.axis(_("rows trained on"), (0, 1.05 * curve.rows[-1]), exponentformat="none"),
        error_axis(training, validation) | {"hoverformat": f".{study.places}%"},
        [line(each, curve.rows) | {"mode": "lines+markers"} for each in series],
        alt=_("Training and validation error, as more rows are trained on."),
        note=_(
            "Each of {count} folds trains on ever more of its rows. The points are their means.",
            count=curve.folds,
        ),
        span=12,
        name="learning",
    )
    return Scene([chart])

"""The sentences under the pictures. Each is computed from the numbers on show."""

import numpy as np

from boundarylab.locale import _
from boundarylab.locale.formats import fixed, sentences

from .refits import Refits
from .results import LEARNING_SHARES, LearningCurve, Study, Validation

SMALL_GAP = 0.1  # of the validation error; closer than this, the learning curves have met
QUARTER = LEARNING_SHARES.index(1 / 4)


def caption(validation: Validation, refits: Refits | None, step: int) -> str:
    return sentences(_verdict(validation, step), _sources(refits, step) if refits else "")


def _verdict(validation: Validation, step: int) -> str:
    curve, training, labels = validation.curve, validation.training, validation.study.family.labels
    best, error = curve.best, curve.mean
    if error[best] >= validation.baseline - 1e-12 and step == best:
        text = _("The lowest validation error is at {best}, but it does not beat always guessing.")
    elif step == best:
        text = _("Cross-validation picks {best}: no other has a lower validation error.")
    elif error[step] <= error[best] + curve.standard_error[best] + 1e-12:
        text = _(
            "At {here}, validation error is within one standard error of the lowest, at {best}."
        )
    elif step < best and training[step] > training[best]:
        text = _("Underfitting: at {here}, both errors are higher than at {best}.")
    elif step > best and training[step] <= training[best]:
        text = _(
            "Overfitting: from {best} to {here}, validation error rises from {lowest} to {error}, "
            "while training error is only {training}."
        )
    else:
        text = _("At {here}, validation error is {error}, against {lowest} at {best}.")
    lowest, now, fitted = map(validation.study.percent, (error[best], error[step], training[step]))
    return text.format(
        here=labels[step], best=labels[best], lowest=lowest, error=now, training=fitted
    )


def _sources(refits: Refits, step: int) -> str:
    variance = refits.variance[step]
    if not refits.truth:
        return _(
            "The refits disagree about a row's probability with a variance of {variance}.",
            variance=fixed(variance, 5),
        )
    bias = refits.truth.parts.bias_squared[step]
    if bias > variance:
        text = _("Bias² ({bias}) exceeds variance ({variance}): the refits mostly err alike.")
    else:
        text = _(
            "Variance ({variance}) exceeds bias² ({bias}): each refit mostly errs its own way."
        )
    return text.format(bias=fixed(bias, 4), variance=fixed(variance, 4))


def choice(validation: Validation) -> str:
    curve, labels = validation.curve, validation.study.family.labels
    lowest = _(
        "Validation error is lowest at {best}: {error}, with a standard error of {margin}.",
        best=labels[curve.best],
        error=validation.study.percent(curve.mean[curve.best]),
        margin=validation.study.percent(curve.standard_error[curve.best]),
    )
    simplest = curve.one_standard_error
    simpler = _("The simplest within one standard error is {model}.", model=labels[simplest])
    return sentences(lowest, simpler if simplest != curve.best else "")


def more_rows(study: Study, curve: LearningCurve, step: int) -> str:
    """More rows bring the two errors together, so their gap is about all there is to gain."""
    training, validation = curve.training[-1, step], curve.validation[-1, step]
    # The same rows are scored at every size, so the fall is judged row by row.
    falls = curve.mistakes[QUARTER, step].astype(float) - curve.mistakes[-1, step]
    is_falling = falls.mean() > 2 * falls.std() / np.sqrt(len(falls))
    if validation - training <= SMALL_GAP * validation:
        text = _(
            "Hardly. Validation error ({validation}) has met training error ({training}), and more "
            "rows only bring the two together. Any gain must come from the model or the features."
        )
    elif is_falling:
        text = _(
            "Probably. From {fewer} rows to {rows}, validation error fell from {before} to "
            "{validation}, and it is still above training error ({training}). More rows would "
            "narrow that gap."
        )
    else:
        text = _(
            "Perhaps. Validation error ({validation}) is above training error ({training}), so "
            "there is a gap for more rows to narrow. But it was {before} with {fewer} rows, and is "
            "not clearly lower with {rows}."
        )
    return text.format(
        training=study.percent(training),
        validation=study.percent(validation),
        before=study.percent(curve.validation[QUARTER, step]),
        fewer=f"{curve.rows[QUARTER]:,}",
        rows=f"{curve.rows[-1]:,}",
    )

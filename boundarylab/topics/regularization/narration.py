"""The sentence under the main picture, for each strength."""

from boundarylab.locale import _, quantities
from boundarylab.locale.formats import fixed, number, sentences

from .paths import ValidatedPath


def captions(fit: ValidatedPath) -> list[str]:
    frames = range(len(fit.path.strengths))
    return [sentences(_verdict(fit, frame), _weights(fit, frame)) for frame in frames]


def comparisons(lasso: ValidatedPath, ridge: ValidatedPath) -> list[str]:
    ending = ""
    if lasso.validation and ridge.validation:
        l1, l2 = (number(each.path.strengths[each.home], 3) for each in (lasso, ridge))
        ending = _("Cross-validation picks λ = {l1} for L1 and {l2} for L2.", l1=l1, l2=l2)
    text = _(
        "Exactly zero: {l1_zeros} of {weights} under L1, and {l2_zeros} under L2. The largest in "
        "size is {l1} under L1 and {l2} under L2."
    )
    lines, weights = [], quantities.weights(lasso.weights.shape[1])
    for frame in range(len(lasso.path.strengths)):
        (l1_zeros, l1), (l2_zeros, l2) = _sizes(lasso, frame), _sizes(ridge, frame)
        said = text.format(weights=weights, l1_zeros=l1_zeros, l2_zeros=l2_zeros, l1=l1, l2=l2)
        lines.append(sentences(said, ending))
    return lines


def _verdict(fit: ValidatedPath, frame: int) -> str:
    validation, training = fit.validation, fixed(fit.on_training[0][frame])
    if validation is None:
        text = _("The training loss is {loss}. There are too few rows to cross-validate.")
        return text.format(loss=training)
    best, mean = validation.best, validation.mean
    if frame == best == len(mean) - 1:
        text = _("The weakest λ tried is the best: the cross-validated loss falls to {loss}.")
    elif frame == best and not fit.survivors[frame]:
        text = _("The best λ: no weight lowers the cross-validated loss of {loss}.")
    elif frame == best:
        text = _("The best λ: the cross-validated loss is at its lowest, {loss}.")
    elif frame == validation.one_standard_error:
        text = _(
            "The strongest λ whose cross-validated loss is within one standard error of the best "
            "({loss} against {lowest})."
        )
    elif mean[frame] <= mean[best] + validation.standard_error[best]:
        text = _("About as good as the best λ: a cross-validated loss of {loss} against {lowest}.")
    elif frame < best:
        text = _("Too strong, so it underfits: a cross-validated loss of {loss} against {lowest}.")
    else:
        text = _(
            "Too weak, so it overfits: the training loss is down to {training}, but the "
            "cross-validated loss is up from {lowest} to {loss}."
        )
    return text.format(loss=fixed(mean[frame]), lowest=fixed(mean[best]), training=training)


def _weights(fit: ValidatedPath, frame: int) -> str:
    if not fit.survivors[frame]:
        return _("Every weight is zero, so all rows get the same probabilities.")
    text = _(
        "Exactly zero: {zeros} of {weights} on standardised terms. The largest in size is "
        "{largest}."
    )
    (zeros, largest), weights = _sizes(fit, frame), quantities.weights(fit.weights.shape[1])
    return text.format(zeros=zeros, weights=weights, largest=largest)


def _sizes(fit: ValidatedPath, frame: int) -> tuple[str, str]:
    """How many weights are zero, and the size of the largest."""
    return f"{fit.weights.shape[1] - fit.survivors[frame]:,}", number(float(fit.largest[frame]), 3)

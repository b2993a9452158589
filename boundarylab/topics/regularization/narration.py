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
    return [
        sentences(
            _(
                "Of {weights}, L1 sets {l1_zeros} to exactly zero at this λ, and L2 {l2_zeros}. "
                "The largest in size is {l1} under L1 and {l2} under L2.",
                weights=quantities.weights(lasso.weights.shape[1]),
                l1_zeros=_zeros(lasso, frame),
                l2_zeros=_zeros(ridge, frame),
                l1=_largest(lasso, frame),
                l2=_largest(ridge, frame),
            ),
            ending,
        )
        for frame in range(len(lasso.path.strengths))
    ]


def _verdict(fit: ValidatedPath, frame: int) -> str:
    validation, training = fit.validation, fixed(fit.on_training[0][frame])
    if validation is None:
        return _(
            "The training loss is {loss}. There are too few rows to cross-validate.", loss=training
        )
    best, mean = validation.best, validation.mean
    loss, lowest = fixed(mean[frame]), fixed(mean[best])
    if frame == best == len(mean) - 1:
        return _(
            "The weakest λ tried is the best: the cross-validated loss falls to {loss}.", loss=loss
        )
    if frame == best and not fit.survivors[frame]:
        return _("The best λ: no weight lowers the cross-validated loss of {loss}.", loss=loss)
    if frame == best:
        return _("The best λ: the cross-validated loss is at its lowest, {loss}.", loss=loss)
    if frame == validation.one_standard_error:
        return _(
            "The strongest λ whose cross-validated loss is within one standard error of the best "
            "({loss} against {lowest}).",
            loss=loss,
            lowest=lowest,
        )
    if mean[frame] <= mean[best] + validation.standard_error[best]:
        return _(
            "About as good as the best λ: a cross-validated loss of {loss} against {lowest}.",
            loss=loss,
            lowest=lowest,
        )
    if frame < best:
        return _(
            "Too strong, so it underfits: a cross-validated loss of {loss} against {lowest}.",
            loss=loss,
            lowest=lowest,
        )
    return _(
        "Too weak, so it overfits: the training loss is down to {training}, but the "
        "cross-validated loss is up from {lowest} to {loss}.",
        training=training,
        lowest=lowest,
        loss=loss,
    )


def _weights(fit: ValidatedPath, frame: int) -> str:
    if not fit.survivors[frame]:
        return _("Every weight is zero, so all rows get the same probabilities.")
    return _(
        "Exactly zero: {zeros} of {weights} on standardised terms. The largest in size is "
        "{largest}.",
        zeros=_zeros(fit, frame),
        weights=quantities.weights(fit.weights.shape[1]),
        largest=_largest(fit, frame),
    )


def _zeros(fit: ValidatedPath, frame: int) -> int:
    return int(fit.weights.shape[1] - fit.survivors[frame])


def _largest(fit: ValidatedPath, frame: int) -> str:
    return number(float(fit.largest[frame]), 3)

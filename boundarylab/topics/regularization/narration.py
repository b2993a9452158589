"""The sentence under the main picture, for each strength."""

from boundarylab.locale.formats import counted, fixed, number

from .study import Study


def captions(study: Study) -> list[str]:
    frames = range(len(study.path.strengths))
    return [f"{_verdict(study, frame)} {_weights(study, frame)}" for frame in frames]


def comparisons(lasso: Study, ridge: Study) -> list[str]:
    ending = ""
    if lasso.validation and ridge.validation:
        l1, l2 = (number(each.path.strengths[each.home], 3) for each in (lasso, ridge))
        ending = f" Cross-validation picks λ = {l1} for L1 and {l2} for L2."
    total = counted(lasso.weights.shape[1], "weight")
    return [
        f"At this λ, L1 sets {_zeros(lasso, frame) or 'none'} of the {total} to exactly zero, "
        f"and L2 {_zeros(ridge, frame) or 'none'}. The largest in size is {_largest(lasso, frame)} "
        f"under L1 and {_largest(ridge, frame)} under L2.{ending}"
        for frame in range(len(lasso.path.strengths))
    ]


def _verdict(study: Study, frame: int) -> str:
    validation, training = study.validation, fixed(study.on_training[0][frame])
    if validation is None:
        return f"The training loss is {training}. There are too few rows to cross-validate."
    best, mean = validation.best, validation.mean
    loss, lowest = fixed(mean[frame]), fixed(mean[best])
    if frame == best == len(mean) - 1:
        return f"The weakest λ tried is the best: the cross-validated loss falls to {loss}."
    if frame == best and not study.survivors[frame]:
        return f"The best λ: no weight lowers the cross-validated loss of {loss}."
    if frame == best:
        return f"The best λ: the cross-validated loss is at its lowest, {loss}."
    if frame == validation.one_standard_error:
        return (
            "The strongest λ whose cross-validated loss is within one standard error of the best "
            f"({loss} against {lowest})."
        )
    if mean[frame] <= mean[best] + validation.standard_error[best]:
        return f"About as good as the best λ: a cross-validated loss of {loss} against {lowest}."
    if frame < best:
        return f"Too strong, so it underfits: a cross-validated loss of {loss} against {lowest}."
    return (
        f"Too weak, so it overfits: the training loss is down to {training}, but the "
        f"cross-validated loss is up from {lowest} to {loss}."
    )


def _weights(study: Study, frame: int) -> str:
    if not study.survivors[frame]:
        return "Every weight is zero, so all rows get the same probabilities."
    zeros, total = _zeros(study, frame), counted(study.weights.shape[1], "weight")
    return (
        f"Of the {total} on standardised terms, {f'{zeros:,}' if zeros else 'none'} "
        f"{'are' if zeros > 1 else 'is'} exactly zero, and the largest in size is "
        f"{_largest(study, frame)}."
    )


def _zeros(study: Study, frame: int) -> int:
    return int(study.weights.shape[1] - study.survivors[frame])


def _largest(study: Study, frame: int) -> str:
    return number(float(study.largest[frame]), 3)

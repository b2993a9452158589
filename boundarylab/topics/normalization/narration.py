"""The five descents in words."""

from collections.abc import Iterable

import numpy as np

from boundarylab.locale import _, quantities
from boundarylab.locale.formats import fixed, listed, number, percent, quoted, sentences
from engine.linear.objective import LARGEST_HESSIAN
from engine.linear.scalings import ScaledRuns

from .training import MINMAX, NAMES, ROBUST, STANDARD, Descents, ScaledProblem

SMALL_RATE = 0.04  # times the steepest curvature; descent is stable up to 2


def compact(value: float) -> str:
    """Short enough for a label: 0.52, 312, 45k, 1.3M, 3.1e11."""
    if 9999.5 <= abs(value) < 999_500:
        return f"{number(value / 1000, 3 if abs(value) >= 1e5 else 2)}k"
    if 999_500 <= abs(value) < 1e7:
        return f"{number(value / 1e6, 2)}M"
    return number(value, 3 if 99.5 <= abs(value) < 1e4 else 2)


def steps_needed(runs: ScaledRuns, k: int, frame: int) -> str:
    """The steps that scaling k needed, or why there is no such number yet."""
    step = runs.steps[frame]
    if runs.finished[k] <= step:
        return f"{runs.finished[k]:,.0f}"
    if step < runs.steps[-1]:
        return "…"
    return _("diverges") if runs.unstable[k] else f"> {step:,}"


def leaders(runs: ScaledRuns, frame: int) -> list[bool]:
    """Those that converged first or, while none has, those whose loss is lowest as printed."""
    if runs.finished.min() <= runs.steps[frame]:
        return list(runs.finished == runs.finished.min())
    return [fixed(loss, 4) == fixed(runs.losses[frame].min(), 4) for loss in runs.losses[frame]]


def _about(sentence: str, chosen: Iterable[bool], **places: object) -> str:
    """The sentence with the chosen scalings as its {names}, or nothing if there are none."""
    names = [_(name) for name, is_chosen in zip(NAMES, chosen, strict=True) if is_chosen]
    return sentence.format(names=listed(names), **places) if names else ""


def captions(descents: Descents) -> list[str]:
    runs, lines = descents.runs, [_("All five start from the same model: every weight is 0.")]
    for frame, step in enumerate(runs.steps[1:].tolist(), 1):
        steps, losses = quantities.steps(step), runs.losses[frame]
        text, chosen = _("Converged within {steps}: {names}."), list(runs.finished <= step)
        if not any(chosen):
            text, chosen = _("Lowest loss after {steps}: {names}."), leaders(runs, frame)
        worse = _about(_("Worse than at the start: {names}."), losses > runs.losses[0] + 1e-4)
        lines.append(sentences(_about(text, chosen, steps=steps), worse))
    first = runs.finished.min()
    best = _("None of the five converges in {steps}. Lowest loss: {names}.")
    if np.isfinite(first):
        best = _("First to converge, in {steps}: {names}.")
    steps = quantities.steps(int(min(first, runs.steps[-1])))
    opening = _about(best, leaders(runs, -1), steps=steps)
    lines[-1] = sentences(
        opening, _diverging(runs), _slowest(descents), _beside_outlier(descents.scaled)
    )
    return lines


def _diverging(runs: ScaledRuns) -> str:
    return _about(_("The rate is too large for {names}: the steps overshoot."), runs.unstable)


def _slowest(descents: Descents) -> str:
    """The shape of the loss is blamed only where a larger rate could not have made up for it."""
    runs, curvatures = descents.runs, descents.scaled.loss.curvatures
    steepest = np.array([each.steepest for each in curvatures])
    too_small = np.isinf(runs.finished) & ~runs.unstable & (runs.rates * steepest < SMALL_RATE)
    if too_small.any() or runs.unstable.any():
        return _about(_("The rate is too small for {names}."), too_small)
    last = runs.order[-1]
    if runs.finished[last] == runs.finished.min() < np.inf:
        return ""
    steps, condition = int(min(runs.finished[last], runs.steps[-1])), curvatures[last].condition
    result = _("{name} has not converged after {steps}.")
    if np.isfinite(runs.finished[last]):
        result = _("{name} needs {steps}.")
    elif np.isinf(runs.finished.min()):
        result = _("{name} is the furthest behind.")
    ravine = _(
        "Its loss is a narrow ravine: a step that is safe on the steep sides hardly moves along "
        "the floor."
    )
    is_ravine = condition > max(10, steps / 20) and descents.scaled.outlier_column is None
    result = result.format(name=quoted(_(NAMES[last])), steps=quantities.steps(steps))
    return sentences(result, ravine if is_ravine else "")


def _beside_outlier(scaled: ScaledProblem) -> str:
    if (term := scaled.outlier_term) is None or term not in scaled.shown_terms:
        return ""
    spans = [number(np.ptp(scaled.ordinary(k, term)), 2) for k in range(len(NAMES))]
    return _(
        "Beside the outlier, all other rows of {name} span {minmax} under min-max, {standard} "
        "when standardised and {robust} under median and IQR.",
        name=quoted(scaled.names[term]),
        minmax=spans[MINMAX],
        standard=spans[STANDARD],
        robust=spans[ROBUST],
    )


def agreement(descents: Descents, frame: int) -> str:
    runs, optimum = descents.runs, descents.scaled.loss.optimum
    if not (converged := runs.finished <= runs.steps[frame]).any():
        waiting = _("No scaling has converged yet, so only Newton's weights are the optimum.")
        return sentences(waiting, _diverging(runs))
    share = np.abs(runs.thetas[frame, converged] - optimum).max() / max(np.abs(optimum).max(), 1e-3)
    verdict = _(
        "Converged: {names}. The weights match Newton's to within {share} of the largest "
        "standardised weight. Scaling changes the way there, and not the destination."
    )
    if share > 0.05:
        verdict = _(
            "Converged: {names}. The weights still differ from Newton's, because the loss hardly "
            "depends on some of them, as when columns repeat each other."
        )
    bound = percent(np.ceil(share * 1e4 + 1e-9) / 1e4, 2)
    return sentences(_about(verdict, converged, share=bound), _diverging(runs))


def penalty_note(scaled: ScaledProblem) -> str:
    note = _(
        "Some rows can be separated, so all get an L2 penalty of {l2} on the standardised weights."
    )
    if scaled.loss.objective.size > LARGEST_HESSIAN:
        note = _("With so many weights, all get an L2 penalty of {l2} on the standardised ones.")
    return note.format(l2=number(scaled.loss.l2)) if scaled.loss.l2 else ""

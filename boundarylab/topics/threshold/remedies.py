"""Answers to a rare class. Each learns from the training rows alone."""

from dataclasses import dataclass, replace

import numpy as np

from boundarylab.locale import _
from boundarylab.locale.formats import shorten
from boundarylab.models.model import Model
from engine.arrays import Floats, Progress, stage
from engine.metrics import Counts, counts_at, roc_curve
from engine.prepare import balanced_weights, oversample, undersample

from .evaluation import Evaluation


@dataclass(frozen=True, eq=False)
class Remedy:
    name: str
    model: Model | None  # None for always guessing
    threshold: float
    uses: Floats  # how many times each training row counts
    proba: Floats  # of the scored rows
    counts: Counts
    auc: float


def remedy(
    result: Evaluation,
    name: str,
    model: Model | None,
    threshold: float = 0.5,
    uses: Floats | None = None,
) -> Remedy:
    problem, y = result.problem, result.problem.y_scored
    proba = (
        model.predict_proba(problem.X_scored)[:, 1]
        if model
        else np.full(len(y), float(problem.majority))
    )
    curve, counts = roc_curve(y, proba), counts_at(y, proba, threshold)
    uses = np.ones(len(problem.train)) if uses is None else uses
    return Remedy(name, model, threshold, uses, proba, counts, curve.area if curve else np.nan)


def rebalance(result: Evaluation, progress: Progress | None = None) -> tuple[Remedy, ...]:
    """The plain model, then oversampling, undersampling and, if the learner can, class weights."""
    problem, y, fit = result.problem, result.problem.y_train, result.learner.fit
    found = [remedy(result, _("Plain model"), result.model)]
    for name, sample in ((_("Oversampling"), oversample), (_("Undersampling"), undersample)):
        rows = sample(y, problem.seed)
        resampled = replace(problem, train=problem.train[rows])
        model = fit(resampled, *result.values, progress=stage(progress, len(found) - 1, 3))
        found.append(
            remedy(result, name, model, uses=np.bincount(rows, minlength=len(y)).astype(float))
        )
    if result.learner.takes_weights:
        weights = balanced_weights(y)
        model = fit(problem, *result.values, weights=weights, progress=stage(progress, 2, 3))
        found.append(remedy(result, _("Class weights"), model, uses=weights))
    return tuple(found)


def all_remedies(
    result: Evaluation, rebalanced: tuple[Remedy, ...], best: int | None
) -> list[Remedy]:
    """Guessing, the plain model, its moved thresholds, and the refitted models."""
    problem = result.problem
    guess = _("Always “{name}”", name=shorten(problem.dataset.classes[problem.majority], 12))
    # Each class's mistakes cost the same in total, which is what resampling aims at too.
    balanced = result.cheapest(*np.bincount(problem.y_train).tolist())
    moved = [
        remedy(result, name, result.model, float(result.thresholds[frame]))
        for name, frame in (
            (_("Threshold for the costs"), best),
            (_("Balanced threshold"), balanced),
        )
        if frame is not None
    ]
    return [remedy(result, guess, None), rebalanced[0], *moved, *rebalanced[1:]]

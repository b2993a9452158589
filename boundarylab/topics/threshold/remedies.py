"""Answers to a rare class. Each learns from the training rows alone."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.locale import _
from boundarylab.locale.formats import shorten
from boundarylab.models.model import Model
from engine.arrays import Floats, Progress, stage
from engine.metrics import Counts, counts_at, roc_curve
from engine.prepare import balanced_weights, oversample, undersample

from .evaluation import Evaluation


@dataclass(frozen=True, eq=False)
class Remedy:
    problem: Problem
    name: str
    model: Model | None  # None for always guessing
    uses: Floats  # how many times each training row counts
    threshold: float = 0.5

    @cached_property
    def proba(self) -> Floats:
        """Of the scored rows."""
        if self.model is None:
            return np.full(len(self.problem.scored), float(self.problem.majority))
        return self.model.predict_proba(self.problem.X_scored)[:, 1]

    @property
    def counts(self) -> Counts:
        return counts_at(self.problem.y_scored, self.proba, self.threshold)

    @cached_property
    def auc(self) -> float:
        return curve.area if (curve := roc_curve(self.problem.y_scored, self.proba)) else np.nan


def rebalance(result: Evaluation, progress: Progress | None = None) -> tuple[Remedy, ...]:
    """The plain model, then oversampling, undersampling and, if the learner can, class weights."""
    problem, y, fit = result.problem, result.problem.y_train, result.learner.fit
    found = [Remedy(problem, _("Plain model"), result.model, np.ones(len(y)))]
    for name, sample in ((_("Oversampling"), oversample), (_("Undersampling"), undersample)):
        rows = sample(y, problem.seed)
        resampled = replace(problem, train=problem.train[rows])
        model = fit(resampled, *result.values, progress=stage(progress, len(found) - 1, 3))
        uses = np.bincount(rows, minlength=len(y)).astype(float)
        found.append(Remedy(problem, name, model, uses))
    if result.learner.takes_weights:
        weights = balanced_weights(y)
        model = fit(problem, *result.values, weights=weights, progress=stage(progress, 2, 3))
        found.append(Remedy(problem, _("Class weights"), model, weights))
    return tuple(found)


def all_remedies(
    result: Evaluation, rebalanced: tuple[Remedy, ...], best: int | None
) -> list[Remedy]:
    """Guessing, the plain model, its moved thresholds, and the refitted models."""
    problem, (plain, *refitted) = result.problem, rebalanced
    guess = _("Always “{name}”", name=shorten(problem.dataset.classes[problem.majority], 12))
    # Each class's mistakes cost the same in total, which is what resampling aims at too.
    balanced = result.cheapest(*np.bincount(problem.y_train).tolist())
    frames = {_("Threshold for the costs"): best, _("Balanced threshold"): balanced}
    moved = [
        replace(plain, name=name, threshold=float(result.thresholds[frame]))
        for name, frame in frames.items()
        if frame is not None
    ]
    return [replace(plain, name=guess, model=None), plain, *moved, *refitted]

"""Six answers to a rare class. Each learns from the training rows alone."""

from dataclasses import dataclass

import numpy as np

from boundarylab.locale.formats import shorten
from engine.arrays import Floats, Progress, stage
from engine.linear import LogisticModel
from engine.metrics import Counts, counts_at, roc_curve
from engine.prepare import balanced_weights, oversample, undersample

from .model import Model, fit_rows

CERTAIN_SCORE = 1000.0


@dataclass(frozen=True, eq=False)
class Remedy:
    name: str
    threshold: float
    coefficients: Floats
    uses: Floats  # how many times each training row counts
    proba: Floats  # of the scored rows
    counts: Counts
    auc: float


@dataclass(frozen=True, eq=False)
class Remedies:
    model: Model
    guess: Remedy
    plain: Remedy
    moved: Remedy | None  # None if the training rows are too few to cross-validate
    over: Remedy
    under: Remedy
    weighted: Remedy

    @property
    def rebalanced(self) -> list[Remedy]:
        return [self.over, self.under, self.weighted]

    @property
    def each(self) -> list[Remedy]:
        return [self.guess, self.plain, *filter(None, [self.moved]), *self.rebalanced]


def try_remedies(model: Model, progress: Progress | None = None) -> Remedies:
    problem, y = model.problem, model.problem.y_train

    once = np.ones(len(y))

    def judge(name: str, fit: LogisticModel, threshold: float = 0.5, uses: Floats = once) -> Remedy:
        proba = fit.predict_proba(model.prepared.X_scored)[:, 1]
        counts = counts_at(problem.y_scored, proba, threshold)
        curve = roc_curve(problem.y_scored, proba)
        area = curve.area if curve else np.nan
        return Remedy(name, threshold, fit.coefficients, uses, proba, counts, area)

    # Each class's mistakes cost the same in total, which is what resampling aims at too.
    negatives, positives = np.bincount(y).tolist()
    frame, moved = model.cheapest(miss=negatives, alarm=positives), None
    if frame is not None:
        way = "Lowered" if frame < model.half else "Raised" if frame > model.half else "Tuned"
        moved = judge(f"{way} threshold", model.fit, float(model.thresholds[frame]))
    plans = {
        "Oversampling": np.bincount(oversample(y, problem.seed), minlength=len(y)).astype(float),
        "Undersampling": np.bincount(undersample(y, problem.seed), minlength=len(y)).astype(float),
        "Class weights": balanced_weights(y),
    }
    rebalanced = [
        judge(name, fit_rows(model.prepared, model.ridge, uses, stage(progress, i, 3)), uses=uses)
        for i, (name, uses) in enumerate(plans.items())
    ]
    # A model with no weights and a huge intercept gives every row the majority's class.
    blind = np.zeros_like(model.fit.coefficients)
    blind[0, 0] = CERTAIN_SCORE if problem.majority else -CERTAIN_SCORE
    majority = shorten(problem.dataset.classes[problem.majority], 12)
    guess = judge(f"Always “{majority}”", LogisticModel(blind))
    return Remedies(model, guess, judge("Plain model", model.fit), moved, *rebalanced)

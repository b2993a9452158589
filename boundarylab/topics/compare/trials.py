"""Nested cross-validation: every model meets the same folds of the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.locale.formats import fixed, percent
from engine.arrays import Floats, Progress, stage
from engine.metrics import accuracy, auc, balanced_accuracy, log_loss
from engine.prepare import stratified_folds

from .entrants import Fitted, Learner, forest, forests_too_large

BLOCK_ROWS = 5000


@dataclass(frozen=True)
class Measure:
    name: str
    is_share: bool = False
    higher_is_better: bool = True

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def spell(self, value: float) -> str:
        return percent(value) if self.is_share else fixed(value)

    def spell_gap(self, gap: float) -> str:
        return f"{fixed(100 * gap, 1)} points" if self.is_share else fixed(gap)


MEASURES = {
    "accuracy": Measure("accuracy", is_share=True),
    "balanced": Measure("balanced accuracy", is_share=True),
    "auc": Measure("AUC"),
    "loss": Measure("log loss", higher_is_better=False),
}


@dataclass(frozen=True, eq=False)
class Rounds:
    """The folds, and last the final round, which trains on all their rows."""

    problems: tuple[Problem, ...]

    @property
    def final(self) -> Problem:
        return self.problems[-1]

    @property
    def folds(self) -> int:
        return len(self.problems) - 1


def deal(final: Problem, folds: int) -> Rounds:
    parts = [
        replace(final, train=final.train[kept], test=final.train[held_out])
        for kept, held_out in stratified_folds(final.y_train, folds, final.seed)
    ]
    if not parts:
        raise DataError(
            "Cross-validation needs a class with at least two training rows. Lower the share of "
            "test rows, or use more data."
        )
    return Rounds((*parts, final))


@dataclass(frozen=True, eq=False)
class Trial:
    """One model's rounds. If it cannot be fitted there are none, and `excuse` says why."""

    fits: tuple[Fitted, ...]
    scores: dict[str, Floats]  # (rounds,) for each measure; NaN where undefined
    excuse: str = ""

    def by_fold(self, measure: str) -> Floats:
        return self.scores[measure][:-1]

    def mean(self, measure: str, folds: int | None = None) -> float:
        """Over the first few folds, or all of them."""
        known = self._known(measure, folds)
        return float(known.mean()) if len(known) else np.nan

    def deviation(self, measure: str, folds: int | None = None) -> float:
        known = self._known(measure, folds)
        return float(known.std(ddof=1)) if len(known) > 1 else np.nan

    def _known(self, measure: str, folds: int | None) -> Floats:
        scores = self.by_fold(measure)[:folds]
        return scores[~np.isnan(scores)]


def cross_validate(
    learn: Learner, settings: tuple[int, ...], rounds: Rounds, progress: Progress | None = None
) -> Trial:
    if learn is forest and (excuse := forests_too_large(rounds.problems, settings[0])):
        return Trial((), {}, excuse)
    return _try_out(learn, settings, rounds.problems[:-1], progress)


def fit_finally(
    learn: Learner, settings: tuple[int, ...], problem: Problem, progress: Progress | None = None
) -> Trial:
    """Apart from the folds, since their number makes no difference to it."""
    return _try_out(learn, settings, [problem], progress)


def joined(folds: Trial, final: Trial) -> Trial:
    if not final.fits:
        return final
    scores = {code: np.append(folds.scores[code], final.scores[code]) for code in MEASURES}
    return Trial(folds.fits + final.fits, scores)


def _try_out(
    learn: Learner,
    settings: tuple[int, ...],
    problems: Sequence[Problem],
    progress: Progress | None,
) -> Trial:
    fits, scores = [], []
    for index, problem in enumerate(problems):
        part = stage(progress, index, len(problems))
        try:
            # A problem keeps the tables that it hands out, so a copy does that and is dropped.
            fitted = learn(replace(problem), *settings, progress=part)
        except DataError as error:
            return Trial((), {}, str(error))
        fits.append(replace(fitted, problem=problem))
        scores.append(_held_out_scores(fits[-1], part))
    return Trial(tuple(fits), dict(zip(MEASURES, np.array(scores, dtype=float).T, strict=True)))


def _held_out_scores(fitted: Fitted, progress: Progress | None) -> list[float | None]:
    dataset, rows = fitted.problem.dataset, fitted.problem.test
    if not len(rows):
        return [None] * len(MEASURES)
    parts = []
    for block in np.array_split(rows, 1 + len(rows) // BLOCK_ROWS):
        if progress:
            progress(1)
        parts.append(fitted.predict_proba(dataset.X[block]))
    proba = np.concatenate(parts)
    y, predicted = dataset.y[rows], fitted.decide(proba)
    return [
        accuracy(y, predicted),
        balanced_accuracy(y, predicted),
        auc(y, proba),
        log_loss(y, proba),
    ]

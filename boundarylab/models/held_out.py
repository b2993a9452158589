"""Fit models and predict their held-out rows. A worker process needs no page to do this."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Problem
from engine.arrays import Floats, Ints, Progress, stage

from .model import Model


@dataclass(frozen=True, eq=False)
class Predictions:
    """For some rows."""

    y: Ints
    predicted: Ints
    proba: Floats
    smoothed: Floats  # never quite 0 or 1, where the model only counts rows or votes


def fit_and_predict(
    fit: Callable[..., Any],
    values: tuple[Any, ...],
    batch: list[Problem],
    progress: Progress | None,
) -> list[tuple[Predictions, Model]]:
    """The models come back without their problems, which the caller has, and which may be large."""
    # A problem keeps the tables that it hands out, so a copy does that and is dropped.
    models = fit([replace(problem) for problem in batch], *values, progress=stage(progress, 0, 2))
    predicting = stage(progress, 1, 2)
    return [
        (_predictions(model, stage(predicting, k, len(batch))), replace(model, problem=None))
        for k, model in enumerate(models)
    ]


def _predictions(model: Model, progress: Progress | None) -> Predictions:
    problem, dataset = model.problem, model.problem.dataset
    proba = model.predict_proba(dataset.X[problem.test], progress)
    # One more row or vote, shared out as the classes are, keeps a count from being certain.
    shares = np.bincount(problem.y_train, minlength=problem.classes) / len(problem.train)
    smoothed = proba + (shares - proba) / (model.evidence + 1)
    return Predictions(dataset.y[problem.test], model.decide(proba), proba, smoothed)

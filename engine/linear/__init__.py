"""Logistic regression. Coefficients are shaped (..., outputs, 1 + features), intercept first."""

from .diagnostics import Uncertainty, best_rate, condition_number, uncertainty
from .fit import LogisticFit, fit_logistic, fit_repeats
from .history import History
from .landscape import Plane, Surface, coefficient_plane, loss_surface, path_plane
from .link import sigmoid
from .model import (
    LogisticModel,
    loss_and_errors,
    predictions,
    probabilities,
    scores,
    true_class_log_odds,
)
from .path import PenaltyPath, fit_path, zeroing_strength
from .separation import Separation
from .settings import SCHEDULES, SOLVERS
from .settings import SolverSettings as Settings
from .validation import cross_validate_path

__all__ = [
    "SCHEDULES",
    "SOLVERS",
    "History",
    "LogisticFit",
    "LogisticModel",
    "PenaltyPath",
    "Plane",
    "Separation",
    "Settings",
    "Surface",
    "Uncertainty",
    "best_rate",
    "coefficient_plane",
    "condition_number",
    "cross_validate_path",
    "fit_logistic",
    "fit_path",
    "fit_repeats",
    "loss_and_errors",
    "loss_surface",
    "path_plane",
    "predictions",
    "probabilities",
    "scores",
    "sigmoid",
    "true_class_log_odds",
    "uncertainty",
    "zeroing_strength",
]

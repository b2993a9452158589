"""Logistic regression. Coefficients are shaped (..., outputs, 1 + features), intercept first."""

from .descent import SCHEDULES
from .fit import SOLVERS, LogisticFit, fit_logistic
from .history import History
from .link import sigmoid
from .model import LogisticModel, loss_and_errors, predictions, probabilities, scores

__all__ = [
    "SCHEDULES",
    "SOLVERS",
    "History",
    "LogisticFit",
    "LogisticModel",
    "fit_logistic",
    "loss_and_errors",
    "predictions",
    "probabilities",
    "scores",
    "sigmoid",
]

"""Logistic regression. Coefficients are shaped (..., outputs, 1 + features), intercept first."""

from .diagnostics import Uncertainty, best_rate, condition_number, uncertainty
from .fit import LogisticFit, fit_logistic, fit_repeats
from .history import History
from .inference import aic, deviance, null_deviance, wald_interval, wald_test
from .landscape import CoefficientPlane, Surface, coefficient_plane, loss_surface, path_plane
from .link import logit, sigmoid
from .model import (
    LogisticModel,
    loss_and_errors,
    predictions,
    probabilities,
    row_errors,
    scores,
    true_class_log_odds,
)
from .path import PenaltyPath, cross_validate_path, fit_path, zeroing_strength
from .separation import Separation
from .settings import SCHEDULES, SOLVERS
from .settings import SolverSettings as Settings

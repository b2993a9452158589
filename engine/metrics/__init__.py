"""How good a classifier is. A figure that the rows do not define is None, or NaN in an array."""

from .calibration import Calibration, calibration
from .comparison import Comparison, compare_rows
from .scores import (
    accuracy,
    auc,
    balanced_accuracy,
    baseline_accuracy,
    baseline_proba,
    confusion_matrix,
    log_loss,
)
from .thresholds import (
    Counts,
    Curve,
    Rate,
    best_threshold,
    counts_at,
    precision_recall_curve,
    roc_curve,
)

__all__ = [
    "Calibration",
    "Comparison",
    "Counts",
    "Curve",
    "Rate",
    "accuracy",
    "auc",
    "balanced_accuracy",
    "baseline_accuracy",
    "baseline_proba",
    "best_threshold",
    "calibration",
    "compare_rows",
    "confusion_matrix",
    "counts_at",
    "log_loss",
    "precision_recall_curve",
    "roc_curve",
]

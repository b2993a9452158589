"""How good a classifier is. A figure that the rows do not define is None, or NaN in an array."""

from .calibration import Calibration, calibration
from .comparison import Comparison, compare_rows
from .scores import (
    RowScores,
    accuracy,
    accuracy_by_row,
    auc,
    auc_by_row,
    balanced_accuracy,
    balanced_accuracy_by_row,
    baseline_accuracy,
    baseline_proba,
    confusion_matrix,
    log_loss,
    log_loss_by_row,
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

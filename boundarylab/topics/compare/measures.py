"""The scores that models can be compared by."""

from collections.abc import Callable
from dataclasses import dataclass

from boundarylab.locale import N_, _
from boundarylab.locale.formats import fixed, percent
from boundarylab.models.held_out import Predictions
from engine import metrics
from engine.metrics import RowScores


@dataclass(frozen=True)
class Measure:
    title: str
    name: str  # within a sentence
    note: str
    score: Callable[[Predictions], RowScores]
    is_share: bool = False
    sign: int = 1  # −1 if lower is better
    needs_every_class: bool = False

    def spell(self, value: float) -> str:
        return percent(value) if self.is_share else fixed(value)

    def spell_gap(self, gap: float) -> str:
        return _("{gap} points", gap=fixed(100 * gap, 1)) if self.is_share else fixed(gap)


MEASURES = {
    "accuracy": Measure(
        N_("Accuracy"),
        N_("accuracy"),
        N_("The line is the score over all folds."),
        lambda rows: metrics.accuracy_by_row(rows.y, rows.predicted),
        is_share=True,
    ),
    "balanced": Measure(
        N_("Balanced accuracy"),
        N_("balanced accuracy"),
        N_("Each class counts equally."),
        lambda rows: metrics.balanced_accuracy_by_row(rows.y, rows.predicted),
        is_share=True,
        needs_every_class=True,
    ),
    "auc": Measure(
        N_("AUC"),
        N_("AUC"),
        N_("0.5 is guessing; 1 is perfect ranking."),
        lambda rows: metrics.auc_by_row(rows.y, rows.proba),
        needs_every_class=True,
    ),
    "loss": Measure(
        N_("Log loss"),
        N_("log loss"),
        N_("Lower is better. Sure mistakes cost most."),
        lambda rows: metrics.log_loss_by_row(rows.y, rows.smoothed),
        sign=-1,
    ),
}

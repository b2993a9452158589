"""Which model to prefer, and whether the folds can tell at all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundarylab.locale.formats import listed
from engine.metrics import Comparison, compare_folds
from engine.metrics.comparison import ROUNDING, SIGNIFICANCE

from .trials import MEASURES, Measure, Rounds, Trial

BASELINE = "baseline"
# From the simplest to the most elaborate: among equals, the first is recommended.
NAMES = {
    "plain": "Logistic",
    "tree": "Pruned tree",
    "lifted": "Lifted logistic",
    "forest": "Forest",
    BASELINE: "Baseline",
}
IN_PROSE = {
    "plain": "plain logistic regression",
    "tree": "the pruned tree",
    "lifted": "lifted logistic regression",
    "forest": "the forest",
    BASELINE: "always guessing the majority",
}
SHOWN_ORDER = ("plain", "lifted", "tree", "forest", BASELINE)


@dataclass(frozen=True)
class Standings:
    rounds: Rounds
    trials: dict[str, Trial]
    judged_by: str

    @property
    def measure(self) -> Measure:
        return MEASURES[self.judged_by]

    @cached_property
    def entered(self) -> dict[str, Trial]:
        """Those that could be fitted, the baseline included."""
        return {code: self.trials[code] for code in SHOWN_ORDER if self.trials[code].fits}

    @cached_property
    def models(self) -> list[str]:
        """Those that could be fitted, the simplest first."""
        return [code for code in NAMES if code in self.entered and code != BASELINE]

    @property
    def level_for_baseline(self) -> float:
        """Bonferroni's correction: every model gets a chance to beat the baseline by luck."""
        return SIGNIFICANCE / len(self.models)

    @cached_property
    def leader(self) -> str:
        sign = -1 if self.measure.higher_is_better else 1
        return min(self.models, key=lambda code: round(sign * self.mean(code), 12))

    def mean(self, code: str) -> float:
        return self.trials[code].mean(self.judged_by)

    def against(self, first: str, second: str) -> Comparison | None:
        """A positive difference means that the first is better."""
        scores = [self.trials[code].by_fold(self.judged_by) for code in (first, second)]
        better, worse = scores if self.measure.higher_is_better else scores[::-1]
        return compare_folds(better, worse)

    def beats(self, first: str, second: str) -> bool:
        result = self.against(first, second)
        level = self.level_for_baseline if second == BASELINE else SIGNIFICANCE
        return result is not None and result.difference > 0 and result.p_value < level


def verdict(standings: Standings) -> str:
    leader, measure = standings.leader, standings.measure
    if np.isnan(standings.mean(leader)):
        return (
            f"No verdict: {measure.name} is undefined, as no fold holds out rows of two classes. "
            "Use more rows, or judge by another score."
        )
    if not standings.beats(leader, BASELINE):
        return _no_winner(standings)
    models = standings.models
    behind = [code for code in models if standings.beats(leader, code)]
    level = [code for code in models if code != leader and code not in behind]
    opening, best = f"By {measure.name}, {IN_PROSE[leader]}", measure.spell(standings.mean(leader))
    if not level:
        return f"{opening} wins ({best}): its lead over each of the others is more than noise."
    simplest = next(c for c in models if c not in behind and standings.beats(c, BASELINE))
    text = f"{opening} scores best ({best}), but {_named(level)} within noise of it."
    if behind:
        text += f" {_named(behind).capitalize()} behind by more than noise."
    return f"{text} The simplest good choice is {IN_PROSE[simplest]}."


def _no_winner(standings: Standings) -> str:
    leader, measure = standings.leader, standings.measure
    best, baseline = (measure.spell(standings.mean(code)) for code in (leader, BASELINE))
    lead, why = standings.against(leader, BASELINE), "it does no better."
    if lead and lead.difference > ROUNDING:
        why = "its lead is within the noise between folds. More rows could settle it."
    return (
        f"By {measure.name}, no model is shown to beat {IN_PROSE[BASELINE]} ({baseline}). "
        f"The best is {IN_PROSE[leader]} ({best}), and {why}"
    )


def _named(codes: list[str]) -> str:
    names = listed([IN_PROSE[code] for code in codes], quote=False)
    return f"{names} {'is' if len(codes) == 1 else 'are'}"

"""Which model to prefer, and whether the rows can tell at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundarylab.locale import _, ngettext
from boundarylab.locale.formats import listed, sentences
from engine.metrics import Comparison, compare_rows
from engine.metrics.comparison import ROUNDING

from .measures import MEASURES, Measure
from .results import Result, Rounds

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Standings:
    results: tuple[Result, ...]
    baseline: Result
    by: str
    unfinished: bool = False  # some models are still being fitted

    @property
    def rounds(self) -> Rounds:
        return self.baseline.rounds

    @property
    def measure(self) -> Measure:
        return MEASURES[self.by]

    @property
    def fitted(self) -> list[Result]:
        return [each for each in self.results if each.models]

    @property
    def rows(self) -> list[Result]:
        return [*self.fitted, self.baseline]

    @property
    def level(self) -> float:
        """Bonferroni's correction: any of the models may take the lead by luck."""
        return SIGNIFICANCE / len(self.fitted)

    @cached_property
    def leader(self) -> Result:
        def rank(result: Result) -> tuple[float, int]:
            score = np.nan_to_num(self.measure.sign * result.score(self.by))
            return -round(score, 12), result.complexity

        return min(self.fitted, key=rank)

    def lead(self, first: Result, second: Result) -> Comparison | None:
        """A positive difference means that the first is better."""
        one, other = first.pooled[self.by], second.pooled[self.by]
        if one is None or other is None:
            return None
        found = compare_rows(one, other)
        return replace(found, difference=self.measure.sign * found.difference)

    def beats(self, first: Result, second: Result) -> bool:
        lead = self.lead(first, second)
        return lead is not None and lead.difference > 0 and lead.p_value < self.level


def verdict(standings: Standings) -> str:
    if standings.unfinished:
        return _("The verdict comes once every model is fitted.")
    leader, baseline, measure = standings.leader, standings.baseline, standings.measure
    places = {
        "measure": _(measure.name),
        "leader": _named([leader]),
        "best": measure.spell(leader.score(standings.by)),
        "guess": measure.spell(baseline.score(standings.by)),
    }
    if (lead := standings.lead(leader, baseline)) is None:
        return _(
            "No verdict: {measure} is undefined, as the folds hold out rows of only one class. "
            "Use more rows, or judge by another score.",
            **places,
        )
    if lead.difference <= ROUNDING:
        return _(
            "By {measure}, no model beats guessing ({guess}). The best is {leader} ({best}).",
            **places,
        )
    if not standings.beats(leader, baseline):
        return _(
            "By {measure}, {leader} ({best}) is not shown to beat guessing ({guess}): on these "
            "rows its lead is within noise. More rows could settle it.",
            **places,
        )
    opening = _(
        "By {measure}, {leader} scores best ({best}), and its lead over guessing ({guess}) is "
        "real.",
        **places,
    )
    others = [each for each in standings.fitted if each is not leader]
    behind = [each for each in others if standings.beats(leader, each)]
    if not (level := [each for each in others if each not in behind]):
        return sentences(opening, _("So is its lead over each of the others.") if others else "")
    good = [leader, *(each for each in level if standings.beats(each, baseline))]
    return sentences(
        opening,
        ngettext(
            "{models} is within noise of it.",
            "{models} are within noise of it.",
            len(level),
            models=_named(level),
        ),
        ngettext(
            "{models} is behind by more than noise.",
            "{models} are behind by more than noise.",
            len(behind),
            models=_named(behind),
        )
        if behind
        else "",
        _(
            "The simplest good choice is {model}.",
            model=_named([min(good, key=lambda each: each.complexity)]),
        ),
    )


def _named(results: Sequence[Result]) -> str:
    return listed([_(each.name) for each in results]) if results else ""

"""An exercise and its steps: each one's answer, what else is accepted, and the usual slips."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import combinations, product

from boundarylab.locale import _
from boundarylab.locale.formats import fixed
from boundarylab.views.blocks import Block, TextTable

Formula = Callable[..., float]  # of a step's inputs
Slips = Mapping[str, float | Formula]  # what each mistake leads to, by its explanation
CLOSE = 3  # units of the last decimal place, within which a wrong answer is put down to rounding


def roundings(value: float, places: int) -> set[float]:
    """Both neighbours if the value lies midway, since people round a final 5 either way."""
    return {round(value + nudge, places) + 0.0 for nudge in (-1e-9, 1e-9)}


@dataclass(frozen=True, eq=False)
class Step:
    """`value` is the engine's. `formula` only finds where rounded `inputs` lead instead."""

    label: str
    value: float
    places: int = 3
    _: KW_ONLY
    inputs: Sequence["Step"] = ()
    formula: Formula | None = None
    slips: Slips = field(default_factory=dict)
    choices: Sequence[str] = ()  # if any, `value` is the position of the right one

    @property
    def answer(self) -> str:
        return self.choices[int(self.value)] if self.choices else fixed(self.value, self.places)

    @property
    def margin(self) -> float:
        """Counts and scores need no rounding, so they are never merely close."""
        return CLOSE * 10**-self.places if self.places > 1 else 0.0

    @cached_property
    def accepted(self) -> list[float]:
        """The answer, then any others that follow from correctly rounded earlier steps."""
        answer = round(float(self.value), self.places) + 0.0
        return [answer, *sorted(self._rounded(self._results, self.places) - {answer})]

    @cached_property
    def slip_values(self) -> dict[str, list[float]]:
        return {
            words: sorted(self._rounded(self._outcomes(slip), self.places))
            for words, slip in self.slips.items()
        }

    @property
    def is_clear(self) -> bool:
        """The answer rounds only one way, and no slip can be taken for it or for another slip."""
        pairs = combinations([self.accepted, *self.slip_values.values()], 2)
        gaps = (abs(a - b) for one, other in pairs for a, b in product(one, other))
        is_midway = len(roundings(self.value, self.places)) > 1
        return not is_midway and min(gaps, default=math.inf) > self.margin + 1e-9

    @cached_property
    def _results(self) -> set[float]:
        return {float(self.value), *(self._outcomes(self.formula) if self.formula else ())}

    @cached_property
    def _carried(self) -> set[float]:
        """What a student may take on to later steps: all digits, those asked for, or one more."""
        return {float(self.value), *self.accepted, *self._rounded(self._results, self.places + 1)}

    def _outcomes(self, formula: float | Formula) -> set[float]:
        if not callable(formula):
            return {float(formula)}
        return {float(formula(*given)) for given in product(*(s._carried for s in self.inputs))}

    @staticmethod
    def _rounded(values: Iterable[float], places: int) -> set[float]:
        return {each for value in values for each in roundings(value, places)}


@dataclass(frozen=True, eq=False)
class Exercise:
    question: Sequence[Block]
    steps: Sequence[Step]
    solution: Callable[[], Sequence[Block]]  # worked out only for a draw that is kept


def worked_table(lines: Iterable[tuple[Step, str]]) -> TextTable:
    """Steps with the arithmetic that leads to their answers."""
    rows = [[step.label, f"= {arithmetic} = {step.answer}"] for step, arithmetic in lines]
    return TextTable([_("step"), _("worked out")], rows, text_columns=(0, 1))

"""Maps of one side of the split: the rows that are judged, or the rows that are learnt from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.figures import linear, maps
from boundarylab.figures.marks import RING, Points
from boundarylab.figures.palette import BAD, CIRCLE, class_shape
from boundarylab.figures.plane import MOST_DRAWN, Plane
from boundarylab.figures.scene import Chart, Key
from engine.arrays import Ints
from engine.decisions import logit
from engine.prepare import thinned_rows

from .model import Model, Question

BOLD_RINGS = 30
SCORE_LIMIT = 1e4  # stands in for the infinite scores of thresholds 0 and 1


@dataclass(frozen=True, eq=False, kw_only=True)
class PartPlane(Plane):
    """Draws only rows out of `among`, in the colours that their classes have on other pages."""

    question: Question
    among: Ints

    @cached_property
    def rows(self) -> Ints:
        placeable = self.among[np.isin(self.among, self._placeable)]
        return placeable[thinned_rows(self.problem.dataset.y[placeable], MOST_DRAWN)]

    @cached_property
    def note(self) -> str:
        return self.describe(len(self.rows))

    def describe(self, drawn: int) -> str:
        parts = [self.meaning]
        if drawn < len(self.among):
            parts.append(f"{drawn:,} of {len(self.among):,} rows are drawn.")
        return " ".join(parts).strip()

    @property
    def colors(self) -> Ints:
        return np.array(self.question.colors)

    @property
    def shapes(self) -> Ints:
        shapes = class_shape(self.question.colors)
        return np.array([CIRCLE, shapes[1]]) if self.question.against_rest else shapes

    @property
    def keys(self) -> list[Key]:
        styles = zip(self.problem.dataset.classes, self.question.colors, self.shapes, strict=True)
        hollow = int(self.is_test.any())
        return [Key(name, color, int(shape), hollow) for name, color, shape in styles]

    def dots(self, **changes: Any) -> Points:
        style = {"shape": self.shapes[self.y]}
        return super().dots(**style | changes)

    def mistakes(self, predicted: Ints) -> Points:
        """A crowd of rings fades, so that the rows and the boundary still show through it."""
        wrong = predicted != self.y
        crowd = np.maximum(wrong.sum(axis=-1, keepdims=True), BOLD_RINGS)
        return replace(super().mistakes(predicted), opacity=wrong * (BOLD_RINGS / crowd) ** 0.6)


def part_of(plane: Plane, question: Question, among: Ints) -> PartPlane:
    return PartPlane(
        question.problem, plane.columns, plane.is_slice, question=question, among=among
    )


def flagged_map(model: Model, whole: Plane, **panel: Any) -> Chart:
    """The rows that the other panels count, and the ground that each threshold flags."""
    problem = model.problem
    plane = part_of(whole, model.question, problem.scored)
    layer = linear.score_layers(plane, model.prepared.design, model.fit.coefficients)
    cuts = logit(model.thresholds).clip(-SCORE_LIMIT, SCORE_LIMIT)
    tint = replace(maps.score_regions(plane, layer), levels=cuts[:, None], glide=False)
    proba = model.proba[np.searchsorted(problem.scored, plane.rows)]
    flagged = (proba >= model.thresholds[:, None]).astype(np.intp)
    return plane.chart(
        f"Boundary and {problem.judged_on} rows",
        maps.regions(plane, flagged, lambda: [tint]),
        flagged,
        legend=[*plane.keys, Key("wrong", BAD, CIRCLE, RING)],
        **panel,
    )

"""Maps of one side of the split: the rows that are scored, or the rows that are learnt from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.figures import maps
from boundarylab.figures.marks import RING, Points, Regions
from boundarylab.figures.palette import BAD, CIRCLE, class_shape
from boundarylab.figures.plane import MOST_DRAWN, Plane
from boundarylab.figures.scene import Chart, Key
from boundarylab.locale import _
from boundarylab.locale.formats import sentences
from boundarylab.models.model import Model
from engine.arrays import Ints
from engine.linear import logit
from engine.metrics.scores import EPSILON
from engine.prepare import thinned_rows

from .evaluation import BinaryProblem, Evaluation

CERTAIN = -np.log(EPSILON) - 1  # just inside the log-odds at which a map is clipped
TIE = 1e-6  # in log-odds; a probability equal to the threshold is flagged


@dataclass(frozen=True, eq=False, kw_only=True)
class PartPlane(Plane):
    """Draws only rows out of `among`, in the colours that their classes have on other pages."""

    binary: BinaryProblem
    among: Ints

    @cached_property
    def rows(self) -> Ints:
        placeable = self.among[np.isin(self.among, self._placeable)]
        return placeable[thinned_rows(self.problem.dataset.y[placeable], MOST_DRAWN)]

    @cached_property
    def note(self) -> str:
        return self.describe(len(self.rows))

    def describe(self, drawn: int) -> str:
        thinned = _("{drawn} of {count} rows are drawn.", drawn=drawn, count=len(self.among))
        return sentences(self.meaning, thinned if drawn < len(self.among) else "")

    @property
    def colors(self) -> Ints:
        return np.array(self.binary.colors)

    @property
    def shapes(self) -> Ints:
        shapes = class_shape(self.binary.colors)
        return np.array([CIRCLE, shapes[1]]) if self.binary.against_rest else shapes

    @property
    def keys(self) -> list[Key]:
        styles = zip(self.problem.dataset.classes, self.binary.colors, self.shapes, strict=True)
        hollow = int(self.is_test.any())
        return [Key(name, color, int(shape), hollow) for name, color, shape in styles]

    def dots(self, **changes: Any) -> Points:
        style = {"shape": self.shapes[self.y]}
        return super().dots(**style | changes)


def part_of(plane: Plane, binary: BinaryProblem, among: Ints) -> PartPlane:
    return PartPlane(binary.problem, plane.columns, plane.is_slice, binary=binary, among=among)


def log_odds_regions(plane: Plane, model: Model) -> Regions:
    return maps.score_regions(plane, np.diff(model.log_probabilities(plane), axis=0))


def flagged_map(result: Evaluation, whole: Plane, **panel: Any) -> Chart:
    """The rows that the other panels count, and the region that each threshold flags."""
    problem = result.problem
    plane = part_of(whole, result.binary, problem.scored)
    levels = logit(result.thresholds[:, None]).clip(-CERTAIN, CERTAIN) - TIE
    proba = result.proba[np.searchsorted(problem.scored, plane.rows)]
    flagged = (proba >= result.thresholds[:, None]).astype(np.intp)

    def exact() -> list[Regions]:
        return [replace(log_odds_regions(plane, result.model), levels=levels, glide=False)]

    title = _("Boundary and {rows}", rows=problem.scored_rows)
    legend = [*plane.keys, Key(_("wrong"), BAD, CIRCLE, RING)]
    return plane.chart(title, maps.regions(plane, flagged, exact), flagged, legend=legend, **panel)

"""Maps of any family, from its probabilities alone: tinted regions, and bare boundaries."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundarylab.figures import maps
from boundarylab.figures.marks import Contours, Mark, Regions
from boundarylab.figures.plane import Plane
from boundarylab.locale import _
from boundarylab.locale.formats import sentences
from engine.arrays import Floats, Ints

SIDE = 41  # grid points
MOST_OUTLINED = 4  # classes
SUREST = 1e-20  # a probability is taken as at least this, so that its logarithm is finite
LEVEL = 127.5  # an outline travels in bytes, and is drawn where they cross this


@dataclass(frozen=True, eq=False)
class Canvas:
    """Probabilities are asked for at `X`, and come shaped (frames, X, classes)."""

    plane: Plane
    decide: Callable[[Floats], Ints]

    @cached_property
    def X(self) -> Floats:
        plane = self.plane
        return plane.X if plane.shows_neighbours else plane.grid(SIDE)

    @cached_property
    def outlined(self) -> Ints:
        """The commonest classes. The last of all needs no outline, as the others' enclose it."""
        problem = self.plane.problem
        order = np.argsort(-np.bincount(problem.y_train, minlength=problem.classes), kind="stable")
        return order[: min(problem.classes - 1, MOST_OUTLINED)]

    @property
    def note(self) -> str:
        plane, rows = self.plane, len(self.plane.problem.dataset.y)
        drawn = _("{drawn} of {rows} rows are drawn.", drawn=len(plane.rows), rows=rows)
        return sentences(plane.meaning, drawn * (len(plane.rows) < rows))

    def regions(self, proba: Floats, **style: Any) -> Regions:
        if self.plane.shows_neighbours:
            tints = maps.neighbour_regions(self.plane, self.decide(proba))
        else:
            scores = self._scores(proba)
            layers = scores[:, 1:] - scores[:, :1] if scores.shape[1] == 2 else scores
            tints = maps.score_regions(self.plane, layers.astype(float))
        return replace(tints, glide=False, **style)

    def outline(self, proba: Floats) -> NDArray[np.uint8]:
        """(frames, outlined classes, y, x): above `LEVEL` where that class leads."""
        scores = self._scores(proba)
        leads = [scores[:, k] - np.delete(scores, k, axis=1).max(axis=1) for k in self.outlined]
        lead = np.stack(leads, axis=1)
        # Only the crossings matter, so the steepest of them gets the whole range of a byte.
        is_ahead, at_crossing = lead > 0, np.zeros(lead.shape, bool)
        for ahead, beside in ((is_ahead, at_crossing), (is_ahead.mT, at_crossing.mT)):
            crosses = ahead[..., 1:] != ahead[..., :-1]
            beside[..., 1:] |= crosses
            beside[..., :-1] |= crosses
        reach = (np.abs(lead) * at_crossing).max(axis=(2, 3), keepdims=True) + SUREST
        return (np.ceil(127 * lead / reach) + 127).clip(0, 255).astype(np.uint8)

    def lines(self, outline: NDArray[np.uint8], **style: Any) -> list[Mark]:
        """`outline` may lack the axis of frames."""
        common: dict[str, Any] = {"levels": np.array([LEVEL]), "glide": False, "fade": self._fade}
        layers = np.split(outline, len(self.outlined), axis=-3)
        return [Contours(each, self.plane.extent, **common, **style) for each in layers]

    @cached_property
    def _fade(self) -> NDArray[Any] | None:
        plane = self.plane
        return maps.neighbour_regions(plane, plane.y).fade if plane.shows_neighbours else None

    def _scores(self, proba: Floats) -> NDArray[np.float32]:
        """(frames, classes, y, x), highest for the class that is predicted there."""
        if self.plane.shows_neighbours:
            classes = np.arange(proba.shape[-1])
            return self.plane.neighbours(SIDE).shares(self.decide(proba), classes)
        by_class = np.maximum(proba.mT, SUREST, dtype=np.float32, order="C")
        return np.log(by_class).reshape(len(proba), -1, SIDE, SIDE)

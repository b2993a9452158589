"""Maps of any family, from its probabilities alone: tinted regions, and bare boundaries."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundarylab.figures import axes, maps
from boundarylab.figures.marks import HOLLOW, RING, SOLID, Contours, Mark, Regions
from boundarylab.figures.palette import BAD, CIRCLE, MUTED
from boundarylab.figures.plane import Plane, class_keys
from boundarylab.figures.scene import Chart, Key
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import sentences
from engine.arrays import Bools, Floats, Ints

from .results import Study

COARSE, FINE = 41, 73  # grid points a side
MOST_OUTLINED = 4  # classes
STEPS_A_CELL = 64
LEVEL = 127.5  # an outline travels in bytes, and is drawn where they cross this


@dataclass(frozen=True, eq=False)
class MapGrid:
    """Probabilities are asked for at `X`, and come shaped (frames, X, classes)."""

    study: Study

    @property
    def plane(self) -> Plane:
        return self.study.plane

    @property
    def side(self) -> int:
        return COARSE if self.study.family.is_smooth or self.plane.shows_neighbours else FINE

    @cached_property
    def X(self) -> Floats:
        return self.plane.X if self.plane.shows_neighbours else self.plane.grid(self.side)

    @cached_property
    def outlined(self) -> Ints:
        """The commonest classes. The last of all needs no outline, as the others' enclose it."""
        problem = self.plane.problem
        order = np.argsort(-np.bincount(problem.y_train, minlength=problem.classes), kind="stable")
        return order[: min(problem.classes - 1, MOST_OUTLINED)]

    def chart(
        self,
        title: str,
        proba: Floats,
        predicted: Ints,
        held_out: Bools | None = None,
        **panel: Any,
    ) -> Chart:
        """A fit a frame, under the training rows. Test rows play no part, and are hidden.

        `predicted` and `held_out` are (frames, the plane's rows). Only held-out rows are scored.
        """
        plane, train = self.plane, self.study.problem.train
        is_used = np.isin(plane.rows, train)
        scored = is_used if held_out is None else held_out
        rings = plane.rings(
            scored & (predicted != plane.y), color=BAD, size=plane.marker_size + 6, glide=False
        )
        dots = plane.dots(
            opacity=np.where(scored, 1, 0.45 * is_used),
            hollow=SOLID if held_out is None else held_out,
            size=plane.marker_size + (0 if held_out is None else 2 * held_out - 1),
            glide=False,
        )
        legend = class_keys(plane.problem.dataset.classes)
        legend += [Key(_("held out"), MUTED, CIRCLE, HOLLOW)] * (held_out is not None)
        legend.append(Key(_("wrong"), BAD, CIRCLE, RING))
        drawn = ""
        if is_used.sum() < len(train):
            rows = quantities.training_rows(len(train))
            drawn = _("{drawn} of {rows} are drawn.", drawn=is_used.sum(), rows=rows)
        panel |= {"legend": legend, "note": sentences(plane.meaning, drawn)}
        chart = plane.chart(title, [self.regions(proba)], over=[rings], dots=dots, **panel)
        texts = list(compress(plane.figure["data"][0].get("hovertext", ()), is_used))
        hover = axes.hover(plane.positions[0, is_used], plane.positions[1, is_used], texts)
        return replace(chart, figure=plane.figure | {"data": [hover]})

    def regions(self, proba: Floats, **style: Any) -> Regions:
        if self.plane.shows_neighbours:
            tints = maps.neighbour_regions(self.plane, self.study.family.decide(proba))
        else:
            scores = self._scores(proba)
            layers = scores[:, 1:] - scores[:, :1] if scores.shape[1] == 2 else scores
            tints = maps.score_regions(self.plane, layers.astype(float))
        return replace(tints, glide=False, **style)

    def smoothed(self, proba: Floats) -> Floats:
        """A mean of sharp boundaries is a staircase between grid points. A slight blur evens it."""
        if self.plane.shows_neighbours or not self.study.family.is_smooth:
            return proba
        blur = (np.eye(self.side, k=-1) + 2 * np.eye(self.side) + np.eye(self.side, k=1)) / 4
        blur[[0, -1]] = np.eye(self.side)[[0, -1]]
        grids = proba.mT.reshape(-1, self.side, self.side)
        return (blur @ grids @ blur.T).reshape(proba.mT.shape).mT

    def outline(self, proba: Floats) -> NDArray[np.uint8]:
        """(frames, outlined classes, y, x): above `LEVEL` where that class leads."""
        scores = self._scores(proba)
        leads = [scores[:, k] - np.delete(scores, k, axis=1).max(axis=1) for k in self.outlined]
        lead = np.stack(leads, axis=1)
        # Over its slope, a lead is about the distance from the boundary, which a byte holds well.
        down, across = np.gradient(lead, axis=(2, 3))
        cells = lead / np.sqrt(down**2 + across**2 + 1e-12)
        return (np.ceil(STEPS_A_CELL * cells) + 127).clip(0, 255).astype(np.uint8)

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
            return self.plane.neighbours(self.side).shares(self.study.family.decide(proba), classes)
        # Smooth log-odds place a boundary between grid points. A step lies anywhere between them.
        least = 1e-300 if self.study.family.is_smooth else 1e-3
        scores = np.log(np.maximum(proba.mT, least, order="C")).astype(np.float32)
        return scores.reshape(len(proba), -1, self.side, self.side)

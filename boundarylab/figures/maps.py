"""The colours of a map: the one way in which every page shows what a model predicts where.

With up to two features the model is drawn exactly. With more, each place takes the predictions
for the drawn rows near it, unless the visitor asks for a slice.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from boundarylab.locale import _
from engine.arrays import Floats, Ints
from engine.linear import sigmoid

from .marks import Items, Mark, Regions
from .plane import Plane

STRONGEST_TINT = 0.4
CERTAIN_LEAD = 6.0  # the tint is at its strongest once a class is this far ahead in log-odds
SCORE_TINTS = tuple(
    (STRONGEST_TINT * (2 * sigmoid(np.linspace(0, CERTAIN_LEAD, 128)) - 1)).round(3)
)
SHARE_TINTS = tuple(np.linspace(0.08, STRONGEST_TINT, 64).round(3))
WHOLE = 200  # a share travels as this many parts, in one byte
MOST_VALUES = 2_000_000  # in all frames of one map
FADE_FROM = 0.05  # of the map, from the nearest row; at twice that the colour is gone
SIDES = (73, 49, 33, 25, 17)  # grid points a side


def regions(plane: Plane, predicted: Ints, exact: Callable[[], Sequence[Mark]]) -> list[Mark]:
    """Marks to go under the rows. `predicted` is (drawn rows,) or (frames, drawn rows).

    `exact` draws the model itself on the plane, and is called only if that is what is shown.
    """
    return [neighbour_regions(plane, predicted)] if plane.shows_neighbours else list(exact())


def neighbour_regions(plane: Plane, predicted: Ints) -> Regions:
    """The tint follows the lead of the commonest prediction among the nearest rows."""
    classes = np.unique(predicted)
    if len(classes) < 2:  # a lone class still needs a rival to lead
        classes = np.append(classes, int(not classes.any()))
    layers = classes[1:] if len(classes) == 2 else classes
    count = predicted[..., 0].size * len(layers)
    side = next((side for side in SIDES if count * side**2 <= MOST_VALUES), SIDES[-1])
    neighbours = plane.neighbours(side)
    shares = (WHOLE * neighbours.shares(predicted, layers) + 0.5).astype(np.uint8)
    reach = max(FADE_FROM, 0.4 / len(plane.rows) ** 0.5)
    is_pair = len(classes) == 2
    return Regions(
        shares,
        plane.extent,
        fade=(2 - np.sqrt(neighbours.nearest) / reach).clip(0, 1),
        colors=tuple(plane.colors[classes].tolist()),
        ramp=SHARE_TINTS,
        reach=WHOLE / 2 if is_pair else WHOLE,
        levels=np.array([WHOLE / 2]) if is_pair else None,
        width=1.2,
    )


def score_regions(plane: Plane, layers: Floats) -> Regions:
    """From log-odds or softmax scores. The tint follows the leader against the runner-up."""
    colors = tuple(plane.colors.tolist())
    return Regions(layers, plane.extent, colors=colors, ramp=SCORE_TINTS, reach=CERTAIN_LEAD)


def outline(tinted: Regions, color: int, width: float) -> Regions:
    """The borders alone. Those from nearby rows wind about, so they stay thin."""
    return replace(tinted, ramp=(0.0,), color=color, width=width if tinted.fade is None else 1.2)


def outline_note(plane: Plane, note: str) -> str:
    """The plane's note, for a map that has outlines and no colours."""
    lines = _("Lines: where a model's usual answer for the rows nearby changes.")
    return note.replace(plane.meaning, lines) if plane.shows_neighbours else note


def one_a_frame(drawings: Sequence[Sequence[Mark]]) -> list[Mark]:
    """Still drawings of one kind of model, each shown in a frame of its own."""
    marks: list[Mark] = [
        replace(mark, start=frame, end=frame + 1)
        for frame, drawing in enumerate(drawings)
        for mark in drawing
        if isinstance(mark, Items)
    ]
    if fields := [mark for drawing in drawings for mark in drawing if isinstance(mark, Regions)]:
        marks.append(replace(fields[0], layers=np.stack([f.layers for f in fields]), glide=False))
    return marks

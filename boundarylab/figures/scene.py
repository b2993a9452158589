"""A scene: linked panels along one axis. All of its strings are plain text."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from engine.arrays import Floats

from .marks import SOLID, Mark

Figure = dict[str, Any]  # a Plotly figure, with palette codes for colours
Words = str | Sequence[str]  # one text, or one a frame


@dataclass(frozen=True)
class Key:
    """A legend entry: a marker if `shape` is given, otherwise a line."""

    label: str
    color: int
    shape: int | None = None
    hollow: int = SOLID
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Panel:
    title: Words
    _: KW_ONLY
    span: int = 6  # columns out of 12
    tall: int = 2  # rows; two fill the first screen
    note: Words = ""  # small print underneath
    legend: Sequence[Key] = ()
    name: str = ""  # tells panels apart when their marks are clicked


@dataclass(frozen=True, eq=False)
class Chart(Panel):
    figure: Figure
    marks: Sequence[Mark]
    alt: str  # what a screen reader says
    # Each frame's place along the x-axis. With it, a drag on the chart moves the playhead.
    scrub: Floats | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Space(Panel):
    """Marks in the cube from −1 to 1, which the viewer can turn."""

    marks: Sequence[Mark]
    alt: str


@dataclass(frozen=True, eq=False)
class Table(Panel):
    """With a header, numbers align right. Without one, cells are lines of prose that wrap."""

    rows: Sequence[Sequence[Words]]
    header: bool = True
    is_partial: bool = False  # some rows are left out


@dataclass(frozen=True, eq=False)
class Score:
    label: Words
    value: Words
    detail: Words = ""


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    values: Floats  # one a frame, in the axis's own unit, as links store it
    labels: Sequence[str]
    home: int = -1  # the frame at which autoplay comes to rest
    seconds: float = 6.0  # for the whole axis
    rounds_down: bool = False  # each frame holds from its value up to the next one's

    def frame_at(self, value: float | None) -> int:
        """The frame nearest to `value`, or the home frame if there is none."""
        if value is None:
            return self.home % len(self.values)
        if self.rounds_down:
            return max(int(self.values.searchsorted(value * (1 + 1e-9), side="right")) - 1, 0)
        return int(np.abs(self.values - min(value, self.values.max())).argmin())


STILL = Axis("", np.zeros(1), [""])


@dataclass(frozen=True, eq=False)
class Scene:
    panels: Sequence[Panel]
    axis: Axis = field(default=STILL)
    caption: Words = ""
    scores: Sequence[Score] = ()
    # Scenes with one story are one animation, as when a click only adds a highlight:
    # the player keeps its place. By default any change is a new story.
    story: str = ""

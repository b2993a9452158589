"""A scene: linked panels along one axis. All of its strings are plain text."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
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
    span: float = 6  # columns out of 12, to a fifth of one
    tall: int = 2  # rows; two fill the first screen
    note: Words = ""  # small print underneath
    hint: str = ""  # what a click does; shown after the note, only where clicks are answered
    legend: Sequence[Key] = ()
    name: str = ""  # by which a click reports it, and a lesson asks for it


def named(**panels: Panel) -> list[Panel]:
    return [replace(panel, name=name) for name, panel in panels.items()]


@dataclass(frozen=True)
class Handle:
    """A knob to drag. Its picture's `on_pick` is given its number, then where it was let go."""

    x: float
    y: float
    label: str = ""
    pivot: tuple[float, float] | None = None  # while it is dragged, a line runs through both


@dataclass(frozen=True, eq=False)
class Chart(Panel):
    figure: Figure
    marks: Sequence[Mark]
    alt: str  # what a screen reader says
    # Each frame's place along the x-axis. With it, a drag on the chart moves the playhead.
    scrub: Floats | None = field(default=None, kw_only=True)
    handles: Sequence[Handle] = field(default=(), kw_only=True)  # on linear axes


@dataclass(frozen=True, eq=False)
class Space(Panel):
    """Marks in the cube from −1 to 1, which the viewer can turn."""

    marks: Sequence[Mark]
    alt: str


@dataclass(frozen=True)
class TreeNode:
    id: int  # its number in the tree
    parent: int  # a place in the chart's list of nodes
    start: int  # it is split from this frame until just before `end`
    end: int
    share: float  # of the root's rows
    label: int  # the class that it predicts
    mix: list[tuple[int, float, str]]  # its largest classes: code, share and rows
    title: str
    question: str  # in full
    name: str  # the question's column, in brief
    test: str  # the rest of the question
    prediction: str
    rows: str
    impurity: str
    branch: str  # what leads to it, in full
    answer: str  # the same, in brief
    by_category: bool
    folded: str  # the sign for branches that are not drawn


@dataclass(frozen=True, eq=False)
class TreeChart(Panel):
    """A tree, which the player lays out to fill the panel. Numbers of nodes are places in `nodes`.

    With a `hint`, a click gives a node's id, or −1 − its id on the sign that folds it.
    """

    nodes: Sequence[TreeNode]  # level by level
    marks: Sequence[Mark]  # to light on the panel named `map`; their ids are nodes
    alt: str
    _: KW_ONLY
    classes: Sequence[str]
    selected: Sequence[int]
    route: Sequence[int]  # from the root to those
    newest: Sequence[Sequence[int]]  # in each frame
    colors: dict[str, int]
    zoom_labels: tuple[str, str]
    map: str = "map"


@dataclass(frozen=True, eq=False)
class TablePanel(Panel):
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


def only(scene: Scene, names: Collection[str]) -> Scene:
    """The scene with these panels alone, grown to fill it. With none of them, it stays whole."""
    kept = [panel for panel in scene.panels if panel.name.lower() in names]
    if len(kept) in (0, len(scene.panels)):
        return scene
    # Short panels stand two to a column, the first half of them on top. An odd one grows tall.
    short = [panel for panel in kept if panel.tall == 1 and len(kept) > 2]
    pairs = len(short) // 2
    below = dict(zip(short[:pairs], short[len(short) - pairs :], strict=True))
    tops = [panel for panel in kept if panel not in below.values()]
    edges = np.cumsum([0, *(panel.span for panel in tops)])
    spans = np.diff(np.round(12 * edges / edges[-1])).astype(int).tolist()
    upper, lower = [], []
    for panel, span in zip(tops, spans, strict=True):
        upper.append(replace(panel, span=span, tall=1 if panel in below else 2))
        if panel in below:
            lower.append(replace(below[panel], span=span, tall=1))
    return replace(scene, panels=upper + lower)

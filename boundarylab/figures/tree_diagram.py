"""A tree as a diagram that fills its panel in every frame, and can be folded, panned and zoomed."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.locale import N_, _, quantities
from boundarylab.locale.formats import sentences
from engine.arrays import Bools, Floats, Ints
from engine.trees import Tree

from . import axes
from .marks import Boxes, Camera, Mark, Segments, Text
from .palette import ACCENT, FAINT, INK, MUTED
from .plane import class_keys
from .scene import Chart, Words
from .tree_layout import arrange, unfolded
from .tree_timing import Timing
from .tree_words import LABEL, SMALL, TITLE, NodeTexts, TreeWords, node_texts

WHOLE_UP_TO, MOST_NODES = 63, 27  # a larger tree starts folded to fewer nodes, to be readable
MOST_IN_BAR = 5  # classes; the rest of the bar stays grey
# Lengths are in the diagram's units. A node hangs from its top edge, which is its y.
HEIGHT, LINE, BRANCH, PAD = 42, 16, 34, 4
SMALLEST_VIEW = 400, 260
HOW_TO_ZOOM = N_("Ctrl + scroll zooms, a drag pans, a double click resets.")


@dataclass(frozen=True, eq=False)
class Diagram:
    """`flipped` nodes are folded or opened against the default; the way to `reveal` is open."""

    tree: Tree
    dataset: Dataset
    timing: Timing | None = None
    flipped: Collection[int] = ()
    reveal: int = 0
    most_nodes: int | None = None

    @cached_property
    def nodes(self) -> Ints:
        """The tree's nodes that are drawn. The other arrays have an entry for each of these."""
        return self._unfolded(self.flipped, self.reveal)

    def _unfolded(self, flipped: Collection[int], reveal: int) -> Ints:
        most = self.most_nodes or (WHOLE_UP_TO if self.tree.nodes <= WHOLE_UP_TO else MOST_NODES)
        return unfolded(self._timing, most, flipped, reveal)

    @cached_property
    def _timing(self) -> Timing:
        return self.timing or Timing.still(self.tree)

    @cached_property
    def _parent(self) -> Ints:
        return np.append(-1, self.nodes.searchsorted(self.tree.parent[self.nodes[1:]]))

    @cached_property
    def _is_split(self) -> Bools:
        return self._timing.is_split(self.nodes)

    @cached_property
    def texts(self) -> list[NodeTexts]:
        words = TreeWords(self.tree, self.dataset)
        return [node_texts(words, node, len(self.nodes)) for node in self.nodes.tolist()]

    @cached_property
    def half(self) -> Ints:
        """Half of each node's width."""
        return np.array([math.ceil(texts.width / 2) + PAD for texts in self.texts])

    @cached_property
    def height(self) -> int:
        return HEIGHT + LINE * max(len(lines) for each in self.texts for lines in each[:2])

    @cached_property
    def x(self) -> Floats:
        """(frames, nodes), or (nodes,) for a still tree."""
        x = arrange(self._parent.tolist(), (2 * self.half).tolist(), self._is_split)
        return x[0] if len(x) == 1 else x

    @cached_property
    def y(self) -> Ints:
        fan = np.bincount(self._parent[1:], minlength=1).max()  # many branches need more room
        return -(self.height + BRANCH + 6 * max(fan - 2, 0)) * self.tree.depth[self.nodes]

    @cached_property
    def hidden_branches(self) -> Ints:
        drawn = np.bincount(self._parent[1:], minlength=len(self.nodes))
        return self.tree.branches[self.nodes] - drawn

    @cached_property
    def bounds(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Left, bottom, right and top, in each frame."""
        left, right = np.nanmin(self.x - self.half, -1), np.nanmax(self.x + self.half, -1)
        bottom = np.where(np.isnan(self.x), 0.0, self.y).min(-1) - self.height
        return left - PAD, bottom - 4 * PAD, right + PAD, np.full(np.shape(left), float(PAD))

    def after_toggling(self, node: int) -> list[int]:
        """What `flipped` must be for a drawn node to fold if it is open, or else to open."""
        is_open = node in self.tree.parent[self.nodes]
        others = set(self.flipped) - {node}
        opens_anyway = node in self.tree.parent[self._unfolded(others, node)]
        return sorted(others | {node} if opens_anyway == is_open else others)

    def _visibility(self, which: Any = slice(None)) -> dict[str, Any]:
        start, end = self._timing.present(self.nodes[which])
        return {"start": start, "end": end, "fade": True}

    def _box(self, which: Any, **style: Any) -> Boxes:
        x, y, half = self.x[..., which], self.y[which], self.half[which]
        return Boxes(
            x - half, y, x + half, y - self.height, radius=4, **self._visibility(which) | style
        )

    def _edges(self, which: Ints, **style: Any) -> Segments:
        above = self._parent[which]
        width = 1 + 9 * self.tree.size[self.nodes[which]] / self.tree.size[0]
        ends = (
            self.x[..., above],
            self.y[above] - self.height - 2,
            self.x[..., which],
            self.y[which] + 16,
        )
        return Segments(*ends, width=width, **self._visibility(which) | style)

    def _bars(self) -> Boxes:
        shares = self.tree.frequencies[self.nodes]
        least = np.sort(shares, axis=1)[:, -min(MOST_IN_BAR, self.tree.classes), None]
        shares = np.where(shares >= least, shares, 0)
        at, code = shares.nonzero()
        stop, inner = shares.cumsum(axis=1)[at, code], self.half[at] - PAD
        left, right = (
            self.x[..., at] + np.round(inner * (2 * share - 1))
            for share in (stop - shares[at, code], stop)
        )
        y = self.y[at] - self.height
        return Boxes(left, y + 4, right, y + 10, color=code, **self._visibility(at))

    def _text(self, texts: list[str], down: float | Floats, **style: Any) -> Text:
        usual: dict[str, Any] = {"halo": False, "room": 2 * self.half - PAD, **self._visibility()}
        return Text(self.x, self.y - down, texts, zooms=True, **usual | style)

    def _titles(self, titles: list[list[str]], **when: Any) -> list[Mark]:
        """A mark for each line, centred in the room above the small print."""
        lines = np.array([len(title) for title in titles])
        first = 12 + (self.height - HEIGHT - LINE * lines) / 2
        style: dict[str, Any] = {"size": TITLE, "bold": True, "fade": False, **when}
        return [
            self._text(list(texts), first + LINE * line, **style)
            for line, texts in enumerate(zip_longest(*titles, fillvalue=""))
        ]

    def _handles(self, clickable: bool) -> list[Mark]:
        """Under a node: what is folded away there or, if it is clickable, a way to fold it."""
        at = np.flatnonzero(self.tree.branches[self.nodes] if clickable else self.hidden_branches)
        nodes, hidden = self.nodes[at], self.hidden_branches[at]
        labels = [
            "−" if not some else "+" if some == every else f"+{some:,}"
            for some, every in zip(hidden.tolist(), self.tree.branches[nodes].tolist(), strict=True)
        ]
        half = np.array([4 * len(label) + 4 for label in labels]) + 6 * (hidden > 0)
        x, y = self.x[..., at], self.y[at] - self.height
        when: dict[str, Any] = {"start": self._timing.start[nodes], "end": self._timing.end[nodes]}
        colors = np.where(hidden, INK, FAINT), np.where(hidden, FAINT, INK)
        ids = -1 - nodes if clickable else None
        return [
            Boxes(x - half, y + 1, x + half, y - 13, color=colors[0], radius=7, ids=ids, **when),
            Text(x, y, labels, color=colors[1], size=14, dy=6, zooms=True, halo=False, **when),
        ]

    def marks(self, clickable: bool = False, lit: Sequence[int] = ()) -> list[Mark]:
        """A click gives a node's number, or −1 − its number on the handle that folds it."""
        tree, nodes, everyone = self.tree, self.nodes, np.arange(len(self.nodes))
        leaf_start, leaf_end = self._timing.as_leaf(nodes)
        as_leaf: dict[str, Any] = {"start": leaf_start, "end": leaf_end}
        as_split = {"start": self._timing.start[nodes], "end": self._timing.end[nodes]}
        on_way = everyone[np.isin(nodes, lit)]
        ids = nodes if clickable else None
        return [
            self._edges(everyone[1:], color=MUTED, opacity=0.45),
            self._edges(on_way[on_way > 0], color=ACCENT, opacity=0.8),
            self._box(everyone, color=MUTED, fill=0.06, width=1.0, ids=ids),
            self._box(everyone, color=tree.label[nodes], fill=0.22, width=1.2, **as_leaf),
            self._bars(),
            *self._titles([each.question for each in self.texts], **as_split),
            *self._titles([each.prediction for each in self.texts], **as_leaf),
            self._text([each.rows for each in self.texts], self.height - 31, size=SMALL),
            self._text([each.impurity for each in self.texts], self.height - 18, size=SMALL),
            self._text([each.answer for each in self.texts], -8, size=LABEL, halo=True),
            *self._handles(clickable),
        ]

    def outline(self, nodes: Sequence[int], **style: Any) -> Boxes:
        """A frame around those of the nodes that are drawn."""
        usual: dict[str, Any] = {"color": ACCENT, "fill": 0.0, "width": 3.0}
        return self._box(np.flatnonzero(np.isin(self.nodes, nodes)), **usual | style)

    def chart(
        self,
        title: Words,
        over: Sequence[Mark] = (),
        *,
        clickable: bool = False,
        lit: Sequence[int] = (),
        **panel: Any,
    ) -> Chart:
        """The diagram as a panel. The branches that lead to `lit` nodes stand out."""
        left, bottom, right, top = (np.reshape(edge, (-1, 1)) for edge in self.bounds)
        spare = np.maximum(SMALLEST_VIEW[0] - (right - left), 0) / 2
        view = left - spare, np.minimum(bottom, -SMALLEST_VIEW[1]), right + spare, top
        camera = Camera(*(edge if len(edge) > 1 else float(edge[0, 0]) for edge in view))
        unit = axes.hidden_axis((0, 1))
        figure = axes.figure(
            unit, unit, wheel_zoom=True, dragmode="pan", uirevision=self.tree.nodes
        )
        alt = _("A decision tree with {leaves}.", leaves=quantities.leaves(self.tree.leaves))
        if self.tree.nodes > 1:
            question = TreeWords(self.tree, self.dataset).question(0)
            alt = sentences(alt, _("Its first question: {question}", question=question))
        note = _("Branches are folded away at each +.") if self.hidden_branches.any() else ""
        if clickable:
            note = _("Click a node to select it; + opens, − folds.")
        note = sentences(note, _(HOW_TO_ZOOM))
        usual: dict[str, Any] = {"legend": class_keys(self.dataset.classes), "note": note}
        marks = [camera, *self.marks(clickable, lit), *over]
        return Chart(title, figure, marks, alt, **usual | panel)

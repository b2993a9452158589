"""A tree as a diagram: which nodes it holds, and what they say. The player places them."""

import heapq
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import fixed, sentences, shorten
from engine.arrays import Ints
from engine.trees import Tree

from .palette import ACCENT, GOLD, INK, MUTED
from .plane import Plane, class_keys
from .scene import TreeChart, TreeNode, Words
from .tree_map import node_marks
from .tree_timing import Timing
from .tree_words import TreeWords, amount, row_count

MOST_NODES = 600  # a larger tree starts with its least useful branches folded
MOST_BRANCHES = 100  # of one node; only the largest are drawn
MOST_IN_BAR = 5  # classes; the rest of the bar stays grey
LONGEST_READING = 200  # letters of a name, where it is read in full


@dataclass(frozen=True, eq=False)
class Diagram:
    """`toggled` nodes are folded or opened against the default. The selected one is never hidden.

    `newest` lists, for each frame, the nodes that it is about. They start open.
    """

    tree: Tree
    dataset: Dataset
    timing: Timing | None = None
    toggled: Collection[int] = ()
    selected_node: int = 0
    newest: Sequence[Sequence[int]] = ()
    most_nodes: int = MOST_NODES

    @cached_property
    def nodes(self) -> Ints:
        """The tree's nodes that are drawn, rising."""
        return self._unfolded(self.toggled, self.selected_node)

    @cached_property
    def _timing(self) -> Timing:
        return self.timing or Timing.still(self.tree)

    def _branches(self, node: int, way: Collection[int] = ()) -> Sequence[int]:
        children = self.tree.children(node)
        if len(children) <= MOST_BRANCHES:
            return children
        largest = sorted(children, key=lambda child: (child not in way, -self.tree.size[child]))
        return largest[:MOST_BRANCHES]

    @cached_property
    def usually_open(self) -> set[int]:
        """The last to be pruned and the most useful come first."""
        tree, end = self.tree, self._timing.end
        if tree.nodes <= self.most_nodes:
            return set(np.flatnonzero(tree.branches).tolist())
        opened = {
            above for some in self.newest for node in some[:1] for above in tree.path_to(node)
        }
        waiting, count = [(0, 0.0, 0)], 1
        while waiting and count < self.most_nodes:
            node = heapq.heappop(waiting)[-1]
            opened.add(node)
            for child in self._branches(node):
                count += 1
                if tree.branches[child]:
                    worth = round(float(tree.decrease[child]), 9)
                    heapq.heappush(waiting, (-int(end[child]), -worth, child))
        return opened

    def _unfolded(self, toggled: Collection[int], selected_node: int) -> Ints:
        way = set(self.tree.path_to(selected_node))
        opened, drawn = (
            self.usually_open.symmetric_difference(toggled) | (way - {selected_node}),
            [0],
        )
        for node in drawn:
            if node in opened:
                drawn += self._branches(node, way)
        return np.sort(drawn)

    def after_toggling(self, node: int) -> list[int]:
        """What `toggled` must be for a drawn node to fold if it is open, or else to open."""
        is_open = node in self.tree.parent[self.nodes]
        others = set(self.toggled) - {node}
        opens_anyway = node in self.tree.parent[self._unfolded(others, node)]
        return sorted(others | {node} if opens_anyway == is_open else others)

    @cached_property
    def places(self) -> Ints:
        """Each tree node's place in `nodes`, or that of the node it is folded under."""
        places = np.full(self.tree.nodes, -1)
        places[self.nodes] = np.arange(len(self.nodes))
        for level in self.tree.levels[1:]:
            own, above = places[level], places[self.tree.parent[level]]
            places[level] = np.where(own < 0, above, own)
        return places

    @cached_property
    def described(self) -> list[TreeNode]:
        tree, nodes, words = self.tree, self.nodes, TreeWords(self.tree, self.dataset)
        parents = np.append(-1, self.places[tree.parent[nodes[1:]]])
        hidden = tree.branches[nodes] - np.bincount(parents[1:], minlength=len(nodes))
        largest = np.sort(np.argsort(-tree.counts[nodes], kind="stable")[:, :MOST_IN_BAR])
        described = []
        for node, parent, folded, codes in zip(
            nodes.tolist(), parents.tolist(), hidden.tolist(), largest.tolist(), strict=True
        ):
            counts, size = tree.counts[node].tolist(), float(tree.size[node])
            label, impurity = int(tree.label[node]), float(tree.impurity[node])
            name, test = words.question_parts(node) if tree.branches[node] else ("", "")
            mix = [(k, round(counts[k] / size, 3), amount(counts[k])) for k in codes if counts[k]]
            sign = "+" if folded == tree.branches[node] else f"+{folded:,}"
            described.append(
                TreeNode(
                    id=node,
                    parent=parent,
                    start=int(self._timing.start[node]),
                    end=int(self._timing.end[node]),
                    share=round(size / float(tree.size[0]), 4),
                    label=label,
                    mix=mix,
                    title=_("Node {node}", node=node + 1),
                    question=shorten(name, LONGEST_READING) + test,
                    name=words.brief_names.get(name, ""),
                    test=test,
                    prediction=words.brief_classes[self.dataset.classes[label]],
                    rows=row_count(size),
                    impurity=f"{words.measure} {0 if impurity < 1e-12 else fixed(impurity)}",
                    branch=shorten(words.answer(node), LONGEST_READING) if node else "",
                    answer=words.brief_answer(node) if node else "",
                    by_category=bool(node and tree.is_category[tree.feature[tree.parent[node]]]),
                    folded=sign if folded else "",
                )
            )
        return described

    def chart(
        self,
        title: Words,
        *,
        selected: Sequence[int] = (),
        plane: Plane | None = None,
        color: int = GOLD,
        clickable: bool = False,
        **panel: Any,
    ) -> TreeChart:
        """The diagram as a panel. `color` marks the newest nodes, and `plane` is its map's."""
        tree, places = self.tree, self.places
        selected = [self.selected_node] if clickable else selected
        alt = _("A decision tree with {leaves}.", leaves=quantities.leaves(tree.leaves))
        if tree.nodes > 1:
            question = self.described[0].question
            alt = sentences(alt, _("Its first question: {question}", question=question))
        note = sentences(
            _("Left is yes.") if not tree.is_category[tree.feature[~tree.is_leaf]].all() else "",
            _("Point at a node to read it."),
            _("Branches are folded at each +.") if len(self.nodes) < tree.nodes else "",
        )
        usual: dict[str, Any] = {
            "legend": () if plane else class_keys(self.dataset.classes),
            "note": note,
            "hint": _("A click selects a node.") if clickable else "",
            "name": "diagram",
        }
        route = {int(places[above]) for node in selected for above in tree.path_to(node)}
        return TreeChart(
            title,
            self.described,
            node_marks(tree, plane, places) if plane else [],
            alt,
            classes=[shorten(name, LONGEST_READING) for name in self.dataset.classes],
            selected=places[list(selected)].tolist(),
            route=sorted(route),
            newest=[places[list(some)].tolist() for some in self.newest],
            colors={"ink": INK, "muted": MUTED, "accent": ACCENT, "news": color},
            zoom_labels=(_("Zoom in"), _("Zoom out")),
            **usual | panel,
        )

"""When each node of a tree is on show, as the tree grows or is pruned."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Ints
from engine.trees import Tree

NEVER = 10**6  # later than any frame


@dataclass(frozen=True, eq=False)
class Timing:
    """Node i is split from frame start[i] until just before end[i], and only while its parent is.

    Either every split starts at 0, as in pruning, or none ends, as in growth.
    """

    tree: Tree
    start: Ints
    end: Ints
    frames: int

    @classmethod
    def growing(cls, tree: Tree, start: Ints, frames: int) -> "Timing":
        return cls(tree, np.where(tree.is_leaf, NEVER, start), np.full(tree.nodes, NEVER), frames)

    @classmethod
    def shrinking(cls, tree: Tree, end: Ints, frames: int) -> "Timing":
        return cls(tree, np.zeros(tree.nodes, np.intp), np.where(tree.is_leaf, 0, end), frames)

    @classmethod
    def still(cls, tree: Tree) -> "Timing":
        return cls.growing(tree, np.zeros(tree.nodes, np.intp), 1)

    def present(self, nodes: Ints) -> tuple[Ints, Ints]:
        parent, is_root = self.tree.parent[nodes], nodes == 0
        return np.where(is_root, 0, self.start[parent]), np.where(is_root, NEVER, self.end[parent])

    def as_leaf(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The frames in which the nodes are there but not split."""
        (appears, vanishes), end = self.present(nodes), self.end[nodes]
        is_cut = end < NEVER
        return np.where(is_cut, end, appears), np.where(is_cut, vanishes, self.start[nodes])

    def is_split(self, nodes: Ints) -> Bools:
        """(frames, nodes)."""
        frame = np.arange(self.frames)[:, None]
        return (self.start[nodes] <= frame) & (frame < self.end[nodes])

    def tree_at(self, frame: int) -> Tree:
        return self.tree.keeping((self.start <= frame) & (frame < self.end))

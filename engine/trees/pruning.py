"""Cost-complexity pruning: minimise Σ rows(leaf)·impurity(leaf) + α·leaves, for every α at once."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from .checks import whole_number
from .playback import accuracy_by_step
from .segments import sum_by
from .settings import TreeSettings
from .tree import Tree, impurity_decrease

SAME_ALPHA = 1e-9  # values this close differ only by rounding


class Cut(NamedTuple):
    """leaf_cost + α against subtree_cost + α·leaves, which are even at `alpha`."""

    node: int
    alpha: float
    leaf_cost: float
    subtree_cost: float
    leaves: int


@dataclass(frozen=True, eq=False)
class PruningPath:
    """Step i is the smallest best subtree for alphas[i] ≤ α < alphas[i + 1]."""

    tree: Tree
    criterion: str
    node_costs: Floats  # rows·impurity of each node, were it a leaf
    alphas: Floats  # rising from 0, in row counts
    costs: Floats  # (step,): Σ rows·impurity over the leaves
    leaves: Ints  # (step,)
    # The step from which a node no longer splits, by its own cut or one above it; 0 at a leaf.
    # A node disappears at its parent's step.
    collapse_step: Ints

    def step_at(self, alpha: float) -> int:
        if not alpha >= 0:
            raise ValueError(f"alpha must be 0 or more, not {alpha!r}")
        return int(self.steps_at(np.array(alpha)))

    def steps_at(self, alphas: Floats) -> Ints:
        return self.alphas.searchsorted(alphas + SAME_ALPHA, side="right") - 1

    def tree_at(self, alpha: float) -> Tree:
        """The pruned tree. Its `origin` gives the nodes' old numbers."""
        return self.tree.keeping(self.collapse_step > self.step_at(alpha))

    def cuts(self, step: int) -> list[Cut]:
        """The weakest links whose cutting leads to `step`. At step 0: splits that gain nothing."""
        tree, decrease = self.tree, impurity_decrease(self.tree, self.node_costs)
        whole_number("step", step, 0, len(self.alphas) - 1)
        totals: dict[int, list[float]] = {}
        top: dict[int, int] = {}
        for node in ((self.collapse_step == step) & ~tree.is_leaf).nonzero()[0].tolist():
            top[node] = top.get(int(tree.parent[node]), node)
            total = totals.setdefault(top[node], [0.0, 1])
            total[0] += float(decrease[node])
            total[1] += int(tree.branches[node]) - 1
        alpha, cuts = float(self.alphas[step]), []
        for node, (saved, leaves) in totals.items():
            cost = float(self.node_costs[node])
            cuts.append(Cut(node, alpha, cost, max(cost - saved, 0.0), int(leaves)))
        return cuts

    def accuracy(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Accuracy on these rows at every α. Pruning is growth played backwards."""
        steps = len(self.alphas)
        return accuracy_by_step(self.tree, steps - self.collapse_step, steps, X, y)[::-1]


def pruning_path(tree: Tree, criterion: str | None = None) -> PruningPath:
    """The whole sequence of pruned trees. The impurity is the tree's own unless one is named."""
    settings = TreeSettings(criterion=criterion or tree.settings.criterion)
    cost = tree.size * settings.impurity(tree.counts.T)
    decrease = impurity_decrease(tree, cost)
    alpha = _own_alphas(tree, decrease.tolist())
    for level in tree.levels[1:]:
        alpha[level] = np.minimum(alpha[level], alpha[tree.parent[level]])
    ordered = np.sort(alpha)  # starts with a leaf's 0
    alphas = ordered[np.concatenate([[True], np.diff(ordered) > SAME_ALPHA])]
    step = alphas.searchsorted(alpha, side="right") - 1
    lost_leaves = sum_by(step, np.maximum(tree.branches - 1, 0)).astype(np.intp)
    costs = cost[tree.is_leaf].sum() + sum_by(step, decrease).cumsum()
    leaves = tree.leaves - lost_leaves.cumsum()
    return PruningPath(tree, settings.criterion, cost, alphas, costs, leaves, step)


def _own_alphas(tree: Tree, decrease: list[float]) -> Floats:
    """The α at which each node would collapse if nothing above it did, from the leaves up.

    That is (cost saved) / (leaves added) over its own split and those below that outlast it.
    Each subtree hands up a heap of its links, the strongest first.
    """
    alpha = [0.0] * tree.nodes
    parent, branches = tree.parent.tolist(), tree.branches.tolist()
    heaps: dict[int, list[tuple[float, float, int]]] = {}
    for node in tree.branches.nonzero()[0][::-1].tolist():
        links, saved, added = heaps.pop(node, []), decrease[node], branches[node] - 1
        while links and -links[0][0] > saved / added:
            _, more_saved, more_added = heapq.heappop(links)
            saved, added = saved + more_saved, added + more_added
        alpha[node] = saved / added
        heapq.heappush(links, (-alpha[node], saved, added))
        others = heaps.get(parent[node], [])
        if len(others) > len(links):
            links, others = others, links
        for link in others:
            heapq.heappush(links, link)
        heaps[parent[node]] = links
    return np.array(alpha)

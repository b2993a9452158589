"""The controls of the decision tree page."""

from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.ui import layout
from boundarylab.ui.settings import Choice, Ladder, Number, Pick, Picks, Playhead, Setting, Switch
from engine.trees import Tree

from .training import Plan

ANY_DEPTH, ANY_LEAVES = 100, 100_000  # the top rungs, which set no limit
# A full tree of a large table is slow to grow and too big to read, so it starts with a depth limit.
LARGE_TABLE, DEPTH_IF_LARGE = 5000, 8


def _forget_node() -> None:
    NODE.clear()
    FOLDED.clear()
    _forget_trial()


def _forget_trial() -> None:
    TRIED.clear()
    _forget_cut()


def _forget_cut() -> None:
    for setting in (THRESHOLD, LEFT, CUT):
        setting.clear()


ALGORITHM = Choice(
    "algorithm",
    "Algorithm",
    "CART always splits in two. ID3 takes the most gain, with a branch for each category. "
    "C4.5 takes the best gain ratio, and has rules against tiny branches.",
    "cart",
    {"cart": "CART", "id3": "ID3", "gain_ratio": "Gain ratio alone", "c45": "C4.5"},
    after_change=_forget_node,
)
PRUNING = Choice(
    "prune",
    "Pruning",
    "Cut the grown tree back: by a price α on each leaf, or by C4.5's estimate of the errors.",
    "none",
    {"none": "None: watch it grow", "alpha": "Cost-complexity (α)", "pessimistic": "Pessimistic"},
)
DEPTH = Ladder(
    "depth",
    "Greatest depth",
    f"The most questions on the way to a leaf. {ANY_DEPTH} in a link sets no limit.",
    ANY_DEPTH,
    (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, ANY_DEPTH),
    wording=lambda depth: "any" if depth == ANY_DEPTH else str(depth),
    after_change=_forget_node,
)
WITH_ID = Switch(
    "id",
    "Add an ID column",
    "Gives each row a category of its own, which says nothing about any other row.",
    False,
    after_change=_forget_node,
)
CRITERION = Choice(
    "criterion",
    "Impurity",
    "How CART measures the mix of classes. The other algorithms always use entropy.",
    "gini",
    {"gini": "Gini", "entropy": "Entropy"},
    after_change=_forget_node,
)
LEAVES = Ladder(
    "leaves",
    "Most leaves",
    f"The most useful splits are made first. {ANY_LEAVES} in a link sets no limit.",
    ANY_LEAVES,
    (2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 50, 100, 200, 500, ANY_LEAVES),
    wording=lambda leaves: "any" if leaves == ANY_LEAVES else str(leaves),
    after_change=_forget_node,
)
MIN_LEAF = Ladder(
    "min_leaf",
    "Fewest rows a leaf",
    "No split may leave a branch with fewer training rows.",
    1,
    (1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000),
    after_change=_forget_node,
)
MIN_GAIN = Ladder(
    "min_gain",
    "Least gain",
    "A split must lower its node's impurity by this much.",
    0.0,
    (0.0, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0),
    after_change=_forget_node,
)
COST = Choice(
    "cost",
    "Cost of a leaf",
    "What α is weighed against. It starts as the impurity that the tree grew by.",
    "gini",
    {"gini": "Rows × Gini", "entropy": "Rows × entropy"},
)
NODE = Pick(
    "node",
    "Node",
    "Counted level by level from the root. A click on the diagram picks one too.",
    0,
    after_change=_forget_trial,
)
FOLDED = Picks("fold", "Fold or open", "Nodes to fold away, or to open if they start folded.", [])
TRIED = Pick("column", "Split on", "The column for your own split.", 0, after_change=_forget_cut)
THRESHOLD = Number(
    "at",
    "Threshold",
    "Rows with this value or less go left.",
    0.0,
    -1e308,
    1e308,
    0.1,
    typed=True,
    format="%g",
    data_bound=True,
)
LEFT = Picks(
    "left", "Send left", "The rest go right. With none chosen, each category gets a branch.", []
)
ROW = Number("row", "Row", "Its place in the data.", 1, 1, 10**7, 1, typed=True, data_bound=True)
TYPED = Switch("typed", "Type your own values", "They start as the chosen row's.", False)
STEP = Playhead("step", "Splits", "How many splits have been made.")
ALPHA = Playhead("alpha", "α", "The price of a leaf, in rows × impurity.")
REVIEWED = Playhead("reviewed", "Splits reviewed", "How far pessimistic pruning has come.")
CUT = Playhead("trial", "Cut", "Where your threshold rests: its place on the play bar, from 1.")
VIEW = layout.view_setting(
    {
        "worksheet": "Worksheet",
        "split": "Try a split",
        "pruning": "Pruning",
        "row": "Follow a row",
        "rules": "Rules",
        "takeaway": "Take away",
    }
)


def choose_plan(problem: Problem) -> Plan:
    is_cart = ALGORITHM.get() == "cart"
    depth = DEPTH.but(default=DEPTH_IF_LARGE) if len(problem.train) > LARGE_TABLE else DEPTH
    criterion = CRITERION.get() if is_cart else "entropy"
    more: list[Setting[Any]] = [CRITERION] * is_cart + [LEAVES, MIN_LEAF, MIN_GAIN]
    if PRUNING.get() == "alpha":
        more.append(COST.but(default=criterion))
    layout.controls(ALGORITHM, PRUNING, depth, WITH_ID, more=more)
    return Plan(
        ALGORITHM.get(),
        criterion,
        None if depth.get() == ANY_DEPTH else depth.get(),
        None if LEAVES.get() == ANY_LEAVES else LEAVES.get(),
        MIN_LEAF.get(),
        MIN_GAIN.get(),
    )


def cost_of(tree: Tree) -> str:
    return COST.but(default=tree.settings.criterion).get()


def selected_node(tree: Tree) -> int:
    return NODE.but(names=_any_node(tree)).get()


def folded_nodes(tree: Tree) -> list[int]:
    return FOLDED.but(names=_any_node(tree)).get() if FOLDED.is_set else []


def _any_node(tree: Tree) -> dict[int, str]:
    return dict.fromkeys(range(tree.nodes), "")

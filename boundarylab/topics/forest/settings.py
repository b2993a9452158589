"""The controls of the random forest page."""

from math import isqrt
from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.topics.tree import settings as tree_settings
from boundarylab.ui import layout
from boundarylab.ui.settings import Ladder, Number, Pick, Picks, Playhead, Setting

from .training import Plan, usual_trees


def _forget_nodes() -> None:
    NODE.clear()
    FOLDED.clear()


TREES = Ladder(
    "trees",
    "Trees",
    "More trees steady the vote, and take longer. A large table starts with fewer.",
    100,
    (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500),
)
SAMPLE = Ladder(
    "sample",
    "Rows a tree",
    "How many rows each tree draws, as a percentage of the training rows. It draws with "
    "replacement, so even at 100% about a third are left out.",
    100,
    (1, 2, 5, 10, 20, 30, 50, 75, 100),
    wording=lambda share: f"{share}%",
    after_change=_forget_nodes,
)
DRAWN = Ladder(
    "per_split",
    "Features a split",
    "Each split chooses among this many features, drawn afresh. Fewer make the trees less alike. "
    "It starts at the square root of the number of features, rounded down.",
    1,
    (*range(1, 11), 12, 15, 20, 30, 50, 100, 200, 500, 1000),
    data_bound=True,
    after_change=_forget_nodes,
)
DEPTH = tree_settings.DEPTH.but(after_change=_forget_nodes)
MIN_LEAF = tree_settings.MIN_LEAF.but(after_change=_forget_nodes)
ROW = Number(
    "row",
    "Row",
    "Its place in the data. A click on a row of the map picks one too.",
    1,
    1,
    10**7,
    1,
    typed=True,
    data_bound=True,
)
TREE = Number(
    "tree",
    "Tree",
    "The tree to open as a diagram. A click on a small map picks one too.",
    1,
    1,
    max(TREES.rungs),
    1,
    typed=True,
    after_change=_forget_nodes,
)
NODE = Pick("node", "Node", "The open tree's node, counted level by level from the root.", 0)
FOLDED = Picks("fold", "Fold or open", "Nodes to fold away, or to open if they start folded.", [])
FLIPPED = Ladder(
    "flip",
    "Labels flipped",
    "The percentage of training rows that get a wrong class. Test rows keep theirs.",
    5,
    (1, 2, 5, 10, 20, 30),
    wording=lambda share: f"{share}%",
)
JOINED = Playhead("joined", "Trees joined", "How many of the trees vote.")
TRIAL = Playhead("trial", "Trial", "Which random choice of labels is flipped; 0 is none.")
VIEW = layout.view_setting(
    {
        "vote": "One row's vote",
        "gallery": "Single trees",
        "flip": "Flip labels",
        "importances": "Importances",
        "takeaway": "Take away",
    }
)


def choose_plan(problem: Problem) -> Plan:
    columns = len(problem.dataset.features)
    trees = TREES.but(default=usual_trees(problem))
    drawn = DRAWN.but(
        default=isqrt(columns),
        rungs=sorted({isqrt(columns), columns, *(n for n in DRAWN.rungs if n < columns)}),
        wording=lambda count: f"{count} of {columns}",
    )
    shown: list[Setting[Any]] = [trees, SAMPLE, *[drawn] * (columns > 1), DEPTH]
    layout.controls(*shown, more=[MIN_LEAF])
    return Plan(
        trees.get(),
        max(1, round(len(problem.train) * SAMPLE.get() / 100)),
        drawn.get(),
        None if DEPTH.get() == tree_settings.ANY_DEPTH else DEPTH.get(),
        MIN_LEAF.get(),
    )

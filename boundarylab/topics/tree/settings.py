"""The controls of the decision tree page."""

from collections.abc import Generator
from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.locale import N_, _
from boundarylab.views import model_settings
from boundarylab.views.blocks import Block
from boundarylab.views.context import Context
from boundarylab.views.model_settings import ANY_DEPTH
from boundarylab.views.settings import (
    Choice,
    Number,
    Pick,
    Picks,
    Playhead,
    Setting,
    Slider,
    Switch,
    TypedRow,
    tabs_setting,
)
from engine.trees import Tree

from .training import GrowthOptions

ANY_LEAVES = 100_000  # sets no limit
# A full tree of a large table is slow to grow and too big to read, so it starts with a depth limit.
LARGE_TABLE, DEPTH_IF_LARGE = 5000, 8


CUT = Playhead(
    "trial", N_("Cut"), N_("Where your threshold rests: its place on the play bar, from 1.")
)
THRESHOLD = Number(
    "at",
    N_("Threshold"),
    N_("Rows with this value or less go left."),
    0.0,
    -1e308,
    1e308,
    0.1,
    typed=True,
    format="%g",
    data_bound=True,
    resets=(CUT,),
)
LEFT = Picks(
    "left",
    N_("Send left"),
    N_("The rest go right. With none chosen, each category gets a branch."),
    [],
)
TRIED = Pick(
    "column", N_("Split on"), N_("The column for your own split."), 0, resets=(THRESHOLD, LEFT)
)
NODE = Pick(
    "node",
    N_("Node"),
    N_("Counted level by level from the root. A click on the diagram picks one too."),
    0,
    resets=(TRIED,),
)
FIRST_FOLDED = Picks(
    "fold",
    N_("Fold or open, against a diagram of about 27 nodes. Newer links use toggle"),
    N_("Nodes to fold away, or to open if they start folded."),
    [],
    in_links="once set",
)
FOLDED = Picks(
    "toggle",
    N_("Fold or open"),
    N_("Nodes to fold away, or to open if they start folded."),
    [],
    in_links="once set",
    resets=(FIRST_FOLDED,),
)
OF_ONE_TREE = (NODE, FOLDED, FIRST_FOLDED)

ALGORITHM = Choice(
    "algorithm",
    N_("Algorithm"),
    N_(
        "CART always splits in two. ID3 takes the most gain, with a branch for each category. "
        "C4.5 takes the best gain ratio, and has rules against tiny branches."
    ),
    "cart",
    {"cart": N_("CART"), "id3": N_("ID3"), "gain_ratio": N_("Gain ratio alone"), "c45": N_("C4.5")},
    resets=OF_ONE_TREE,
)
PRUNING = Choice(
    "prune",
    N_("Pruning"),
    N_(
        "Cut the grown tree back: by a penalty α for each leaf, or by C4.5's estimate of the "
        "errors."
    ),
    "none",
    {
        "none": N_("None: watch it grow"),
        "alpha": N_("Cost-complexity (α)"),
        "pessimistic": N_("Pessimistic"),
    },
)
DEPTH = model_settings.DEPTH.but(resets=OF_ONE_TREE)
WITH_ID = Switch(
    "id",
    N_("Add an ID column"),
    N_("Gives each row a category of its own, which says nothing about any other row."),
    False,
    resets=OF_ONE_TREE,
)
CRITERION = Choice(
    "criterion",
    N_("Impurity"),
    N_("How CART measures the mix of classes. The other algorithms always use entropy."),
    "gini",
    {"gini": N_("Gini"), "entropy": N_("Entropy")},
    resets=OF_ONE_TREE,
)
LEAVES = Slider(
    "leaves",
    N_("Maximum leaves"),
    N_("The most useful splits are made first. 100000 in a link sets no limit."),
    ANY_LEAVES,
    (2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 50, 100, 200, 500, ANY_LEAVES),
    wording=lambda leaves: _("any") if leaves == ANY_LEAVES else str(leaves),
    resets=OF_ONE_TREE,
)
MIN_LEAF = model_settings.MIN_LEAF.but(resets=OF_ONE_TREE)
MIN_GAIN = Slider(
    "min_gain",
    N_("Minimum gain"),
    N_("A split must lower its node's impurity by this much."),
    0.0,
    (0.0, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0),
    resets=OF_ONE_TREE,
)
COST = Choice(
    "cost",
    N_("Cost of a leaf"),
    N_("What α is weighed against. It starts as the impurity that the tree grew by."),
    "gini",
    {"gini": N_("Gini × rows"), "entropy": N_("Entropy × rows")},
)
TYPED_CELLS = TypedRow("route", N_("The row to follow"), N_("What was typed for each feature."), {})
ROW = Number(
    "row",
    N_("Row"),
    N_("Its place in the data. A click on a row of the map picks one too."),
    1,
    1,
    10**7,
    1,
    typed=True,
    data_bound=True,
    resets=(TYPED_CELLS,),
)
TYPED = Switch("typed", N_("Type your own values"), N_("They start as the chosen row's."), False)
STEP = Playhead("step", N_("Splits"), N_("How many splits have been made."))
ALPHA = Playhead("alpha", N_("α"), N_("The penalty for each leaf, in pruning."))
REVIEWED = Playhead("reviewed", N_("Splits reviewed"), N_("How far pessimistic pruning has come."))
VIEW = tabs_setting(
    {
        "worksheet": N_("Worksheet"),
        "split": N_("Try a split"),
        "pruning": N_("Pruning"),
        "row": N_("Follow a row"),
        "rules": N_("Rules"),
        "takeaway": N_("Take away"),
    }
)


def choose_options(problem: Problem, ctx: Context) -> Generator[Block, None, GrowthOptions]:
    is_cart = ctx.get(ALGORITHM) == "cart"
    depth = DEPTH.but(default=DEPTH_IF_LARGE) if len(problem.train) > LARGE_TABLE else DEPTH
    criterion = ctx.get(CRITERION) if is_cart else "entropy"
    more: list[Setting[Any]] = [CRITERION] * is_cart + [LEAVES, MIN_LEAF, MIN_GAIN]
    if ctx.get(PRUNING) == "alpha":
        more.append(COST.but(default=criterion))
    yield ctx.toolbar(ALGORITHM, PRUNING, depth, WITH_ID, more=more)
    return GrowthOptions(
        ctx.get(ALGORITHM),
        criterion,
        None if ctx.get(depth) == ANY_DEPTH else ctx.get(depth),
        None if ctx.get(LEAVES) == ANY_LEAVES else ctx.get(LEAVES),
        ctx.get(MIN_LEAF),
        ctx.get(MIN_GAIN),
    )


def cost_of(tree: Tree, ctx: Context) -> str:
    return ctx.get(COST.but(default=tree.settings.criterion))

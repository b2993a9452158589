"""The controls of the decision tree page."""

import math
import re
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.limits import MAX_OWN_SPLITS
from boundarylab.locale import N_, _
from boundarylab.views import model_settings
from boundarylab.views.blocks import Block
from boundarylab.views.context import Context
from boundarylab.views.model_settings import ANY_DEPTH
from boundarylab.views.settings import (
    Choice,
    Entry,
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
from engine.trees import OwnSplit, Tree

from .training import GrowthOptions

ANY_LEAVES = 100_000  # sets no limit
# A full tree of a large table is slow to grow and too big to read, so it starts with a depth limit.
LARGE_TABLE, DEPTH_IF_LARGE = 5000, 8
VALIDATED = ("pre", "post")  # the kinds of pruning that need validation rows


@dataclass(frozen=True)
class OwnSplits(Setting[tuple[OwnSplit, ...]]):
    """A node is named like a section of a book: 1 is the root, and 1.2 its second branch."""

    @property
    def accepts(self) -> str:
        return _(
            "a node (1.2 is the root's second branch), a column's position in the table, and any "
            "threshold or categories to send left, as in 1:5~1.2:3:at0.5~1.3:2:left1.4"
        )

    def parse(self, text: str) -> tuple[OwnSplit, ...]:
        if len(parts := text.split("~") if text else []) > MAX_OWN_SPLITS:
            raise ValueError(text)
        return tuple(map(self._parse_one, parts))

    def _parse_one(self, text: str) -> OwnSplit:
        n = "[1-9][0-9]{0,8}"
        found = re.fullmatch(rf"1((?:\.{n})*):({n})(?::at(.+)|:left({n}(?:\.{n})*))?", text)
        if not found or not math.isfinite(float(found[3] or 0)):
            raise ValueError(text)
        path, left = (
            tuple(int(each) - 1 for each in re.findall(n, found[i] or "")) for i in (1, 4)
        )
        return OwnSplit(
            path, int(found[2]) - 1, float(found[3]) if found[3] else None, left or None
        )

    def spell(self, value: tuple[OwnSplit, ...]) -> str:
        def dotted(indices: tuple[int, ...]) -> str:
            return ".".join(str(each + 1) for each in indices)

        return "~".join(
            f"{dotted((0, *path))}:{feature + 1}"
            + (f":left{dotted(left)}" if left else "")
            + ("" if threshold is None else f":at{threshold!r}")
            for path, feature, threshold, left in value
        )


@dataclass(frozen=True)
class RowNumbers(Entry):
    """Kept as typed, so that the page can say what is wrong with it."""

    @property
    def accepts(self) -> str:
        return _("row numbers, counted from 1, as in 4,5,11-13")

    def parse(self, text: str) -> str:
        return text.strip()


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
    follows_results=True,
)
FIRST_FOLDED = Picks(
    "fold",
    N_("Fold or open, against a diagram of about 27 nodes. Newer links use toggle"),
    N_("Nodes to fold away, or to open if they start folded."),
    [],
    in_links="once set",
)
FOLDED = FIRST_FOLDED.but(name="toggle", label=N_("Fold or open"), resets=(FIRST_FOLDED,))
OF_ONE_TREE = (NODE, FOLDED, FIRST_FOLDED)
OWN = OwnSplits(
    "own",
    N_("Splits made by hand"),
    N_("The algorithm grows the rest of the tree."),
    (),
    data_bound=True,
    in_links="once set",
    resets=(FOLDED,),
)
ASKS = Pick(
    "asks",
    N_("This node asks about"),
    N_("Choose this node's column yourself, as to break a tie. The algorithm grows the rest."),
    -1,
    in_links="never",
    follows_results=True,
)
VALIDATION_ROWS = RowNumbers(
    "validate_on",
    N_("Or these rows"),
    N_("Row numbers to validate on, in place of a share. Test rows stay test rows."),
    "",
    placeholder=N_("4, 5, 11-13"),
    data_bound=True,
    in_links="once set",
    resets=OF_ONE_TREE,
)
VALIDATION_SHARE = Number(
    "validation",
    N_("Validation rows"),
    N_("The share of each class's training rows that is set aside, to prune by."),
    30,
    5,
    50,
    5,
    format="%d%%",
    resets=(VALIDATION_ROWS,),
)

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
        "Keep the tree small: by a penalty α for each leaf, by C4.5's estimate of the errors, "
        "or by validation rows, before each split or after the last."
    ),
    "none",
    {
        "none": N_("None: watch it grow"),
        "alpha": N_("Cost-complexity (α)"),
        "pessimistic": N_("Pessimistic"),
        "pre": N_("Pre-pruning"),
        "post": N_("Post-pruning"),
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
    follows_results=True,
)
TYPED = Switch("typed", N_("Type your own values"), N_("They start as the chosen row's."), False)
STEP = Playhead("step", N_("Splits"), N_("How many splits have been made."))
ALPHA = Playhead("alpha", N_("α"), N_("The penalty for each leaf, in pruning."))
REVIEWED = Playhead("reviewed", N_("Splits reviewed"), N_("How far pessimistic pruning has come."))
DECIDED = Playhead(
    "decided", N_("Decisions"), N_("How many splits have been judged by the validation rows.")
)
VIEW = tabs_setting(
    {
        "worksheet": N_("Worksheet"),
        "split": N_("Try a split"),
        "hand": N_("Your tree"),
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
    shown: list[Setting[Any]] = [depth, WITH_ID]
    if ctx.get(PRUNING) in VALIDATED:  # the validation rows take the place of these
        shown, more = [VALIDATION_SHARE, VALIDATION_ROWS], [*shown, *more]
        if ctx.get(VALIDATION_ROWS):
            shown = [VALIDATION_ROWS.but(label=VALIDATION_SHARE.label)]
    yield ctx.toolbar(ALGORITHM, PRUNING, *shown, more=more)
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

"""The controls of the random forest page."""

from collections.abc import Generator
from math import isqrt
from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.locale import N_, _
from boundarylab.topics.tree import settings as tree_settings
from boundarylab.views import model_settings
from boundarylab.views.blocks import Block
from boundarylab.views.context import Context
from boundarylab.views.settings import Number, Playhead, Setting, Slider, tabs_setting

from .training import ForestOptions, usual_trees

NODE = tree_settings.NODE.but(resets=())
FOLDED, FIRST_FOLDED = tree_settings.FOLDED, tree_settings.FIRST_FOLDED
OF_ONE_TREE = (NODE, FOLDED, FIRST_FOLDED)

TREES = Slider(
    "trees",
    N_("Trees"),
    N_("More trees steady the vote, and take longer. A large table starts with fewer."),
    100,
    (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500),
)
SAMPLE = Slider(
    "sample",
    N_("Rows per tree"),
    N_(
        "The size of each tree's bootstrap sample, as a percentage of the training rows. It is "
        "drawn with replacement, so even at 100% about a third are left out."
    ),
    100,
    (1, 2, 5, 10, 20, 30, 50, 75, 100),
    wording=lambda share: f"{share}%",
    resets=OF_ONE_TREE,
)
DRAWN = Slider(
    "per_split",
    N_("Features per split"),
    N_(
        "Each split chooses among this many features, drawn afresh. Fewer make the trees less "
        "alike; all of them is plain bagging. It starts at the square root of their number."
    ),
    1,
    (*range(1, 11), 12, 15, 20, 30, 50, 100, 200, 500, 1000),
    data_bound=True,
    resets=OF_ONE_TREE,
)
DEPTH = model_settings.DEPTH.but(resets=OF_ONE_TREE)
MIN_LEAF = model_settings.MIN_LEAF.but(resets=OF_ONE_TREE)
ROW = tree_settings.ROW.but(resets=())
TREE = Number(
    "tree",
    N_("Tree"),
    N_("The tree to open as a diagram. A click on a small map picks one too."),
    1,
    1,
    max(TREES.values),
    1,
    typed=True,
    resets=OF_ONE_TREE,
)
FLIPPED = Slider(
    "flip",
    N_("Labels flipped"),
    N_("The percentage of training rows that get a wrong class. Test rows keep theirs."),
    5,
    (1, 2, 5, 10, 20, 30),
    wording=lambda share: f"{share}%",
)
JOINED = Playhead("joined", N_("Trees joined"), N_("How many of the trees vote."))
TRIAL = Playhead("trial", N_("Trial"), N_("Which random choice of labels is flipped; 0 is none."))
VIEW = tabs_setting(
    {
        "vote": N_("One row's vote"),
        "gallery": N_("Single trees"),
        "flip": N_("Flip labels"),
        "importances": N_("Importances"),
        "takeaway": N_("Take away"),
    }
)


def choose_options(problem: Problem, ctx: Context) -> Generator[Block, None, ForestOptions]:
    columns = len(problem.dataset.features)
    trees = TREES.but(default=usual_trees(problem))
    drawn = DRAWN.but(
        default=isqrt(columns),
        values=sorted({isqrt(columns), columns, *(n for n in DRAWN.values if n < columns)}),
        wording=lambda count: _("{count} of {total}", count=count, total=columns),
    )
    shown: list[Setting[Any]] = [trees, SAMPLE, *[drawn] * (columns > 1), DEPTH]
    yield ctx.toolbar(*shown, more=[MIN_LEAF])
    return ForestOptions(
        ctx.get(trees),
        max(1, round(len(problem.train) * ctx.get(SAMPLE) / 100)),
        ctx.get(drawn),
        None if ctx.get(DEPTH) == model_settings.ANY_DEPTH else ctx.get(DEPTH),
        ctx.get(MIN_LEAF),
    )

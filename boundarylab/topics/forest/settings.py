"""The controls of the page on bagging, random forests and boosting."""

from dataclasses import dataclass
from math import isqrt
from typing import Any

from boundarylab.datasets.problem import Problem
from boundarylab.locale import N_, _
from boundarylab.models import boosting
from boundarylab.topics.tree import settings as tree_settings
from boundarylab.views import model_settings
from boundarylab.views.context import Context
from boundarylab.views.settings import Choice, Number, Playhead, Setting, Slider, tabs_setting

from .training import ForestOptions, usual_trees

NODE = tree_settings.NODE.but(resets=())
FOLDED, FIRST_FOLDED = tree_settings.FOLDED, tree_settings.FIRST_FOLDED
OF_ONE_TREE = (NODE, FOLDED, FIRST_FOLDED)

METHOD = Choice(
    "method",
    N_("Method"),
    N_(
        "Bagging grows each tree on a bootstrap sample. A random forest also draws the features "
        "at each split. Boosting (AdaBoost) grows each tree on the mistakes of those before it."
    ),
    "forest",
    {"bagging": N_("Bagging"), "forest": N_("Random forest"), "boosting": N_("Boosting")},
    resets=OF_ONE_TREE,
)
ROUNDS, BOOSTED_DEPTH = boosting.ROUNDS, boosting.DEPTH.but(resets=OF_ONE_TREE)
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
        "round": N_("This round"),
        "vote": N_("One row's vote"),
        "methods": N_("Three methods"),
        "gallery": N_("Single trees"),
        "flip": N_("Flip labels"),
        "importances": N_("Importances"),
        "takeaway": N_("Take away"),
    }
).but(default="vote")


@dataclass(frozen=True)
class Controls:
    """The settings whose defaults suit the data."""

    problem: Problem
    trees: Slider[int]
    drawn: Slider[int]
    boosted_depth: Slider[int]

    @classmethod
    def of(cls, problem: Problem) -> "Controls":
        columns = len(problem.dataset.features)
        drawn = DRAWN.but(
            default=isqrt(columns),
            values=sorted({isqrt(columns), columns, *(n for n in DRAWN.values if n < columns)}),
            wording=lambda count: _("{count} of {total}", count=count, total=columns),
        )
        trees = TREES.but(default=usual_trees(problem))
        return cls(problem, trees, drawn, boosting.usual_depth(problem).but(resets=OF_ONE_TREE))

    def shown(self, method: str) -> list[Setting[Any]]:
        if method == "boosting":
            return [ROUNDS, self.boosted_depth]
        has_choice = method == "forest" and len(self.drawn.values) > 1
        return [self.trees, *[self.drawn] * has_choice, DEPTH]

    def options(self, method: str, ctx: Context) -> ForestOptions:
        """Of bagging or the random forest."""
        return ForestOptions(
            ctx.get(self.trees),
            max(1, round(len(self.problem.train) * ctx.get(SAMPLE) / 100)),
            ctx.get(self.drawn) if method == "forest" else len(self.problem.dataset.features),
            None if ctx.get(DEPTH) == model_settings.ANY_DEPTH else ctx.get(DEPTH),
            ctx.get(MIN_LEAF),
        )


def tabs_of(method: str) -> Choice:
    unused = ("gallery", "flip") if method == "boosting" else ("round",)
    return tabs_setting({code: name for code, name in VIEW.options.items() if code not in unused})

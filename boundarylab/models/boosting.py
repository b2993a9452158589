"""Boosted trees: AdaBoost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import FOLDS, Problem
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.marks import Mark
from boundarylab.figures.plane import Plane
from boundarylab.locale import N_, _, ngettext
from boundarylab.views.settings import Slider
from engine.arrays import Floats, Progress
from engine.trees import Boosting
from engine.trees.boosting import boost_each

from .flexibility import Family, Fitted, Flexibility
from .forest import QUICK_CELLS
from .model import Learner, Model, batches, training_sets
from .script import Recipe, call
from .tree_script import TIES, trees_recipe

ROUNDS = Slider(
    "rounds",
    N_("Boosting rounds"),
    N_("Each round adds a tree, grown with more weight on the rows that the last one missed."),
    50,
    (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500),
)
DEPTH = Slider(
    "boost_depth",
    N_("Depth of boosted trees"),
    N_("A tree of depth 1, a stump, asks one question. Deeper ones let features act together."),
    1,
    (1, 2, 3, 4, 5, 6, 8),
)


@dataclass(frozen=True, eq=False)
class BoostedTrees(Model):
    boosting: Boosting

    @property
    def description(self) -> str:
        return ngettext(
            "AdaBoost with {count} tree", "AdaBoost with {count} trees", self.boosting.trees
        )

    @property
    def tuning(self) -> str:
        return ngettext("{count} round", "{count} rounds", self.boosting.trees)

    @property
    def caveats(self) -> Sequence[str]:
        return [
            _(
                "AdaBoost's probabilities come from the shares of its vote, as in scikit-learn. "
                "They rank the rows, but stay far from 0 and 1: do not read them as risks."
            )
        ]

    def probabilities(self, X: Floats) -> Floats:
        return self.boosting.predict_proba(X)

    def regions(self, plane: Plane) -> list[Mark]:
        return [vote_map(self.boosting, plane)]

    def recipe(self) -> Recipe:
        arguments: dict[str, object] = {
            "estimator": f"DecisionTreeClassifier(max_depth={self.boosting.settings.max_depth})",
            "n_estimators": self.boosting.trees,
            "random_state": 0,
        }
        lines = [call("model = AdaBoostClassifier", arguments)]
        if not self.boosting.vote_weights.any():
            lines = [
                "# No tree beats chance, and AdaBoostClassifier refuses such data.",
                "model = DummyClassifier()",
            ]
            return trees_recipe(self.problem, "dummy import DummyClassifier", lines, _(TIES))
        source = "ensemble import AdaBoostClassifier"
        recipe = trees_recipe(self.problem, source, lines, _(TIES), takes_gaps=False)
        imports = [*recipe.imports, "from sklearn.tree import DecisionTreeClassifier"]
        return replace(recipe, imports=imports)


def boost(
    problem: Problem, rounds: int, depth: int, progress: Progress | None = None
) -> BoostedTrees:
    return boost_together([problem], rounds, depth, progress)[0]


def boost_together(
    problems: Sequence[Problem], rounds: int, depth: int, progress: Progress | None = None
) -> list[BoostedTrees]:
    boosted = boost_each(training_sets(problems), rounds, depth, progress)
    return list(map(BoostedTrees, problems, boosted))


def usual_depth(problem: Problem) -> Slider[int]:
    """The shallowest trees that have a leaf for every class, up to a depth of 4."""
    return DEPTH.at_most(min((problem.classes - 1).bit_length(), 4))


def _size(problem: Problem, rounds: int, depth: int) -> int:
    """Each fold keeps its trees."""
    return sizes.boosting(problem, FOLDS * rounds, depth)


def by_rounds(problem: Problem) -> Family:
    most = 20 if problem.cells > QUICK_CELLS else 50
    rounds, depth = [each for each in ROUNDS.values if each <= most], usual_depth(problem).default

    def fit(problems: Sequence[Problem]) -> Iterator[Fitted]:
        for batch in batches(problems):
            for model in boost_together(batch, most, depth):
                yield partial(model.boosting.staged_predict_proba, rounds=rounds)

    labels = [ngettext("{count} round", "{count} rounds", each) for each in rounds]
    description = _(
        "AdaBoost on trees of depth {depth}. Its probabilities stay far from 0 and 1, which counts "
        "as bias even where its answers are right.",
        depth=depth,
    )
    return Family(rounds, labels, description, fit, sizes.trees(problem, 2 * most, depth=depth))


LEARNER = Learner(
    "boosting",
    N_("Boosting"),
    4,
    lambda problem: [ROUNDS, usual_depth(problem)],
    boost,
    size=_size,
    fit_together=boost_together,
    flexibility=(Flexibility("rounds", N_("Boosting, by rounds"), N_("Rounds"), by_rounds),),
)

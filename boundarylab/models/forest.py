"""A random forest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import FOLDS, Problem
from boundarylab.figures.forest_map import vote_map
from boundarylab.figures.marks import Mark
from boundarylab.figures.plane import Plane
from boundarylab.locale import N_, _, ngettext
from boundarylab.locale.formats import quoted
from boundarylab.views.settings import Slider
from engine.arrays import Floats, Progress
from engine.trees import Forest, grow_forest
from engine.trees.depths import votes_by_depth

from .flexibility import Family, Fitted, Flexibility, depths_for
from .model import Learner, Model
from .script import Recipe
from .tree import usual_min_leaf
from .tree_script import forest_recipe

TREES = Slider(
    "trees",
    N_("Trees in the forest"),
    N_("How many trees vote. On a large table the default is lower."),
    100,
    (10, 25, 50, 100, 200),
)
QUICK_CELLS = 30_000  # of training rows; with more, the usual forest has half the trees
ROWS_PER_TREE = 10_000  # at most; more trees help more than larger samples do


@dataclass(frozen=True, eq=False)
class RandomForest(Model):
    forest: Forest

    @property
    def description(self) -> str:
        return ngettext("a forest of {count} tree", "a forest of {count} trees", self.forest.trees)

    @property
    def tuning(self) -> str:
        return ngettext("{count} tree", "{count} trees", self.forest.trees)

    @property
    def evidence(self) -> float:
        return self.forest.trees

    def probabilities(self, X: Floats) -> Floats:
        return self.forest.predict_proba(X)

    def regions(self, plane: Plane) -> list[Mark]:
        return [vote_map(self.forest, plane)]

    def recipe(self) -> Recipe:
        return forest_recipe(self)

    def probability_heading(self, name: str) -> str:
        return _("share of votes for {name}", name=name)

    def answer(self, proba: Floats) -> str:
        code = self.decide(proba[None])[0]
        return ngettext(
            "Predicted: {name}, with {votes} of {count} vote.",
            "Predicted: {name}, with {votes} of {count} votes.",
            self.forest.trees,
            name=quoted(self.problem.dataset.classes[code]),
            votes=round(proba[code] * self.forest.trees),
        )


def grow(
    problem: Problem, trees: int, min_leaf: int, progress: Progress | None = None
) -> RandomForest:
    forest = grow_forest(
        problem.X_train,
        problem.y_train,
        trees,
        problem.seed,
        rows=min(len(problem.train), ROWS_PER_TREE),
        categorical=problem.dataset.categorical,
        min_leaf=min_leaf,
        classes=problem.classes,
        progress=progress,
    )
    return RandomForest(problem, forest)


def _settings(problem: Problem) -> list[Slider[int]]:
    is_large = problem.cells > QUICK_CELLS
    return [TREES.but(default=50) if is_large else TREES, usual_min_leaf(problem)]


def _size(problem: Problem, trees: int, min_leaf: int) -> int:
    """Each fold keeps its forest."""
    return sizes.trees(problem, FOLDS * trees, min(len(problem.train), ROWS_PER_TREE), min_leaf)


def by_depth(problem: Problem) -> Family:
    """A small forest, since it is refitted many times. An odd number of votes cannot tie."""
    depths, labels = depths_for(problem)
    trees = 7 if problem.cells > QUICK_CELLS else 15

    def fit(problems: Sequence[Problem]) -> Iterator[Fitted]:
        for each in problems:
            forest = grow_forest(
                each.X_train,
                each.y_train,
                trees,
                each.seed,
                categorical=each.dataset.categorical,
                max_depth=depths[-1],
                classes=each.classes,
            )
            yield partial(votes_by_depth, forest, depths)

    description = _("A random forest of {count} trees, which all stop at this depth.", count=trees)
    return Family(depths, labels, description, fit, sizes.trees(problem, 2 * trees))


LEARNER = Learner(
    "forest",
    N_("Forest"),
    3,
    _settings,
    grow,
    size=_size,
    flexibility=(Flexibility("forest", N_("Forest, by depth"), N_("Depth"), by_depth),),
)

"""A decision tree, and CART pruned by cross-validation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from itertools import chain

import numpy as np

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import FOLDS, Problem
from boundarylab.figures.marks import Mark
from boundarylab.figures.plane import Plane
from boundarylab.figures.tree_map import tree_regions
from boundarylab.locale import N_, _, ngettext
from boundarylab.locale.formats import number
from boundarylab.views.model_settings import MIN_LEAF
from boundarylab.views.settings import Slider
from engine.arrays import Floats, Progress, stage
from engine.trees import (
    AlphaValidation,
    OwnSplit,
    PruningPath,
    Tree,
    TreeSettings,
    cross_validate_alpha,
    pruning_path,
)
from engine.trees.alpha_validation import error_rates
from engine.trees.depths import probabilities_by_depth
from engine.trees.side_by_side import grow_each
from engine.validation import cross_validate

from .flexibility import Family, Fitted, Flexibility, depths_for
from .model import Learner, Model, batches, inner_folds, training_sets
from .script import Recipe
from .tree_script import tree_recipe

MANY_CELLS = 60_000  # of training rows
LEAVES_PER_CLASS = 150  # on a large table, the rarest class has rows enough to fill this many
CLASSES_PER_LEAF_ROW = 20  # a node costs more with every class, so 100 classes get 5 rows a leaf


@dataclass(frozen=True, eq=False)
class DecisionTree(Model):
    """`tree` is already cut back, and holds its own growth settings. The rest says how."""

    tree: Tree
    _: KW_ONLY
    splits: int | None = None  # growth was halted after this many
    alpha: float | None = None  # in rows, as in `pruning_path`
    cost: str | None = None  # what α is set against, if not the criterion of growth
    pessimistic: bool = False
    own: Mapping[int, OwnSplit] = field(default_factory=dict)  # the splits made by hand, by node
    unaided: Tree | None = None  # what the algorithm grows without those
    label: str = ""

    @property
    def description(self) -> str:
        leaves = self.tree.leaves
        return self.label or ngettext(
            "a tree with {count} leaf", "a tree with {count} leaves", leaves
        )

    @property
    def tuning(self) -> str:
        alpha = number(self.alpha or 0.0, 3)
        return ngettext(
            "α = {alpha}, {count} leaf",
            "α = {alpha}, {count} leaves",
            self.tree.leaves,
            alpha=alpha,
        )

    @property
    def caveats(self) -> Sequence[str]:
        said, held = [], len(self.problem.validation)
        if self.own:
            by_hand = ngettext(
                "{count} of its splits was chosen by hand, and not by the algorithm.",
                "{count} of its splits were chosen by hand, and not by the algorithm.",
                len(self.own),
            )
            said.append(by_hand)
        if held:
            flattered = ngettext(
                "It was pruned to suit {count} validation row, so its accuracy there flatters it.",
                "It was pruned to suit {count} validation rows, so its accuracy there flatters it.",
                held,
            )
            said.append(flattered)
        return said

    @property
    def evidence(self) -> float:
        return len(self.problem.train) / self.tree.leaves

    def probabilities(self, X: Floats) -> Floats:
        return self.tree.predict_proba(X)

    def regions(self, plane: Plane) -> list[Mark]:
        return tree_regions(self.tree, plane)

    def recipe(self) -> Recipe:
        return tree_recipe(self)


def validate_pruning(
    path: PruningPath, problem: Problem, folds: list[Problem], progress: Progress | None
) -> AlphaValidation:
    rows = [(fold.train, fold.test) for fold in folds]
    return cross_validate_alpha(path, problem.dataset.X, problem.dataset.y, rows, progress)


def pruned(problem: Problem, min_leaf: int, progress: Progress | None = None) -> DecisionTree:
    return pruned_together([problem], min_leaf, progress)[0]


def pruned_together(
    problems: Sequence[Problem], min_leaf: int, progress: Progress | None = None
) -> list[DecisionTree]:
    """CART, cut back to the α that is most accurate in inner folds."""
    inner, models = [inner_folds(problem) for problem in problems], []
    trees = _grown([*problems, *chain(*inner)], TreeSettings(min_leaf=min_leaf), progress)
    paths = [pruning_path(next(trees)) for _problem in problems]

    def errors(path: PruningPath, fold: Problem, _progress: Progress | None) -> Floats:
        return error_rates(path, next(trees), fold.X_scored, fold.y_scored)

    for problem, path, folds in zip(problems, paths, inner, strict=True):
        losses = cross_validate(partial(errors, path), folds)
        alpha = AlphaValidation.of(path, losses).best_alpha if folds else 0.0
        models.append(DecisionTree(problem, path.tree_at(alpha), alpha=alpha))
    return models


def _grown(
    problems: Sequence[Problem], settings: TreeSettings, progress: Progress | None = None
) -> Iterator[Tree]:
    for k, batch in enumerate(parts := batches(problems)):
        yield from grow_each(training_sets(batch), settings, stage(progress, k, len(parts)))


def usual_min_leaf(problem: Problem) -> Slider[int]:
    """Larger leaves are quicker to grow, and as accurate where classes are large, or many."""
    if problem.cells <= MANY_CELLS:
        return MIN_LEAF
    counts = np.bincount(problem.y_train)
    rarest = counts[counts > 0].min()
    for_many_classes = min(rarest / 2, problem.classes / CLASSES_PER_LEAF_ROW)
    return MIN_LEAF.at_most(min(max(rarest / LEAVES_PER_CLASS, for_many_classes), 20))


def _size(problem: Problem, min_leaf: int) -> int:
    return sizes.trees(problem, 1 + FOLDS, min_leaf=min_leaf)


def by_depth(problem: Problem) -> Family:
    depths, labels = depths_for(problem)

    def fit(problems: Sequence[Problem]) -> Iterator[Fitted]:
        for tree in _grown(problems, TreeSettings(max_depth=depths[-1])):
            yield partial(probabilities_by_depth, tree, depths)

    description = _("A CART tree that stops at this depth, and is not pruned.")
    return Family(depths, labels, description, fit, sizes.trees(problem, 2))


LEARNER = Learner(
    "tree",
    N_("Pruned tree"),
    1,
    lambda problem: [usual_min_leaf(problem)],
    pruned,
    size=_size,
    fit_together=pruned_together,
    flexibility=(Flexibility("depth", N_("Tree, by depth"), N_("Depth"), by_depth),),
)

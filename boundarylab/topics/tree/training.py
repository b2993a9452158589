"""Growing the page's tree, and adding the ID column that fools it."""

from dataclasses import dataclass, replace
from functools import cached_property

from boundarylab.datasets.dataset import Feature
from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.figures.plane import Plane
from boundarylab.limits import MAX_OWN_BRANCHES, MAX_TREE_COUNTS
from boundarylab.locale import _
from boundarylab.models.tree import DecisionTree
from engine.arrays import Floats, Progress
from engine.prepare import add_id_column, telling_columns, thinned_rows
from engine.trees import OwnSplit, build_by_hand, grow_tree

ROWS_FOR_AXES = 10_000


def first_questions(problem: Problem) -> list[int]:
    """Axes for the map. A slice through columns that the tree never asks about would be blank."""
    X, y, categorical = problem.X_train, problem.y_train, problem.dataset.categorical
    fallback = telling_columns(X, y, categorical)
    if X.shape[1] <= 2:
        return fallback
    rows = thinned_rows(y, ROWS_FOR_AXES)
    importances = grow_tree(X[rows], y[rows], "cart", categorical, max_depth=2).importances
    asked = [int(j) for j in (-importances).argsort(kind="stable") if importances[j] > 0]
    return list(dict.fromkeys([*asked, *fallback]))[:2]


@dataclass(frozen=True)
class GrowthOptions:
    algorithm: str
    criterion: str
    max_depth: int | None
    max_leaves: int | None
    min_leaf: int
    min_gain: float


def grow(
    problem: Problem, options: GrowthOptions, progress: Progress | None = None
) -> DecisionTree:
    _check_size(problem, options)
    tree = grow_tree(
        problem.X_train,
        problem.y_train,
        categorical=problem.dataset.categorical,
        classes=problem.classes,
        progress=progress,
        **vars(options),
    )
    return DecisionTree(problem, tree)


def with_own_splits(
    grown: DecisionTree, splits: tuple[OwnSplit, ...], progress: Progress | None = None
) -> DecisionTree:
    """As links give them, `splits` name columns of the table, which may be features no longer."""
    problem = grown.problem
    features = {place: j for j, place in enumerate(problem.dataset.places)}
    found = [s._replace(feature=features[s.feature]) for s in splits if s.feature in features]
    fitting = [each for each in found if _fits(each, problem.dataset.features[each.feature])]
    tree, own = build_by_hand(grown.tree, problem.X_train, problem.y_train, fitting, progress)
    return DecisionTree(problem, tree, own=own, unaided=grown.tree) if own else grown


def _fits(split: OwnSplit, feature: Feature) -> bool:
    if (categories := feature.categories) is None:
        return split.threshold is not None
    return split.threshold is None and (bool(split.left) or len(categories) <= MAX_OWN_BRANCHES)


def _check_size(problem: Problem, options: GrowthOptions) -> None:
    """Every node keeps a count for every class."""
    categories = [len(each.categories or ()) for each in problem.dataset.features]
    branches = 2 if options.algorithm == "cart" else max(2, *categories)
    leaves = len(problem.train) // options.min_leaf
    if options.max_depth is not None:
        leaves = min(leaves, branches**options.max_depth)
    if leaves * problem.classes > MAX_TREE_COUNTS:
        message = _(
            "This tree could reach {leaves} leaves of {classes} classes, which is too many to "
            "hold. Lower the maximum depth, or raise the minimum rows per leaf.",
            leaves=leaves,
            classes=problem.classes,
        )
        raise DataError(message)


class _PlaneOfNewRows(Plane):
    """A place on the map stands for a new row, whose ID no tree has seen."""

    @cached_property
    def reference(self) -> Floats:
        row = super().reference
        row[-1] = len(self.problem.dataset.y)
        return row


def with_ids(plane: Plane) -> Plane:
    dataset = plane.problem.dataset
    name = "ID"
    while name.casefold() in map(str.casefold, (*dataset.table_columns, *dataset.names)):
        name += "′"
    ids = Feature(name, tuple(map(str, range(1, len(dataset.y) + 1))))
    numbered = replace(dataset, X=add_id_column(dataset.X), features=(*dataset.features, ids))
    return _PlaneOfNewRows(replace(plane.problem, dataset=numbered), plane.columns, plane.is_slice)

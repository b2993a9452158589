"""A tree or a forest in scikit-learn, and where that cannot be the page's own."""

from typing import TYPE_CHECKING

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.locale import N_, _
from boundarylab.locale.formats import sentences

from .script import Recipe, call

if TYPE_CHECKING:
    from .forest import RandomForest
    from .tree import DecisionTree

MOST_LEVELS = 50
ALGORITHM_NAMES = {
    "id3": "ID3",
    "c45": "C4.5",
}
TIES = N_(
    "Where two splits tie, as they often do in small nodes, scikit-learn picks one at random and "
    "the page the leftmost. It also rounds numbers to 7 digits. So a few rows may differ."
)
FIT = [
    "model.fit(X[train], y[train])",
    "probabilities = model.predict_proba(X[scored])",
]


def tree_recipe(model: "DecisionTree") -> Recipe:
    tree, rules, lines = model.tree, model.tree.settings, []
    arguments: dict[str, object] = {
        "criterion": repr(rules.criterion),
        "max_depth": rules.max_depth or None,
        "max_leaf_nodes": rules.max_leaves,
        "min_samples_leaf": rules.min_leaf if rules.min_leaf > 1 else None,
    }
    lacking = _lacking(model)
    if tree.leaves == 1:
        arguments |= {"max_leaf_nodes": None, "min_samples_split": "len(X) + 1"}
    elif lacking or model.splits is not None:
        arguments["max_leaf_nodes"] = tree.leaves
    elif model.alpha is not None:
        lines.append("# The page counts α in rows. A hair more settles a cut at exactly α.")
        arguments["ccp_alpha"] = f"{model.alpha:.12g} / train.sum() + 1e-10"
    lines.append(call("model = DecisionTreeClassifier", arguments | {"random_state": 0}))
    nearest = _(
        "The script grows its nearest: a CART tree with as many leaves, which may ask other "
        "questions."
    )
    first = sentences(lacking, nearest) if lacking else _(TIES)
    return trees_recipe(model.problem, "tree import DecisionTreeClassifier", lines, first)


def _lacking(model: "DecisionTree") -> str:
    rules = model.tree.settings
    if model.unaided:
        return _("scikit-learn takes no splits that are made by hand.")
    if len(model.problem.validation):
        return _("scikit-learn has no pruning against validation rows.")
    if rules.algorithm != "cart":
        name = ALGORITHM_NAMES.get(rules.algorithm)
        return (
            _("scikit-learn has no {name}.", name=name)
            if name
            else _("scikit-learn has no gain ratio.")
        )
    if model.pessimistic:
        return _("scikit-learn has no pessimistic pruning.")
    if model.alpha is not None and model.cost not in (None, rules.criterion):
        return _("scikit-learn prunes only by the impurity that the tree grew by.")
    return _("scikit-learn has no minimum for the gain within a node.") if rules.min_gain else ""


def forest_recipe(model: "RandomForest") -> Recipe:
    forest = model.forest
    arguments: dict[str, object] = {
        "n_estimators": forest.trees,
        "max_features": forest.features,
        "max_samples": forest.rows if forest.rows < forest.training_rows else None,
        "max_depth": forest.settings.max_depth,
        "min_samples_leaf": forest.settings.min_leaf if forest.settings.min_leaf > 1 else None,
        "random_state": model.problem.seed,
    }
    chance = _(
        "scikit-learn draws its own random rows and features, and averages its trees' "
        "probabilities where the page counts votes. Expect a score close to the page's, as "
        "with another seed."
    )
    lines = [call("model = RandomForestClassifier", arguments)]
    return trees_recipe(model.problem, "ensemble import RandomForestClassifier", lines, chance)


def trees_recipe(
    problem: Problem, source: str, model: list[str], difference: str, takes_gaps: bool = True
) -> Recipe:
    """Any model made of trees. `model` makes it, and `source` is where it is imported from."""
    dataset = problem.dataset
    imports, differences, lines = [f"from sklearn.{source}"], [difference], []
    if dataset.categorical:
        imports.append("from sklearn.preprocessing import OneHotEncoder")
        arguments = {"max_categories": MOST_LEVELS, "handle_unknown": "'ignore'"}
        lines = [
            call("one_hot = OneHotEncoder", arguments | {"sparse_output": False}),
            "one_hot.fit(X.loc[train, CATEGORIES])",
            "X = np.hstack([X[NUMBERS], one_hot.transform(X[CATEGORIES])])",
            "",
        ]
        differences.append(
            _(
                "It cannot split categories into subsets or give each a branch, so the "
                "script gives each category a 0/1 column."
            )
        )
    if not takes_gaps and np.isnan(dataset.X).any():
        imports.append("from sklearn.impute import SimpleImputer")
        imputer = "SimpleImputer(strategy='median', keep_empty_features=True)"
        lines += [f"imputer = {imputer}", "X = imputer.fit(X[train]).transform(X)", ""]
        differences.append(
            _(
                "It takes no gaps, so the script fills them, where the page sends a row with a "
                "gap down every branch."
            )
        )
    elif np.isnan(dataset.X).any():
        differences.append(
            _("It sends a row with a gap down one branch, and the page down all of them.")
        )
    return Recipe(imports, [*lines, *model, *FIT], differences)

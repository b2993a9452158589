"""Runs the scikit-learn scripts on their own rows, and compares them with the page's models."""

import re
import runpy
from functools import cache

import numpy as np
import pytest

from boundarylab.choices.building import build_dataset, default_choices
from boundarylab.columns.profile import profile_columns
from boundarylab.datasets.builtin import GENERATED, SAMPLES
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import prepare, split
from boundarylab.models.boosting import boost
from boundarylab.models.forest import RandomForest
from boundarylab.models.logistic import Logistic
from boundarylab.models.model import Thresholded
from boundarylab.models.script import ROWS_FILE, SCRIPT_FILE, split_rows
from boundarylab.models.tree import DecisionTree
from boundarylab.tables import write_csv
from boundarylab.topics.takeaway import views
from boundarylab.topics.takeaway.views import write_script
from boundarylab.topics.threshold.evaluation import one_against_rest
from engine import fit_logistic, grow_forest, grow_tree, prune_pessimistic, pruning_path
from engine.prepare import SCALINGS
from engine.trees import tree_after
from tests.driver import headline, open_page, words


def awkward():
    """Names that could end a string or start a formula, gaps, and rare and test-only categories."""
    rng = np.random.default_rng(0)
    odd = ("=1+1", "NA", "007", "7", 'a "b", c', "it's\\", "two\nlines", "晴", "(rare)", "late")
    X = np.column_stack(
        [
            rng.normal(size=600) * 1e4,
            rng.random(600) < 0.1,
            rng.choice(9, 600, p=[0.2] * 3 + [0.079] * 5 + [0.005]),
            rng.integers(0, 70, 600),
            np.full(600, np.nan),
            np.zeros(600),
        ]
    )
    y = (X[:, 0] / 1e4 + X[:, 2] % 2 + rng.normal(size=600) > 0.5).astype(np.intp)
    X[::11, 0] = X[::13, 2] = np.nan
    X[-5:, 2] = 9
    features = (
        Feature("'''\nraise SystemExit # {x}"),
        Feature("split"),
        Feature("=cmd", odd),
        Feature("code", tuple(map(str, range(70)))),
        Feature("empty"),
        Feature("same", ("one",)),
    )
    return Dataset(X, y, features, ("nan", "-yes"), "@target", is_test=np.arange(600) >= 450)


@cache
def problem_of(code):
    if code in GENERATED:
        return split(GENERATED[code].dataset(400, 0.5, 0), 0.25, 0)
    if code == "awkward":
        return split(awkward(), 0, 0)
    table = SAMPLES[code].table()
    dataset = build_dataset(table, default_choices(table, profile_columns(table.frame)))
    return split(dataset, 0.25 * (len(dataset.y) > 19), 0)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_script(model):
        script = write_script(model)
        (tmp_path / ROWS_FILE).write_bytes(write_csv(split_rows(model.problem)))
        (tmp_path / SCRIPT_FILE).write_text(script, encoding="utf-8")
        return runpy.run_path(SCRIPT_FILE) | {"said": " ".join(model.recipe().differences)}

    return run_script


def assert_same(found, model, tolerance):
    proba = model.predict_proba(model.problem.X_scored)
    assert np.asarray(found["probabilities"]) == pytest.approx(proba, abs=tolerance)
    assert np.array_equal(found["predicted"], model.decide(proba))


def optimum(problem, degree=1, scaling="standard", multiclass="softmax", l1=0.0, l2=0.0):
    prepared = prepare(problem, degree, scaling)
    fit = fit_logistic(prepared.X_train, problem.y_train, l1=l1, l2=l2, multiclass=multiclass)
    assert fit.stop == "converged"
    return Logistic(problem, prepared.design, fit.coefficients, multiclass, l1, l2)


@pytest.mark.parametrize(
    ("code", "settings"),
    [
        ("overlap", {}),
        ("moons", {"degree": 3, "l2": 0.001}),
        ("three", {}),
        ("penguins", {"l2": 0.01}),
        ("penguins", {"l2": 0.01, "multiclass": "ovr", "degree": 2}),
        ("colic", {"l1": 0.03}),
        ("wine", {"l1": 0.02, "l2": 0.02}),
        ("weather", {"l2": 0.1}),
        *(("awkward", {"scaling": scaling, "l2": 0.01}) for scaling in SCALINGS),
    ],
)
def test_scikit_learn_reaches_the_same_optimum(run, code, settings):
    model = optimum(problem_of(code), **settings)
    found = run(model)
    assert_same(found, model, 1e-5)
    assert not found["said"]


def test_a_threshold_for_one_class_against_the_rest(run, capsys):
    problem = one_against_rest(problem_of("iris"), 1).problem
    plain = optimum(problem)
    model = Thresholded(problem, plain, 0.2)
    found = run(model)
    assert_same(found, model, 1e-6)
    assert found["predicted"].sum() > plain.predict(problem.X_scored).sum()
    shown = write_script(model).rpartition("the page has ")[2]
    assert capsys.readouterr().out == f"test accuracy: {shown}"


@pytest.mark.parametrize(
    ("code", "multiclass", "scaling"),
    [("awkward", "softmax", "std"), ("penguins", "ovr", "robust"), ("wine", "softmax", "minmax")],
)
def test_a_step_on_the_way_keeps_the_pages_weights(run, code, multiclass, scaling):
    problem = problem_of(code)
    prepared = prepare(problem, 2, scaling)
    shape = (1 if problem.classes == 2 else problem.classes, 1 + prepared.design.width)
    weights = np.random.default_rng(0).normal(size=shape) / 3
    model = Logistic(problem, prepared.design, weights, multiclass, l2=0.01, optimum=False)
    found = run(model)
    assert_same(found, model, 1e-9)
    assert "cannot retrace" in found["said"]


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_cart_is_the_same_tree_however_it_is_cut_back(run, criterion):
    problem = problem_of("overlap")

    def grown(**settings):
        return grow_tree(problem.X_train, problem.y_train, criterion=criterion, **settings)

    tree = grown(min_leaf=8, max_depth=4)
    path = pruning_path(tree)
    models = [
        DecisionTree(problem, tree),
        DecisionTree(problem, grown(max_leaves=4)),
        *(DecisionTree(problem, tree_after(tree, splits), splits=splits) for splits in (0, 1, 3)),
        *(DecisionTree(problem, path.tree_at(alpha), alpha=alpha) for alpha in path.alphas),
    ]
    for model in models:
        found = run(model)
        assert found["model"].get_n_leaves() == model.tree.leaves
        # Splits that tie may differ, but leave the same impurity.
        ours, theirs = model.tree, found["model"].tree_
        cost = (theirs.impurity * theirs.n_node_samples)[theirs.children_left < 0].sum()
        assert cost == pytest.approx((ours.impurity * ours.size)[ours.is_leaf].sum())
        assert np.array_equal(found["predicted"], ours.predict(problem.X_scored))


@pytest.mark.parametrize(
    ("code", "settings", "admitted"),
    [
        ("weather", {"algorithm": "id3"}, "no ID3"),
        ("iris", {"algorithm": "c45"}, "no C4.5"),
        ("iris", {"min_gain": 0.1}, "no minimum for the gain"),
        ("awkward", {"max_depth": 3}, "cannot split categories.*a row with a gap"),
    ],
)
def test_other_trees_get_the_nearest_thing_and_say_so(run, code, settings, admitted):
    problem = problem_of(code)
    categorical = problem.dataset.categorical
    tree = grow_tree(problem.X_train, problem.y_train, categorical=categorical, **settings)
    found = run(DecisionTree(problem, tree))
    assert re.search(admitted, found["said"])
    assert found["model"].get_n_leaves() <= max(tree.leaves, 8)
    assert found["accuracy"] > problem.baseline


def test_pessimistic_pruning_is_matched_in_size(run):
    problem = problem_of("overlap")
    tree = prune_pessimistic(grow_tree(problem.X_train, problem.y_train))
    found = run(DecisionTree(problem, tree, pessimistic=True))
    assert "no pessimistic pruning" in found["said"]
    assert found["model"].get_n_leaves() == tree.leaves


@pytest.mark.parametrize("code", ["cancer", "penguins"])
def test_a_forest_has_the_same_settings_and_a_close_score(run, code):
    problem = problem_of(code)
    settings = {"categorical": problem.dataset.categorical, "rows": 200, "max_depth": 6}
    forest = grow_forest(problem.X_train, problem.y_train, 100, features=3, **settings).first(40)
    found = run(RandomForest(problem, forest))
    wanted = {"n_estimators": 40, "max_features": 3, "max_samples": 200, "max_depth": 6}
    assert wanted.items() <= found["model"].get_params().items()
    assert np.mean(found["predicted"] == forest.predict(problem.X_scored)) > 0.95


@pytest.mark.parametrize("code", ["cancer", "overlap", "habitat"])
def test_boosting_gives_the_same_probabilities(run, code):
    problem = problem_of(code)
    model = boost(problem, 20, 1)
    assert run(model)["probabilities"] == pytest.approx(model.predict_proba(problem.X_scored))


@pytest.mark.parametrize("code", ["penguins", "awkward"])
def test_boosting_with_gaps_and_categories_is_close_and_says_why(run, code):
    problem = problem_of(code)
    model = boost(problem, 20, 1)
    assert np.mean(run(model)["predicted"] == model.predict(problem.X_scored)) > 0.85
    assert "takes no gaps" in model.recipe().differences[-1]


def test_boosting_that_is_no_better_than_chance_still_has_a_script(run):
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
    dataset = Dataset(X, np.array([0, 1, 1, 0]), (Feature("a"), Feature("b")), ("n", "y"), "t")
    assert (run(boost(split(dataset, 0, 0), 5, 1))["probabilities"] == 0.5).all()


def test_the_rows_keep_every_digit_and_no_cell_is_a_formula(run):
    problem = problem_of("awkward")
    found = run(optimum(problem, l2=0.1))
    assert np.array_equal(found["X"].iloc[:, 0], problem.dataset.X[:, 0], equal_nan=True)
    assert np.array_equal(np.flatnonzero(found["train"]), problem.train)
    assert np.array_equal(found["y"], problem.dataset.y)
    assert {"'=cmd", "'@target"} <= set(found["rows"])
    assert "'=1+1" in set(found["rows"]["'=cmd"])


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("logistic", ""),
        ("logistic", "data=penguins&step=3"),
        ("normalization", ""),
        ("regularization", "data=cancer"),
        ("tree", "depth=3&prune=alpha"),
        ("tree", "step=2"),
    ],
)
def test_each_pages_script_prints_the_accuracy_in_its_headline(run, monkeypatch, page, link):
    taken = []
    monkeypatch.setattr(
        views, "write_script", lambda model: taken.append(model) or write_script(model)
    )
    shown = headline(open_page(page, f"view=takeaway&{link}"))
    assert shown.startswith(f"{run(taken[0])['accuracy']:.1%} test accuracy")


def test_a_run_stopped_by_a_loose_tolerance_is_not_called_the_optimum():
    assert "reaches the same model" in words(open_page("logistic", "view=takeaway"))
    assert "cannot retrace" in words(open_page("logistic", "view=takeaway&tolerance=0.01"))

"""The forest page's numbers, against its trees taken one by one and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import keep_columns, split
from boundarylab.errors import DataError
from boundarylab.figures.forest_map import FULL, vote_map
from boundarylab.figures.plane import Plane
from boundarylab.topics.forest import settings
from boundarylab.topics.forest.flipping import run_trials
from boundarylab.topics.forest.importances import accuracy_lost
from boundarylab.topics.forest.training import ForestOptions, grow, usual_trees
from engine import grow_forest
from tests.driver import address, at_rest, headline, open_page, scenes, words

USUAL = ForestOptions(100, 150, 1, None, 1)


def problem_of(code="overlap", seed=0):
    return split(GENERATED[code].dataset(200, 0.3, seed), 0.25, seed)


def ballots(trees, X, **settings):
    """(tree, row), from each tree on its own; and the forest."""
    problem = problem_of()
    forest = grow_forest(problem.X_train, problem.y_train, trees, **settings)
    return np.array([forest.tree(index).predict(X) for index in range(trees)]), forest


@pytest.mark.parametrize(
    ("link", "trees", "grown_with"),
    [
        ("", 100, {}),
        ("joined=7", 7, {}),
        ("trees=30&sample=50&per_split=2&depth=3", 30, {"rows": 75, "features": 2, "max_depth": 3}),
    ],
)
def test_the_headline_is_the_vote_of_the_trees_so_far(link, trees, grown_with):
    problem = problem_of()
    votes, forest = ballots(trees, problem.dataset.X, **grown_with)
    shown = headline(open_page("forest", link))
    wrong = (votes[:, problem.test].mean(axis=0) > 0.5) != problem.y_scored
    assert f"test accuracy {wrong.sum()} wrong of 50" in shown
    assert f"{np.mean(votes[:, problem.test] == problem.y_scored):.1%} one tree alone" in shown
    out = np.array([forest.bootstrap(index) == 0 for index in range(trees)])
    yes, cast = (votes[:, problem.train] * out).sum(axis=0), out.sum(axis=0)
    missed = ((2 * yes > cast) != problem.y_train)[cast > 0]
    assert f"out-of-bag accuracy {missed.sum()} wrong of {len(missed)}" in shown
    assert f"left {out[-1].sum()} out of bag" in shown


@pytest.mark.parametrize(
    ("code", "columns"), [("moons", [0, 1]), ("three", [0, 1]), ("moons", [1])]
)
def test_the_map_shows_the_forests_answer_at_each_place(code, columns):
    problem = keep_columns(problem_of(code), columns)
    plane = Plane(problem, tuple(range(len(columns))))
    forest = grow_forest(problem.X_train, problem.y_train, 301)
    for layers, trees in zip(vote_map(forest, plane, [2, 301]).layers, (2, 301), strict=True):
        tinted = layers[0] > FULL if len(layers) == 1 else layers.argmax(axis=0)
        side = layers.shape[-1]
        expected = forest.first(trees).predict(plane.grid(side)).reshape(side, side)
        assert np.array_equal(tinted, expected[: len(tinted)])


def test_one_rows_votes_are_counted_in_and_out_of_bag():
    problem = problem_of()
    row = problem.train[3]
    votes, forest = ballots(100, problem.dataset.X[[row]])
    caption = scenes(open_page("forest", f"row={row + 1}"))[1]["caption"]
    assert f"{np.bincount(votes[:, 0]).max()} for " in caption.partition("Votes: ")[2][:8]
    strangers = sum(forest.bootstrap(index)[3] == 0 for index in range(100))
    assert f"among the {strangers} trees that never drew it" in caption


def test_any_tree_opens_from_the_gallery():
    app = open_page("forest", "view=gallery&tree=9")
    _, gallery, opened = scenes(app)
    assert [panel["title"] for panel in gallery["panels"]] == [f"Tree {i}" for i in range(7, 13)]
    tree = ballots(9, problem_of().X_scored)[1].tree(8)
    assert f"Tree 9 has {tree.leaves} leaves" in opened["caption"]
    assert address(app.press("Later trees"))["tree"] == "13"
    assert scenes(app.set("trees", 3))[2]["panels"][1]["title"] == "Tree 1"


@pytest.mark.parametrize("seed", range(3))
def test_flipped_labels_move_one_tree_much_more_than_the_forest(seed):
    problem = problem_of(seed=seed)
    grown = grow(problem, USUAL)
    true, *trials = run_trials(grown, grown.forest, Plane(problem, (0, 1)), 5)
    assert [(trial.labels != true.labels).sum() for trial in trials] == [8] * 6
    by_tree, by_forest = sum((trial.answers != true.answers).sum(axis=1) for trial in trials)
    assert by_tree > 2 * by_forest


def noisy(rows, columns):
    X = np.random.default_rng(0).normal(size=(rows, columns))
    y = (X[:, 0] + X[:, 1] / 2 > 0).astype(np.intp)
    features = tuple(Feature(f"x{j}") for j in range(columns))
    return split(Dataset(X, y, features, ("a", "b"), "y"), 0.25, 0)


def test_importances_agree_with_scikit_learn_and_find_the_noise():
    problem = noisy(800, 4)
    forest = grow(problem, ForestOptions(100, 600, 2, None, 1)).forest
    theirs = RandomForestClassifier(random_state=0).fit(problem.X_train, problem.y_train)
    assert forest.importances == pytest.approx(theirs.feature_importances_, abs=0.03)
    first, second, *noise = accuracy_lost(forest, problem).mean(axis=0)
    assert first > second > 0.1 and np.abs(noise).max() < 0.02


def test_large_tables_start_smaller_and_refuse_what_would_not_fit():
    assert [usual_trees(noisy(rows, 20)) for rows in (200, 10_000, 100_000)] == [100, 20, 10]
    large = noisy(400_000, 2)
    with pytest.raises(DataError, match=r"limit is 33 trees.*fewer rows per tree"):
        grow(large, ForestOptions(50, 300_000, 1, None, 1))


def test_growth_reports_progress_and_can_be_abandoned():
    shares = []
    grow(noisy(4000, 4), ForestOptions(50, 3000, 2, None, 1), shares.append)
    assert len(shares) > 20 and shares == sorted(shares) and shares[-1] == 1

    def interrupt(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        grow(problem_of(), USUAL, interrupt)


def awkward_tables():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300).round(2)
    yield "one feature", pd.DataFrame({"x": x, "class": np.where(x > 0, "a", "b")})
    kinds = [f"k{i % 100}" for i in range(300)]
    yield "100 classes", pd.DataFrame({"x": x, "z": x[::-1], "class": kinds})
    yield "three rows", pd.DataFrame({"x": [1.5, 2.5, 2.5], "class": ["a", "b", "b"]})


@pytest.mark.parametrize("data", ["accidents", "colic", *dict(awkward_tables())])
def test_every_tab_works_on_awkward_data(data):
    frame = dict(awkward_tables()).get(data)
    if frame is None:
        app = open_page("forest", f"data={data}&trees=5")
    else:
        app = open_page("forest", f"data=upload&trees=5&sample=1&target={frame.shape[1]}")
        app = app.upload(frame.to_csv(index=False).encode())
    for view in settings.tabs_of("forest").options:
        app.set("view", view)
        shown = scenes(app)
        assert len(shown) > 1 or "Predicted: " in words(app)
        texts = [headline(app), *(at_rest(scene, scene["caption"]) for scene in shown)]
        assert "nan" not in " ".join(texts).split() and "nan%" not in " ".join(texts)

"""Boosting on the forest page: its numbers against scikit-learn, and worked again by hand."""

import re
from math import log

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier

from boundarylab.datasets.problem import keep_columns
from boundarylab.figures.forest_map import FULL, vote_map
from boundarylab.figures.marks import Points
from boundarylab.figures.plane import Plane
from boundarylab.topics.forest import settings
from boundarylab.topics.forest.vote import tally
from boundarylab.views.blocks import Picture
from engine import boost_trees
from tests.driver import address, at_rest, headline, numbers, open_page, scenes, tables, words
from tests.pages.test_forest_page import awkward_tables, problem_of


def theirs(problem, rounds):
    return AdaBoostClassifier(n_estimators=rounds).fit(problem.X_train, problem.y_train)


@pytest.mark.parametrize(
    ("code", "seed", "joined"), [("overlap", 0, 50), ("moons", 1, 17), ("three", 2, 6)]
)
def test_the_headline_and_caption_are_scikit_learns(code, seed, joined):
    problem = problem_of(code, seed)
    peer = theirs(problem, joined)
    app = open_page(
        "forest", f"method=boosting&boost_depth=1&data={code}&seed={seed}&joined={joined}"
    )
    shown, X, y = headline(app), problem.X_train, problem.y_train
    wrong = (peer.predict(problem.X_scored) != problem.y_scored).sum()
    assert f"test accuracy {wrong} wrong" in shown
    assert f"training accuracy {(peer.predict(X) != y).sum()} wrong" in shown
    assert f"{peer.estimator_weights_[-1]:.3f} vote of tree {joined}" in shown
    assert f"It misses {(peer.estimators_[-1].predict(X) != y).sum()} training rows" in shown
    latest = tables(app)[2]
    assert numbers(latest["error e"]) == pytest.approx(peer.estimator_errors_[-10:], abs=5e-4)
    assert numbers(latest["vote α"]) == pytest.approx(peer.estimator_weights_[-10:], abs=5e-4)


@pytest.mark.parametrize(("data", "K"), [("overlap", 2), ("colic", 2), ("penguins", 3)])
def test_every_printed_vote_follows_from_the_printed_error(data, K):
    app = open_page("forest", f"method=boosting&data={data}")
    for caption in app.all(Picture)[0].scene.caption:
        found = re.search(r"weight (\S+), so .* = (\S+), and .* by ([\d.,]+)\.", caption)
        error, vote, factor = numbers(found.groups())
        odds = (1 - error) / error * (K - 1)
        assert (round(log(odds), 3), float(f"{odds:.4g}")) == (vote, factor)


@pytest.mark.parametrize("link", ["data=weather&test=0&joined=4", "data=moons&joined=2"])
def test_the_worksheet_adds_up(link):
    app = open_page("forest", f"method=boosting&{link}")
    steps, rows, _rounds = tables(app)
    error, _vote, factor, total = numbers(steps["result"])
    count = np.array([1 + int(row.split()[2]) if " " in row else 1 for row in rows["row"]])
    before, after = np.array(numbers(rows["weight w"])), np.array(numbers(rows["next weight"]))
    missed = np.array(rows["class"]) != rows["tree says"]
    assert (count @ before, count @ (before * missed)) == pytest.approx((1, error), abs=1e-3)
    assert after == pytest.approx(before * np.where(missed, factor, 1) / total, rel=2e-3)
    assert count @ (after * missed) == pytest.approx(0.5, abs=1e-3)


def test_rows_swell_when_missed_and_shrink_otherwise():
    panel = open_page("forest", "method=boosting").all(Picture)[0].scene.panels[1]
    rings, dots = [mark for mark in panel.marks if isinstance(mark, Points)]
    change, missed = np.diff(dots.size.astype(int), axis=0), rings.opacity[:-1]
    assert (change[missed] >= 0).all() and (change[~missed] <= 0).all()
    assert (change[0, missed[0]] > 0).all() and len(set(dots.size[0])) == 1


@pytest.mark.parametrize(
    ("code", "columns"), [("moons", [0, 1]), ("three", [0, 1]), ("moons", [1])]
)
def test_the_map_shows_the_weighted_vote_at_each_place(code, columns):
    problem = keep_columns(problem_of(code), columns)
    plane = Plane(problem, tuple(range(len(columns))))
    boosting = boost_trees(problem.X_train, problem.y_train, 40, 2)
    for layers, trees in zip(vote_map(boosting, plane, [2, 40]).layers, (2, 40), strict=True):
        tinted = layers[0] > FULL if len(layers) == 1 else layers.argmax(axis=0)
        side = layers.shape[-1]
        expected = boosting.first(trees).predict(plane.grid(side)).reshape(side, side)
        assert np.array_equal(tinted, expected[: len(tinted)])


def test_one_rows_votes_are_added_up_and_open_their_rounds():
    problem = problem_of()
    peer, row = theirs(problem, 50), problem.train[3]
    votes = [tree.predict(problem.dataset.X[[row]])[0] for tree in peer.estimators_]
    app = open_page("forest", f"method=boosting&view=vote&row={row + 1}")
    for name, total in zip("AB", np.bincount(votes, peer.estimator_weights_), strict=True):
        assert f"{total:.3f} for “{name}”" in scenes(app)[1]["caption"]
    assert "is a training row" in scenes(app)[1]["caption"]
    assert "Round 7 " in words(app.click("trees", 6, picture=1))


@pytest.mark.parametrize("link", ["data=xor", "data=moons&seed=1&trees=20&rounds=10", "test=0"])
def test_the_three_curves_are_each_methods_own(link):
    pages = [
        open_page("forest", f"{link}&view=methods&method={m}") for m in settings.METHOD.options
    ]
    assert len({page.all(Picture)[1].digest for page in pages}) == 1
    scene = pages[0].all(Picture)[1].scene
    counts = re.findall(r"(\d+) by", scene.caption)
    for page, trace, count in zip(pages, scene.panels[0].figure["data"], counts, strict=False):
        own = page.all(Picture)[0].scene
        accuracy = numbers(own.scores[0].value)
        assert 100 * (1 - trace["y"][own.axis.values.astype(int) - 1]) == pytest.approx(
            accuracy, abs=0.051
        )
        assert own.scores[0].detail[-1].startswith(f"{count} wrong")
    assert ("over “Boosting” is more than noise" in scene.caption) == (link == "data=xor")


def test_bagging_is_the_forest_with_every_feature_and_nothing_else_is_grown():
    bagging = open_page("forest", "method=bagging")
    assert headline(bagging) == headline(open_page("forest", "per_split=2"))
    assert address(open_page("forest"))["method"] == "forest" and "rounds" not in address(bagging)


def upload(text, link=""):
    return open_page("forest", f"method=boosting&data=upload&test=0&{link}").upload(text)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("0.5,0.5,a 0.5,1.5,b 1.5,0.5,b 1.5,1.5,a", "its vote is 0 and boosting stops"),
        ("0.5,0.5,a 0.5,1.5,a 1.5,0.5,b 1.5,1.5,b", "misses no training row, so boosting stops"),
    ],
)
def test_it_says_why_it_stopped(rows, reason):
    app = upload("\n".join(["x,z,class", *rows.split() * 3]), "target=3")
    assert reason in headline(app) and "1 of 1 tree" in app.all(Picture)[0].scene.axis.labels
    for view in settings.tabs_of("boosting").options:
        assert "nan" not in words(app.set("view", view)).split()


@pytest.mark.parametrize("data", ["accidents", "colic", *dict(awkward_tables())])
def test_every_tab_works_on_awkward_data(data):
    if (frame := dict(awkward_tables()).get(data)) is None:
        app = open_page("forest", f"method=boosting&data={data}&rounds=5&trees=5")
    else:
        app = upload(frame.to_csv(index=False), f"rounds=5&trees=5&target={frame.shape[1]}")
    for view in settings.tabs_of("boosting").options:
        shown = scenes(app.set("view", view))
        assert len(shown) > 1 or "Predicted: " in words(app)
        texts = [headline(app), words(app), *(at_rest(each, each["caption"]) for each in shown)]
        assert not re.search(r"\bnan\b", " ".join(texts))


def test_a_narrow_lead_is_printed_with_digits_enough_to_show():
    assert tally(np.array([0, 1]), np.array([3.48601, 3.48618])) == {1: "3.4862", 0: "3.4860"}
    assert tally(np.array([0, 1]), np.array([0.5, 0.5])) == {0: "0.500", 1: "0.500"}


def test_the_weights_at_the_root_add_up_to_the_rows():
    (diagram,) = scenes(open_page("forest", "method=boosting"))[1]["panels"]
    assert diagram["nodes"][0]["rows"] == "150 rows"

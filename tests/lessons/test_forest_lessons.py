"""Each claim of the lessons on forests and boosting, checked on the pages that they open."""

import re

from tests.driver import headline, open_page, scenes


def errors(app):
    """Of the vote and of one tree alone, as shares of the test rows."""
    shown = headline(app)
    found = (re.search(rf"([\d.]+)% {name}", shown) for name in ("test accuracy", "one tree alone"))
    return [round(1 - float(each[1]) / 100, 3) for each in found]


def test_the_vote_beats_its_trees_but_cannot_cancel_shared_mistakes():
    app = open_page("forest", "lesson=vote")
    vote, alone = errors(app)
    assert "the vote of 100" in headline(app)
    assert (vote, round(1 / alone)) == (1 / 50, 9)
    assert errors(app.set("depth", 1))[0] == 1 / 5


def test_drawing_features_does_not_make_the_vote_worse():
    app = open_page("forest", "lesson=bagging")
    (scene,) = scenes(app)
    assert "of 142 test rows: 8 by bagging, 8 by the random forest" in scene["caption"]
    assert [row[-1] for row in scene["panels"][1]["rows"][1:3]] == ["5.2%", "3.0%"]
    drawn = app.control("per_split")
    assert (drawn.value, max(drawn.setting.values)) == (5, 30)
    assert "the random forest is bagging" in scenes(app.set("per_split", 30))[0]["caption"]


def test_stumps_enclose_a_circle():
    app = open_page("forest", "lesson=boosting")
    assert "test accuracy 1 wrong of 50" in headline(app) and "Tree 50 asks" in headline(app)
    assert "test accuracy 16 wrong of 50" in headline(app.set("rounds", 1))

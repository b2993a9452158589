"""Each claim of a tree lesson, checked on the page that the lesson opens."""

import numpy as np

from boundarylab.lessons import LESSONS
from tests.driver import at_rest, headline, open_page, scenes
from tests.pages.tree_driver import diagram_words, panel, score


def test_split_a_pure_side_gains_little_and_the_best_cut_has_none():
    app = open_page("tree", "lesson=split")
    gains, start = score(app, "your"), scenes(app)[0]["frame"]
    sides = panel(app, "The two sides")["marks"][1]["text"]
    assert sides[start][1].startswith("0:") and gains[start] < max(gains) / 8
    assert "0" not in ":".join(sides[np.argmax(gains)]).split(":")
    other = score(app.set("column", 1), "your")
    assert f"{max(gains)} on x₁, against {max(other)} on x₂" in LESSONS["split"].explanation


def test_idtrap_fools_gain_and_gain_ratio_but_not_c45():
    def candidates(app):
        return {name: rest for name, *rest in panel(app, "Node 1")["rows"]}

    app = open_page("tree", "lesson=idtrap")
    assert candidates(app)["outlook"] == ["0.247", "wins"]
    app = app.set("id", True)
    assert candidates(app)["ID"] == ["0.940", "wins"]
    assert diagram_words(app).count("1 row") == 14 and "learnt nothing" in headline(app)
    app = app.set("algorithm", "gain_ratio")
    assert (candidates(app)["ID"], candidates(app)["outlook"]) == (["0.247", "wins"], ["0.156", ""])
    app = app.set("algorithm", "c45")
    assert candidates(app)["ID"][1] == "ruled out" and "ID?" not in diagram_words(app)
    assert panel(app, "Node 1")["note"] == "“ID” is ruled out. Two branches must hold 2 rows each."


def test_pruning_helps_until_it_goes_too_far():
    app = open_page("tree", "lesson=pruning")
    scene, test = scenes(app)[0], score(app, "test")
    best = int(np.argmax(score(app, "cross-validated")))
    assert scene["frame"] == 0 and score(app, "training")[0] == 100
    assert f"from {test[0]:.0f}% to {test[best]:.0f}%" in LESSONS["pruning"].explanation
    assert scene["labels"][0].endswith(" 27 leaves") and scene["labels"][best].endswith(
        " 10 leaves"
    )
    assert "does best" in at_rest(scene | {"frame": best}, scene["caption"])
    assert test[-1] == 50


def test_byhand_any_first_question_fits_but_the_highest_gain_needs_the_fewest_leaves():
    app = open_page("tree", "lesson=byhand")
    for column, leaves in ((1, 11), (2, 8), (3, 9)):
        said = headline(app.set("asks", column))
        assert f"Your tree has {leaves} leaves and gets 14 of 14" in said
        assert "own has 5 leaves" in said and f" {leaves}" in LESSONS["byhand"].explanation


def test_validation_pre_pruning_gives_up_where_post_pruning_does_not():
    app, said = open_page("tree", "lesson=validation"), LESSONS["validation"].explanation
    assert scenes(app)[0]["frame"] == 0
    assert "That leaves 2 of" in scenes(app)[0]["caption"][-1][0]
    assert f"test accuracy of {score(app, 'test')[-1]:.0f}%" in said
    assert f"reaches {score(app.set('prune', 'post'), 'test')[-1]:.0f}%" in said
    assert "That leaves 15 of 15" in scenes(app)[0]["caption"][-1][0]

"""Each claim of the overfitting lessons, checked on the page that it opens."""

import re

from tests.driver import headline, numbers, open_page, scenes


def test_training_error_falls_while_bias_gives_way_to_variance():
    app = open_page("overfitting", "lesson=overfit")
    assert "16.7% training error" in headline(app)
    scene = scenes(app)[0]
    validation, training = (numbers(v for (v,) in scene["scores"][k]["value"]) for k in (0, 2))
    assert (training[-1], min(validation), validation[2], validation[-1]) == (6.7, 12, 12, 15.3)
    assert "the refits mostly err alike" in scene["caption"][0][0]
    assert "each refit mostly errs its own way" in scene["caption"][-1][0]


def test_folds_differ_widely_around_their_mean():
    app = open_page("overfitting", "lesson=folds")
    last = scenes(app)[0]["caption"][-1][0]
    assert re.search(r"120 rows.* 30 held out.* all 5 folds .* 12\.0%.* 3\.3% to 23\.3%", last)
    last = scenes(app.set("folds", 200))[0]["caption"][-1][0]
    assert "all 150 folds is the validation error, 10.7%" in last

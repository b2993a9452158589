"""Each claim of the two lessons on scaling, checked on the page that they open."""

import re

import numpy as np

from boundarylab.datasets.builtin import GENERATED
from boundarylab.topics.normalization.settings import RATE
from boundarylab.topics.normalization.training import NAMES
from engine.prepare import add_outlier
from tests.driver import headline, open_page, scenes


def steps_needed(app):
    scene = scenes(app)[0]
    texts = [mark["text"] for mark in scene["panels"][0]["marks"] if mark["kind"] == "text"]
    (labels,) = (each[scene["frame"]] for each in texts if "steps: " in str(each))
    cells = {name: label.removeprefix("steps: ") for name, label in zip(NAMES, labels, strict=True)}
    return {name: int(cell) if cell.isdigit() else np.inf for name, cell in cells.items()}


def test_sparrows_standardising_is_quick_and_no_rate_rescues_raw_counts():
    X, _ = GENERATED["habitat"].generate(200, 0.3, 0)
    assert round(X[:, 0].mean()) == 7 and abs(X[:, 1].mean() - 45_000) < 1500
    app = open_page("normalization", "lesson=sparrows")
    assert steps_needed(app)["Standardise"] < 20
    assert steps_needed(app)["None"] == np.inf and "ravine" in headline(app)
    app = app.set("rates", "shared")
    for rate in RATE.values:
        app = app.set("rate", rate)
        assert steps_needed(app)["None"] == np.inf
        assert float(re.search(r"([\d.]+)% test accuracy, unscaled", headline(app))[1]) < 65


def test_outlier_stalls_min_max_slows_standardising_and_spares_the_median():
    X, y = GENERATED["habitat"].generate(200, 0.3, 0)
    assert add_outlier(X, y, 1)[0][-1, 1] > 1e6
    app = open_page("normalization", "lesson=outlier")
    before = steps_needed(app)
    app = app.set("outlier", True)
    after = steps_needed(app)
    assert float(re.search(r"span ([\d.]+) under min-max", headline(app))[1]) < 0.05
    assert before["Min-max"] < after["Min-max"] == np.inf
    assert after["Standardise"] > 10 * before["Standardise"]
    assert after["Median, IQR"] < 2 * before["Median, IQR"]

"""Each claim of the threshold page's lessons, checked on the page that the lesson opens."""

import re

import numpy as np

from tests.driver import headline, numbers, open_page, scenes
from tests.pages.test_threshold import bar_texts


def best_threshold(app):
    return float(re.search(r"picks ([\d.]+),", headline(app))[1])


def results(app):
    pattern = r"([\d.]+)% test accuracy.* misses (\d+) of 25 .* raises (\d+) .*? costs (\d+)"
    return [float(each) for each in re.search(pattern, headline(app)).groups()]


def test_a_lower_threshold_trades_accuracy_for_fewer_misses():
    app = open_page("threshold", "lesson=threshold")
    accuracy, missed, alarms, cost = results(app)
    assert missed == 14
    best, curves = best_threshold(app), scenes(app)[0]["panels"][:2]
    lowered = results(open_page("threshold", f"lesson=threshold&threshold={best}"))
    assert best < 0.5
    assert lowered[0] < accuracy
    assert lowered[1] < 25 / 2
    assert lowered[2] - alarms > 2 * (missed - lowered[1])
    assert lowered[3] < cost

    app = app.set("miss", 100.0)
    assert best_threshold(app) < best
    assert scenes(app)[0]["panels"][:2] == curves


def test_guessing_is_the_more_accurate_and_finds_nobody():
    app = open_page("threshold", "lesson=imbalance")
    for prevalence, guessed in ((0.01, 99.0), (0.0001, 99.99)):
        app = app.set("prevalence", prevalence)
        (scene,) = scenes(app)
        accuracy, missed, alarms = (
            np.delete(numbers(bar_texts(panel)), 2)  # all but the threshold for the costs
            for panel in scene["panels"][:3]
        )
        ill = missed[0]
        assert scene["panels"][1]["title"] == f"Missed cases, of {ill:.0f}"
        assert ill >= 10
        assert accuracy[0] == guessed > max(accuracy[2:])
        assert missed[1] > 0.8 * ill
        assert len(missed[2:]) == 4
        assert max(missed[2:]) < ill / 2
        assert min(alarms[2:]) > alarms[1] + 100
        assert "Balanced threshold" in scene["panels"][0]["alt"].split(":")[3]
        assert missed[2] <= max(missed[3:])
        assert alarms[2] < 1.2 * max(alarms[3:])

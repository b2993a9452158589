"""Each claim of a lesson, checked on the page that the lesson opens."""

import re

import numpy as np
import pytest

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.problem import prepare, split
from boundarylab.figures.marks import Line, Segments
from boundarylab.lessons import LESSONS
from boundarylab.views.blocks import Picture
from engine import fit_logistic
from engine.linear import scores
from tests.driver import at_rest, headline, open_page, scenes, tables, words


def lesson(name):
    return open_page("logistic", f"lesson={name}")


def shown_scores(app):
    scene = scenes(app)[0]
    return [
        (float(at_rest(scene, score["value"]).rstrip("%")), at_rest(scene, score["detail"]))
        for score in scene["scores"]
    ]


def fitted(code, noise, **settings):
    prepared = prepare(split(GENERATED[code].dataset(200, noise, 0), 0.25, 0))
    return prepared, fit_logistic(prepared.X_train, prepared.problem.y_train, **settings)


def test_sigmoid_is_one_half_on_the_line_and_noise_shrinks_the_weights():
    _, fit = fitted("overlap", 0.3)
    on_line = [[-fit.intercept / fit.weights[0], 0.0]]
    assert fit.predict_proba(on_line)[0, 1] == pytest.approx(0.5)

    def final_weights(app):
        scene = scenes(app)[0]
        return [float(at_rest(scene, row[-1])) for row in scene["panels"][-1]["rows"][2:]]

    app = lesson("sigmoid")
    app.visit.go_to("logistic", LESSONS["sigmoid"].settings)  # the page has the table of weights
    app.show()
    calm = final_weights(app)
    assert calm == pytest.approx(fit.weights, abs=2e-4)
    noisy = final_weights(app.set("noise", 1.0))
    assert np.hypot(*noisy) < 0.7 * np.hypot(*calm)


def test_rate_is_too_slow_then_right_then_too_large():
    app = lesson("rate")
    assert "not yet converged" in headline(app)
    steps = re.search(r"Converged after (\d+)", headline(app.set("rate", 5.0)))
    assert int(steps[1]) < 200
    assert "Diverged" in headline(app.set("rate", 100.0))


def test_stochastic_leads_until_the_rate_is_large():
    app = lesson("stochastic")
    assert "batch 10, stochastic 1,500" in headline(app)
    assert "loss: stochastic," in headline(app)
    assert "loss: stochastic," not in headline(app.set("race_rate", 5.0))


def test_colic_runs_agree_and_beat_the_guess_once_standardised():
    def spread(detail):
        return float(detail.split()[1])

    app = lesson("colic")
    _, (raw, raw_detail), _, (guess, _) = shown_scores(app)
    assert guess == 40
    assert 26 < raw < 40  # unscaled runs are chaotic: rounding alone moves the mean by points
    _, (error, detail), _, _ = shown_scores(app.set("scaling", "standard"))
    assert spread(detail) < spread(raw_detail) / 2
    assert error + 2 * spread(detail) < guess


def test_the_bowl_separates_circles_and_the_saddle_does_not():
    app = lesson("lifting")
    (plane, _), (line, _), _ = shown_scores(app)
    assert plane > 90
    assert line < 60
    assert shown_scores(app.set("height", "saddle"))[0][0] < 65


def test_all_three_models_say_no_in_the_middle():
    prepared, fit = fitted("three", 0.5, multiclass="ovr")
    middle = prepared.X_train.mean(axis=0, keepdims=True)
    assert (scores(fit.coefficients, middle) < 0).all()
    app = lesson("classes").set("multiclass", "ovr")
    kinds = [mark["kind"] for mark in scenes(app)[0]["panels"][0]["marks"]]
    assert kinds.count("contours") == 3


def test_the_colic_lesson_lists_the_runs():
    assert "run 10 mean" in words(lesson("colic"))


def drawn(app, kind):
    return [m for m in app.all(Picture)[0].scene.panels[0].marks if isinstance(m, kind)]


def test_the_s_curve_stays_within_0_and_1_and_is_straight_in_log_odds():
    app = lesson("scurve")
    curve, straight = drawn(app, Line)
    assert np.ptp(curve.y[0]) == 0 and 0 < curve.y[-1].min() < curve.y[-1].max() < 1
    assert straight.y.min() < 0 and straight.y.max() > 1
    assert "Converged" in headline(app) and "Each 1 more" in headline(app)
    ratio = re.search(r"odds by (\S+)\.", headline(app))[1]
    assert f"the same {ratio}." in LESSONS["scurve"].explanation
    assert np.diff(drawn(app.set("scale", "logodds"), Line)[0].y[-1], 2) == pytest.approx(0)


def test_species_matters_only_at_a_given_mass():
    app = lesson("confounding")
    adelie, _, gentoo = (np.interp(4500, line.x, line.y[-1]) for line in drawn(app, Line))
    assert adelie > 0.95 and gentoo < 0.05
    assert drawn(app, Segments)[-1].y == pytest.approx(0.5, abs=0.015)
    first, _, last = drawn(app.set("scale", "logodds"), Line)
    assert np.ptp(first.y[-1] - last.y[-1]) < 1e-9


def test_the_reference_changes_only_the_comparisons():
    def ratios(app):
        return app.all(Picture)[0].scene.panels[0].figure["data"][0]["text"]

    app = lesson("inference")
    before = ratios(app)
    assert "either way: “species: Chinstrap”" in headline(app)
    assert ratios(app.set("reference-7", 2))[0] == before[0]
    assert "either way" not in headline(app)
    assert "No p-values" in words(app.set("penalty", "l2"))


def test_the_optimiser_is_not_beaten_by_a_steeper_or_a_flatter_model():
    prepared = prepare(split(GENERATED["overlap"].dataset(200, 0.3, 0), 0, 0), scaling="none")
    best = fit_logistic(prepared.X_train, prepared.problem.y_train).coefficients[0]
    for factor, verdict in ((0.5, "above"), (1, "matched"), (2, "above")):
        typed = "~".join(f"{j}:{factor * w}" for j, w in enumerate(best, 1))
        assert verdict in headline(lesson(f"beat&weights={typed}"))


def test_the_first_update_by_hand():
    app = lesson("update")
    rows, update = tables(app)
    assert set(rows["p"][:-1]) == {"0.5000"} and update["new"][0] == "0.0000"
    rows, update = tables(app.set("weights-1", "2"))
    assert set(rows["p"][:-1]) == {"0.8808"}
    assert (update["gradient = sum / 20"][0], update["new"][0]) == ("0.3808", "1.6192")

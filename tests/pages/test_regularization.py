import weakref
from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import split
from boundarylab.errors import DataError
from boundarylab.figures.linear import linear_regions
from boundarylab.figures.packing import pack_scene
from boundarylab.figures.plane import Plane
from boundarylab.topics.regularization import results
from boundarylab.topics.regularization.geometry import geometry, two_class_terms
from boundarylab.topics.regularization.paths import Terms, fit_paths, make_terms
from boundarylab.topics.regularization.sharpen import sharpen
from boundarylab.topics.regularization.timeline import timeline
from boundarylab.views.blocks import Control
from engine.linear import scores
from tests.driver import address, at_rest, headline, open_page, scenes, script, words


def page(link=""):
    return open_page("regularization", link)


def overlap():
    return split(GENERATED["overlap"].dataset(200, 0.3, 0), 0.25, 0)


def table(X, y):
    features = tuple(Feature(f"f{j}") for j in range(X.shape[1]))
    return Dataset(X, np.asarray(y), features, tuple(map(str, range(max(y) + 1))), "y")


def path_of(problem, ratio=1.0, degree=1, noise=0):
    return fit_paths(make_terms(problem, degree, noise), (ratio,))[0]


def reference(problem, degree, strength, ratio):
    model = LogisticRegression(
        C=1 / (len(problem.train) * strength),
        l1_ratio=ratio,
        solver="saga" if ratio else "newton-cholesky",
        tol=1e-9,
        max_iter=100_000,
        random_state=0,
    )
    lift = PolynomialFeatures(degree, include_bias=False)
    steps = make_pipeline(SimpleImputer(strategy="median"), lift, StandardScaler(), model)
    return steps.fit(problem.X_train, problem.y_train)


def bars(app):
    scene = scenes(app)[0]
    names, values = (mark["text"][scene["frame"]] for mark in scene["panels"][2]["marks"][1:])
    return {name: float(v.replace("−", "-")) for name, v in zip(names, values, strict=True)}


@pytest.mark.parametrize(("penalty", "ratio"), [("l1", 1.0), ("l2", 0.0), ("elastic", 0.5)])
def test_the_bars_at_the_best_strength_are_scikit_learns(penalty, ratio):
    app, problem = page(f"penalty={penalty}"), overlap()
    fit = path_of(problem, ratio, degree=6)
    assert scenes(app)[0]["frame"] == fit.validation.mean.argmin()
    assert "The best λ" in headline(app)
    model = reference(problem, 6, fit.path.strengths[fit.home], ratio)
    expected = dict(zip(fit.terms.names, model[-1].coef_[0], strict=True))
    assert bars(app) == pytest.approx(expected, abs=0.015)
    assert [name for name, w in expected.items() if (w == 0) != (bars(app)[name] == 0)] == []
    assert headline(app).startswith(f"{model.score(problem.X_scored, problem.y_scored):.1%} test")
    assert fit.survivors[0] == (0 if ratio else 27)


def test_each_fold_is_imputed_and_scaled_from_its_own_rows():
    problem = overlap()
    X = np.exp(2 * problem.dataset.X)
    X[::4, 0] = np.nan
    problem = replace(problem, dataset=replace(problem.dataset, X=X))
    fit = path_of(problem, 0.0, degree=2)
    for fold, losses in zip(problem.folds(), fit.validation.losses, strict=True):
        model = reference(fold, 2, fit.path.strengths[50], 0.0)
        expected = log_loss(fold.y_scored, model.predict_proba(fold.X_scored))
        assert losses[50] == pytest.approx(expected, abs=3e-4)


def test_test_rows_have_no_say_in_the_path_or_the_choice():
    problem = overlap()
    X = problem.dataset.X.copy()
    X[problem.test] *= -50
    one, other = path_of(problem), path_of(replace(problem, dataset=table(X, problem.dataset.y)))
    assert np.array_equal(one.validation.losses, other.validation.losses)
    assert np.array_equal(one.weights, other.weights)


@pytest.mark.parametrize("ratio", [1.0, 0.5, 0.0])
@pytest.mark.parametrize(("code", "noise"), [("overlap", 200), ("habitat", 0), ("three", 5)])
def test_every_point_shown_is_optimal(code, noise, ratio):
    problem = split(GENERATED[code].dataset(200, 0.3, 0), 0.25, 0)
    fit = path_of(problem, ratio, 6, noise)
    X, truth = fit.terms.X_train, np.eye(problem.classes)[problem.y_train]
    for frame, strength in enumerate(fit.path.strengths):
        model = fit.path.at(frame)
        w = model.coefficients[:, 1:]
        residuals = (model.predict_proba(X) - truth)[:, -len(w) :]
        slope = residuals.T @ X / len(X) + strength * (1 - ratio) * w
        held = strength * ratio
        assert np.where(w == 0, abs(slope) - held, abs(slope + held * np.sign(w))).max() < 1e-4


def test_the_strength_stays_put_until_sent_back():
    app = page("lambda=0.0004")
    assert "overfits" in headline(app)
    app = app.set("penalty", "l2")
    scene = scenes(app)[0]
    assert float(scene["labels"][scene["frame"]][4:]) == pytest.approx(0.0004, rel=0.07)
    app = app.press("Go to the 1 SE λ")
    assert "The strongest λ" in headline(app)
    app = app.press("Go to the best λ")
    assert "The best λ" in headline(app) and "lambda" not in address(app)


def test_a_table_starts_unlifted_even_after_a_lifted_link():
    assert address(page())["degree"] == "6"
    assert address(page("data=iris"))["degree"] == "1"
    app = page("degree=6").set("data", "cancer")
    assert address(app)["degree"] == "1" and "of 30 weights" in str(scenes(app)[0]["panels"][2])


def test_categories_alone_offer_no_degree_and_may_be_best_left_out():
    app = page("data=accidents")
    assert "degree" not in [each.setting.name for each in app.all(Control)]
    assert "no weight lowers" in headline(app)


def test_a_path_that_ends_too_soon_goes_further():
    fit = path_of(split(GENERATED["moons"].dataset(200, 0.3, 0), 0.25, 0), degree=6)
    assert fit.path.strengths[-1] == pytest.approx(1e-5 * fit.path.strengths[0])
    assert fit.home < 99


def test_a_large_table_is_learnt_from_every_training_row():
    app = page("data=overlap&rows=20000&penalty=l2&lambda=0")
    problem = split(GENERATED["overlap"].dataset(20_000, 0.3, 0), 0.25, 0)
    fit = path_of(problem, 0.0)
    model = reference(problem, 1, fit.path.strengths[-1], 0.0)
    assert fit.weights[-1] == pytest.approx(model[-1].coef_[0], abs=1e-3)
    assert " ".join(results.objective(fit, 99).split()) in words(app)
    assert "of 15,000" in headline(app)

    fold = problem.folds()[0]
    model = reference(fold, 1, fit.path.strengths[-1], 0.0)
    expected = log_loss(fold.y_scored, model.predict_proba(fold.X_scored))
    assert fit.validation.losses[0, -1] == pytest.approx(expected, abs=2e-5)
    assert len(two_class_terms(fit.terms).y) == 15_000


def test_one_fold_is_held_at_a_time_and_progress_only_rises(monkeypatch):
    made, shares, fold = [], [], Terms.fold

    def watched(*arguments):
        assert [each() for each in made] == [None] * len(made)
        arrays = fold(*arguments)
        made.extend(weakref.ref(array) for array in arrays[::2])
        return arrays

    monkeypatch.setattr(Terms, "fold", watched)
    fit_paths(make_terms(overlap(), 6, 0), (1.0,), shares.append)
    assert len(made) == 10
    assert shares == sorted(shares) and shares[0] == 0 and 0.9 < shares[-1] <= 1


def test_the_listed_weights_give_the_models_scores_in_the_datas_units():
    problem = split(GENERATED["habitat"].dataset(200, 0.3, 0), 0.25, 0)
    fit = path_of(problem, 0.0)
    listed = {row[0]: row[2] for row in results.nonzero_weights(fit, 70).rows}
    b, *w = (float(listed[n].replace("−", "-")) for n in ("intercept", "tigers", "sparrows"))
    model = reference(problem, 1, fit.path.strengths[70], 0.0)
    expected = model.decision_function(problem.X_train)
    assert b + problem.X_train @ w == pytest.approx(expected, abs=0.02)
    weights = model[-1].coef_
    total = log_loss(problem.y_train, model.predict_proba(problem.X_train))
    total += fit.path.strengths[70] / 2 * (weights**2).sum()
    assert results.objective(fit, 70).endswith(f"{total:.4f}.")


def test_the_blended_map_equals_the_model_everywhere():
    fit = path_of(overlap(), degree=6)
    plane, design = Plane(overlap(), (1, 0)), fit.terms.prepared.design
    regions = linear_regions(plane, design, fit.path.coefficients)
    drawn = regions.blend @ regions.layers[-1, 0] @ regions.blend.T
    expected = scores(fit.path.coefficients[-1], design.transform(plane.grid(len(drawn))))
    assert drawn.ravel() == pytest.approx(expected.ravel(), abs=1e-6)


def test_the_diamond_rests_on_a_corner_and_the_forces_balance():
    scene = scenes(page("view=geometry"))[1]
    assert "corner of the diamond" in at_rest(scene, scene["caption"])
    savings, forces = (panel["rows"][1:] for panel in scene["panels"][2:])
    assert [(l2[-1], l1[-1]) for _, l2, l1 in savings] == [("5", "1"), ("3", "1"), ("1", "1")]
    rows = [[at_rest(scene, cell) for cell in row[1:]] for row in forces]
    assert [weight == "0" for weight, *_ in rows] == [False, True, False, False]
    for weight, pulls, holds in rows:
        if weight == "0":
            assert float(pulls) < float(holds.removeprefix("up to "))
        else:
            assert float(pulls) == pytest.approx(float(holds), abs=0.0011)


def test_ten_times_the_weights_keeps_the_answers_and_makes_the_outlier_dear():
    scene, problem = scenes(page("view=sharpen&degree=1"))[1], overlap()
    accuracy, outlier = ([text for (text,) in scene["scores"][i]["value"]] for i in (0, 3))
    assert len(set(accuracy)) == 1
    fit = path_of(problem)
    model = reference(problem, 1, fit.path.strengths[fit.home], 1.0)
    worst = (model.decision_function(problem.X_train) * (1 - 2 * problem.y_train)).max()
    expected = np.logaddexp(0, [worst, 10 * worst])
    assert [float(outlier[0]), float(outlier[-1])] == pytest.approx(expected, rel=0.005)
    assert "Every weight is zero" in words(page("view=sharpen&lambda=9"))


def test_the_model_taken_away_is_the_one_shown():
    app = page("view=takeaway&penalty=both&model=l2&lambda=0.1")
    scene = scenes(app)[0]
    assert f"L2 penalty at {scene['labels'][scene['frame']]}" in words(app)
    assert "l1_ratio" not in script(app)
    assert "no noise columns" in words(page("view=takeaway&junk=2"))


RNG = np.random.default_rng(0)
AWKWARD = {
    "one row a class": table(RNG.normal(size=(3, 2)), [0, 1, 2]),
    "four rows": table(RNG.normal(size=(4, 2)), [0, 1, 0, 1]),
    "constant": table(np.ones((12, 2)), [0, 1] * 6),
    "twins": table(np.repeat(RNG.normal(size=(30, 1)), 2, axis=1), [0, 1] * 15),
    "wide": table(RNG.normal(size=(20, 300)), [0, 1] * 10),
    "many classes": table(RNG.normal(size=(45, 3)), [*range(15)] * 3),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_give_scenes_without_undefined_numbers(name):
    problem = split(AWKWARD[name], 0.0, 0)
    plane, terms = Plane(problem, (0, 1)), make_terms(problem, 1, 0)
    fits, binary = fit_paths(terms, (1.0, 0.0)), two_class_terms(terms)
    drawn = [timeline(fits, plane), timeline(fits[:1], plane), geometry(binary, *binary.usual)]
    if fits[1].survivors[-1]:
        drawn.append(sharpen(fits[1], 99, plane))
    for scene in drawn:
        assert pack_scene(scene)
        assert not any(word in "".join(scene.caption) for word in ("nan", "–", "∞"))


def test_one_feature_and_too_many_weights_name_the_way_out():
    with pytest.raises(DataError, match="Add a noise column"):
        two_class_terms(make_terms(split(table(np.eye(4, 1), [0, 1] * 2), 0, 0), 1, 0))
    with pytest.raises(DataError, match="fewer features"):
        make_terms(split(table(np.eye(100, 300), range(100)), 0, 0), 1, 0)


@pytest.mark.parametrize("view", ["results", "geometry", "sharpen", "takeaway"])
@pytest.mark.parametrize("data", ["accidents", "penguins", "colic"])
def test_every_tab_opens_on_samples(data, view):
    app = page(f"data={data}&view={view}&lambda=0")
    assert "accuracy" in headline(app)
    assert len(scenes(app)) == 1 + (view in ("geometry", "sharpen"))


@pytest.mark.parametrize("seed", range(6))
def test_each_caption_agrees_with_the_curves(seed):
    rng = np.random.default_rng(seed)
    dataset = GENERATED[rng.choice(["overlap", "moons", "three"])].dataset(80, 0.5, seed)
    problem = split(dataset, 0.25, seed)
    fit = path_of(problem, rng.choice([0, 0.5, 1]), int(rng.integers(1, 4)), 5)
    held_out, training, best = fit.validation.mean, fit.on_training[0], fit.home
    for frame, text in enumerate(timeline((fit,), Plane(problem, (0, 1))).caption):
        assert text.startswith(("The best", "The weakest")) == (frame == best)
        assert held_out[frame] >= held_out[best] - 1e-12
        if "overfits" in text:
            assert training[frame] < training[best] and held_out[frame] > held_out[best]
        if "underfits" in text:
            assert training[frame] > training[best] and held_out[frame] > held_out[best]
        zeros = (fit.weights[frame] == 0).sum()
        assert f"zero: {zeros} of" in text or zeros == fit.weights.shape[1]

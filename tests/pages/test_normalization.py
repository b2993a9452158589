import re

import numpy as np
import pytest
from sklearn import preprocessing
from sklearn.linear_model import LogisticRegression

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import split
from boundarylab.figures.plane import Plane
from boundarylab.locale.formats import number
from boundarylab.topics.normalization.gallery import HEIGHTS, ravines
from boundarylab.topics.normalization.tables import formulas, results
from boundarylab.topics.normalization.training import (
    MINMAX,
    ROBUST,
    STANDARD,
    descend,
    own_rates,
    scale,
)
from engine.linear.ravine import ravine
from tests.driver import at_rest, headline, numbers, open_page, scenes, script, tables, words

HABITAT = split(GENERATED["habitat"].dataset(200, 0.3, 0), 0.25, 0)


def test_converged_weights_and_accuracy_are_scikit_learns():
    app = open_page("normalization")
    exact = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    exact.fit(HABITAT.X_train, HABITAT.y_train)
    assert headline(app).startswith(f"{exact.score(HABITAT.X_scored, HABITAT.y_scored):.1%} test")
    assert "50.0% test accuracy, unscaled" in headline(app)
    sheet = words(app).partition("own units")[2].split()
    for name, value in zip(("tigers", "sparrows"), exact.coef_[0], strict=True):
        cells = sheet[sheet.index(name) + 1 :][:6]
        assert cells[-1] == number(value)
        for k in (MINMAX, STANDARD, ROBUST):
            assert float(cells[k].replace("−", "-")) == pytest.approx(value, rel=2e-3)


def test_the_tables_follow_the_playhead():
    app = open_page("normalization", "step=5")
    assert "After 5 steps" in words(app) and "No scaling has converged yet" in words(app)


@pytest.mark.parametrize("outlier", [False, True])
def test_worked_formulas_are_scikit_learns_scalers(outlier):
    scaled = scale(Plane(HABITAT, (0, 1)), outlier)
    X = scaled.problem.X_train
    assert len(X) == 150 + outlier
    assert np.array_equal(scaled.problem.X_scored, HABITAT.X_scored)
    scalers = [
        preprocessing.MinMaxScaler(),
        preprocessing.StandardScaler(with_mean=False),
        preprocessing.StandardScaler(),
        preprocessing.RobustScaler(),
    ]
    rows = list(formulas(scaled))[1].rows
    for row, scaler in zip(rows[1:], scalers, strict=True):
        assert row[2].endswith(f"= {number(scaler.fit_transform(X)[0, 1])}")
    assert f"− {number(X[:, 1].mean(), 6)}) / {number(X[:, 1].std(), 6)}" in rows[STANDARD][2]


def test_only_centred_features_move_the_weights_apart():
    scene = scenes(open_page("normalization", "view=zigzag"))[1]
    caption = at_rest(scene, scene["caption"])
    assert "moved them apart: 0 of 150" in caption
    assert int(caption.partition("against ")[2].split()[0]) > 15


def test_a_large_table_is_learnt_from_in_full_and_only_drawing_is_thinned():
    app = open_page("normalization", "data=overlap&rows=20000")
    note = scenes(app)[0]["panels"][0]["note"]
    assert "The pictures use a sample; all training rows are learnt from" in note
    problem = split(GENERATED["overlap"].dataset(20_000, 0.3, 0), 0.25, 0)
    exact = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    exact.fit(problem.X_train, problem.y_train)
    assert all(number(weight) in words(app) for weight in exact.coef_[0])

    descents = descend(scale(Plane(problem, (0, 1)), False), (0.5,), 1)
    Z, y = preprocessing.scale(problem.X_train), problem.y_train
    first_step = 0.5 * Z.T @ (y - 0.5) / 15_000
    assert descents.runs.weights[1, STANDARD, 0, 1:] == pytest.approx(first_step, rel=1e-10)


@pytest.mark.parametrize(("code", "outlier"), [("habitat", True), ("screening", False)])
def test_thinned_contours_are_close_to_those_of_all_rows(code, outlier):
    problem = split(GENERATED[code].dataset(10_000, 0.3, 0), 0.25, 0)
    scaled = scale(Plane(problem, (0, 1)), outlier)
    assert scaled.sample.rows < 2500
    for k, drawn in enumerate(ravines(scaled)):
        exact = ravine(scaled.loss, k, HEIGHTS)
        radii = [np.linalg.norm(shape.rings, axis=-1) for shape in (drawn, exact)]
        assert radii[0] == pytest.approx(radii[1], rel=0.2)


def test_the_penalty_for_separable_classes_is_declared():
    notes = [
        scenes(open_page("normalization", f"data={code}"))[0]["panels"][0]["note"]
        for code in ("wine", "overlap")
    ]
    assert ["L2 penalty of 0.01" in note for note in notes] == [True, False]


def test_categories_alone_descend_without_an_outlier():
    app = open_page("normalization", "data=weather&outlier=1&view=formulas")
    assert "training accuracy" in headline(app) and "outlier" not in headline(app)
    assert "(x − median) / IQR" in words(app)


@pytest.mark.parametrize("unit", [1e-200, 1.0, 1e200])
@pytest.mark.parametrize("rate", [None, 30.0])
def test_extreme_units_leave_the_standardised_descent_as_it_was(unit, rate):
    def standardised_loss(factor):
        X, y = HABITAT.dataset.X[:, :1] * factor, HABITAT.dataset.y
        problem = split(Dataset(X, y, (Feature("x"),), ("a", "b"), "y"), 0.25, 0)
        scaled = scale(Plane(problem, (0,)), False)
        descents = descend(scaled, (rate,) if rate else own_rates(scaled), 5)
        assert "nan" not in str(list(results(descents, -1)))
        return descents.runs.losses[-1, STANDARD]

    assert standardised_loss(unit) == pytest.approx(standardised_loss(3.0))


@pytest.mark.parametrize(
    ("link", "scaler", "same"),
    [
        ("scaling=minmax", "MinMaxScaler", True),
        ("scaling=robust&outlier=1&step=3", "RobustScaler", False),
        ("scaling=robust&data=iris", "StandardScaler", True),
    ],
)
def test_take_away_gives_the_chosen_descent_at_the_step_shown(link, scaler, same):
    app = open_page("normalization", f"view=takeaway&{link}")
    assert scaler in script(app)
    assert ("reaches the same model" in words(app)) == same


@pytest.mark.parametrize(("code", "regions"), [("habitat", 5), ("iris", 0)])
def test_a_boundary_is_drawn_only_where_all_features_are_shown(code, regions):
    gallery = scenes(open_page("normalization", f"data={code}"))[0]["panels"][0]
    assert [mark["kind"] for mark in gallery["marks"]].count("regions") == regions
    assert ("No boundary is drawn" in gallery["note"]) == (not regions)


def test_a_tiny_rate_is_blamed_and_not_the_ravine():
    said = headline(open_page("normalization", "rates=shared&rate=1e-9"))
    assert "too small" in said and "ravine" not in said


def random_link(seed):
    rng = np.random.default_rng(seed)
    options = {
        "data": ["habitat", "overlap", "blobs", "three", "iris"],
        "rates": ["best", "shared", "shared"],
        "rate": [1e-9, 0.001, 0.3, 3, 30],
        "steps": [10, 100, 200],
        "outlier": [0, 0, 1],
    }
    return (
        "&".join(f"{name}={rng.choice(each)}" for name, each in options.items()) + f"&seed={seed}"
    )


@pytest.mark.parametrize("link", ["rates=shared&rate=30", *map(random_link, range(20))])
def test_every_claim_agrees_with_the_table(link):
    app = open_page("normalization", link)
    names, _, needed, conditions, losses, _ = (column[:5] for column in tables(app)[0].values())
    said, losses = headline(app), numbers(losses)

    def named(opening, text=said):
        found = re.search(opening + r"((?:“[^”]+”(?:, | and )?)+)", text)
        return set(re.findall("“(.+?)”", found[1])) if found else set()

    def those(is_chosen):
        return {name for k, name in enumerate(names) if is_chosen(k)}

    converged = those(lambda k: needed[k].isdigit())
    assert named("Converged: ", words(app)) == converged
    if converged:
        first = min(int(cell) for cell in needed if cell.isdigit())
        assert named(rf"converge, in {first} steps?: ") == those(lambda k: needed[k] == str(first))
    else:
        assert named("Lowest loss: ") == those(lambda k: losses[k] == min(losses))
    diverging = those(lambda k: needed[k] == "diverges")
    assert named("too large for ") == named("too large for ", words(app)) == diverging
    assert named("too small for ") <= those(lambda k: needed[k].startswith(">"))
    if "ravine" in said:
        blamed = re.search("“([^”]+)” (needs|has not|is the furthest)", said)[1]
        assert numbers(conditions)[names.index(blamed)] > 10

import numpy as np
import pytest
from sklearn import preprocessing
from sklearn.linear_model import LogisticRegression

from boundarylab.datasets.builtin import GENERATED
from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import split
from boundarylab.figures.plane import Plane
from boundarylab.locale.formats import number
from boundarylab.topics.normalization import tables
from boundarylab.topics.normalization.contest import MINMAX, ROBUST, STANDARD, enter, own_rates, run
from boundarylab.topics.normalization.gallery import HEIGHTS, ravines
from engine.linear.ravine import ravine
from tests.driver import at_rest, headline, open_page, scenes, script, words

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
        for lane in (MINMAX, STANDARD, ROBUST):
            assert float(cells[lane].replace("−", "-")) == pytest.approx(value, rel=2e-3)


def test_the_tables_follow_the_playhead():
    app = open_page("normalization", "step=5")
    assert "After 5 steps" in words(app) and "No scaling has converged yet" in words(app)


@pytest.mark.parametrize("outlier", [False, True])
def test_worked_formulas_are_scikit_learns_scalers(outlier):
    contest = enter(Plane(HABITAT, (0, 1)), outlier)
    X = contest.problem.X_train
    assert len(X) == 150 + outlier
    assert np.array_equal(contest.problem.X_scored, HABITAT.X_scored)
    scalers = [
        preprocessing.MinMaxScaler(),
        preprocessing.StandardScaler(with_mean=False),
        preprocessing.StandardScaler(),
        preprocessing.RobustScaler(),
    ]
    rows = tables.formulas(contest, 1)[1]
    for row, scaler in zip(rows[1:], scalers, strict=True):
        assert row[2].endswith(f"= {number(scaler.fit_transform(X)[0, 1])}")
    assert f"− {number(X[:, 1].mean(), 6)}) / {number(X[:, 1].std(), 6)}" in rows[STANDARD][2]


def test_only_centred_features_move_the_weights_apart():
    scene = scenes(open_page("normalization", "view=zigzag"))[1]
    caption = at_rest(scene, scene["caption"])
    assert ": 0 of 150 updates moved them apart" in caption
    assert int(caption.partition("After centring, ")[2].split()[0]) > 15


def test_a_large_table_is_learnt_from_in_full_and_only_drawing_is_thinned():
    app = open_page("normalization", "data=overlap&rows=20000")
    note = scenes(app)[0]["panels"][0]["note"]
    assert "All 15,000 training rows are learnt from; 160 are drawn, and contours from" in note
    problem = split(GENERATED["overlap"].dataset(20_000, 0.3, 0), 0.25, 0)
    exact = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    exact.fit(problem.X_train, problem.y_train)
    assert all(number(weight) in words(app) for weight in exact.coef_[0])

    outcome = run(enter(Plane(problem, (0, 1)), False), (0.5,), 1)
    Z, y = preprocessing.scale(problem.X_train), problem.y_train
    first_step = 0.5 * Z.T @ (y - 0.5) / 15_000
    assert outcome.race.weights[1, STANDARD, 0, 1:] == pytest.approx(first_step, rel=1e-10)


@pytest.mark.parametrize(("code", "outlier"), [("habitat", True), ("screening", False)])
def test_thinned_contours_are_close_to_those_of_all_rows(code, outlier):
    problem = split(GENERATED[code].dataset(10_000, 0.3, 0), 0.25, 0)
    contest = enter(Plane(problem, (0, 1)), outlier)
    assert contest.sample.rows < 2500
    for lane, drawn in enumerate(ravines(contest)):
        exact = ravine(contest.scaled_loss, lane, HEIGHTS)
        radii = [np.linalg.norm(shape.rings, axis=-1) for shape in (drawn, exact)]
        assert radii[0] == pytest.approx(radii[1], rel=0.2)


def test_the_penalty_for_separable_classes_is_declared():
    notes = [
        scenes(open_page("normalization", f"data={code}"))[0]["panels"][0]["note"]
        for code in ("wine", "overlap")
    ]
    assert ["L2 penalty of 0.01" in note for note in notes] == [True, False]


def test_categories_alone_race_without_an_outlier():
    app = open_page("normalization", "data=weather&outlier=1&view=formulas")
    assert "training accuracy" in headline(app) and "outlier" not in headline(app)
    assert "(x − median) / IQR" in words(app)


@pytest.mark.parametrize("scale", [1e-200, 1.0, 1e200])
@pytest.mark.parametrize("rate", [None, 30.0])
def test_extreme_units_leave_the_standardised_runner_as_it_was(scale, rate):
    def standardised_loss(factor):
        X, y = HABITAT.dataset.X[:, :1] * factor, HABITAT.dataset.y
        problem = split(Dataset(X, y, (Feature("x"),), ("a", "b"), "y"), 0.25, 0)
        contest = enter(Plane(problem, (0,)), False)
        outcome = run(contest, (rate,) if rate else own_rates(contest), 5)
        assert "nan" not in str([tables.results(outcome, -1), tables.weights(outcome, -1)])
        return outcome.race.losses[-1, STANDARD]

    assert standardised_loss(scale) == pytest.approx(standardised_loss(3.0))


@pytest.mark.parametrize(
    ("link", "scaler", "same"),
    [
        ("scaling=minmax", "MinMaxScaler", True),
        ("scaling=robust&outlier=1&step=3", "RobustScaler", False),
        ("scaling=robust&data=iris", "StandardScaler", True),
    ],
)
def test_take_away_gives_the_chosen_runner_at_the_step_shown(link, scaler, same):
    app = open_page("normalization", f"view=takeaway&{link}")
    assert scaler in script(app)
    assert ("reaches the same model" in words(app)) == same

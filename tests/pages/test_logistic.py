import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.metrics import confusion_matrix

from boundarylab.choices.building import Choices, build_dataset
from boundarylab.datasets.builtin import SAMPLES
from boundarylab.datasets.problem import prepare, split
from boundarylab.topics.logistic.results import results_at
from boundarylab.topics.logistic.training import Plan, train
from tests.driver import address, at_rest, headline, open_page, scenes, words

NEWTON = Plan("newton", 1.0, "constant", 100, 16, 1e-9, "zeros", 0.0, 0.0, "softmax")


def uploaded(text, link=""):
    app = open_page("logistic", f"data=upload&{link}")
    return app.upload(text)


def sample_problem(code, target, **roles):
    choices = Choices(target, roles=tuple(roles.items()))
    return split(build_dataset(SAMPLES[code].table(), choices), 0.25, 0)


@pytest.mark.parametrize("scaling", ["none", "minmax", "std", "standard", "robust"])
def test_weights_and_errors_in_own_units_equal_statsmodels(scaling):
    problem = sample_problem(
        "cancer", "diagnosis", **{"mean area": "number", "mean texture": "number"}
    )
    training = train(prepare(problem, 1, scaling), NEWTON)
    found = results_at(training, len(training.fit.history) - 1)
    peer = sm.Logit(problem.y_train, sm.add_constant(problem.X_train)).fit(disp=0)
    assert found.weights[0] == pytest.approx(peer.params, rel=1e-6)
    assert found.errors[0] == pytest.approx(peer.bse, rel=1e-6)
    predicted = peer.predict(sm.add_constant(problem.X_scored)) >= 0.5
    assert (found.confusion == confusion_matrix(problem.y_scored, predicted)).all()


def test_softmax_weights_are_against_the_first_class_as_in_statsmodels():
    problem = sample_problem("wine", "cultivar", alcohol="number", ash="number")
    training = train(prepare(problem), NEWTON)
    found = results_at(training, len(training.fit.history) - 1)
    peer = sm.MNLogit(problem.y_train, sm.add_constant(problem.X_train)).fit(disp=0)
    assert found.weights[1:] == pytest.approx(peer.params.T, rel=1e-5)
    assert found.errors[1:] == pytest.approx(peer.bse.T, rel=1e-5)


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("", True),
        ("step=3", False),
        ("steps=5", False),
        ("penalty=l2", False),
        ("data=iris", False),
    ],
)
def test_standard_errors_need_an_unpenalised_converged_fit(link, shown):
    assert ("odds ratio standard error" in words(open_page("logistic", link))) == shown


@pytest.mark.parametrize("solver", ["batch", "stochastic", "minibatch", "newton"])
def test_the_printed_update_adds_up(solver):
    scene = scenes(open_page("logistic", f"solver={solver}&step=2"))[0]
    panel = scene["panels"][-1]
    rate = float(at_rest(scene, panel["title"]).split()[4])
    for row in panel["rows"][1:]:
        old, direction, new = (float(at_rest(scene, cell).replace("−", "-")) for cell in row[1:])
        assert new == pytest.approx(old - rate * direction, abs=2e-4)


def test_stochastic_descent_steps_one_row_at_a_time():
    scene = scenes(open_page("logistic", "solver=stochastic"))[0]
    assert scene["labels"][:21] == [f"step {step} of 1,500" for step in range(21)]
    assert "This step uses row" in scene["caption"][7][0]


@pytest.mark.parametrize("solver", ["batch", "newton"])
def test_separated_rows_are_reported_with_the_way_out(solver):
    said = headline(uploaded("x,y\n1,0\n2,0\n3,1\n4,1\n", f"solver={solver}"))
    assert "Separated" in said
    assert "Add a penalty" in said


def test_a_flag_that_is_always_positive_is_separation_too():
    rows = [
        f"{x},0,{y}" for x, y in zip([1, 2, 3, 4, 5, 6] * 2, [0, 1, 0, 1, 1, 0] * 2, strict=True)
    ]
    table = "\n".join(["x,flag,y", *rows, "2,1,1", "5,1,1"])
    assert "Separated" in headline(uploaded(table, "target=3&solver=newton"))


def test_a_class_with_one_row_stays_in_training_and_the_page_says_so():
    app = uploaded("x,kind\n1.5,A\n2.1,A\n3.7,B\n4.2,B\n9.9,C\n", "test=40")
    assert "“C” has too few rows to split, so it stays in training" in words(app)


def test_a_huge_rate_diverges_without_nan():
    app = open_page("logistic", "data=cancer&scaling=none&rate=1000&degree=2")
    assert "Diverged" in headline(app)
    assert "nan" not in (headline(app) + words(app)).lower().replace("malignant", "")


def test_a_lift_past_the_limit_is_refused_and_the_settings_stay():
    app = open_page("logistic", "data=cancer&degree=6&rate=0.03")
    assert "past the limit" in words(app)
    assert address(app)["rate"] == "0.03"
    assert "test accuracy" in headline(app.set("degree", 1))


def test_nothing_is_learnt_from_test_rows():
    problem = sample_problem(
        "colic", "outcome", **{"pulse (per min)": "number", "pain": "category"}
    )
    before = train(prepare(problem, 2), NEWTON).fit.coefficients
    problem.dataset.X[problem.test, 0] = 1e6
    after = train(prepare(split(problem.dataset, 0.25, 0), 2), NEWTON).fit.coefficients
    assert np.array_equal(before, after)

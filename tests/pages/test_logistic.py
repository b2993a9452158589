import re

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.metrics import confusion_matrix

from boundarylab.choices.building import build_dataset
from boundarylab.choices.target import Choices
from boundarylab.datasets.builtin import GENERATED, SAMPLES
from boundarylab.datasets.problem import prepare, split
from boundarylab.topics.logistic.estimates import estimates
from boundarylab.topics.logistic.training import Hyperparameters, train
from tests.driver import address, at_rest, headline, numbers, open_page, scenes, tables, words

NEWTON = Hyperparameters("newton", 1.0, "constant", 100, 16, 1e-9, "zeros", 0.0, 0.0, "softmax")


def uploaded(text, link=""):
    app = open_page("logistic", f"data=upload&{link}")
    return app.upload(text)


def sample_problem(code, target, **roles):
    choices = Choices(target, roles=tuple(roles.items()))
    return split(build_dataset(SAMPLES[code].table(), choices), 0.25, 0)


@pytest.mark.parametrize("scaling", ["none", "minmax", "std", "standard", "robust"])
def test_weights_and_errors_in_own_units_equal_statsmodels(scaling, monkeypatch):
    problem = sample_problem(
        "cancer", "diagnosis", **{"mean area": "number", "mean texture": "number"}
    )
    training = train(prepare(problem, 1, scaling), NEWTON)
    found = estimates(training, len(training.fit.history) - 1)
    weights, errors = found.weights, found.errors
    peer = sm.Logit(problem.y_train, sm.add_constant(problem.X_train)).fit(disp=0)
    assert weights[0] == pytest.approx(peer.params, rel=1e-6)
    assert errors[0] == pytest.approx(peer.bse, rel=1e-5)  # as R's, which stops a little short
    monkeypatch.setattr("boundarylab.topics.logistic.estimates.MOST_CELLS_AS_GLM", 0)
    exact = estimates(training, len(training.fit.history) - 1).errors
    assert exact[0] == pytest.approx(peer.bse, rel=1e-6)


def test_the_confusion_matrix_is_scikit_learns():
    problem = split(GENERATED["overlap"].dataset(200, 0.3, 0), 0.25, 0)
    peer = sm.Logit(problem.y_train, sm.add_constant(problem.X_train)).fit(disp=0)
    expected = confusion_matrix(
        problem.y_scored, peer.predict(sm.add_constant(problem.X_scored)) >= 0.5
    )
    assert [
        numbers(column) for column in list(tables(open_page())[2].values())[1:]
    ] == expected.T.tolist()


def test_softmax_weights_are_against_the_first_class_as_in_statsmodels():
    problem = sample_problem("wine", "cultivar", alcohol="number", ash="number")
    training = train(prepare(problem), NEWTON)
    found = estimates(training, len(training.fit.history) - 1)
    weights, errors = found.weights, found.errors
    peer = sm.MNLogit(problem.y_train, sm.add_constant(problem.X_train)).fit(disp=0)
    assert weights[1:] == pytest.approx(peer.params.T, rel=1e-5)
    assert errors[1:] == pytest.approx(peer.bse.T, rel=1e-5)


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        ("", True),
        ("step=3", False),
        ("steps=5", False),
        ("penalty=l2", False),
        ("data=iris", True),
        ("data=wine", False),
        ("tolerance=0.01", False),
    ],
)
def test_standard_errors_need_an_unpenalised_converged_fit(link, shown):
    assert ("estimate standard error z p" in words(open_page("logistic", link))) == shown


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


@pytest.mark.parametrize(
    ("link", "solver"),
    [
        ("", "batch"),
        ("data=colic", "newton"),
        ("data=colic&rate=0.1", "batch"),
        ("data=colic&solver=minibatch", "minibatch"),
    ],
)
def test_a_table_starts_with_newton_unless_the_link_asks_for_descent(link, solver):
    assert address(open_page("logistic", link))["solver"] == solver


def test_a_rare_category_is_named_and_the_other_weights_are_those_of_the_other_rows():
    rng = np.random.default_rng(0)
    x = rng.normal(50, 10, 300).round(2)
    y = (rng.random(300) < 1 / (1 + np.exp(5 - x / 10))).astype(int)
    rows = [f"{a},usual,{b}" for a, b in zip(x, y, strict=True)]
    rows += [f"{40.5 + k},rare,1" for k in range(12)]
    app = uploaded("\n".join(["x,kind,y", *rows]), "target=3&test=0")
    peer = sm.Logit(y, sm.add_constant(x)).fit(disp=0)
    listed = tables(app)[0]
    assert numbers(listed["estimate"][:2]) == pytest.approx(peer.params, rel=1e-3)
    assert numbers(listed["standard error"][:2]) == pytest.approx(peer.bse, rel=1e-3)
    assert listed["estimate"][2] == "no finite optimum"
    assert "“kind: rare” can rule out a class for 12 training rows" in headline(app)
    assert len(scenes(app)[0]["labels"]) > 3


def test_weights_short_of_the_optimum_say_so_and_offer_the_way_there():
    app = open_page("logistic", "rate=0.01&steps=20")
    assert "Not the optimum" in words(app)
    app.press("Find the optimum by Newton's method")
    assert "Not the optimum" not in words(app) and "standard error" in words(app)
    app = open_page("logistic", "data=wine")
    assert "no finite weights are best" in words(app)
    assert "Converged" in headline(app.press("Add an L2 penalty"))


def test_advice_fits_the_fault():
    slow = headline(open_page("logistic", "data=blobs&rate=0.001"))
    assert "too slow" in slow and "Separated" not in slow
    link = "data=colic&solver=stochastic&scaling=none&schedule=harrington"
    said = headline(open_page("logistic", link))
    assert "Diverged" in said and "learning rate" not in said


def test_a_listed_run_opens_as_the_main_run_with_the_same_errors():
    link = "data=colic&view=race&scaling=none&schedule=harrington&start=ones&epochs=20"
    app = open_page("logistic", link)
    listed = tables(app)[0]
    wrong = [int(listed[f"run {number}"][1]) for number in range(1, 11)]
    assert len(set(wrong)) > 2 and float(listed["mean"][1]) == pytest.approx(np.mean(wrong))
    assert listed[""][3].startswith("always guessing")
    for number in (1, 4, 10):
        app.set("view", "race").press(f"Open stochastic run {number}")
        assert f"test accuracy {wrong[number - 1]} wrong" in headline(app)


def random_link(seed):
    rng = np.random.default_rng(seed)
    options = {
        "data": ["overlap", "blobs", "three", "xor", "iris", "weather"],
        "solver": ["batch", "batch", "stochastic", "minibatch", "newton"],
        "rate": [0.001, 0.5, 5, 30, 100],
        "schedule": ["constant", "constant", "decay", "harrington"],
        "scaling": ["standard", "none", "minmax"],
        "penalty": ["none", "none", "l1", "l2"],
        "multiclass": ["softmax", "ovr"],
        "start": ["askew", "random"],
    }
    chosen = "&".join(f"{name}={rng.choice(values)}" for name, values in options.items())
    return f"{chosen}&seed={seed}&steps=200&epochs=2&step={rng.integers(1, 150)}"


@pytest.mark.parametrize(
    "link", ["rate=30&step=523", "rate=100&step=850", "step=30", *map(random_link, range(30))]
)
def test_every_claim_agrees_with_the_numbers_shown(link):
    app = open_page("logistic", f"{link}&view=derivation")
    scene, settings = scenes(app)[0], address(app)
    steps = numbers(label.split()[1] for label in scene["labels"])
    captions = [each[0] for each in scene["caption"]]
    for frame, caption in enumerate(captions[1:-1], 1):
        step, verb = re.search(r"Step ([\d,]+) (\w+)", caption).groups()
        skipped = re.search(r"skips ([\d,]+)", caption)
        assert numbers([step, skipped[1] if skipped else "0"]) == [
            steps[frame],
            steps[frame] - steps[frame - 1] - 1,
        ]
        if verb != "leaves":
            old, new = numbers(re.search(r"from (\S+) to (\S+?)\.(?: |$)", caption).groups())
            assert (new > old) == (verb == "raises") and new != old
        assert not (verb == "raises" and settings["solver"] == "newton" and "too large" in caption)

    # The caption, the update table and the derivation are about one update.
    frame, worked = scene["frame"], words(app)
    header, intercept = (
        [at_rest(scene, cell) for cell in row] for row in scene["panels"][-1]["rows"][:2]
    )
    assert f"works through {header[0]}," in worked and scene["labels"][frame].startswith(header[0])
    if intercept[1]:
        assert f"goes from {intercept[1]} to" in worked and f") = {intercept[-1]}." in worked
    if settings["penalty"] == "none" and (old := re.search(r"from (\S+) to", captions[frame])):
        assert f"J = {old[1]}," in worked

    last = headline(app.rest(len(steps) - 1).set("view", "results"))
    if "every training row is classified correctly" in last:
        assert "100.0% training accuracy" in last
    if "Converged" not in last:
        assert "standard error" not in tables(app)[0]
        assert re.search("Not the optimum|no finite weights are best", words(app))
    if settings["schedule"] == "harrington":
        assert not re.search(r"\brate\b", last)


def test_tables_list_the_most_influential_weights_first_whatever_their_units():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(600, 12))
    y = rng.random(600) < 1 / (1 + np.exp(2 * Z[:, 9] - 3 * Z[:, 11] - Z[:, 4]))
    rows = np.column_stack([Z * [*[1] * 11, 1000], y]).round(3).tolist()
    lines = [",".join(map(str, row)) for row in [list("abcdefghijkly"), *rows]]
    app = uploaded("\n".join(lines), "target=13")
    update = scenes(app)[0]["panels"][-1]
    assert [row[0] for row in update["rows"][1:5]] == ["intercept", "l", "j", "e"]
    assert "The 6 most influential of 12." in update["note"]
    assert tables(app)[0]["term"][:4] == ["intercept", "l", "j", "e"]
    assert "scroll for all 12 terms" in words(app)

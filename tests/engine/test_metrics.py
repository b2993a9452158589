import numpy as np
import pytest
import sklearn.metrics
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from statsmodels.stats.contingency_tables import mcnemar

from engine import metrics

# Tenths make ties common, among the scores and with the thresholds.
probabilities = st.integers(0, 10).map(lambda tenths: tenths / 10) | st.floats(0, 1)
scored_rows = st.lists(st.tuples(st.booleans(), probabilities), min_size=1, max_size=40).map(
    lambda rows: tuple(map(np.array, zip(*rows, strict=True)))
)
both_classes = scored_rows.filter(lambda rows: len(set(rows[0])) == 2)


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_scores_equal_scikit_learns(classes):
    rng = np.random.default_rng(classes)
    y = rng.choice(classes, 300, p=rng.dirichlet(np.full(classes, 5)))
    proba = rng.multinomial(8, np.full(classes, 1 / classes), size=300) / 8
    predicted = proba.argmax(axis=1)
    area = sk.roc_auc_score(y, proba[:, 1] if classes == 2 else proba, multi_class="ovr")
    matrix = metrics.confusion_matrix(y, predicted, classes)
    assert_array_equal(matrix, sk.confusion_matrix(y, predicted))
    assert_allclose(metrics.accuracy_by_row(y, predicted).value, sk.accuracy_score(y, predicted))
    assert_allclose(
        metrics.balanced_accuracy_by_row(y, predicted).value,
        sk.balanced_accuracy_score(y, predicted),
    )
    assert_allclose(metrics.log_loss_by_row(y, proba).value, sk.log_loss(y, proba))
    assert_allclose(metrics.auc_by_row(y, proba).value, area)


def test_the_baseline_learns_from_training_rows():
    assert metrics.baseline_accuracy(np.array([1, 1, 0]), np.array([0, 0, 0, 1])) == 0.25
    assert metrics.baseline_proba(np.array([1, 1, 1, 0]), 2, 3).tolist() == [[0.25, 0.75, 0]] * 2


def test_absent_classes_are_left_out_of_averages():
    y, proba = np.array([0, 2]), np.array([[0.8, 0.1, 0.1], [0.1, 0.6, 0.3]])
    assert metrics.auc_by_row(y, proba).value == 1
    assert metrics.balanced_accuracy_by_row(y, proba.argmax(axis=1)).value == 0.5


def test_no_rows_leave_every_score_undefined():
    y, proba = np.empty(0, dtype=np.intp), np.empty((0, 3))
    assert metrics.baseline_accuracy(np.array([0, 1]), y) is None
    assert metrics.roc_curve(y, proba[:, 1]) is None
    assert metrics.precision_recall_curve(y, proba[:, 1]) is None
    assert metrics.confusion_matrix(y, y, 2).tolist() == [[0, 0], [0, 0]]
    assert not metrics.counts_at(y, proba[:, 1], 0.5).accuracy.defined
    assert len(metrics.calibration(y, proba[:, 1], equal_rows=True).rows) == 0
    assert metrics.best_threshold(y, proba[:, 1], 1, 1) == 0.5


@given(scored_rows, probabilities)
def test_counts_and_rates_equal_scikit_learns(rows, threshold):
    positive, proba = rows
    counts = metrics.counts_at(positive, proba, np.array([threshold, 0.0]))
    predicted = proba >= threshold
    matrix = sk.confusion_matrix(positive, predicted, labels=[False, True])
    assert [counts.tn[0], counts.fp[0], counts.fn[0], counts.tp[0]] == matrix.ravel().tolist()
    assert counts.fn[1] == counts.tn[1] == 0
    precision, recall, f1, _ = sk.precision_recall_fscore_support(
        positive, predicted, labels=[False, True], zero_division=np.nan
    )
    rates = [counts.precision, counts.recall, counts.specificity, counts.f1]
    expected = [precision[1], recall[1], recall[0], f1[1]]
    assert_allclose([rate.value[0] for rate in rates], expected)
    assert_array_equal([rate.defined[0] for rate in rates], ~np.isnan(expected))


@given(both_classes)
def test_curves_equal_scikit_learns(rows):
    roc = metrics.roc_curve(*rows)
    assert_allclose([roc.x, roc.y, roc.thresholds], sk.roc_curve(*rows, drop_intermediate=False))
    assert roc.area == pytest.approx(sk.roc_auc_score(*rows))
    curve = metrics.precision_recall_curve(*rows)
    precision, recall, thresholds = sk.precision_recall_curve(*rows)
    assert_allclose([curve.x, curve.y], [recall[::-1], precision[::-1]])
    assert_array_equal(curve.thresholds[1:], thresholds[::-1])
    assert curve.area == pytest.approx(sk.average_precision_score(*rows))


@given(scored_rows, st.integers(0, 20), st.integers(0, 20))
def test_no_threshold_is_cheaper_than_the_best(rows, miss, false_alarm):
    positive, proba = rows

    def cost(cut):
        return miss * sum(proba[positive] < cut) + false_alarm * sum(proba[~positive] >= cut)

    best = metrics.best_threshold(positive, proba, miss, false_alarm)
    assert cost(best) == min(map(cost, [*proba, 2]))
    assert metrics.counts_at(positive, proba, best).cost(miss, false_alarm) == cost(best)


def test_the_best_threshold_lies_midway_even_between_neighbouring_floats():
    positive = np.array([False, True])
    assert metrics.best_threshold(positive, np.array([0.25, 0.5]), 1, 1) == 0.375
    above = np.nextafter(0.5, 1)
    assert metrics.best_threshold(positive, np.array([0.5, above]), 1, 1) == above


@given(both_classes, st.booleans())
def test_calibration_equals_scikit_learns(rows, equal_rows):
    bins = metrics.calibration(*rows, bins=4, equal_rows=equal_rows)
    expected = calibration_curve(*rows, n_bins=4, strategy="quantile" if equal_rows else "uniform")
    assert_allclose([bins.observed, bins.predicted], expected)
    assert bins.rows.sum() == len(rows[0])


@given(st.integers(0, 999), st.integers(2, 4))
def test_row_by_row_scores_equal_scikit_learn_and_the_test_is_mcnemars(seed, classes):
    rng = np.random.default_rng(seed)
    y = np.arange(60) % classes * (rng.random(60) < 0.9)
    proba = rng.multinomial(5, np.full(classes, 1 / classes), 60) / 6 + 1 / (6 * classes)
    first, second = proba.argmax(axis=1), rng.integers(classes, size=60)
    area = sklearn.metrics.roc_auc_score(
        y, proba if classes > 2 else proba[:, 1], multi_class="ovr"
    )
    assert metrics.auc_by_row(y, proba).value == pytest.approx(area)
    assert metrics.log_loss_by_row(y, proba).value == pytest.approx(
        sklearn.metrics.log_loss(y, proba)
    )
    balanced = sklearn.metrics.balanced_accuracy_score(y, first)
    assert metrics.balanced_accuracy_by_row(y, first).value == pytest.approx(balanced)
    found = metrics.compare_rows(*(metrics.accuracy_by_row(y, each) for each in (first, second)))
    table = sklearn.metrics.confusion_matrix(first == y, second == y)
    assert found.p_value == pytest.approx(mcnemar(table, exact=False, correction=False).pvalue)


def test_an_aucs_standard_error_matches_the_spread_of_its_differences():
    rng = np.random.default_rng(0)
    y, zs = np.arange(200) % 4 // 3, []
    for _ in range(300):
        first, second = (np.column_stack([-p, p]) for p in y + rng.normal(size=(2, 200)))
        zs.append(metrics.compare_rows(*(metrics.auc_by_row(y, p) for p in (first, second))).z)
    assert np.std(zs) == pytest.approx(1, abs=0.12)


def test_the_plain_scores_equal_scikit_learn_and_are_undefined_without_rows():
    y, p = np.array([0, 0, 0, 1, 1]), np.array([0.1, 0.6, 0.4, 0.4, 0.9])
    proba, predicted = np.column_stack([1 - p, p]), (p > 0.5).astype(int)
    for ours, theirs, given_, same in (
        (metrics.accuracy, sklearn.metrics.accuracy_score, predicted, predicted),
        (metrics.balanced_accuracy, sklearn.metrics.balanced_accuracy_score, predicted, predicted),
        (metrics.log_loss, sklearn.metrics.log_loss, proba, proba),
        (metrics.auc, sklearn.metrics.roc_auc_score, proba, p),
    ):
        assert ours(y, given_) == pytest.approx(theirs(y, same))
        assert ours(y[:0], given_[:0]) is None

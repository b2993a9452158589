import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from engine import synthetic

STRAIGHT = [synthetic.two_blobs, synthetic.overlapping_blobs, synthetic.three_classes]
CURVED = [synthetic.moons, synthetic.circles, synthetic.xor, synthetic.spiral]


def fresh_accuracy(model, generator, noise=0.3):
    return model.fit(*generator(400, noise, 0)).score(*generator(1000, noise, 1))


@pytest.mark.parametrize("generator", [*STRAIGHT, *CURVED, synthetic.screening, synthetic.habitat])
@pytest.mark.parametrize("rows", [3, 101])
def test_the_seed_decides_the_sample(generator, rows):
    X, y = generator(rows, 0.3, 1)
    assert (X.shape, y.shape, X.dtype, y.dtype) == ((rows, 2), (rows,), np.float64, np.intp)
    assert_array_equal(X, generator(rows, 0.3, 1)[0])
    assert rows == 3 or (generator(rows, 0.3, 2)[0] != X).any()


@pytest.mark.parametrize("generator", STRAIGHT + CURVED)
def test_shapes_are_centred_balanced_and_harder_with_noise(generator):
    X, y = generator(600)
    assert abs(X.mean(axis=0)).max() < 0.15
    assert 0.5 < X.std() < 1.5
    assert np.ptp(np.bincount(y)) == 0
    clean, usual, noisy = (
        fresh_accuracy(KNeighborsClassifier(), generator, n) for n in (0, 0.3, 1)
    )
    assert clean >= usual > max(noisy, 0.8)


@pytest.mark.parametrize("generator", CURVED)
def test_a_line_falls_short_on_curved_shapes(generator):
    curved = fresh_accuracy(KNeighborsClassifier(), generator)
    assert fresh_accuracy(LogisticRegression(), generator) < curved - 0.07


@pytest.mark.parametrize(
    ("rows", "prevalence", "ill"), [(200, 0.5, 100), (200, 0.0001, 2), (100_000, 0.0001, 10)]
)
def test_screening_has_the_prevalence_asked_for(rows, prevalence, ill):
    assert synthetic.screening(rows, prevalence=prevalence)[1].sum() == ill


@pytest.mark.parametrize("noise", [0, 0.3, 1])
@pytest.mark.parametrize("rows", [20, 200])
def test_habitats_are_positive_unequal_and_never_separable(rows, noise):
    for seed in range(5):
        X, y = synthetic.habitat(rows, noise, seed)
        assert X.min() > 0
        assert X[:, 0].mean() < 10 < 20_000 < X[:, 1].mean()
        margins = (2 * y - 1)[:, None] * np.column_stack([np.ones(rows), X / X.max(axis=0)])
        # The best total margin of a line that leaves no row on its wrong side.
        best = linprog(-margins.sum(axis=0), -margins, np.zeros(rows), bounds=(-1, 1))
        assert best.fun == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("noise", [0, 0.05, 0.3, 1])
@pytest.mark.parametrize("generator", [*STRAIGHT, *CURVED, synthetic.screening, synthetic.habitat])
def test_true_probabilities_match_simulation(generator, noise):
    """Among rows with like probabilities, and in each part of the plane, the counts agree."""
    rows = 250  # small samples, in which the habitat's planted rows matter
    X, y = map(np.concatenate, zip(*(generator(rows, noise, s) for s in range(60)), strict=True))
    truth = generator.true_probabilities(X, rows, noise)
    assert truth.sum(axis=1) == pytest.approx(1)
    p, is_class = truth[:, 1], y == 1
    across, up = (np.digitize(x, np.quantile(x, np.arange(1, 6) / 6)) for x in X.T)
    for group in ((p * 10).astype(int), 6 * across + up):
        excess, variance = np.bincount(group, is_class - p), np.bincount(group, p * (1 - p))
        assert (abs(excess) < 4 * np.sqrt(variance) + 1).all()


def test_true_probabilities_of_two_gaussians_are_the_textbook_sigmoid():
    X = synthetic.overlapping_blobs(50)[0]
    log_odds = X @ [1.1, 0.8] / 0.58**2
    assert synthetic.overlapping_blobs.true_probabilities(X)[:, 1] == pytest.approx(
        1 / (1 + np.exp(-log_odds))
    )
    midway = np.array([[108.5, 53.5]])
    ill = synthetic.screening.true_probabilities(midway, 1000, 0.3, 0.02)[0, 1]
    assert ill == pytest.approx(0.02)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from engine.decisions import cheapest_among, round_thresholds, wilson_interval
from engine.linear import logit, sigmoid


def test_logit_undoes_the_sigmoid():
    z = np.array([-30.0, -2.0, 0.0, 5.0])
    assert logit(sigmoid(z)) == pytest.approx(z)
    assert logit([0, 1]).tolist() == [-np.inf, np.inf]


@pytest.mark.parametrize("share", [1e-6, 1e-4, 0.05, 0.5, 0.9999])
def test_thresholds_hold_every_hundredth_and_reach_past_the_rare_class(share):
    thresholds = round_thresholds(share)
    assert {k / 100 for k in range(101)} <= set(thresholds.tolist())
    assert (np.diff(thresholds) > 0).all()
    assert thresholds[1] <= min(share / 10, 0.001) * 1.001
    assert 1 - thresholds[-2] <= min((1 - share) / 10, 0.001) * 1.001


@given(
    st.lists(
        st.tuples(st.booleans(), st.floats(0, 1) | st.sampled_from([0.0, 0.07, 0.5, 1.0])),
        min_size=1,
        max_size=30,
    ),
    st.integers(1, 100),
    st.integers(1, 100),
)
def test_no_offered_threshold_is_cheaper_than_the_chosen_one(rows, miss, alarm):
    positive, proba = map(np.array, zip(*rows, strict=True))
    thresholds = round_thresholds(0.05)
    flagged = proba >= thresholds[:, None]
    cost = miss * (positive & ~flagged).sum(axis=1) + alarm * (~positive & flagged).sum(axis=1)
    assert cost[cheapest_among(thresholds, positive, proba, miss, alarm)] == cost.min()


def test_wilson_interval_equals_statsmodels():
    hits, rows = np.array([0, 1, 11, 12, 473]), np.array([5, 2, 25, 12, 475])
    expected = proportion_confint(hits, rows, method="wilson")
    assert np.array(wilson_interval(hits, rows)) == pytest.approx(np.array(expected))

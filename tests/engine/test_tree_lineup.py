"""The short cuts of the split search, each against the plain way."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.trees import grow_forest, grow_tree, sorting
from engine.trees.lineup import Lineup
from engine.trees.ranks import sort_runs
from tests.engine.tree_samples import ALGORITHMS

RUN = st.integers(1, 1200) | st.sampled_from([1, 2, 128, 129, 256, 257, 512, 513])


@given(
    lengths=st.lists(RUN, min_size=1, max_size=12),
    kind=st.sampled_from([np.uint32, np.int64]),
    bits=st.sampled_from([3, 14, 20]),
    rows=st.sampled_from([1, 5]),
)
def test_runs_of_any_length_are_sorted(lengths, kind, bits, rows):
    run = np.arange(len(lengths)).repeat(lengths)
    keys = (run << bits | np.random.default_rng(0).integers(0, 2**bits, (rows, len(run)))).astype(
        kind
    )
    assert np.array_equal(sort_runs(keys.copy(), np.array(lengths), 0, bits), np.sort(keys))


@given(
    seed=st.integers(0, 10**6),
    classes=st.integers(2, 70),
    heaviest=st.sampled_from([None, 1, 200, 2**14, 2**32, 2**45]),
    lengths=st.lists(st.integers(1, 40), min_size=1, max_size=6),
)
def test_classes_counted_together_stay_apart(seed, classes, heaviest, lengths):
    random, bounds = np.random.default_rng(seed), np.cumsum([0, *lengths])
    label = random.choice(random.integers(0, classes, 4), bounds[-1]).astype(np.uint32)
    weight = heaviest and random.integers(0, heaviest + 1, len(label))
    line = Lineup(bounds, label, label, classes, weight, 1.0, whole=False)
    found = list(line.class_weights(np.arange(len(label)), lambda each: each.repeat(lengths)))
    assert len(found) == classes - 1
    for wanted, (left, total) in enumerate(found, 1):
        parts = np.split((label == wanted) * (weight if heaviest else 1), bounds[1:-1])
        assert np.array_equal(left, np.concatenate([part.cumsum() - part for part in parts]))
        assert total.tolist() == [part.sum() for part in parts]


@pytest.mark.parametrize("gaps", [0, 0.02])
@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "forest"])
def test_mostly_zero_columns_are_counted_as_they_would_be_sorted(algorithm, gaps, monkeypatch):
    random = np.random.default_rng(0)
    X = (random.random((800, 12)) < 0.08) * random.integers(1, 3, (800, 12)) * 1.0
    y = (X @ random.normal(size=12) + random.normal(size=800) / 3).astype(int) % 3
    X[random.random(X.shape) < gaps] = np.nan

    def grown():
        if algorithm == "forest":
            return grow_forest(X, y, 3, categorical=[0, 1]).tree(2)
        return grow_tree(X, y, algorithm, [0, 1])

    counted = grown()
    monkeypatch.setattr(sorting, "CELLS_A_ROW", 0)
    assert counted.leaves > 10
    assert np.array_equal(grown().counts, counted.counts)

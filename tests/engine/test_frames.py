import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.frames import kept_steps


@given(st.integers(0, 10**7), st.integers(2, 400), st.integers(0, 100))
def test_kept_steps_rise_from_the_first_to_the_last_and_fill_the_frames(last, frames, one_by_one):
    steps = kept_steps(last, frames, one_by_one)
    assert (steps[0], steps[-1], len(steps)) == (0, last, min(frames, last + 1))
    assert (np.diff(steps) > 0).all()


def test_the_first_steps_are_all_kept_and_then_the_gaps_widen():
    steps = kept_steps(10_000, 100)
    assert steps[:31].tolist() == list(range(31))
    assert (np.diff(steps, 2) >= -1).all()
    assert steps[-1] - steps[-2] > 500

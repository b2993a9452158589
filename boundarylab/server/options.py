"""The server's own options. They travel in the environment, so `streamlit run` takes them too."""

import os
from functools import cache
from pathlib import Path

from boundarylab.lessons import BUILT_IN
from boundarylab.lessons.folders import read_course
from boundarylab.views.course import Course

MEMORY, CLUSTER = "BOUNDARYLAB_MEMORY", "BOUNDARYLAB_CLUSTER"
COURSE, CLASSROOM = "BOUNDARYLAB_COURSE", "BOUNDARYLAB_CLASSROOM"
USUAL_GIGABYTES = 3.0


def memory_gigabytes() -> float:
    return float(os.environ.get(MEMORY, USUAL_GIGABYTES))


def cluster_address() -> str | None:
    return os.environ.get(CLUSTER)


def is_classroom() -> bool:
    return bool(os.environ.get(CLASSROOM))


@cache
def served_course() -> Course:
    """Read once, so no visitor's request ever reaches the disk."""
    return read_course(Path(path)) if (path := os.environ.get(COURSE)) else BUILT_IN

"""The server's own options. They travel in the environment, so `streamlit run` takes them too."""

import os

MEMORY, CLUSTER = "BOUNDARYLAB_MEMORY", "BOUNDARYLAB_CLUSTER"
USUAL_GIGABYTES = 3.0


def memory_gigabytes() -> float:
    return float(os.environ.get(MEMORY, USUAL_GIGABYTES))


def cluster_address() -> str | None:
    return os.environ.get(CLUSTER)

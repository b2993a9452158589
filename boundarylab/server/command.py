"""The `boundarylab` command: `streamlit run app.py`, from anywhere, with a few more flags."""

import argparse
import os
from importlib.util import find_spec

from streamlit.web import cli

from boundarylab.paths import HOME

from . import options


def main() -> None:
    parser = argparse.ArgumentParser(
        "boundarylab",
        description="Start Boundary Lab.",
        epilog="Other flags go to Streamlit, as in --server.port 8000.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--memory",
        type=float,
        default=options.memory_gigabytes(),
        metavar="GB",
        help="the whole server's memory budget (default: %(default)g)",
    )
    parser.add_argument(
        "--cluster", metavar="ADDRESS", help="a Dask scheduler for large forests and folds"
    )
    given, others = parser.parse_known_args()
    if not 1 <= given.memory < float("inf"):
        parser.error("--memory must be at least 1 GB.")
    os.environ[options.MEMORY] = str(given.memory)
    if given.cluster:
        if not find_spec("distributed"):
            parser.error('--cluster needs Dask. Install it with: pip install "dask[distributed]"')
        os.environ[options.CLUSTER] = given.cluster
    cli.main(["run", str(HOME / "app.py"), *others], prog_name="boundarylab")

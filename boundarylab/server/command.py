"""The `boundarylab` command: `streamlit run app.py`, from anywhere, with the same flags."""

import sys

from streamlit.web import cli

from boundarylab.paths import HOME


def main() -> None:
    cli.main(["run", str(HOME / "app.py"), *sys.argv[1:]], prog_name="boundarylab")

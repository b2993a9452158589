"""The `boundarylab` command: `streamlit run app.py`, from anywhere, with the same flags."""

import sys

from streamlit.web import cli

from .paths import HOME, PACKAGE


def main() -> None:
    sys.path.append(str(PACKAGE))  # where `engine` is, once installed
    cli.main(["run", str(HOME / "app.py"), *sys.argv[1:]], prog_name="boundarylab")

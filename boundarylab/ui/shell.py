"""The script that Streamlit runs: the frame around whichever page was asked for."""

from boundarylab.ui.frame import run_page
from boundarylab.ui.visit import running

with running():
    run_page()

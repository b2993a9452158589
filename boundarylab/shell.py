"""The script that Streamlit runs: the frame around whichever page was asked for."""

from boundarylab.ui.frame import run_page

run_page()

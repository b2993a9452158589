"""The script that Streamlit runs: the menu, and whichever page was asked for."""

import streamlit as st

from boundarylab.topics import PAGES
from boundarylab.ui.navigation import streamlit_page

st.navigation([streamlit_page(name) for name in PAGES], position="top").run()

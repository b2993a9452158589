"""The script that Streamlit runs: the menu, and whichever page was asked for."""

import streamlit as st

from boundarylab.locale.languages import language_of, speaking
from boundarylab.topics import PAGES
from boundarylab.ui.navigation import parameters, streamlit_page
from boundarylab.visit.visit import LANGUAGE

if "visit" in st.session_state:
    language = st.session_state["visit"].language
else:
    language = language_of(parameters().get(LANGUAGE, "")) or language_of(st.context.locale or "")
with speaking(language):
    st.navigation([streamlit_page(name) for name in PAGES], position="top").run()

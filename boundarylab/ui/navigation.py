"""The pages, by the path that links use."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from boundarylab.paths import HOME

FIRST_PAGE = "logistic"  # served at /
TITLES = {
    FIRST_PAGE: "Logistic",
    "threshold": "Threshold",
    "normalization": "Normalization",
    "regularization": "Regularization",
    "tree": "Tree",
    "forest": "Forest",
    "compare": "Compare",
    "data": "Data",
    "lessons": "Lessons",
}


def page(name: str) -> StreamlitPage:
    script = HOME / "pages" / f"{name}.py"
    return st.Page(script, title=TITLES[name], url_path=name, default=name == FIRST_PAGE)
